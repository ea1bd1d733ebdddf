package anim

import (
	"cmp"
	"slices"
	"sort"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/engine/store"
)

// Run names one start of a tween. It stays valid through snapshots and saved games, and one of a
// future that they abandoned names no other. The zero Run is none.
type Run uint64

// run has the serial number, which rolls back, in its lower half, and the stamp in its upper.
func (c *change) run() Run { return Run(c.stamp)<<32 | Run(uint32(c.serial)) }

func init() { deep.HashLowHalf[Run]() }

// Start starts a tween with the next [Animator.Advance]. When a change's turn comes, it ends all
// that earlier runs do to the same property of its node. Removing a node ends its changes, signals
// and waits. Either way the rest of a run stays on time. Start panics on a NaN, or an ease that
// [NewRig] would refuse.
func (a *Animator) Start(t Tween) Run {
	a.checkOpen("Start")
	for i := range t.len() {
		s := t.step(i)
		if s.kind != waiting {
			a.checkLive("Start", s.node)
		}
		if err := s.check(); err != nil {
			panic("anim: Start: " + err.Error())
		}
	}
	a.tweens.last++
	c := change{serial: a.tweens.last, stamp: store.Of(a.graph).Generation()}
	for i := range t.len() {
		c.step = *t.step(i)
		a.tweens.add(&c)
	}
	return c.run()
}

// Cancel ends a run, and leaves its nodes as they stand. One that has ended is a no-op.
func (a *Animator) Cancel(r Run) {
	a.checkOpen("Cancel")
	changes := a.tweens.named(r)
	for i := range changes {
		changes[i].replaced = true
	}
}

// Running reports whether a run has anything left to do.
func (a *Animator) Running(r Run) bool {
	a.checkOpen("Running")
	return a.anyLasts(a.tweens.named(r))
}

func (a *Animator) anyLasts(run []change) bool {
	for i := range run {
		if a.lasts(&run[i]) {
			return true
		}
	}
	return false
}

// named returns the changes of a run that is among the last 2³².
func (t *tweens) named(r Run) []change {
	changes := t.withSerial(t.last - uint64(uint32(t.last)-uint32(r)))
	if len(changes) == 0 || changes[0].run() != r {
		return nil
	}
	return changes
}

func (t *tweens) withSerial(serial uint64) []change {
	from := t.changes[sort.Search(len(t.changes), func(i int) bool { return t.changes[i].serial >= serial }):]
	return from[:sort.Search(len(from), func(i int) bool { return from[i].serial > serial })]
}

// firstRun returns the changes at the front that belong to one run.
func firstRun(changes []change) []change {
	end := 1
	for end < len(changes) && changes[end].serial == changes[0].serial {
		end++
	}
	return changes[:end]
}

func (a *Animator) advanceTweens(dt float32) {
	t, nodes, allLast := &a.tweens, store.Of(a.graph), true
	t.gates.forget()
	for i := range t.changes {
		c, left := &t.changes[i], float64(dt)
		alive := nodes.Alive(store.Handle(c.node))
		if c.awaits != 0 {
			left = *t.gates.time(c.awaits, c.serial, left)
		}
		if left != held {
			left = a.advanceChange(c, alive, left)
		}
		if c.opens != 0 {
			opened := t.gates.time(c.opens, c.serial, float64(dt))
			*opened = min(*opened, left)
		}
		allLast = allLast && c.lasts(alive)
	}
	if !allLast {
		a.dropEndedChanges()
	}
}

// gateTimes is scratch space with a time for each gate of one run.
type gateTimes []gateTime

type gateTime struct {
	serial uint64 // of the run that it counts for
	time   float64
}

func (g *gateTimes) forget() { *g = (*g)[:0] }

// time returns that of a run's gate, which begins as initial.
func (g *gateTimes) time(number gate, serial uint64, initial float64) *float64 {
	for int(number) >= len(*g) {
		*g = append(*g, gateTime{})
	}
	entry := &(*g)[number]
	if entry.serial != serial {
		*entry = gateTime{serial, initial}
	}
	return &entry.time
}

func (a *Animator) dropEndedChanges() {
	t, kept := &a.tweens, 0
	var lasts bool
	var serial uint64
	for i := range t.changes {
		c := &t.changes[i]
		if c.serial != serial {
			serial, lasts = c.serial, a.lasts(c) || a.anyLasts(firstRun(t.changes[i:]))
		}
		// The chains are made anew, each from its first change on.
		if index := c.node.Index(); index >= 0 && c.earlier == 0 {
			t.latest[index] = 0
		}
		if !lasts || c.ended {
			continue
		}
		if kept != i {
			t.changes[kept] = *c
		}
		t.link(kept)
		kept++
	}
	clear(t.changes[kept:])
	t.changes = t.changes[:kept]
}

// flatten replaces the gates of some changes of a run by delays, as if no node were paused or scaled.
func (t *tweens) flatten(some, run []change) {
	if !slices.ContainsFunc(some, func(c change) bool { return !c.begun && c.awaits != 0 }) {
		run = nil
	}
	t.gates.forget()
	opening := func(g gate) *float64 { return t.gates.time(g, t.last, 0) }
	for i := range run {
		if c := &run[i]; c.opens != 0 {
			end := max(*opening(c.opens), *opening(c.awaits)+float64(c.seconds)-c.elapsed)
			*opening(c.opens) = end
		}
	}
	for i := range some {
		c := &some[i]
		c.elapsed, c.awaits, c.opens = c.elapsed-*opening(c.awaits), 0, 0
	}
}

// renumberGates gives the gates of a run the lowest numbers, in the order in which it names them.
func renumberGates(run []change) {
	numbers := map[gate]gate{0: 0}
	for i := range run {
		for _, g := range [...]*gate{&run[i].awaits, &run[i].opens} {
			if *g != 0 {
				numbers[*g] = cmp.Or(numbers[*g], gate(len(numbers)))
				*g = numbers[*g]
			}
		}
	}
}
