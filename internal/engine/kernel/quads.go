package kernel

import (
	"image/color"
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/affine"
)

// Vertex is a corner of a quad.
type Vertex = struct {
	X, Y  float32
	U, V  float32
	Color color.RGBA
}

// Quad is the corners of a box, from its Min along its x axis.
type Quad [4]Vertex

// AsQuads returns the memory of vertices, four at a time.
func AsQuads[V ~Vertex](vertices []V) []Quad {
	return unsafe.Slice((*Quad)(unsafe.Pointer(unsafe.SliceData(vertices))), len(vertices)/4)
}

// Paint is what a quad takes from its node besides the place.
type Paint struct {
	Region affine.Rect
	Color  color.RGBA
}

// Run is some lanes of one tile.
type Run struct {
	Tile  int32
	Lanes uint16
}

// QuadJob is what quads are made from.
type QuadJob struct {
	Columns *Columns
	Paints  []Paint // by ID
	View    affine.Matrix
	Scissor affine.Rect
}

// ViewInto stores view.Mul of a lane's matrix in m. It works field by field, because
// copying a struct that was just written stalls the processor.
func (t *Matrices) ViewInto(m, view *affine.Matrix, lane int) {
	l := t.lane(lane)
	m.A, m.B = turn(view.A, view.B, view.C, view.D, l.A, l.B)
	m.C, m.D = turn(view.A, view.B, view.C, view.D, l.C, l.D)
	x, y := turn(view.A, view.B, view.C, view.D, l.TX, l.TY)
	m.TX, m.TY = x+view.TX, y+view.TY
}

// Set makes q the corners of box as [affine.Matrix.Apply] places them.
func (q *Quad) Set(m *affine.Matrix, box *affine.Rect, paint *Paint) {
	ax0, ax1, cy0, cy1 := float32(m.A*box.Min.X), float32(m.A*box.Max.X), float32(m.C*box.Min.Y), float32(m.C*box.Max.Y)
	bx0, bx1, dy0, dy1 := float32(m.B*box.Min.X), float32(m.B*box.Max.X), float32(m.D*box.Min.Y), float32(m.D*box.Max.Y)
	set := func(v *Vertex, x, y, u, w float32) { v.X, v.Y, v.U, v.V, v.Color = x+m.TX, y+m.TY, u, w, paint.Color }
	r := &paint.Region
	set(&q[0], ax0+cy0, bx0+dy0, r.Min.X, r.Min.Y)
	set(&q[1], ax1+cy0, bx1+dy0, r.Max.X, r.Min.Y)
	set(&q[2], ax1+cy1, bx1+dy1, r.Max.X, r.Max.Y)
	set(&q[3], ax0+cy1, bx0+dy1, r.Min.X, r.Max.Y)
}

// Touches reports whether, for each side of r, some corner is not beyond it.
func (q *Quad) Touches(r *affine.Rect) bool {
	return (q[0].X >= r.Min.X || q[1].X >= r.Min.X || q[2].X >= r.Min.X || q[3].X >= r.Min.X) &&
		(q[0].X <= r.Max.X || q[1].X <= r.Max.X || q[2].X <= r.Max.X || q[3].X <= r.Max.X) &&
		(q[0].Y >= r.Min.Y || q[1].Y >= r.Min.Y || q[2].Y >= r.Min.Y || q[3].Y >= r.Min.Y) &&
		(q[0].Y <= r.Max.Y || q[1].Y <= r.Max.Y || q[2].Y <= r.Max.Y || q[3].Y <= r.Max.Y)
}

// Quads stores, in order, the quad of each lane of the runs that touches the scissor,
// and returns their number. The lanes must hold nodes with bounds, and dst have room for all.
func (k Kernel) Quads(dst []Quad, job *QuadJob, runs []Run) (n int) {
	if job.Scissor.Empty() {
		return 0
	}
	// Assembly cannot be preempted, so one call must be short.
	const batch = 512
	for ; len(runs) > 0; runs = runs[min(batch, len(runs)):] {
		n += k.quads(dst[n:], job, runs[:min(batch, len(runs))])
	}
	return n
}

func quadsGo(dst []Quad, job *QuadJob, runs []Run) (n int) {
	c := job.Columns
	var m affine.Matrix
	var box affine.Rect
	for _, run := range runs {
		worlds, boxes, ids := &c.World[run.Tile], &c.LocalBoxes[run.Tile], c.IDs[int(run.Tile)*Lanes:][:Lanes]
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros16(lanes)
			worlds.ViewInto(&m, &job.View, lane)
			boxes.CopyTo(&box, lane)
			dst[n].Set(&m, &box, &job.Paints[ids[lane]])
			if dst[n].Touches(&job.Scissor) {
				n++
			}
		}
	}
	return n
}
