package bench

import (
	"image/color"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// Quads walks the tree, and writes the corners of each box that meets the viewport into
// vertices, which has room for all. It has no regions, colours or clips to look up.
func (t *Pointer) Quads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, middle, half, used := camera.Matrix(), camera.Viewport.Center(), camera.Viewport.Size().Mul(0.5), 0
	abs := func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) << 1 >> 1) }
	for n := t.root.first; n != nil; {
		a, b, c, d := linear(&view, &n.world)
		x, y := offset(&view, &n.world)
		box := &n.bounds
		corner := affine.Vec{X: a*box.Min.X + c*box.Min.Y + x, Y: b*box.Min.X + d*box.Min.Y + y}
		width, height := box.Max.X-box.Min.X, box.Max.Y-box.Min.Y
		right, down := affine.Vec{X: a * width, Y: b * width}, affine.Vec{X: c * height, Y: d * height}
		if abs(corner.X+(right.X+down.X)/2-middle.X) <= half.X+(abs(right.X)+abs(down.X))/2 &&
			abs(corner.Y+(right.Y+down.Y)/2-middle.Y) <= half.Y+(abs(right.Y)+abs(down.Y))/2 {
			quad := (*[4]render.Vertex)(vertices[used:])
			setVertex(&quad[0], corner, 0, 0)
			setVertex(&quad[1], corner.Add(right), 1, 0)
			setVertex(&quad[2], corner.Add(right).Add(down), 1, 1)
			setVertex(&quad[3], corner.Add(down), 0, 1)
			used += len(quad)
		}
		if n.first != nil {
			n = n.first
			continue
		}
		for n != t.root && n.next == nil {
			n = n.parent
		}
		n = n.next
	}
	return vertices[:used]
}

func setVertex(v *render.Vertex, at affine.Vec, u, w float32) {
	v.X, v.Y, v.U, v.V, v.Color = at.X, at.Y, u, w, color.RGBA{R: 255, G: 255, B: 255, A: 255}
}
