package anim

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Spawn adds a figure at rest as the last child of parent. It is one node, which is yours to move,
// mirror, hide and remove. The animator keeps its bounds around every pose that it can show.
//
// If you set other bounds, they are yours from then on, and are drawn as any node's are. The slots
// then get their nodes, as with [Animator.Slot].
func (a *Animator) Spawn(rig *Rig, parent scenegraph.Node) (figure scenegraph.Node) {
	a.checkLive("Spawn", parent)
	if rig == nil {
		panic("anim: Spawn: the Rig is nil")
	}
	m := a.join(a.crowdFor(rig, rig.leastSize()), a.graph.Add(parent, affine.Identity()))
	a.paint(m)
	a.poseNow(m)
	return m.node
}

// Rig returns the rig of a figure, or nil if the node is none, or is dead.
func (a *Animator) Rig(figure scenegraph.Node) *Rig {
	if m, ok := a.lookUp(figure); ok {
		return m.crowd.rig
	}
	return nil
}

// BoneWorld returns the world transform of a figure's bone, whether the figure is seen or not. It
// adds no node and changes nothing. It panics if the rig has no bone of that name.
func (a *Animator) BoneWorld(figure scenegraph.Node, bone string) affine.Matrix {
	m := a.find("BoneWorld", figure)
	number, err := m.crowd.rig.boneNames.find(bone)
	if err != nil {
		panic(m.crowd.rig.failure("BoneWorld", err).Error())
	}
	if n := m.bone(number); a.graph.Alive(n) {
		return a.graph.World(n)
	}
	return a.graph.World(figure).Mul(a.present(m).frame(number).Get(0))
}

// Shown returns the index of the image that a slot shows, or −1 if there is none.
func (a *Animator) Shown(figure scenegraph.Node, slot string) int {
	m := a.find("Shown", figure)
	if number, ok := m.crowd.rig.slotNames.numbers[slot]; ok {
		return int(m.shown(number))
	}
	return none
}

// tracks reports whether a slot's state says which image it shows. Otherwise the plays do.
func (m member) tracks(slot int32) bool {
	return m.crowd.size != small && (m.slotted || m.slots()[slot].pinned || m.crowd.rig.slots[slot].nests)
}

func (m member) shown(slot int32) int32 {
	if m.tracks(slot) {
		return m.slots()[slot].shown
	}
	return m.stance().shown(slot)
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
	shown := m.stance().shown(number)
	if name != "" {
		shown = int32(slices.IndexFunc(rig.slots[number].images, func(i image) bool { return i.name == name }))
		if shown < 0 {
			return rig.failure("SetImage", rig.slotNames.fault(slot, unknown("image", name)))
		}
	}
	m = a.enlarge(m, full)
	m.slots()[number].pinned, m.remixed = name != "", true
	m.notePins()
	if !m.tracks(number) {
		shown = none
	}
	a.show(m, number, shown)
	a.poseNow(m)
	return nil
}

func (r *Rig) failure(call string, err error) error {
	return fmt.Errorf("anim: %s: rig %q: %w", call, r.name, err)
}
