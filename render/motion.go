package render

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// BeginStep remembers where every node is. Call it before each fixed step of a
// simulation, and [Scene.SetBlend] before drawing. Its cost follows what moved in the step before.
func (s *Scene) BeginStep() {
	s.sync("BeginStep")
	s.hearMoves()
	m := &s.motion
	if !m.begun || m.all {
		m.fit(s)
		for at := range s.nodes.End() {
			if id := s.nodes.ID(at); id != slot.None {
				s.remember(id)
			}
		}
	} else {
		for id := m.moving.Next(0); id >= 0; id = m.moving.Next(id + 1) {
			if s.nodes.Has(slot.ID(id)) {
				s.remember(slot.ID(id))
			}
		}
	}
	s.damageMoving()
	m.begun, m.all = true, false
	m.moving.Clear()
}

// SetBlend sets how far drawing and picking are on the way from where the nodes were at
// [Scene.BeginStep], at 0, to where they are, at the default of 1. It is held to that
// range, and changes nothing in the graph.
//
// Each node's pose is blended, so what turns keeps its size and carries its children in
// an arc. A turn takes the shorter way, and a scale that changes its sign snaps. A new
// node shows where it is in its parent, and a reparented one starts from where it was shown.
func (s *Scene) SetBlend(t float32) {
	s.checkOpen("SetBlend")
	if t = clampToUnit(t); t != s.motion.blend {
		s.damageMoving()
		s.motion.blend = t
	}
}

// Teleport has n, and all beneath it, jump instead of glide during this step. Call it
// before or after moving n, but after [Scene.BeginStep].
func (s *Scene) Teleport(n scenegraph.Node) {
	top := s.live("Teleport", n)
	if !s.motion.begun {
		return
	}
	s.grow()
	s.motion.fit(s)
	for id := top; id != slot.None; id = s.nodes.Next(id, top, true) {
		s.motion.jump(id)
	}
	s.damageSubtree(top)
}

// motion is what the scene knows of the current step.
type motion struct {
	begun  bool
	blend  float32
	starts []start    // by ID
	moving bitset.Set // by ID: what may be elsewhere than at its start, and all beneath that
	all    bool       // every node counts as moving
}

// start is where a node was when the step began.
type start struct {
	local, world affine.Matrix
	pose         affine.Pose // if flags has Posed
	parent       scenegraph.Node
	flags        kernel.Flags
	known        bool // false for a new or teleported node
}

func (m *motion) fit(s *Scene) {
	if len(m.starts) != len(s.inherited) {
		fit(s, &m.starts)
		m.moving.Resize(len(m.starts))
	}
}

func (m *motion) blends() bool { return m.blend < 1 && (m.all || m.moving.Next(0) >= 0) }

func (m *motion) moves(id slot.ID) bool { return m.all || m.moving.Has(int(id)) }

func (m *motion) jump(id slot.ID) {
	m.starts[id].known = false
	m.moving.Add(int(id))
}

func (s *Scene) remember(id slot.ID) {
	at, from := s.nodes.Slot(slot.ID(id)), &s.motion.starts[id]
	s.nodes.ReadLocal(&from.local, at)
	s.nodes.ReadWorld(&from.world, at)
	from.parent, from.flags, from.known = s.node(s.nodes.Parent(id)), s.nodes.Flags(at), true
	if from.flags&kernel.Posed != 0 {
		from.pose = s.nodes.Pose(at)
	}
}

func (s *Scene) noteMotion(changes *scenegraph.Changes) {
	m := &s.motion
	if !m.begun {
		return
	}
	m.fit(s)
	m.all = m.all || changes.Everything
	for _, n := range changes.Moved {
		m.moving.Add(int(idOf(n)))
	}
	for _, n := range changes.Added {
		m.jump(idOf(n))
	}
}

