// Package kernel holds the loops over the columns, once in plain Go and once for
// each instruction set. The plain Go loops are the specification, and all give
// the same bits. A kernel takes columns and ranges, and knows nothing of graphs.
//
// The columns are cut into tiles of 16 slots, and the six columns of one tile lie
// side by side. So a sweep is one stream, and a tile column is one cache line.
package kernel

import (
	"math"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Lanes is the number of slots in a tile.
const Lanes = slot.Lanes

// Span is the tiles from Start up to, and without, End.
type Span struct{ Start, End slot.Tile }

// Slice is the slots from Start up to, and without, End.
type Slice struct{ Start, End slot.Slot }

// Slots returns the slots of a span.
func Slots(s Span) Slice { return Slice{s.Start.First(), s.End.First()} }

// Tiles returns the tiles that hold a part of s.
func (s Slice) Tiles() Span { return Span{s.Start.Tile(), (s.End + Lanes - 1).Tile()} }

// Lanes returns the mask of the lanes of a tile that lie in s.
func (s Slice) Lanes(tile slot.Tile) uint16 {
	first := tile.First()
	return uint16(uint32(1)<<min(s.End-first, Lanes) - uint32(1)<<max(s.Start-first, 0))
}

// Column is one number for each lane of a tile.
type Column [Lanes]float32

// Columns is all that the kernels work on. The tile slices are equally long, but
// those after World are nil until a node needs them.
type Columns struct {
	slot.Index
	Flags []Flags // by slot
	// Local holds each node's position as TX and TY. A [Pivoted] node's offset differs from that.
	Local, World Tiles[Matrices]
	Poses        Tiles[Poses]
	Pivots       Tiles[Pivots]
	// LocalBoxes holds NaN for a node without bounds.
	LocalBoxes Tiles[Boxes]
	WorldBoxes []Boxes
}

// Arrays lists the tiles that move with their nodes. Growing, sliding, rearranging and
// copying all go by this list.
func (c *Columns) Arrays() [ArrayCount]Array {
	return [...]Array{&c.World, &c.Local, &c.Poses, &c.Pivots, &c.LocalBoxes}
}

// ArrayCount is the length of [Columns.Arrays].
const ArrayCount = 5

// Locate returns the tile and the lane of a slot.
func Locate(s slot.Slot) (tile slot.Tile, lane int) { return s.Tile(), int(uint32(s) % Lanes) }

// Pair is one lane of two neighbouring columns.
type Pair struct {
	X float32
	_ [Lanes - 1]float32
	Y float32
}

// PairAt returns the pair that begins at a lane of a column.
func PairAt(x *float32) *Pair { return (*Pair)(unsafe.Pointer(x)) }

// Get returns both numbers.
func (p *Pair) Get() affine.Vec { return affine.Vec{X: p.X, Y: p.Y} }

// Set sets both numbers.
func (p *Pair) Set(v affine.Vec) { p.X, p.Y = v.X, v.Y }

// Matrices is a tile of affine matrices.
type Matrices struct{ A, B, C, D, TX, TY Column }

// LaneMatrix is one lane of a tile of matrices, seen from its A. The compiler folds
// constant offsets from one pointer into its instructions, but works out six
// addresses for six indexed columns.
type LaneMatrix struct {
	A  float32
	_  [Lanes - 1]float32
	B  float32
	_  [Lanes - 1]float32
	C  float32
	_  [Lanes - 1]float32
	D  float32
	_  [Lanes - 1]float32
	TX float32
	_  [Lanes - 1]float32
	TY float32
}

// Lane returns one lane.
func (t *Matrices) Lane(lane int) *LaneMatrix {
	return (*LaneMatrix)(unsafe.Pointer(&t.A[lane&(Lanes-1)]))
}

// CopyTo stores the matrix of a lane in m.
func (t *Matrices) CopyTo(m *affine.Matrix, lane int) {
	l := t.Lane(lane)
	m.A, m.B, m.C, m.D, m.TX, m.TY = l.A, l.B, l.C, l.D, l.TX, l.TY
}

// CopyFrom stores m in a lane.
func (t *Matrices) CopyFrom(lane int, m *affine.Matrix) {
	l := t.Lane(lane)
	l.A, l.B, l.C, l.D, l.TX, l.TY = m.A, m.B, m.C, m.D, m.TX, m.TY
}

// Poses is a tile of what makes the linear part of a [Posed] node's matrix.
type Poses struct{ Rotation, ScaleX, ScaleY, Skew Column }

// Pivots is a tile of the pivots of [Pivoted] nodes.
type Pivots struct{ X, Y Column }

// ReadPose sets p to the pose of the [Posed] node in a slot.
func (c *Columns) ReadPose(p *affine.Pose, s slot.Slot) {
	tile, lane := Locate(s)
	poses, local := &c.Poses[tile], &c.Local[tile]
	p.Position.X, p.Position.Y, p.Pivot = local.TX[lane], local.TY[lane], c.Pivot(s)
	p.Scale.X, p.Scale.Y, p.Rotation, p.Skew = poses.ScaleX[lane], poses.ScaleY[lane], poses.Rotation[lane], poses.Skew[lane]
}

// Pivot returns the pivot of the node in a slot.
func (c *Columns) Pivot(s slot.Slot) affine.Vec {
	if c.Flags[s]&Pivoted == 0 {
		return affine.Vec{}
	}
	return PairAt(&c.Pivots[s>>4].X[s&15]).Get()
}

// HasPivot reports whether a pose with this pivot is [Pivoted].
func HasPivot(pivot affine.Vec) bool { return math.Float32bits(pivot.X)|math.Float32bits(pivot.Y) != 0 }

// ReadLocal sets m to the local matrix that Compose takes for a slot.
func (c *Columns) ReadLocal(m *affine.Matrix, s slot.Slot) {
	tile, lane := Locate(s)
	c.Local[tile].CopyTo(m, lane)
	flags := c.Flags[s]
	if flags&(Posed|Turned) == Posed|Turned {
		m.A, m.B, m.C, m.D = c.Poses[tile].linear(lane)
	}
	if flags&Pivoted != 0 {
		x, y := turn(m.A, m.B, m.C, m.D, c.Pivots[tile].X[lane], c.Pivots[tile].Y[lane])
		m.TX, m.TY = m.TX-x, m.TY-y
	}
}

// linear returns what affine.Pose.Matrix does for a lane, in registers.
func (p *Poses) linear(lane int) (a, b, c, d float32) {
	lane &= Lanes - 1
	sin, cos := affine.Sincos(p.Rotation[lane])
	a, b = float32(cos*p.ScaleX[lane]), float32(sin*p.ScaleX[lane])
	return a, b, float32(a*p.Skew[lane]) - float32(sin*p.ScaleY[lane]), float32(b*p.Skew[lane]) + float32(cos*p.ScaleY[lane])
}
