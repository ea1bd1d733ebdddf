// Package kernel holds the loops over the columns, once in plain Go and once for
// each instruction set. The plain Go loops are the specification, and all give
// the same bits. A kernel takes columns and ranges, and knows nothing of graphs.
//
// The columns are cut into tiles of 16 slots, and the six columns of one tile lie
// side by side. So a sweep is one stream, and a tile column is one cache line.
package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

//go:generate go run -C gen -tags purego . -dir ..

// Lanes is the number of slots in a tile.
const Lanes = 16

// Span is the tiles from Start up to, and without, End.
type Span = struct{ Start, End int }

// Column is one number for each lane of a tile.
type Column [Lanes]float32

// Columns is all that the kernels work on. The tile slices are equally long, but
// those after World are nil until a node needs them.
type Columns struct {
	slot.Index
	Tables       []Table
	Local, World []Matrices
	Poses        []Poses
	Pivots       []Pivots
	// LocalBoxes holds NaN for a node without bounds.
	LocalBoxes, WorldBoxes []Boxes
}

// Locate returns the tile and the lane of a slot.
func Locate(s slot.Slot) (tile, lane int) { return int(uint32(s) / Lanes), int(uint32(s) % Lanes) }

// Matrices is a tile of affine matrices.
type Matrices struct{ A, B, C, D, TX, TY Column }

// laneMatrix is one lane of a tile of matrices, seen from its A. The compiler folds
// constant offsets from one pointer into its instructions, but works out six
// addresses for six indexed columns.
type laneMatrix struct {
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

func (t *Matrices) lane(lane int) *laneMatrix {
	return (*laneMatrix)(unsafe.Pointer(&t.A[lane&(Lanes-1)]))
}

// Get returns the matrix in a lane.
func (t *Matrices) Get(lane int) (m affine.Matrix) {
	t.CopyTo(&m, lane)
	return m
}

// Set stores a matrix in a lane.
func (t *Matrices) Set(lane int, m affine.Matrix) { t.CopyFrom(lane, &m) }

// CopyTo is Get with no copy on the stack in between.
func (t *Matrices) CopyTo(m *affine.Matrix, lane int) {
	l := t.lane(lane)
	m.A, m.B, m.C, m.D, m.TX, m.TY = l.A, l.B, l.C, l.D, l.TX, l.TY
}

// CopyFrom is Set with no copy on the stack in between.
func (t *Matrices) CopyFrom(lane int, m *affine.Matrix) {
	l := t.lane(lane)
	l.A, l.B, l.C, l.D, l.TX, l.TY = m.A, m.B, m.C, m.D, m.TX, m.TY
}

// CopyLane copies a matrix from a lane of another tile, or of the same.
func (t *Matrices) CopyLane(lane int, from *Matrices, fromLane int) {
	l, m := t.lane(lane), from.lane(fromLane)
	l.A, l.B, l.C, l.D, l.TX, l.TY = m.A, m.B, m.C, m.D, m.TX, m.TY
}

// Poses is a tile of what makes the linear part of a [Posed] node's matrix.
type Poses struct{ Rotation, ScaleX, ScaleY, Skew Column }

// Pivots is a tile of what makes the offset of a [Pivoted] node's matrix. Any
// other node's position is that offset itself.
type Pivots struct{ X, Y, PivotX, PivotY Column }

// Pose returns the pose of the [Posed] node in a slot.
func (c *Columns) Pose(s slot.Slot) affine.Pose {
	tile, lane := Locate(s)
	p, local := &c.Poses[tile], &c.Local[tile]
	pose := affine.Pose{
		Position: affine.Vec{X: local.TX[lane], Y: local.TY[lane]},
		Scale:    affine.Vec{X: p.ScaleX[lane], Y: p.ScaleY[lane]},
		Rotation: p.Rotation[lane],
		Skew:     p.Skew[lane],
	}
	if c.Tables[tile].Flags[lane]&Pivoted != 0 {
		p := &c.Pivots[tile]
		pose.Position = affine.Vec{X: p.X[lane], Y: p.Y[lane]}
		pose.Pivot = affine.Vec{X: p.PivotX[lane], Y: p.PivotY[lane]}
	}
	return pose
}

// PoseMatrix sets m to the matrix of the pose in a slot: affine.Pose.Matrix with no copies.
func (c *Columns) PoseMatrix(m *affine.Matrix, s slot.Slot) {
	tile, lane := Locate(s)
	p := &c.Poses[tile]
	sin, cos := affine.Sincos(p.Rotation[lane])
	a, b := float32(cos*p.ScaleX[lane]), float32(sin*p.ScaleX[lane])
	m.A, m.C = a, float32(a*p.Skew[lane])-float32(sin*p.ScaleY[lane])
	m.B, m.D = b, float32(b*p.Skew[lane])+float32(cos*p.ScaleY[lane])
	if c.Tables[tile].Flags[lane]&Pivoted == 0 {
		m.TX, m.TY = c.Local[tile].TX[lane], c.Local[tile].TY[lane]
		return
	}
	v := &c.Pivots[tile]
	m.TX = v.X[lane] - (float32(a*v.PivotX[lane]) + float32(m.C*v.PivotY[lane]))
	m.TY = v.Y[lane] - (float32(b*v.PivotX[lane]) + float32(m.D*v.PivotY[lane]))
}
