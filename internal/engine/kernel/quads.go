package kernel

import (
	"image/color"
	"math"
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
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
	// Material stands for all that quads must share to be drawn together.
	Material uint32
}

// Run is some lanes of one tile.
type Run struct {
	Tile  slot.Tile
	Lanes uint16
}

// View takes worlds to the screen.
type View struct {
	affine.Matrix
	// Upright says that B and C are 0, and are not to be multiplied with.
	Upright bool
}

// ViewOf returns the view with a matrix.
func ViewOf(m affine.Matrix) View { return View{m, m.B == 0 && m.C == 0} }

// See returns where a point of the world lies on the screen.
func (v *View) See(x, y float32) (screenX, screenY float32) {
	if v.Upright {
		return float32(v.A*x) + v.TX, float32(v.D*y) + v.TY
	}
	return float32(v.A*x) + float32(v.C*y) + v.TX, float32(v.B*x) + float32(v.D*y) + v.TY
}

// QuadJob is what quads are made from. The loops stop at a node with another Material.
type QuadJob struct {
	Worlds []Matrices
	Boxes  []Boxes
	IDs    []slot.ID // by slot
	Paints []Paint   // by ID
	View
	Scissor  affine.Rect // NaN if it is empty
	Material uint32
	Snap     bool // round the corners of the quads that touch the scissor
	// Stream says that the quads are too many for the caches, and may be written past them.
	Stream bool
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

// Place puts q on the corners of box, as [affine.Matrix.Apply] places them.
func (q *Quad) Place(m *affine.Matrix, box *affine.Rect) {
	ax0, ax1, cy0, cy1 := float32(m.A*box.Min.X), float32(m.A*box.Max.X), float32(m.C*box.Min.Y), float32(m.C*box.Max.Y)
	bx0, bx1, dy0, dy1 := float32(m.B*box.Min.X), float32(m.B*box.Max.X), float32(m.D*box.Min.Y), float32(m.D*box.Max.Y)
	q[0].X, q[0].Y = ax0+cy0+m.TX, bx0+dy0+m.TY
	q[1].X, q[1].Y = ax1+cy0+m.TX, bx1+dy0+m.TY
	q[2].X, q[2].Y = ax1+cy1+m.TX, bx1+dy1+m.TY
	q[3].X, q[3].Y = ax0+cy1+m.TX, bx0+dy1+m.TY
}

// PlaceSeen puts q on the corners of box in a world, and takes those through a view. In
// this order, corners that coincide in the world coincide on the screen.
func (q *Quad) PlaceSeen(view *View, worlds *Matrices, boxes *Boxes, lane int) {
	m, box := worlds.lane(lane), boxes.lane(lane)
	ax0, ax1, cy0, cy1 := float32(m.A*box.minX), float32(m.A*box.maxX), float32(m.C*box.minY), float32(m.C*box.maxY)
	bx0, bx1, dy0, dy1 := float32(m.B*box.minX), float32(m.B*box.maxX), float32(m.D*box.minY), float32(m.D*box.maxY)
	q[0].X, q[0].Y = view.See(ax0+cy0+m.TX, bx0+dy0+m.TY)
	q[1].X, q[1].Y = view.See(ax1+cy0+m.TX, bx1+dy0+m.TY)
	q[2].X, q[2].Y = view.See(ax1+cy1+m.TX, bx1+dy1+m.TY)
	q[3].X, q[3].Y = view.See(ax0+cy1+m.TX, bx0+dy1+m.TY)
}

// Apply is [affine.Matrix.Apply] with no copy of the matrix.
func Apply(m *affine.Matrix, x, y float32) (placedX, placedY float32) {
	return float32(m.A*x) + float32(m.C*y) + m.TX, float32(m.B*x) + float32(m.D*y) + m.TY
}

// ApplyLane is [Apply] for the matrix in a lane.
func (t *Matrices) ApplyLane(lane int, x, y float32) (placedX, placedY float32) {
	m := t.lane(lane)
	return float32(m.A*x) + float32(m.C*y) + m.TX, float32(m.B*x) + float32(m.D*y) + m.TY
}

// Fill gives q's corners those of a region, and a colour.
func (q *Quad) Fill(paint *Paint) {
	r, c := &paint.Region, paint.Color
	q[0].U, q[0].V, q[0].Color = r.Min.X, r.Min.Y, c
	q[1].U, q[1].V, q[1].Color = r.Max.X, r.Min.Y, c
	q[2].U, q[2].V, q[2].Color = r.Max.X, r.Max.Y, c
	q[3].U, q[3].V, q[3].Color = r.Min.X, r.Max.Y, c
}

const (
	// SnapBias rounds halves up, and does so too if float32 has left them a little short. Else a
	// centred sprite of an odd size would shake while the camera follows it.
	SnapBias = 0.53
	// SnapSlack is how much of a size, in pixels, counts as an error of float32.
	SnapSlack = 1.0 / 256
)

// Snap rounds the corners of q, and then moves the furthest on by a pixel where the size would
// otherwise be rounded down. So it is the same wherever q lies, and neighbours may overlap but never part.
func (q *Quad) Snap() {
	snapAxis(&q[0].X, &q[1].X, &q[2].X, &q[3].X)
	snapAxis(&q[0].Y, &q[1].Y, &q[2].Y, &q[3].Y)
}

func snapAxis(a, b, c, d *float32) {
	least, most := min(*a, *b, *c, *d), max(*a, *b, *c, *d)
	edge := most - SnapSlack
	short := Snapped(most) < Snapped(least)-float32(math.Floor(float64(least-edge)))
	for _, x := range [...]*float32{a, b, c, d} {
		snapped := Snapped(*x)
		if short && edge <= *x {
			snapped++
		}
		*x = snapped
	}
}

// Snapped returns the nearest whole number, but goes up from a little below a half.
func Snapped(x float32) float32 { return float32(math.Floor(float64(x + SnapBias))) }

// Touches reports whether, for each side of r, some corner is not beyond it.
func (q *Quad) Touches(r *affine.Rect) bool {
	return (q[0].X >= r.Min.X || q[1].X >= r.Min.X || q[2].X >= r.Min.X || q[3].X >= r.Min.X) &&
		(q[0].X <= r.Max.X || q[1].X <= r.Max.X || q[2].X <= r.Max.X || q[3].X <= r.Max.X) &&
		(q[0].Y >= r.Min.Y || q[1].Y >= r.Min.Y || q[2].Y >= r.Min.Y || q[3].Y >= r.Min.Y) &&
		(q[0].Y <= r.Max.Y || q[1].Y <= r.Max.Y || q[2].Y <= r.Max.Y || q[3].Y <= r.Max.Y)
}

// QuadsOfRuns stores, in order, the quad of each lane of the first few runs that touches the
// scissor. It returns their number, and that of the runs that it has finished. If it has stopped
// at another material, it leaves in the next run the lanes that remain. There must be a run, each
// must have lanes, those must hold nodes with bounds, and dst needs room for all.
func (k Kernel) QuadsOfRuns(dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	runs = runs[:min(MaxSlots/Lanes, len(runs))]
	if k == Go {
		return quadsOfRunsGo(dst, job, runs)
	}
	bytes, done := quadsOfRunsVector(dst, job, runs)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

// QuadsOfSlots is [Kernel.QuadsOfRuns] for nodes in any order.
func (k Kernel) QuadsOfSlots(dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	slots = slots[:min(MaxSlots, len(slots))]
	if k == Go {
		return quadsOfSlotsGo(dst, job, slots)
	}
	bytes, done := quadsOfSlotsVector(dst, job, slots)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

func quadsOfRunsGo(dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	for i, run := range runs {
		worlds, boxes, ids := &job.Worlds[run.Tile], &job.Boxes[run.Tile], job.IDs[run.Tile.First():][:Lanes]
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros16(lanes)
			paint, q := &job.Paints[ids[lane]], &dst[n]
			if paint.Material != job.Material {
				runs[i].Lanes = lanes
				return n, i
			}
			if q.PlaceSeen(&job.View, worlds, boxes, lane); q.Touches(&job.Scissor) {
				if q.Fill(paint); job.Snap {
					q.Snap()
				}
				n++
			}
		}
	}
	return n, len(runs)
}

func quadsOfSlotsGo(dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	for i, at := range slots {
		paint, q := &job.Paints[job.IDs[at]], &dst[n]
		if paint.Material != job.Material {
			return n, i
		}
		if q.PlaceSeen(&job.View, &job.Worlds[at>>4], &job.Boxes[at>>4], int(at)); q.Touches(&job.Scissor) {
			if q.Fill(paint); job.Snap {
				q.Snap()
			}
			n++
		}
	}
	return n, len(slots)
}
