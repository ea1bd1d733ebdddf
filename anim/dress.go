package anim

import (
	"slices"

	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func (s *slot) tintIn(pose []float32) render.Tint {
	return render.Tint{R: s.channels[slotRed].in(pose), G: s.channels[slotGreen].in(pose), B: s.channels[slotBlue].in(pose)}
}

// z keeps the slots behind the bones, and behind whatever else is added to the figure.
func (r *Rig) z(order float32) float32 { return order - r.front - 1 }

func (a *Animator) dressAtRest(m member, number int32) {
	rig := m.crowd.rig
	s, n := &rig.slots[number], m.part(int(number))
	if a.show(m, number, s.shownAtRest); rig.reorders {
		a.graph.SetZ(n, rig.z(float32(number)))
	}
	if a.scene != nil {
		a.scene.SetAlpha(n, s.channels[slotAlpha].rest)
		a.scene.SetTint(n, s.tintIn(rig.rest))
		a.scene.SetBlendMode(n, s.blend)
	}
}

// dress gives the slots those of a pose's colours, images and orders that differ from the last.
func (a *Animator) dress(m member, pose []float32) {
	rig, looks, alphas := m.crowd.rig, m.looks(), m.crowd.solver.alphas
	if slices.Equal(looks, pose[rig.motionEnd:]) {
		return
	}
	changed := func(c *channel) bool { return c.at != none && pose[c.at] != looks[int(c.at)-rig.motionEnd] }
	faded := false
	for i := 0; rig.fades && i < len(rig.bones); i++ {
		number := rig.parentsFirst[i]
		b := &rig.bones[number]
		alphas[number], faded = b.channels[boneAlpha].in(pose)*rig.alphaOf(b.parent, alphas), faded || changed(&b.channels[boneAlpha])
	}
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
			a.scene.SetAlpha(n, c[slotAlpha].in(pose)*rig.alphaOf(s.bone, alphas))
		}
		if changed(&c[slotRed]) || changed(&c[slotGreen]) || changed(&c[slotBlue]) {
			a.scene.SetTint(n, s.tintIn(pose))
		}
	}
	copy(looks, pose[rig.motionEnd:])
}

func (r *Rig) alphaOf(bone int32, alphas []float32) float32 {
	if bone == none || !r.fades {
		return 1
	}
	return alphas[bone]
}

// show has a slot show an image, or none.
func (a *Animator) show(m member, number, shown int32) {
	state, n := &m.slots()[number], m.part(int(number))
	if state.shown == shown || !a.graph.Alive(n) {
		return
	}
	if nested, ok := a.nestedIn(m, number); ok {
		a.graph.SetVisible(nested.node, false)
		a.silence(nested)
	}
	if s := &m.crowd.rig.slots[number]; a.scene != nil && !m.bound && !s.placesAlike(state.shown, shown) {
		// Between steps, the new image would swing in from where the old one lay.
		a.scene.Teleport(n)
	}
	state.shown, state.deformed, m.swapped = shown, false, true
	if shown == none {
		a.setImage(n, &image{bounds: noBounds, region: wholeRegion})
		return
	}
	image := &m.crowd.rig.slots[number].images[shown]
	if a.setImage(n, image); image.rig != nil {
		a.reveal(m, image)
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

// silence stops a figure that its host no longer shows, and those nested in it.
func (a *Animator) silence(m member) {
	m.count, m.stale = 0, true
	for _, image := range m.crowd.rig.nested {
		if nested, ok := a.shownFigure(m, image); ok {
			a.silence(nested)
		}
	}
}

// reveal starts the figure of an image that is shown, and those that it shows in turn.
func (a *Animator) reveal(host member, i *image) {
	m, ok := a.shownFigure(host, i)
	if !ok {
		return
	}
	a.revealed = true
	if a.graph.SetVisible(m.node, true); i.clip != none {
		a.start(m, 0, i.clip, 0, &Playback{})
	}
	for _, inner := range i.rig.nested {
		a.reveal(m, inner)
	}
}
