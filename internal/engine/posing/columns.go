package posing

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Locals is the local matrices of the parts of up to eight figures, on their way into a graph.
// The loops here are vector loops only: without them, the store copies each matrix from Parts.
type Locals struct {
	Parts []Matrices
	// columns has the same for each figure in turn, as all A, then all B and so on, stride apart.
	columns []float32
	stride  int
}

const matrixColumns = 6

// NewLocals returns room for so many parts.
func NewLocals(parts int) Locals {
	stride := Padded(parts)
	return Locals{Parts: make([]Matrices, parts, stride), columns: make([]float32, (matrixColumns*stride+1)*Lanes), stride: stride}
}

// Vector reports whether k has the loops of [Kernel.Spread] and [Write].
func (k Kernel) Vector() bool { return false }

// Spread readies the Parts for [Write].
func (k Kernel) Spread(l *Locals) {
	if k.vector {
		spreadAVX2(l.columns, l.Parts[:l.stride])
	}
}

// Handle is an ID and its generation.
type Handle struct{ ID, Generation uint32 }

// Writing copies a figure's locals to the slots from From up to End.
type Writing struct {
	Columns   *kernel.Columns
	From, End slot.Slot

	handles *Handle
	source  *float32
	stride  int
	left    int
}

// Write sets the locals of the parts from first on, for as long as they are the nodes of the slots in
// order and have no pose, and returns how many that was. The memory of parts must go on for Lanes more.
func Write(w Writing, parts []Handle, first int, from *Locals, lane int) int {
	_, _ = parts[:len(parts)+Lanes], from.Parts[len(parts)-1]
	w.handles, w.source = &parts[first], &from.columns[lane&(Lanes-1)*matrixColumns*from.stride+first]
	w.stride, w.left = from.stride, len(parts)-first
	writeAVX2(&w)
	return len(parts) - first - w.left
}

// Alive reports whether every handle has the generation of its ID. Their memory must go on for Lanes more.
func Alive(handles []Handle, generations []uint32) bool {
	return aliveAVX2(handles[:len(handles)+Lanes][:len(handles)], generations)
}
