package render

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
)

// snap is snapTo for the corners that the item's own matrix gives.
func (item *Item) snap() {
	var quad draw.Quad
	quad.Place(&item.Matrix, &item.Bounds)
	item.snapTo(&quad)
}

// snapTo shifts an item so that its first corner lies on a whole pixel. An upright quad also gets
// the size that its corners on the screen have in a mesh.
func (item *Item) snapTo(q *draw.Quad) {
	m, box := &item.Matrix, &item.Bounds
	fills := item.Triangles == nil && !item.Custom && straighten(m)
	if fills {
		q.Snap()
		stretchSide(&m.A, &m.B, box.Min.X, &box.Max.X, abs(q[1].X-q[0].X)+abs(q[1].Y-q[0].Y))
		stretchSide(&m.C, &m.D, box.Min.Y, &box.Max.Y, abs(q[3].X-q[0].X)+abs(q[3].Y-q[0].Y))
	}
	x, y := draw.Apply(m, box.Min.X, box.Min.Y)
	toX, toY := draw.Snapped(x), draw.Snapped(y)
	if fills {
		toX, toY = q[0].X, q[0].Y
	}
	m.TX, m.TY = m.TX+(toX-x), m.TY+(toY-y)
}

// stretchSide gives one side of a box a length in pixels, by its column of an upright matrix. At a whole scale
// it moves the side's end instead, since what a program draws with that matrix, such as text, is sharp as it is.
func stretchSide(x, y *float32, start float32, end *float32, pixels float32) {
	scale := abs(*x) + abs(*y)
	size := float32(scale * (*end - start))
	switch {
	case size == 0 || !finite(size) || abs(pixels-size) <= draw.SnapSlack:
	case scale == draw.Snapped(scale):
		*end = start + pixels/scale
	default:
		*x, *y = *x*(pixels/size), *y*(pixels/size)
	}
}

// snappedScale returns the pixels to a unit along each of the node's axes, negative for one that runs
// backward on the screen. It reports false unless the pieces are upright and are going to be snapped.
func (e *Emitter) snappedScale() (affine.Vec, bool) {
	_, listing := e.sink.(*List)
	if !e.scene.view.camera.Snap || e.sink != nil && !listing {
		return affine.Vec{}, false
	}
	m := e.Matrix()
	upright := straighten(&m)
	return affine.Vec{X: m.A + m.B, Y: m.C + m.D}, upright
}

// snapCuts puts the cuts of a nine-slice whole pixels apart. Snapping then moves all its pieces
// alike, where it would otherwise round each by itself, and the whole would change its size as it moves.
func snapCuts(cuts *[4]float32, scale float32) {
	pixels := func(from, to float32) float32 {
		return float32(math.Ceil(float64(float32((to-from)*abs(scale)) - draw.SnapSlack)))
	}
	whole := pixels(cuts[0], cuts[3])
	if whole <= 0 || !finite(whole) {
		return
	}
	first := pixels(cuts[0], cuts[1])
	last, start := max(first, whole-pixels(cuts[2], cuts[3])), cuts[0]
	// As a quad does, it grows to the right and downward on the screen.
	if scale < 0 {
		start = cuts[3] + whole/scale
	}
	for i, cut := range [...]float32{0, first, last, whole} {
		cuts[i] = start + cut/abs(scale)
	}
}

func abs(x float32) float32 { return max(x, -x) }
