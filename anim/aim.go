package anim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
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

	// resumable says that ordering and turned are as the last Aim left them, and hold while the
	// graph's count of parentEdits stays.
	resumable   bool
	parentEdits uint64

	// These are scratch space.
	ordering ordering
	own      memo[struct{}]        // by aim: those of one figure
	turned   memo[scenegraph.Node] // by node index: the nearest above it that an aim turns
	worlds   memo[affine.Matrix]   // by node index
	path     []scenegraph.Node
	trailing scenegraph.Node // the figure whose slots have yet to follow its aimed bones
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
	m, bone, isBone := a.boneOf(n)
	if isBone {
		added.figure, added.Length = m.node, cmp.Or(how.Length, m.crowd.rig.bones[bone].length)
	}
	if how.TwoBones {
		added.upper = a.upperOf(n)
	}
	turnedAlready := a.turns(n) && a.turns(added.upper)
	err := a.checkAim(&added)
	if err == nil {
		err = a.addAim(added)
	}
	if err != nil {
		return fmt.Errorf("anim: Aim: %s: %w", a.describe(n), err)
	}
	if isBone && !turnedAlready {
		a.fit(m)
	}
	return nil
}

// upperOf returns the node that two bones bend along with n. That is its parent, but while a parent
// bone is scaled flat, a bone beneath may hang from its figure.
func (a *Animator) upperOf(n scenegraph.Node) scenegraph.Node {
	parent := a.graph.Parent(n)
	if m, bone, ok := a.boneOf(n); ok && parent == m.node {
		if above := m.crowd.rig.bones[bone].above(); above != none && a.graph.Alive(m.bone(above)) {
			return m.bone(above)
		}
	}
	return parent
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
	a.resumeOrdering(&added)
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
	err := s.ordering.add(number, a.appendAimNeeds, func(i int32) string { return "the aim of " + a.describe(s.list[i].node) })
	s.resumable, s.parentEdits = err == nil, store.Of(a.graph).ParentEdits()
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
		a.aims.list[number], a.aims.resumable = aim{}, false
	}
}

func (a *Animator) releaseFigure(m *aim) {
	if f, ok := a.lookUp(m.figure); ok && f.crowd.size == jointed {
		f.stale = true
	}
}

func (a *Animator) holds(m *aim) bool {
	return a.graph.Alive(m.node) && a.graph.Alive(m.target) && (!m.TwoBones || a.graph.Parent(m.node) == m.upper || a.upperOf(m.node) == m.upper)
}

func (a *Animator) noteAim(number int32) {
	s := &a.aims
	note := func(table *[]int32, n scenegraph.Node) {
		*table = grow.AtLeast(*table, n.Index()+1)
		(*table)[n.Index()] = number
	}
	if m := &s.list[number]; a.holds(m) {
		note(&s.byNode, m.node)
		if m.TwoBones {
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

// turns reports whether an aim turns a node.
func (a *Animator) turns(n scenegraph.Node) bool { return a.aiming(n) != none || a.bending(n) != none }

func (a *Animator) describe(n scenegraph.Node) string {
	if m, bone, ok := a.boneOf(n); ok {
		return fmt.Sprintf("bone %q of figure %v", m.crowd.rig.boneNames.list[bone], m.node)
	}
	return fmt.Sprintf("node %v", n)
}

func (a *Animator) noteAims() {
	a.aims.resumable = false
	for number := range a.aims.list {
		a.noteAim(int32(number))
	}
}

// dropDeadAims drops those that leave no figure to go back to its clips, so it changes no result.
func (a *Animator) dropDeadAims() {
	a.aims.list = slices.DeleteFunc(a.aims.list, func(m aim) bool { return !a.graph.Alive(m.node) && !a.graph.Alive(m.figure) })
	a.noteAims()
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
