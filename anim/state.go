package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// state is an animator in a snapshot.
type state struct {
	rosters []roster // by crowd
	tweens  tweens
	aims    []aim
	fired   []firing
}

func (r *roster) copyFrom(from *roster) {
	grow.Copy(&r.figures, from.figures)
	grow.Copy(&r.parts, from.parts)
	grow.Copy(&r.slots, from.slots)
	grow.Copy(&r.looks, from.looks)
}

func (a *Animator) snapshot(into *state) {
	into.rosters = grow.AtLeast(into.rosters, len(a.crowds))
	for i, c := range a.crowds {
		into.rosters[i].copyFrom(&c.roster)
	}
	into.tweens.copyFrom(&a.tweens)
	grow.Copy(&into.aims, a.aims.list)
	grow.Copy(&into.fired, a.fired)
}

func (a *Animator) restore(from *state) {
	for i, c := range a.crowds {
		if i < len(from.rosters) {
			c.copyFrom(&from.rosters[i])
		} else {
			c.copyFrom(&roster{})
		}
		for index := range c.figures {
			a.notePlace(c, index)
		}
	}
	a.restoreTweens(&from.tweens)
	grow.Copy(&a.aims.list, from.aims)
	grow.Copy(&a.fired, from.fired)
	a.noteAims()
}

func (a *Animator) compact() {
	for _, c := range a.crowds {
		a.dropDead(c)
		c.due = nil
		c.roster = roster{slices.Clone(c.figures), slices.Clone(c.parts), slices.Clone(c.slots), slices.Clone(c.looks)}
	}
	a.places, a.cloneOf, a.events = nil, nil, nil
	for _, c := range a.crowds {
		for index := range c.figures {
			a.notePlace(c, index)
		}
	}
	a.compactTweens()
	a.aims = aims{list: slices.Clone(a.aims.list)}
	a.noteAims()
}

// copyOf returns the copy of n during a call of clone, or the zero Node.
func (a *Animator) copyOf(n scenegraph.Node) scenegraph.Node {
	if a.graph.Alive(n) && n.Index() < len(a.cloneOf) {
		return a.cloneOf[n.Index()]
	}
	return scenegraph.Node{}
}

func (a *Animator) clone(originals, clones []scenegraph.Node) {
	a.cloneOf = grow.AtLeast(a.cloneOf, a.graph.IndexLimit())
	for i, original := range originals {
		a.cloneOf[original.Index()] = clones[i]
	}
	for _, original := range originals {
		a.cloneFigure(original)
	}
	for _, original := range originals {
		a.cloneAim(original)
	}
	a.cloneTweens(a, originals, clones)
	for _, original := range originals {
		a.cloneOf[original.Index()] = scenegraph.Node{}
	}
}

func (a *Animator) cloneFigure(n scenegraph.Node) {
	original, ok := a.lookUp(n)
	if !ok {
		return
	}
	m := a.join(original.crowd, a.copyOf(n))
	original, _ = a.lookUp(n)
	m.become(original)
	m.node, m.host = a.copyOf(n), a.copyOf(m.host)
	parts := m.parts()
	for i, part := range parts {
		parts[i] = store.Handle(a.copyOf(scenegraph.Node(part)))
	}
}

func (a *Animator) cloneAim(n scenegraph.Node) {
	number := a.aiming(n)
	if number == none {
		return
	}
	m := a.aims.list[number]
	m.node, m.upper, m.figure = a.copyOf(m.node), a.copyOf(m.upper), a.copyOf(m.figure)
	if target := a.copyOf(m.target); target != (scenegraph.Node{}) {
		m.target = target
	}
	if m.upper != (scenegraph.Node{}) {
		a.aims.list = append(a.aims.list, m)
		a.noteAim(int32(len(a.aims.list) - 1))
	}
}
