package bench

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench/internal/vector"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// Scalar keeps one record for each node, in pre-order, and sweeps them in one
// loop. A node is named by its index in the scene.
type Scalar struct {
	preorder
	records []vector.Record
}

// NewScalar lays out a scene and sweeps it once.
func NewScalar(scene shapes.Scene) *Scalar {
	s := &Scalar{newPreorder(scene), make([]vector.Record, scene.Len()+1)}
	s.records[0].World = affine.Identity()
	for i, slot := range s.slots {
		s.records[slot] = vector.Record{Local: scene.Poses[i].Matrix(), Parent: s.slotOf(scene.Parents[i])}
	}
	s.Sweep()
	return s
}

// SetPosition moves a node, and notes it for [Scalar.Update].
func (s *Scalar) SetPosition(node int32, p affine.Vec) {
	slot := s.slots[node]
	local := &s.records[slot].Local
	local.TX, local.TY = p.X, p.Y
	s.stale = append(s.stale, slot)
}

// World returns a node's world transform as of the last sweep or update.
func (s *Scalar) World(node int32) affine.Matrix { return s.records[s.slots[node]].World }

// Sweep recomputes every node.
func (s *Scalar) Sweep() {
	s.stale = s.stale[:0]
	s.compose(1, int32(len(s.records)))
}

// Update recomputes the subtrees that moved.
func (s *Scalar) Update() { s.drain(s.compose) }

// SweepVector is [Scalar.Sweep] with one node to each vector operation.
// It needs [vector.Available].
func (s *Scalar) SweepVector() {
	s.stale = s.stale[:0]
	s.composeVector(1, int32(len(s.records)))
}

// UpdateVector is [Scalar.Update] with one node to each vector operation.
// It needs [vector.Available].
func (s *Scalar) UpdateVector() { s.drain(s.composeVector) }

func (s *Scalar) compose(from, to int32) {
	records := s.records
	part := records[from:to]
	for i := range part {
		r := &part[i]
		p, l, w := &records[r.Parent].World, &r.Local, &r.World
		// With a store in between, the parent would have to be loaded again.
		x, y := offset(p, l)
		w.A, w.B, w.C, w.D = linear(p, l)
		w.TX, w.TY = x, y
	}
}

func (s *Scalar) composeVector(from, to int32) { vector.Compose(s.records, int(from), int(to)) }

// linear and offset are the halves of p.Mul(l). Each is small enough to be
// inlined, which the whole is not, and neither copies a matrix.
func linear(p, l *affine.Matrix) (a, b, c, d float32) {
	return float32(p.A*l.A) + float32(p.C*l.B), float32(p.B*l.A) + float32(p.D*l.B),
		float32(p.A*l.C) + float32(p.C*l.D), float32(p.B*l.C) + float32(p.D*l.D)
}

func offset(p, l *affine.Matrix) (tx, ty float32) {
	return float32(p.A*l.TX) + float32(p.C*l.TY) + p.TX, float32(p.B*l.TX) + float32(p.D*l.TY) + p.TY
}
