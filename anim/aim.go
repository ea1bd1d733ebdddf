package anim

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// Aim says how [Animator.Aim] turns a node. The zero value turns its x axis all the way.
type Aim struct {
	// TwoBones and BendNegative are those of a [Constraint]. The bend is as the limb's parent sees
	// it, so a mirrored figure bends the mirrored way.
	TwoBones, BendNegative bool
	// Length is how far along the node's x axis from its pivot the tip lies. For a figure's bone,
	// 0 stands for the bone's own.
	Length float32
	// Slack is the share of the turn that is left out, from 0 to 1.
	Slack float32
}

type aim struct {
	Aim
	node, target scenegraph.Node // node is zero once it is stopped
	upper        scenegraph.Node // node's parent for two bones, and otherwise node
	figure       scenegraph.Node // whose bone node is, or zero
	joints       [2]joint        // of upper, and of node for two bones
}

// aims is the list, in the order of their making, and what finds and orders them.
type aims struct {
	list            []aim
	byNode, byUpper []int32 // by node index; right only if the aim agrees. Only two bones have an upper.
	ordering        ordering
}

// Aim has every [Animator.Advance] end by turning n toward the pivot of a target, which may be any
// node. If n is a figure's bone, its slots follow. It replaces n's earlier aim, and ends when either
// node is removed, or when one of two bones leaves the other.
//
// Aims are applied after those that move their node or target. If this one would depend on
// itself, Aim returns [ErrCycle] and changes nothing.
func (a *Animator) Aim(n, target scenegraph.Node, how Aim) error {
	a.checkLive("Aim", n)
	a.checkLive("Aim", target)
	added := aim{Aim: how, node: n, upper: n, target: target}
	if m, part, ok := a.owner(n); ok && part >= len(m.crowd.rig.slots) {
		if added.figure = m.node; how.Length == 0 {
			added.Length = m.crowd.rig.bones[m.crowd.rig.boneIn(part)].length
		}
	}
	if how.TwoBones {
		added.upper = a.graph.Parent(n)
	}
	err := a.checkAim(&added)
	if err == nil {
		err = a.addAim(added)
	}
	if err != nil {
		return fmt.Errorf("anim: Aim: %s: %w", a.describe(n), err)
	}
	return nil
}

func (a *Animator) checkAim(m *aim) error {
	other := a.bending(m.upper)
	switch {
	case !finite(m.Length, m.Slack):
		return errNotFinite
	case m.target == m.node || m.target == m.upper:
		return kindError{ErrCycle, "there is a cycle: it is aimed at a node that it turns"}
	case !m.TwoBones:
	case m.upper == scenegraph.Node{} || m.upper == m.figure:
		return invalid("it needs two bones, but its node hangs from no other")
	case m.Length <= 0:
		return invalid("it needs a Length above 0")
	case other != none && a.aims.list[other].node != m.node:
		return kindError{ErrCycle, "there is a cycle: " + a.describe(a.aims.list[other].node) + " bends the same parent"}
	}
	return nil
}

func (a *Animator) addAim(added aim) error {
	s := &a.aims
	number := a.aiming(added.node)
	if number == none {
		number, s.list = int32(len(s.list)), append(s.list, aim{})
	}
	old := s.list[number]
	if old.upper == added.upper {
		added.joints = old.joints
	}
	s.list[number] = added
	a.noteAim(number)
	s.ordering.reset(len(s.list))
	err := s.ordering.add(number, a.appendAimNeeds, func(i int32) string { return "the aim of " + a.describe(s.list[i].node) })
	if err != nil {
		s.list[number] = old
	} else if old.upper != added.upper {
		a.releaseFigure(&old)
	}
	return err
}

// StopAiming ends n's aim, if it has one. A figure's bone goes back to its clips with the next
// Advance, and any other node stays as it stands.
func (a *Animator) StopAiming(n scenegraph.Node) {
	a.checkLive("StopAiming", n)
	if number := a.aiming(n); number != none {
		a.releaseFigure(&a.aims.list[number])
		a.aims.list[number] = aim{}
	}
}

func (a *Animator) releaseFigure(m *aim) {
	if f, ok := a.lookUp(m.figure); ok {
		f.stale = true
	}
}

func (a *Animator) holds(m *aim) bool {
	return a.graph.Alive(m.node) && a.graph.Alive(m.target) && (!m.TwoBones || a.graph.Parent(m.node) == m.upper)
}

func (a *Animator) noteAim(number int32) {
	s := &a.aims
	note := func(table *[]int32, n scenegraph.Node) {
		*table = grow.AtLeast(*table, n.Index()+1)
		(*table)[n.Index()] = number
	}
	if m := &s.list[number]; a.holds(m) {
		if note(&s.byNode, m.node); m.TwoBones {
			note(&s.byUpper, m.upper)
		}
	}
}

