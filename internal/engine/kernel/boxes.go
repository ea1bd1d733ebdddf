package kernel

import (
	"math"
	"unsafe"

	"github.com/downhill/downhill/affine"
)

// Boxes is a tile of axis-aligned boxes.
type Boxes struct{ MinX, MinY, MaxX, MaxY Column }

// LaneBox is one lane of a tile of boxes, as LaneMatrix is of matrices.
type LaneBox struct {
	MinX float32
	_    [Lanes - 1]float32
	MinY float32
	_    [Lanes - 1]float32
	MaxX float32
	_    [Lanes - 1]float32
	MaxY float32
}

// Lane returns one lane.
func (t *Boxes) Lane(lane int) *LaneBox { return (*LaneBox)(unsafe.Pointer(&t.MinX[lane&(Lanes-1)])) }

// Get returns the box in a lane.
func (t *Boxes) Get(lane int) affine.Rect {
	b := t.Lane(lane)
	return affine.Rect{Min: affine.Vec{X: b.MinX, Y: b.MinY}, Max: affine.Vec{X: b.MaxX, Y: b.MaxY}}
}

// CopyTo is Get with no copy on the stack in between.
func (t *Boxes) CopyTo(r *affine.Rect, lane int) {
	b := t.Lane(lane)
	r.Min.X, r.Min.Y, r.Max.X, r.Max.Y = b.MinX, b.MinY, b.MaxX, b.MaxY
}

// Set stores a box in a lane.
func (t *Boxes) Set(lane int, r affine.Rect) {
	b := t.Lane(lane)
	b.MinX, b.MinY, b.MaxX, b.MaxY = r.Min.X, r.Min.Y, r.Max.X, r.Max.Y
}

// NoBox is the world box of a lane with nothing to show. It adds nothing to a
// minimum or a maximum.
func NoBox() affine.Rect {
	inf := math.Float32frombits(0x7f800000)
	return affine.Rect{Min: affine.Vec{X: inf, Y: inf}, Max: affine.Vec{X: -inf, Y: -inf}}
}

// NoBoundsBox is the local box of a node without bounds.
func NoBoundsBox() affine.Rect {
	nan := math.Float32frombits(NoBounds)
	return affine.Rect{Min: affine.Vec{X: nan, Y: nan}, Max: affine.Vec{X: nan, Y: nan}}
}

// WorldBox returns the box around local as world places it, or NoBox. It holds
// neither NaN nor −0, so that every processor's min and max agree about it.
func WorldBox(world affine.Matrix, local affine.Rect) affine.Rect {
	box := world.ApplyRect(local)
	if box.Empty() {
		return NoBox()
	}
	return affine.Rect{Min: box.Min.Add(affine.Vec{}), Max: box.Max.Add(affine.Vec{})}
}

// Bound computes the world boxes of the spans from their worlds.
func (k Kernel) Bound(c *Columns, spans []Span) {
	checkSpans(spans, min(len(c.Taken), len(c.World), len(c.LocalBoxes), len(c.WorldBoxes)))
	if k == Vector {
		boundVector(c, spans)
	} else {
		boundGo(c, spans)
	}
}

func checkSpans(spans []Span, tiles int) {
	if len(spans) > 0 && (spans[0].Start < 0 || int(spans[len(spans)-1].End) > tiles) {
		panic("kernel: a span lies outside the columns")
	}
}

func boundGo(c *Columns, spans []Span) {
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			shown := c.Taken[tile] &^ c.FlagsOf(tile).With(Concealed)
			boundTile(&c.WorldBoxes[tile], &c.World[tile], &c.LocalBoxes[tile], shown)
		}
	}
}

// boundTile is WorldBox for each lane. It chooses sides by their addresses, since the signs of a
// turning scene cannot be predicted. For a factor of −0 either side gives 0.
func boundTile(to *Boxes, worlds *Matrices, locals *Boxes, shown uint16) {
	_, _, _ = *to, *worlds, *locals // the nil checks, outside the loop
	const toMax = unsafe.Offsetof(LaneBox{}.MaxX)
	extent := func(factor, least *float32) (low, high float32) {
		swap := uintptr(*(*int32)(unsafe.Pointer(factor))>>31) & toMax
		return float32(*factor * *(*float32)(unsafe.Add(unsafe.Pointer(least), swap))), float32(*factor * *(*float32)(unsafe.Add(unsafe.Pointer(least), swap^toMax)))
	}
	nothing := NoBox()
	for lane := range Lanes {
		m, local, box := worlds.Lane(lane), locals.Lane(lane), to.Lane(lane)
		a0, a1 := extent(&m.A, &local.MinX)
		c0, c1 := extent(&m.C, &local.MinY)
		minX, maxX := a0+c0+(m.TX+0), a1+c1+(m.TX+0)
		b0, b1 := extent(&m.B, &local.MinX)
		d0, d1 := extent(&m.D, &local.MinY)
		minY, maxY := b0+d0+(m.TY+0), b1+d1+(m.TY+0)
		if minX <= maxX && minY <= maxY && shown>>lane&1 != 0 {
			box.MinX, box.MinY, box.MaxX, box.MaxY = minX, minY, maxX, maxY
			continue
		}
		to.Set(lane, nothing)
	}
}

// Enclose stores the box around each inner tile of the spans in the lane of outer
// that has the tile's number.
func (k Kernel) Enclose(outer, inner []Boxes, spans []Span) {
	checkSpans(spans, min(len(inner), len(outer)*Lanes))
	if k == Vector {
		encloseVector(outer, inner, spans)
	} else {
		encloseGo(outer, inner, spans)
	}
}

func encloseGo(outer, inner []Boxes, spans []Span) {
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			outer[tile/Lanes].Set(int(tile%Lanes), inner[tile].Around(NoBox(), 0, Lanes))
		}
	}
}

// Around returns box, grown to hold the world boxes in the lanes from start to end.
func (t *Boxes) Around(box affine.Rect, start, end int) affine.Rect {
	for lane := start; lane < end; lane++ {
		box = Union(box, t.Get(lane))
	}
	return box
}

// Union is affine.Rect's for world boxes. With no NaN or −0 about, plain comparisons do, and beat min and max.
func Union(box, other affine.Rect) affine.Rect {
	if other.Min.X < box.Min.X {
		box.Min.X = other.Min.X
	}
	if other.Min.Y < box.Min.Y {
		box.Min.Y = other.Min.Y
	}
	if other.Max.X > box.Max.X {
		box.Max.X = other.Max.X
	}
	if other.Max.Y > box.Max.Y {
		box.Max.Y = other.Max.Y
	}
	return box
}

// Overlap returns the mask of the world boxes that share a point with r, which
// must not be empty.
func (k Kernel) Overlap(t *Boxes, r *affine.Rect) uint16 {
	if k == Vector {
		return uint16(overlapVector(t, r))
	}
	return overlapGo(t, r)
}

func overlapGo(t *Boxes, r *affine.Rect) uint16 {
	_, _ = *t, *r // the nil checks, outside the loop
	var mask uint32
	for lane := range Lanes {
		b := t.Lane(lane)
		mask |= bit(b.MinX <= r.Max.X) & bit(r.Min.X <= b.MaxX) & bit(b.MinY <= r.Max.Y) & bit(r.Min.Y <= b.MaxY) & bit(b.MinX <= b.MaxX) << (lane & 15)
	}
	return uint16(mask)
}

// bit compiles to no branch.
func bit(holds bool) uint32 { return uint32(*(*uint8)(unsafe.Pointer(&holds))) }
