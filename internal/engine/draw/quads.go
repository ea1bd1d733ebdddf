package draw

import (
	"image/color"
	"math"
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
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

// Projection takes worlds to the screen.
type Projection struct {
	affine.Matrix
	// Upright says that B and C are 0, and are not to be multiplied with.
	Upright bool
}

// ProjectionOf returns the projection with a matrix.
func ProjectionOf(m affine.Matrix) Projection { return Projection{m, m.B == 0 && m.C == 0} }

// See returns where a point of the world lies on the screen.
func (v *Projection) See(x, y float32) (screenX, screenY float32) {
	if v.Upright {
		return v.upright(x, y)
	}
	return Apply(&v.Matrix, x, y)
}

func (v *Projection) upright(x, y float32) (screenX, screenY float32) {
	return float32(v.A*x) + v.TX, float32(v.D*y) + v.TY
}

// QuadJob is what quads are made from. The loops stop at a node with another Material.
type QuadJob struct {
	Worlds []kernel.Matrices
	Boxes  []kernel.Boxes
	IDs    []slot.ID // by slot
	Paints []Paint   // by ID
	Projection
	Scissor  affine.Rect // NaN if it is empty
	Material uint32
	Snap     bool // round the corners of the quads that touch the scissor
	// Stream says that the quads are too many for the caches, and may be written past them.
	Stream bool
}

// ViewInto stores view.Mul(world) in m. It works field by field, because copying a struct that
// was just written stalls the processor.
func ViewInto(m, view *affine.Matrix, world *kernel.LaneMatrix) {
	m.A, m.B = float32(view.A*world.A)+float32(view.C*world.B), float32(view.B*world.A)+float32(view.D*world.B)
	m.C, m.D = float32(view.A*world.C)+float32(view.C*world.D), float32(view.B*world.C)+float32(view.D*world.D)
	m.TX, m.TY = Apply(view, world.TX, world.TY)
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
func (q *Quad) PlaceSeen(view *Projection, m *kernel.LaneMatrix, box *kernel.LaneBox) {
	ax0, ax1, cy0, cy1 := float32(m.A*box.MinX), float32(m.A*box.MaxX), float32(m.C*box.MinY), float32(m.C*box.MaxY)
	bx0, bx1, dy0, dy1 := float32(m.B*box.MinX), float32(m.B*box.MaxX), float32(m.D*box.MinY), float32(m.D*box.MaxY)
	x0, x1, x2, x3 := ax0+cy0+m.TX, ax1+cy0+m.TX, ax1+cy1+m.TX, ax0+cy1+m.TX
	y0, y1, y2, y3 := bx0+dy0+m.TY, bx1+dy0+m.TY, bx1+dy1+m.TY, bx0+dy1+m.TY
	if view.Upright {
		q[0].X, q[0].Y = view.upright(x0, y0)
		q[1].X, q[1].Y = view.upright(x1, y1)
		q[2].X, q[2].Y = view.upright(x2, y2)
		q[3].X, q[3].Y = view.upright(x3, y3)
	} else {
		q[0].X, q[0].Y = Apply(&view.Matrix, x0, y0)
		q[1].X, q[1].Y = Apply(&view.Matrix, x1, y1)
		q[2].X, q[2].Y = Apply(&view.Matrix, x2, y2)
		q[3].X, q[3].Y = Apply(&view.Matrix, x3, y3)
	}
}

// Apply is [affine.Matrix.Apply] with no copy of the matrix.
func Apply(m *affine.Matrix, x, y float32) (placedX, placedY float32) {
	return float32(m.A*x) + float32(m.C*y) + m.TX, float32(m.B*x) + float32(m.D*y) + m.TY
}

// ApplyLane is [Apply] for the matrix in a lane.
func ApplyLane(m *kernel.LaneMatrix, x, y float32) (placedX, placedY float32) {
	return float32(m.A*x) + float32(m.C*y) + m.TX, float32(m.B*x) + float32(m.D*y) + m.TY
}

// Fill gives q's corners those of a region, and a colour.
func (q *Quad) Fill(paint *Paint) {
	r, c := &paint.Region, *word(&paint.Color)
	q[0].U, q[0].V, *word(&q[0].Color) = r.Min.X, r.Min.Y, c
	q[1].U, q[1].V, *word(&q[1].Color) = r.Max.X, r.Min.Y, c
	q[2].U, q[2].V, *word(&q[2].Color) = r.Max.X, r.Max.Y, c
	q[3].U, q[3].V, *word(&q[3].Color) = r.Min.X, r.Max.Y, c
}

// word lets a colour be copied at once, which in WebAssembly the compiler does byte by byte.
func word(c *color.RGBA) *uint32 { return (*uint32)(unsafe.Pointer(c)) }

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
func QuadsOfRuns(k kernel.Kernel, dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	runs = runs[:min(kernel.MaxSlots/kernel.Lanes, len(runs))]
	if k == kernel.Go {
		return quadsOfRunsGo(dst, job, runs)
	}
	bytes, done := quadsOfRunsVector(dst, job, runs)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

// QuadsOfSlots is [QuadsOfRuns] for nodes in any order.
func QuadsOfSlots(k kernel.Kernel, dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	slots = slots[:min(kernel.MaxSlots, len(slots))]
	if k == kernel.Go {
		return quadsOfSlotsGo(dst, job, slots)
	}
	bytes, done := quadsOfSlotsVector(dst, job, slots)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

func quadsOfRunsGo(dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	for i := range runs {
		made, left := job.quadsOfLanes(dst[n:], runs[i])
		n += made
		if left != 0 {
			runs[i].Lanes = left
			return n, i
		}
	}
	return n, len(runs)
}

func quadsOfSlotsGo(dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	for i, at := range slots {
		made, left := job.quadsOfLanes(dst[n:], Run{at.Tile(), 1 << (at & (kernel.Lanes - 1))})
		if left != 0 {
			return n, i
		}
		n += made
	}
	return n, len(slots)
}

// quadsOfLanes returns the number of quads, and the lanes from the first of another material on.
func (job *QuadJob) quadsOfLanes(dst []Quad, run Run) (n int, left uint16) {
	worlds, boxes, ids, r := &job.Worlds[run.Tile], &job.Boxes[run.Tile], (*[kernel.Lanes]slot.ID)(job.IDs[run.Tile.First():]), &job.Scissor
	for lanes := uint32(run.Lanes); lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros32(lanes) & (kernel.Lanes - 1)
		paint, q := &job.Paints[ids[lane]], &dst[n]
		if paint.Material != job.Material {
			left = uint16(lanes)
			break
		}
		q.PlaceSeen(&job.Projection, worlds.Lane(lane), boxes.Lane(lane))
		// Most quads have their first corner inside.
		if r.Min.X <= q[0].X && q[0].X <= r.Max.X && r.Min.Y <= q[0].Y && q[0].Y <= r.Max.Y || q.Touches(r) {
			q.Fill(paint)
			n++
		}
	}
	for i := 0; job.Snap && i < n; i++ {
		dst[i].Snap()
	}
	return n, left
}
