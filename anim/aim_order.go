package anim

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// applyAims orders the aims afresh, since any edit of the tree may change what they depend on.
func (a *Animator) applyAims() {
	s := &a.aims
	if len(s.list) == 0 {
		return
	}
	a.beginOrdering()
	for number := range s.list {
		_ = s.ordering.add(int32(number), a.appendAimNeeds, nil)
	}
	a.solveAims(s.ordering.order)
}

// applyAimsOf applies the aims of a figure's parts again, after a pose has overwritten them.
func (a *Animator) applyAimsOf(m member) {
	s := &a.aims
	if len(s.list) == 0 {
		return
	}
	s.own.reset(len(s.list))
	a.beginOrdering()
	for _, p := range m.parts()[:m.crowd.rig.posedParts()] {
		for _, number := range [...]int32{a.aiming(p.node), a.bending(p.node)} {
			if number != none {
				s.own.set(int(number), struct{}{})
				_ = s.ordering.add(number, a.appendAimNeeds, nil)
			}
		}
	}
	a.solveAims(slices.DeleteFunc(s.ordering.order, func(number int32) bool { return !s.own.has(int(number)) }))
}

func (a *Animator) solveAims(order []int32) {
	s := &a.aims
	for _, number := range slices.Backward(order) {
		a.undoAim(&s.list[number])
	}
	s.worlds.reset(a.graph.IndexLimit())
	for _, number := range order {
		m := &s.list[number]
		if m.figure != s.trailing {
			a.followAims()
		}
		a.solveAim(m)
		s.trailing = m.figure
	}
	a.followAims()
}

// followAims brings along the pictures of the figure whose bones were aimed last.
func (a *Animator) followAims() {
	switch m, ok := a.lookUp(a.aims.trailing); {
	case !ok:
	case m.slotted:
		a.followBones(m)
	default:
		// Its bounds allow for the aims already.
		for i := range m.bones() {
			bone := &m.bones()[i]
			bone.moved = bone.moved || bone.asked && a.turns(bone.node)
		}
	}
	a.aims.trailing = scenegraph.Node{}
}

// followAimsTo sees to it that n is in its place, if it is one of those slots.
func (a *Animator) followAimsTo(n scenegraph.Node) {
	if m, ok := a.lookUp(a.aims.trailing); ok && a.graph.Parent(n) == m.node && m.slotOf(n) != none {
		a.followAims()
	}
}

// worldOf returns the world of a node that no aim still to come will move. It remembers those above
// it, where the graph would compose a chain of aimed nodes again for each.
func (a *Animator) worldOf(n scenegraph.Node) affine.Matrix {
	g, s := a.graph, &a.aims
	world := affine.Identity()
	for s.path = s.path[:0]; n != (scenegraph.Node{}); n = g.Parent(n) {
		if s.worlds.has(n.Index()) {
			world = s.worlds.values[n.Index()]
			break
		}
		s.path = append(s.path, n)
	}
	for _, n := range slices.Backward(s.path) {
		a.followAimsTo(n)
		a.descend(&world, n)
		s.worlds.set(n.Index(), world)
	}
	return world
}

// descend turns the world of a node's parent into its own.
func (a *Animator) descend(world *affine.Matrix, n scenegraph.Node) {
	nodes := store.Of(a.graph)
	nodes.Descend(world, nodes.Slot("Advance", store.Handle(n)))
}

// pivotOf returns where a node's pivot lies in the world. The node itself may have yet to be turned.
func (a *Animator) pivotOf(n scenegraph.Node) affine.Vec {
	g := a.graph
	parent := a.worldOf(g.Parent(n))
	a.followAimsTo(n)
	if g.Inherit(n) == scenegraph.InheritAll {
		return parent.Apply(g.Position(n))
	}
	a.descend(&parent, n)
	return parent.Apply(g.Pivot(n))
}

func (a *Animator) beginOrdering() {
	a.aims.ordering.reset(len(a.aims.list))
	a.aims.turned.reset(a.graph.IndexLimit())
	a.aims.resumable = false
}

// resumeOrdering keeps what earlier calls of Aim have ordered, if none of it can depend on the aim
// that is about to be added. Otherwise each link of a chain would order all those before it again.
func (a *Animator) resumeOrdering(added *aim) {
	s := &a.aims
	s.turned.grow(a.graph.IndexLimit())
	reached := func(n scenegraph.Node) bool { return s.turned.has(n.Index()) || a.turns(n) }
	if !s.resumable || s.parentEdits != store.Of(a.graph).ParentEdits() || reached(added.node) || reached(added.upper) {
		a.beginOrdering()
	}
	s.ordering.marks.grow(len(s.list) + 1)
}

// appendAimNeeds appends the nearest aims that move an aim's node or target. Those need the rest.
func (a *Animator) appendAimNeeds(dst []int32, number int32) []int32 {
	m := &a.aims.list[number]
	dst = a.appendTurners(dst, a.turnedAbove(m.target), none)
	above := a.turnedAbove(m.node)
	if above == m.upper {
		dst, above = a.appendTurners(dst, above, number), a.turnedAbove(above)
	}
	return a.appendTurners(dst, above, number)
}

// appendTurners appends the aims that turn n, but for one.
func (a *Animator) appendTurners(dst []int32, n scenegraph.Node, but int32) []int32 {
	for _, number := range [...]int32{a.aiming(n), a.bending(n)} {
		if number != none && number != but {
			dst = append(dst, number)
		}
	}
	return dst
}

// turnedAbove returns the nearest node that carries n and that an aim turns, or the zero Node.
func (a *Animator) turnedAbove(n scenegraph.Node) scenegraph.Node {
	s := &a.aims
	for s.path = s.path[:0]; ; {
		if s.turned.has(n.Index()) {
			n = s.turned.values[n.Index()]
			break
		}
		s.path, n = append(s.path, n), a.carrier(n)
		if n == (scenegraph.Node{}) || a.turns(n) {
			break
		}
	}
	for _, beneath := range s.path {
		s.turned.set(beneath.Index(), n)
	}
	return n
}

// carrier returns a node's parent, or for a slot the nearest bone above it that has a node.
func (a *Animator) carrier(n scenegraph.Node) scenegraph.Node {
	parent := a.graph.Parent(n)
	m, ok := a.lookUp(parent)
	if !ok || m.slotOf(n) == none {
		return parent
	}
	rig := m.crowd.rig
	for bone := rig.slots[m.slotOf(n)].bone; bone != none; bone = rig.bones[bone].above() {
		// A bone that was moved out of its figure could lie beneath its own slot.
		if a.graph.Alive(m.bone(bone)) && a.amongBones(m, m.bone(bone)) {
			return m.bone(bone)
		}
	}
	return parent
}

// slotOf returns the slot of a spawned figure that has a node, or none.
func (m member) slotOf(n scenegraph.Node) int32 {
	if !m.slotted || m.bound {
		return none
	}
	return int32(indexOf(m.parts()[:len(m.crowd.rig.slots)], n))
}

// amongBones reports whether the way from a bone up to its figure passes no slot.
func (a *Animator) amongBones(m member, bone scenegraph.Node) bool {
	for above := a.graph.Parent(bone); above != (scenegraph.Node{}); bone, above = above, a.graph.Parent(above) {
		if above == m.node {
			return m.slotOf(bone) == none
		}
	}
	return false
}
