package draw

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// PointPaint is how the points of a mesh are painted. A place in the region, from 0 to 1, has the texel Corner + place·Size.
type PointPaint struct {
	Corner, Size affine.Vec
	Color        color.RGBA
}

// AsVertices returns the same memory.
func AsVertices[V ~Vertex](vertices []V) []Vertex {
	return unsafe.Slice((*Vertex)(unsafe.Pointer(unsafe.SliceData(vertices))), len(vertices))
}

// VerticesOfPoints stores a vertex for each point, given its place in the region. Of the job it takes the World and the View.
func VerticesOfPoints(k kernel.Kernel, dst []Vertex, job *PieceJob, paint *PointPaint, points, uvs []affine.Vec) {
	const inVector = 4
	dst, uvs = dst[:len(points)], uvs[:len(points)]
	for k != kernel.Go && len(points) >= inVector {
		n := min(len(points), kernel.MaxSlots)
		verticesOfPointsVector((*Quad)(dst), job, paint, points[:n], &uvs[0])
		dst, points, uvs = dst[n:], points[n:], uvs[n:]
	}
	for i, p := range points {
		v := &dst[i]
		v.X, v.Y = job.See(Apply(&job.World, p.X, p.Y))
		paint.Apply(v, uvs[i])
	}
}

// Apply sets all of a vertex but its place.
func (p *PointPaint) Apply(v *Vertex, uv affine.Vec) {
	v.U, v.V, v.Color = p.Corner.X+float32(uv.X*p.Size.X), p.Corner.Y+float32(uv.Y*p.Size.Y), p.Color
}

// ShiftIndices stores each index plus first.
func ShiftIndices(k kernel.Kernel, dst, indices []uint32, first int) {
	const inVector = 8
	dst = dst[:len(indices)]
	for k != kernel.Go && len(indices) >= inVector {
		n := min(len(indices), kernel.MaxSlots)
		shiftIndicesVector(&dst[0], indices[:n], first)
		dst, indices = dst[n:], indices[n:]
	}
	for i, index := range indices {
		dst[i] = index + uint32(first)
	}
}