// blend replaces a node's local matrix with the one to show.
func (s *Scene) blend(local *affine.Matrix, id slot.ID) {
	at, from, t := s.nodes.Slot(slot.ID(id)), &s.motion.starts[id], s.motion.blend
	flags := s.nodes.Flags(at)
	// What comes back from a pool must not fly in from where it was put away.
	if !from.known || (from.flags^flags)&(kernel.OwnLinear|kernel.OwnOffset|kernel.Detached) != 0 {
		return
	}
	if parent := s.nodes.Parent(id); s.node(parent) != from.parent && flags&kernel.OwnOffset == 0 {
		rebased, ok := from.under(s.startWorld(parent))
		if !ok {
			return
		}
		from = &rebased
	}
	if was := &from.local; was.A == local.A && was.B == local.B && was.C == local.C && was.D == local.D {
		local.TX, local.TY = lerp(was.TX, local.TX, t), lerp(was.TY, local.TY, t)
	} else {
		s.blendPoses(local, from, at)
	}
	// A node that has recovered from a NaN shows at once.
	if sum := local.A + local.B + local.C + local.D + local.TX + local.TY; !(math.Abs(float64(sum)) <= math.MaxFloat32) {
		*local = s.localAt(at)
	}
}

// under returns the same start in the world, for a node that has another parent.
func (from *start) under(parent affine.Matrix) (start, bool) {
	local, ok := from.world.RelativeTo(parent)
	if from.flags&kernel.OwnLinear != 0 {
		local.A, local.B, local.C, local.D = from.local.A, from.local.B, from.local.C, from.local.D
	}
	return start{local: local}, ok
}

func (s *Scene) blendPoses(local *affine.Matrix, from *start, at slot.Slot) {
	b := s.nodes.Pose(at)
	a, t := from.pose, s.motion.blend
	if from.flags&kernel.Posed == 0 {
		a = from.local.Pose()
	}
	if a.Pivot != b.Pivot {
		a.Position = from.local.Apply(b.Pivot)
	}
	flipsX, flipsY := flips(a.Scale.X, b.Scale.X), flips(a.Scale.Y, b.Scale.Y)
	// A matrix does not say whether it is turned by half or negated on both axes.
	if flipsX && flipsY && from.flags&s.nodes.Flags(at)&kernel.Posed == 0 {
		a.Scale, a.Rotation, flipsX, flipsY = a.Scale.Mul(-1), a.Rotation+math.Pi, false, false
	}
	if !flipsX && !flipsY {
		turn := float64(b.Rotation) - float64(a.Rotation)
		if math.Abs(turn) > math.Pi {
			turn -= float64(2 * math.Pi * math.RoundToEven(turn/(2*math.Pi)))
		}
		sin, cos := affine.Sincos(a.Rotation + float32(turn*float64(t)))
		scaleX, scaleY, skew := lerp(a.Scale.X, b.Scale.X, t), lerp(a.Scale.Y, b.Scale.Y, t), lerp(a.Skew, b.Skew, t)
		local.A, local.B = float32(cos*scaleX), float32(sin*scaleX)
		local.C, local.D = float32(local.A*skew)-float32(sin*scaleY), float32(local.B*skew)+float32(cos*scaleY)
	}
	local.TX = lerp(a.Position.X, b.Position.X, t) - (float32(local.A*b.Pivot.X) + float32(local.C*b.Pivot.Y))
	local.TY = lerp(a.Position.Y, b.Position.Y, t) - (float32(local.B*b.Pivot.X) + float32(local.D*b.Pivot.Y))
}

// startWorld returns the world that a node shows at a blend of 0.
func (s *Scene) startWorld(id slot.ID) affine.Matrix {
	below := affine.Identity()
	for ; id != slot.None; id = s.nodes.Parent(id) {
		at := s.nodes.Slot(slot.ID(id))
		switch {
		case s.motion.starts[id].known:
			return s.motion.starts[id].world.Mul(below)
		case s.nodes.Flags(at)&kernel.OwnLinear != 0:
			return s.worldAt(at).Mul(below)
		}
		below = s.localAt(at).Mul(below)
	}
	return below
}

func flips(a, b float32) bool { return a < 0 && b > 0 || a > 0 && b < 0 }

func lerp(a, b, t float32) float32 { return a + float32((b-a)*t) }
