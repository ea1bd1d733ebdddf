package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// copyOf returns the copy of one of a's nodes during a call of cloneFrom, or the zero Node.
func (a *Animator) copyOf(n scenegraph.Node) scenegraph.Node {
	if a.graph.Alive(n) && n.Index() < len(a.cloneOf) {
		return a.cloneOf[n.Index()]
	}
	return scenegraph.Node{}
}

// animates reports whether a clone of n would need an animator.
func (a *Animator) animates(n scenegraph.Node) bool {
	return a.Rig(n) != nil || a.aiming(n) != none || a.hasTweens(n)
}

// cloneFrom gives the clones what their originals have in from, which may be a itself.
func (a *Animator) cloneFrom(from *Animator, originals, clones []scenegraph.Node) {
	if from != a {
		// A clipboard is never advanced, which is what otherwise drops those of removed nodes.
		dropIfNearlyFull(&a.tweens.changes, a.dropEndedChanges)
		dropIfNearlyFull(&a.aims.list, a.dropDeadAims)
	}
	from.cloneOf = grow.AtLeast(from.cloneOf, from.graph.IndexLimit())
	for i, original := range originals {
		from.cloneOf[original.Index()] = clones[i]
	}
	for _, original := range originals {
		a.cloneFigure(from, original)
	}
	for _, original := range originals {
		a.cloneAim(from, original)
	}
	a.cloneTweens(from, originals, clones)
	for _, original := range originals {
		from.cloneOf[original.Index()] = scenegraph.Node{}
	}
}

// dropIfNearlyFull leaves the list half empty, so that its cost is spread over many calls.
func dropIfNearlyFull[T any](list *[]T, drop func()) {
	if 4*len(*list) > 3*cap(*list) {
		drop()
		*list = slices.Grow(*list, len(*list))
	}
}

func (a *Animator) cloneFigure(from *Animator, n scenegraph.Node) {
	original, ok := from.lookUp(n)
	if !ok {
		return
	}
	m := a.join(a.crowdFor(original.crowd.rig, original.crowd.size), from.copyOf(n))
	original, _ = from.lookUp(n)
	m.become(original)
	m.node = from.copyOf(n)
	if m.crowd.size != small {
		m.settings().host = from.copyOf(m.settings().host)
	}
	for i, p := range m.parts() {
		m.parts()[i].node = from.copyOf(p.node)
	}
	a.noteBones(m)
	if from != a {
		a.paint(m)
	}
	if m.slotted && from.scene == nil && a.scene != nil {
		a.redress(m)
	}
}

func (a *Animator) cloneAim(from *Animator, n scenegraph.Node) {
	number := from.aiming(n)
	if number == none {
		return
	}
	m := from.aims.list[number]
	m.node, m.upper, m.figure = from.copyOf(m.node), from.copyOf(m.upper), from.copyOf(m.figure)
	if target := from.copyOf(m.target); target != (scenegraph.Node{}) || from.graph != a.graph {
		m.target = target
	}
	if m.upper != (scenegraph.Node{}) {
		a.aims.list = append(a.aims.list, m)
		a.noteAim(int32(len(a.aims.list) - 1))
	}
}
