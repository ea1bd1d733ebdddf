package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
)

// state is an animator in a snapshot.
type state struct {
	crowds []savedCrowd
	inStep bool
	tweens tweens
	aims   []aim
	fired  []firing
}

type savedCrowd struct {
	kind // zero if it has no figures
	roster
	inner []savedCrowd
}

func (r *roster) copyFrom(from *roster) {
	grow.Copy(&r.figures, from.figures)
	grow.Copy(&r.plays, from.plays)
	grow.Copy(&r.settings, from.settings)
	grow.Copy(&r.slots, from.slots)
	grow.Copy(&r.ways, from.ways)
	grow.Copy(&r.parts, from.parts)
	grow.Copy(&r.looks, from.looks)
}

func saveCrowds(into *[]savedCrowd, crowds []*crowd) {
	clear((*into)[min(len(*into), len(crowds)):])
	*into = resized(*into, len(crowds))
	for i, c := range crowds {
		saved := &(*into)[i]
		saved.kind = kind{}
		if len(c.figures) > 0 {
			saved.kind = c.kind
		}
		saved.copyFrom(&c.roster)
		saveCrowds(&saved.inner, c.inner)
	}
}

func (c *crowd) restore(from *savedCrowd) {
	c.copyFrom(&from.roster)
	for i, inner := range c.inner {
		inner.restore(&from.inner[i])
	}
}

func (a *Animator) snapshot(into *state) {
	saveCrowds(&into.crowds, a.crowds)
	into.inStep = a.inStep()
	into.tweens.copyFrom(&a.tweens)
	grow.Copy(&into.aims, a.aims.list)
	grow.Copy(&into.fired, a.fired)
}

func (a *Animator) restore(from *state) {
	for _, c := range a.crowds {
		c.resize(0)
	}
	clear(a.places)
	for i := range from.crowds {
		if saved := &from.crowds[i]; saved.rig != nil {
			c := a.crowdFor(saved.rig, saved.size)
			c.restore(saved)
			a.notePlaces(c)
		}
	}
	a.step = 0
	if from.inStep {
		a.enterStep()
	}
	a.restoreTweens(&from.tweens)
	grow.Copy(&a.aims.list, from.aims)
	grow.Copy(&a.fired, from.fired)
	a.noteAims()
}

func (c *crowd) compact() {
	r := &c.roster
	*r = roster{
		slices.Clone(r.figures), slices.Clone(r.plays), slices.Clone(r.settings), slices.Clone(r.slots),
		slices.Clone(r.ways), slices.Clone(r.parts), slices.Clone(r.looks),
	}
	c.poser, c.drawing = nil, drawing{}
	for _, inner := range c.inner {
		inner.compact()
	}
}

func (a *Animator) compact() {
	for _, c := range a.crowds {
		a.dropDead(c)
		c.compact()
	}
	a.release(0)
	a.places, a.mayBeBone, a.cloneOf, a.events, a.fired = nil, nil, nil, nil, slices.Clone(a.fired)
	a.mixer, a.surveyor, *a.painter = mixer{kernel: a.kernel}, surveyor{}, painter{Animator: a}
	for _, c := range a.crowds {
		a.notePlaces(c)
	}
	a.compactTweens()
	a.dropDeadAims()
	a.aims = aims{list: slices.Clone(a.aims.list)}
	a.noteAims()
}
