package anim

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// Bone returns the node of a figure's bone, or the zero Node if it has none of that name or you
// have removed it. What you add beneath it moves with the bone, and is drawn in front of the figure.
//
// The first call adds the node, and those of the bones above it. That is an edit, which all peers
// must make alike. [Animator.BoneWorld] only reads.
func (a *Animator) Bone(figure scenegraph.Node, name string) scenegraph.Node {
	m := a.find("Bone", figure)
	number, ok := m.crowd.rig.boneNames.numbers[name]
	if !ok {
		return scenegraph.Node{}
	}
	m = a.enlarge(m, jointed)
	if !m.parts()[m.crowd.rig.bonePart(number)].asked {
		a.addBone(m, number)
	}
	return a.ifAlive(m.bone(number))
}

// Slot returns the node of a figure's slot, or the zero Node if it has none of that name or you
// have removed it. Its space is that of the image that it shows. What you add beneath it is drawn at
// the slot's depth.
//
// The first call adds the nodes of all the figure's slots and nested figures, which from then on
// show its pictures. That is an edit, which all peers must make alike.
func (a *Animator) Slot(figure scenegraph.Node, name string) scenegraph.Node {
	m := a.find("Slot", figure)
	if number, ok := m.crowd.rig.slotNames.numbers[name]; ok {
		return a.ifAlive(a.withSlots(m).part(int(number)))
	}
	return scenegraph.Node{}
}

// Nested returns the figure that a slot shows, or the zero Node if there is none. If there is one,
// it is an edit as [Animator.Slot] is.
func (a *Animator) Nested(figure scenegraph.Node, slot string) scenegraph.Node {
	m := a.find("Nested", figure)
	number, ok := m.crowd.rig.slotNames.numbers[slot]
	if ok {
		_, ok = a.nestedIn(m, number)
	}
	if ok {
		if nested, ok := a.nestedIn(a.withSlots(m), number); ok {
			return nested.node
		}
	}
	return scenegraph.Node{}
}

func (a *Animator) ifAlive(n scenegraph.Node) scenegraph.Node {
	if !a.graph.Alive(n) {
		return scenegraph.Node{}
	}
	return n
}

// addBone gives nodes to a bone and to those above it that were never asked for.
func (a *Animator) addBone(m member, number int32) {
	rig, parts := m.crowd.rig, m.parts()
	var path []int32
	for ; number != none && !parts[rig.bonePart(number)].asked; number = rig.bones[number].above() {
		path = append(path, number)
	}
	if number != none && !a.graph.Alive(m.bone(number)) {
		return
	}
	a.aims.resumable = false // The new nodes carry slots.
	s := a.present(m)
	for _, number := range slices.Backward(path) {
		parts[rig.bonePart(number)] = part{node: a.addAfterElders(m, number, a.hanger(m, s, number), s.locals[number].Get(0)), asked: true}
		a.noteBone(m.bone(number))
	}
}

// hanger returns the node from which a bone's must hang, after the solver has loosened a lane.
func (a *Animator) hanger(m member, s *solver, bone int32) scenegraph.Node {
	if parent := m.crowd.rig.bones[bone].parent; parent != none && !s.loose[bone] {
		return m.bone(parent)
	}
	return m.node
}

// addAfterElders adds a bone's node in the same place among its siblings, whichever was asked for first.
func (a *Animator) addAfterElders(m member, number int32, parent scenegraph.Node, local affine.Matrix) scenegraph.Node {
	rig := m.crowd.rig
	isSibling := func(n scenegraph.Node) bool { return a.graph.Alive(n) && a.graph.Parent(n) == parent }
	for elder := rig.bones[number].elder; elder != none; elder = rig.bones[elder].elder {
		if isSibling(m.bone(elder)) {
			return a.graph.AddAfter(m.bone(elder), local)
		}
	}
	for slot := len(rig.slots) - 1; slot >= 0 && m.slotted && parent == m.node; slot-- {
		if isSibling(m.part(slot)) {
			return a.graph.AddAfter(m.part(slot), local)
		}
	}
	return a.addFirst(parent, local)
}

func (a *Animator) addFirst(parent scenegraph.Node, local affine.Matrix) scenegraph.Node {
	n := a.graph.Add(parent, local)
	if a.graph.ChildCount(parent) > 1 {
		a.graph.MoveToBack(n)
	}
	return n
}

// withSlots gives a figure's slots their nodes, unless they have them.
func (a *Animator) withSlots(m member) member {
	if m.slotted {
		return m
	}
	m = a.enlarge(m, jointed)
	rig, parts, states := m.crowd.rig, m.parts(), m.slots()
	for number := range int32(len(rig.slots)) {
		if number == 0 {
			parts[number] = part{node: a.addFirst(m.node, affine.Identity()), asked: true}
		} else {
			parts[number] = part{node: a.graph.AddAfter(parts[number-1].node, affine.Identity()), asked: true}
		}
		states[number].shown = m.shown(number)
		if s, n := &rig.slots[number], parts[number].node; a.scene != nil {
			a.scene.SetAlpha(n, s.channels[slotAlpha].rest)
			a.scene.SetTint(n, s.tintIn(rig.rest))
			a.scene.SetBlendMode(n, s.blend)
		}
	}
	for _, image := range rig.nested {
		a.addNested(m, image)
	}
	m.slotted = true
	a.paint(m)
	a.redress(m)
	return m
}

// addNested turns an inline figure into one with a node. No rig is nested in itself, so host stays valid.
func (a *Animator) addNested(host member, i *image) {
	inline, n := host.crowd.inner[i.nestedNumber].member(host.index), a.graph.Add(host.part(int(i.slot)), affine.Identity())
	m := a.join(a.crowdFor(i.rig, full), n)
	m.become(inline)
	inline.reset()
	m.node, m.settings().host = n, host.node
	host.parts()[host.crowd.rig.nestedPart(i)] = part{node: n, asked: true}
	a.graph.SetVisible(n, host.shows(i))
	a.paint(m)
	a.fit(m)
}

// noteBone lets noteMoved pass over most nodes at once.
func (a *Animator) noteBone(n scenegraph.Node) {
	if index := n.Index(); index >= 0 {
		a.mayBeBone = grow.AtLeast(a.mayBeBone, index+1)
		a.mayBeBone[index] = true
	}
}

func (a *Animator) noteBones(m member) {
	for number := range int32(len(m.crowd.rig.bones)) {
		a.noteBone(m.bone(number))
	}
}

// owner returns the spawned figure of which n is a slot or a bone, and the number of that part.
func (a *Animator) owner(n scenegraph.Node) (m member, number int, ok bool) {
	for above := a.graph.Parent(n); above != (scenegraph.Node{}); above = a.graph.Parent(above) {
		if m, ok := a.lookUp(above); ok && !m.bound {
			number = indexOf(m.parts(), n)
			return m, number, number >= 0 && number < m.crowd.rig.posedParts()
		}
	}
	return member{}, 0, false
}

func indexOf(parts []part, n scenegraph.Node) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.node == n })
}

// boneOf is owner for bones alone.
func (a *Animator) boneOf(n scenegraph.Node) (m member, bone int32, ok bool) {
	if n.Index() >= len(a.mayBeBone) || !a.mayBeBone[n.Index()] {
		return member{}, none, false
	}
	m, number, ok := a.owner(n)
	if !ok || number < len(m.crowd.rig.slots) {
		return member{}, none, false
	}
	return m, m.crowd.rig.boneIn(number), true
}
