package render

import (
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// BeginStep remembers where every node is. Call it before each fixed step of a
// simulation, and [Scene.SetBlend] before drawing. Its cost follows what moved in the step before.
func (s *Scene) BeginStep() {
	s.sync("BeginStep")
	m := &s.motion
	m.steps++
	m.version++
	if m.blender == nil {
		m.blender = s.nodes.NewBlender()
	} else {
		m.blender.Begin()
	}
}

// Step returns a number that each [Scene.BeginStep] changes, by which a [Content] can tell what has
// happened in this step. It is 0 before the first, and otherwise no restore turns it back.
func (s *Scene) Step() uint64 {
	if s.motion.blender == nil {
		return 0
	}
	return s.motion.steps
}

// SetBlend interpolates between fixed steps. It sets how far drawing and picking are on the way
// from where the nodes were at [Scene.BeginStep], at 0, to where they are, at the default of 1. It
// is held to that range, and changes nothing in the graph. For how colours mix, see [Scene.SetBlendMode].
//
// Each node's pose is blended, so what turns keeps its size and carries its children in
// an arc. A turn takes the shorter way, and a scale that changes its sign snaps. A new
// node shows where it is in its parent, and a reparented one starts from where it was in the
// world. One that enters or leaves screen space or a scroll jumps, as with [Scene.Teleport].
func (s *Scene) SetBlend(t float32) {
	s.checkOpen("SetBlend")
	t = clampToUnit(t)
	if t != s.motion.blend {
		s.motion.blend = t
		s.motion.version++
	}
}

// Teleport has n, and all beneath it, jump instead of glide during this step. Call it
// before or after moving n, but after [Scene.BeginStep].
func (s *Scene) Teleport(n scenegraph.Node) {
	top := s.live("Teleport", n)
	if s.motion.blender == nil {
		return
	}
	for id := top; id != slot.None; id = s.nodes.Next(id, top, true) {
		s.motion.blender.Jump(id)
	}
	s.damageSubtree(top)
}

// motion is what the scene knows of the current step.
type motion struct {
	blender *draw.Blender // nil before the first step
	blend   float32
	steps   uint64
	version uint64 // counts the changes of the blend, and of where it starts
}

// prepare reports whether any node shows elsewhere than it is. The scene must be in sync.
func (m *motion) prepare() bool { return m.blender != nil && m.blend < 1 && m.blender.Prepare(m.blend) }

func (m *motion) stop() {
	if m.blender != nil {
		m.blender.Close()
		m.blender = nil
	}
}

// noteSpace has a node jump whose world has come to mean another place on the screen.
func (s *Scene) noteSpace(id slot.ID, before, after *inherited) {
	if from, to := before.frame(), after.frame(); s.motion.blender != nil && from != to {
		s.motion.blender.Cross(id, from, to)
	}
}

// frame names the space in which a node's world is meant. All of screen space is one.
func (h *inherited) frame() slot.ID {
	if h.onScreen {
		return -1
	}
	return h.space
}

func (s *Scene) noteMotion(changes *scenegraph.Changes) {
	if blender := s.motion.blender; blender != nil {
		for _, n := range changes.Added {
			blender.Jump(idOf(n))
		}
		for _, n := range changes.Rearranged {
			blender.Rearranged(idOf(n))
		}
	}
}
