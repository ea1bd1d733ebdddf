// Package posing holds the loops that pose rigs, in plain Go and as vector loops that package
// kernel's generator writes. The plain Go loops are the specification, and all give the same bits.
//
// Clips are sampled and blended one figure at a time, across its channels. Eight such poses are
// then transposed, and the bones are solved across the figures, where no lane waits for another.
package posing

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Lanes is the number of figures that are solved together.
const Lanes = 8

// Padded rounds a number of channels up to whole vectors.
func Padded(channels int) int { return (channels + Lanes - 1) &^ (Lanes - 1) }

// Row is one number for each figure.
type Row [Lanes]float32

// Filled returns the row with x in every lane.
func Filled(x float32) Row { return Row{x, x, x, x, x, x, x, x} }

// Matrices is one affine matrix for each figure.
type Matrices struct{ A, B, C, D, TX, TY Row }

// Fill gives every figure the same matrix.
func (m *Matrices) Fill(with affine.Matrix) {
	for lane := range Lanes {
		m.Set(lane, with)
	}
}

// Get returns one figure's matrix.
func (m *Matrices) Get(lane int) affine.Matrix {
	return affine.Matrix{A: m.A[lane], B: m.B[lane], C: m.C[lane], D: m.D[lane], TX: m.TX[lane], TY: m.TY[lane]}
}

// Set sets one figure's matrix.
func (m *Matrices) Set(lane int, to affine.Matrix) {
	m.A[lane], m.B[lane], m.C[lane], m.D[lane], m.TX[lane], m.TY[lane] = to.A, to.B, to.C, to.D, to.TX, to.TY
}

// CopyTo is Get in place. Copying a matrix that was just written stalls the processor.
func (m *Matrices) CopyTo(to *affine.Matrix, lane int) {
	lane &= Lanes - 1
	to.A, to.B, to.C, to.D, to.TX, to.TY = m.A[lane], m.B[lane], m.C[lane], m.D[lane], m.TX[lane], m.TY[lane]
}

// SetProduct sets one figure's matrix to its parent's times a local one.
func (m *Matrices) SetProduct(lane int, parent *Matrices, l *affine.Matrix) {
	lane &= Lanes - 1
	a, b, c, d := parent.A[lane], parent.B[lane], parent.C[lane], parent.D[lane]
	m.TX[lane], m.TY[lane] = dot(a, l.TX, c, l.TY)+parent.TX[lane], dot(b, l.TX, d, l.TY)+parent.TY[lane]
	m.A[lane], m.B[lane], m.C[lane], m.D[lane] = dot(a, l.A, c, l.B), dot(b, l.A, d, l.B), dot(a, l.C, c, l.D), dot(b, l.C, d, l.D)
}

// Under puts another matrix above one figure's.
func (m *Matrices) Under(lane int, p *affine.Matrix) {
	lane &= Lanes - 1
	a, b, c, d, x, y := m.A[lane], m.B[lane], m.C[lane], m.D[lane], m.TX[lane], m.TY[lane]
	m.TX[lane], m.TY[lane] = dot(p.A, x, p.C, y)+p.TX, dot(p.B, x, p.D, y)+p.TY
	m.A[lane], m.B[lane], m.C[lane], m.D[lane] = dot(p.A, a, p.C, b), dot(p.B, a, p.D, b), dot(p.A, c, p.C, d), dot(p.B, c, p.D, d)
}

// Directions is one unit vector for each figure.
type Directions struct{ X, Y Row }

// Frame is where a bone lies in the space of its figure.
type Frame struct {
	Matrices
	// Heading is the direction of the x axis. It outlasts a scale of 0.
	Heading Directions
}

// Kernel runs the loops. The vector loops work on all lanes, the plain ones on the first Figures.
type Kernel struct {
	vector  bool
	Figures int
}

// For returns the loops that go with a graph's kernel.
func For(k kernel.Kernel) Kernel {
	return Kernel{vector: k == kernel.Vector, Figures: Lanes}
}
