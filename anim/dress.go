package anim

import (
	"math"
	"slices"

	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func (s *slot) tintIn(pose []float32) render.Tint {
	return render.Tint{R: s.channels[slotRed].in(pose), G: s.channels[slotGreen].in(pose), B: s.channels[slotBlue].in(pose)}
}

// z keeps the slots behind the bones, and behind whatever else is added to the figure.
func (r *Rig) z(order float32) float32 { return order - r.front - 1 }

// redress gives the nodes of a figure's slots all that the rig has for them.
func (a *Animator) redress(m member) {
	rig := m.crowd.rig
	for number, state := range m.slots() {
		s, n := &rig.slots[number], m.part(number)
		if !a.graph.Alive(n) {
			continue
		}
		if state.shown != none {
			a.setImage(n, s.image(state.shown))
		}
		if rig.reorders && !m.bound {
			a.graph.SetZ(n, rig.z(float32(number)))
		}
	}
	if m.bound {
		a.reshape(m, 0)
		return
	}
	m.forgetLooks()
	s := a.present(m)
	a.dress(m, s.pose(0))
	a.writeSlots(m, 0)
}

// forgetLooks has the next dress leave out nothing.
func (m member) forgetLooks() {
	for i := range m.looks() {
		m.looks()[i] = float32(math.NaN())
	}
}

// dress gives the slots' nodes those of a pose's colours, images and orders that differ from the last.
func (a *Animator) dress(m member, pose []float32) {
	rig, looks := m.crowd.rig, m.looks()
	if slices.Equal(looks, pose[rig.motionEnd:]) {
		return
	}
	changed := func(c *channel) bool { return c.at != none && pose[c.at] != looks[int(c.at)-rig.motionEnd] }
	faded := false
	for i := 0; rig.fades && !faded && i < len(rig.bones); i++ {
		faded = changed(&rig.bones[i].channels[boneAlpha])
	}
	a.mixer.fade(rig, pose)
	for _, number := range rig.dressed {
		s, n := &rig.slots[number], m.part(int(number))
		c := &s.channels
		if !a.graph.Alive(n) {
			continue
		}
		if changed(&c[slotShown]) && !m.slots()[number].pinned {
			a.show(m, number, s.pick(c[slotShown].in(pose)))
		}
		if changed(&c[slotOrder]) {
			a.graph.SetZ(n, rig.z(c[slotOrder].in(pose)))
		}
		if a.scene == nil {
			continue
		}
		if faded || changed(&c[slotAlpha]) {
			a.scene.SetAlpha(n, a.mixer.colorOf(rig, s, pose).Alpha)
		}
		if changed(&c[slotRed]) || changed(&c[slotGreen]) || changed(&c[slotBlue]) {
			a.scene.SetTint(n, s.tintIn(pose))
		}
	}
	copy(looks, pose[rig.motionEnd:])
}

// show has a slot show an image, or none.
func (a *Animator) show(m member, number, shown int32) {
	s, state, n := &m.crowd.rig.slots[number], &m.slots()[number], m.part(int(number))
	if state.shown == shown || m.slotted && !a.graph.Alive(n) {
		return
	}
	if nested, ok := a.nestedIn(m, number); ok {
		a.setVisible(nested, false)
		a.silence(nested)
	}
	if m.slotted {
		if a.scene != nil && !m.bound && !s.placesAlike(state.shown, shown) {
			// Between steps, the new image would swing in from where the old one lay.
			a.scene.Teleport(n)
		}
		a.setImage(n, s.image(shown))
	}
	state.shown, state.deformed = shown, false
	if nested, ok := a.nestedIn(m, number); ok {
		a.setVisible(nested, true)
		if !a.dormant(m) {
			a.reveal(m, s.image(shown))
		}
	}
}

func (a *Animator) setImage(n scenegraph.Node, i *image) {
	if a.scene != nil {
		var shape *render.Triangles
		if i.mesh != nil {
			shape = i.mesh.triangles
		}
		a.scene.SetTriangles(n, shape)
		a.scene.SetRegion(n, i.region)
		a.scene.SetTexture(n, i.texture)
	}
	a.graph.SetBounds(n, i.bounds)
}
