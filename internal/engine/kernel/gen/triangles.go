package main

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// eachGroup runs a body for the first of each group of items. The last group may overlap the one before.
func eachGroup(count Int, group int, body func(first Int)) {
	last := count.Sub(Const(group))
	For(Int{}, count, group, func(i Int) { body(i.Min(last)) })
}

// verticesOfPoints is draw.VerticesOfPoints for at least four points.
func verticesOfPoints() {
	dst, job, paint := Pointer[draw.Quad]("dst"), Pointer[draw.PieceJob]("job"), Pointer[draw.PointPaint]("paint")
	points, count := Slice[affine.Vec]("points")
	uvs := Pointer[affine.Vec]("uvs")
	world, color := loadPointMatrix(job.Field("World")), paint.Field("Color").Int()
	corner, size := pairAt(paint.Field("Corner"), Const(4)), pairAt(paint.Field("Size"), Const(4))
	seeingPoints(job, func(see func(points Vec) Vec) {
		eachGroup(count, Lanes/2, func(first Int) {
			places, texels := see(world.apply(points.Add(first).Load())), corner.Add(uvs.Add(first).Load().Mul(size))
			writeVertices(As[draw.Quad](As[draw.Vertex](dst).Add(first).Held()), Shuffle(places, texels, 0, 1, 4, 5), Shuffle(places, texels, 2, 3, 6, 7), color)
		})
	})
}

// shiftIndices is draw.ShiftIndices for at least eight indices.
func shiftIndices() {
	dst := Pointer[uint32]("dst")
	indices, count := Slice[uint32]("indices")
	by := Splat(Integer("first"))
	eachGroup(count, Lanes, func(first Int) { dst.Add(first).Store(indices.Add(first).Load().AddInt(by)) })
}