// aimIn returns the aim that a table has for n, if that is in force.
func (a *Animator) aimIn(table []int32, n scenegraph.Node) (int32, *aim) {
	if i := n.Index(); uint(i) < uint(len(table)) && int(table[i]) < len(a.aims.list) && a.holds(&a.aims.list[table[i]]) {
		return table[i], &a.aims.list[table[i]]
	}
	return none, nil
}

// aiming returns the number of n's aim, or none.
func (a *Animator) aiming(n scenegraph.Node) int32 {
	if number, m := a.aimIn(a.aims.byNode, n); m != nil && m.node == n {
		return number
	}
	return none
}

// bending returns the number of the aim in which n is the upper of two bones, or none.
func (a *Animator) bending(n scenegraph.Node) int32 {
	if number, m := a.aimIn(a.aims.byUpper, n); m != nil && m.TwoBones && m.upper == n {
		return number
	}
	return none
}

// appendAimNeeds appends the aims that move an aim's node or target.
func (a *Animator) appendAimNeeds(dst []int32, number int32) []int32 {
	m := &a.aims.list[number]
	dst = a.appendCarriers(dst, m.target)
	first := len(dst)
	dst = a.appendCarriers(dst, m.node)
	return dst[:first+len(slices.DeleteFunc(dst[first:], func(other int32) bool { return other == number }))]
}

// appendCarriers appends the aims that turn a node above n. A slot counts as beneath its bone.
func (a *Animator) appendCarriers(dst []int32, n scenegraph.Node) []int32 {
	for n = a.carrier(n); n != (scenegraph.Node{}); n = a.carrier(n) {
		for _, number := range [...]int32{a.aiming(n), a.bending(n)} {
			if number != none {
				dst = append(dst, number)
			}
		}
	}
	return dst
}

func (a *Animator) carrier(n scenegraph.Node) scenegraph.Node {
	parent := a.graph.Parent(n)
	if m, ok := a.lookUp(parent); ok && !m.bound {
		rig := m.crowd.rig
		if slot := slices.Index(m.parts()[:len(rig.slots)], store.Handle(n)); slot >= 0 && rig.slots[slot].bone != none {
			// A bone that was moved out of its figure could lie beneath its own slot.
			if bone := m.part(rig.bonePart(rig.slots[slot].bone)); a.graph.Alive(bone) && a.amongBones(m, bone) {
				return bone
			}
		}
	}
	return parent
}

// amongBones reports whether the way from a bone up to its figure passes no slot.
func (a *Animator) amongBones(m member, bone scenegraph.Node) bool {
	for above := a.graph.Parent(bone); above != (scenegraph.Node{}); bone, above = above, a.graph.Parent(above) {
		if above == m.node {
			return !slices.Contains(m.parts()[:len(m.crowd.rig.slots)], store.Handle(bone))
		}
	}
	return false
}

// owner returns the spawned figure of which n is a slot or a bone, and the number of that part.
func (a *Animator) owner(n scenegraph.Node) (m member, part int, ok bool) {
	for above := a.graph.Parent(n); above != (scenegraph.Node{}); above = a.graph.Parent(above) {
		if m, ok := a.lookUp(above); ok && !m.bound {
			part = slices.Index(m.parts()[:m.crowd.rig.posedParts()], store.Handle(n))
			return m, part, part >= 0
		}
	}
	return member{}, 0, false
}

func (a *Animator) describe(n scenegraph.Node) string {
	if m, part, ok := a.owner(n); ok && part >= len(m.crowd.rig.slots) {
		return fmt.Sprintf("bone %q of figure %v", m.crowd.rig.boneNames.list[m.crowd.rig.boneIn(part)], m.node)
	}
	return fmt.Sprintf("node %v", n)
}

func (a *Animator) noteAims() {
	for number := range a.aims.list {
		a.noteAim(int32(number))
	}
}

// dropEndedAims comes before the posing, in which their figures go back to the clips.
func (a *Animator) dropEndedAims() {
	s := &a.aims
	before := len(s.list)
	s.list = slices.DeleteFunc(s.list, func(m aim) bool {
		if a.holds(&m) {
			return false
		}
		a.releaseFigure(&m)
		return true
	})
	if len(s.list) < before {
		a.noteAims()
	}
}

// applyAims orders the aims afresh, since any edit of the tree may change what they depend on.
func (a *Animator) applyAims() {
	s := &a.aims
	s.ordering.reset(len(s.list))
	for number := range s.list {
		_ = s.ordering.add(int32(number), a.appendAimNeeds, nil)
	}
	order := slices.DeleteFunc(s.ordering.order, func(number int32) bool {
		m := &s.list[number]
		return a.graph.Alive(m.figure) && !a.graph.Drawn(m.figure)
	})
	for _, number := range slices.Backward(order) {
		a.undoAim(&s.list[number])
	}
	for _, number := range order {
		a.solveAim(&s.list[number])
		if f, ok := a.lookUp(s.list[number].figure); ok && !f.bound {
			a.followBones(f)
		}
	}
}
