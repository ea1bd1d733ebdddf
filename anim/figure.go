package anim

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// Spawn adds a figure at rest as the last child of parent. Its node is yours to move, mirror,
// hide and remove. Beneath it lie a node for each slot, in drawing order, and then the bones.
func (a *Animator) Spawn(rig *Rig, parent scenegraph.Node) (figure scenegraph.Node) {
	if a.checkLive("Spawn", parent); rig == nil {
		panic("anim: Spawn: the Rig is nil")
	}
	m := a.spawn(rig, parent)
	a.poseNow(m)
	return m.node
}

// spawn recurses once for each level of nesting. No rig is nested in itself, so m stays valid.
func (a *Animator) spawn(rig *Rig, parent scenegraph.Node) member {
	add := func(parent scenegraph.Node) scenegraph.Node { return a.graph.Add(parent, affine.Identity()) }
	m := a.join(a.crowdFor(rig), add(parent))
	parts := m.parts()
	for number := range rig.slots {
		s, n := &rig.slots[number], add(m.node)
		parts[number] = store.Handle(n)
		for i := range s.images {
			if image := &s.images[i]; image.rig != nil {
				nested := a.spawn(image.rig, n)
				nested.host, parts[image.part] = m.node, store.Handle(nested.node)
				a.poseNow(nested)
				a.graph.SetVisible(nested.node, false)
			}
		}
		a.dressAtRest(m, int32(number))
	}
	for _, number := range rig.treeOrder {
		above := m.node
		if bone := rig.bones[number].above(); bone != none {
			above = m.part(rig.bonePart(bone))
		}
		parts[rig.bonePart(number)] = store.Handle(add(above))
	}
	return m
}

// Rig returns the rig of a figure, or nil if the node is none, or is dead.
func (a *Animator) Rig(figure scenegraph.Node) *Rig {
	if m, ok := a.lookUp(figure); ok {
		return m.crowd.rig
	}
	return nil
}

// Bone returns the node of a figure's bone, or the zero Node if it has none of that name. What
// you add beneath it moves with the bone, and is drawn in front of the figure.
func (a *Animator) Bone(figure scenegraph.Node, name string) scenegraph.Node {
	m := a.find("Bone", figure)
	if number, ok := m.crowd.rig.boneNames.numbers[name]; ok {
		return a.ifAlive(m.part(m.crowd.rig.bonePart(number)))
	}
	return scenegraph.Node{}
}

// Slot returns the node of a figure's slot, or the zero Node if it has none of that name. Its
// space is that of the image that it shows. What you add beneath it is drawn at the slot's depth.
func (a *Animator) Slot(figure scenegraph.Node, name string) scenegraph.Node {
	m := a.find("Slot", figure)
	if number, ok := m.crowd.rig.slotNames.numbers[name]; ok {
		return a.ifAlive(m.part(int(number)))
	}
	return scenegraph.Node{}
}

func (a *Animator) ifAlive(n scenegraph.Node) scenegraph.Node {
	if !a.graph.Alive(n) {
		return scenegraph.Node{}
	}
	return n
}

// Shown returns the index of the image that a slot shows, or −1 if there is none.
func (a *Animator) Shown(figure scenegraph.Node, slot string) int {
	m := a.find("Shown", figure)
	if number, ok := m.crowd.rig.slotNames.numbers[slot]; ok {
		return int(m.slots()[number].shown)
	}
	return none
}

// Nested returns the figure that a slot shows, or the zero Node if there is none.
func (a *Animator) Nested(figure scenegraph.Node, slot string) scenegraph.Node {
	m := a.find("Nested", figure)
	if number, ok := m.crowd.rig.slotNames.numbers[slot]; ok {
		if nested, ok := a.nestedIn(m, number); ok {
			return nested.node
		}
	}
	return scenegraph.Node{}
}

func (a *Animator) nestedIn(m member, slot int32) (member, bool) {
	if shown := m.slots()[slot].shown; shown != none {
		return a.shownFigure(m, &m.crowd.rig.slots[slot].images[shown])
	}
	return member{}, false
}

// shownFigure returns the figure of one of m's images, if it has one and its slot shows it.
func (a *Animator) shownFigure(m member, i *image) (member, bool) {
	if shown := m.slots()[i.slot].shown; i.rig == nil || shown == none || i != &m.crowd.rig.slots[i.slot].images[shown] {
		return member{}, false
	}
	// Only a damaged file has another rig there, but that could be one that holds m.
	nested, ok := a.lookUp(m.part(i.part))
	return nested, ok && nested.crowd.rig == i.rig
}

// SetImage has a slot show the first of its images with that name, whatever the clips say. An
// empty name gives the slot back to them.
func (a *Animator) SetImage(figure scenegraph.Node, slot, name string) error {
	m := a.find("SetImage", figure)
	rig := m.crowd.rig
	number, err := rig.slotNames.find(slot)
	if err != nil {
		return rig.failure("SetImage", err)
	}
	if name != "" {
		shown := slices.IndexFunc(rig.slots[number].images, func(i image) bool { return i.name == name })
		if shown < 0 {
			return rig.failure("SetImage", rig.slotNames.fault(slot, unknown("image", name)))
		}
		a.show(m, number, int32(shown))
	} else {
		pose := m.crowd.solver.pose(0)
		a.mix(m, pose)
		a.show(m, number, rig.slots[number].pick(rig.slots[number].channels[slotShown].in(pose)))
	}
	m.slots()[number].pinned = name != ""
	a.poseNow(m)
	return nil
}

func (r *Rig) failure(call string, err error) error {
	return fmt.Errorf("anim: %s: rig %q: %w", call, r.name, err)
}
