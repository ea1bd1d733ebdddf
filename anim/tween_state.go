package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// tweens is the runs that have not ended, and the numbers.
type tweens struct {
	changes []change // by run, and then by start
	last    uint64   // the serial number of the last run
	numbers []number // by node index, and then by name

	// The rest is made from the changes, and is in no snapshot.
	latest []int32 // by node index: its last change, counted from 1
	gates  gateTimes
}

func (t *tweens) add(c *change) {
	t.changes = append(t.changes, *c)
	t.linkFrom(len(t.changes) - 1)
}

// link puts a change at the end of its node's chain.
func (t *tweens) link(at int) {
	if c := &t.changes[at]; c.node.Index() >= 0 {
		latest := &t.latest[c.node.Index()]
		c.earlier, *latest = *latest, int32(at+1)
	}
}

func (t *tweens) linkFrom(first int) {
	for at := first; at < len(t.changes); at++ {
		if size := t.changes[at].node.Index() + 1; size > len(t.latest) {
			t.latest = grow.AtLeast(t.latest, size)
		}
		t.link(at)
	}
}

func (t *tweens) copyFrom(from *tweens) {
	grow.Copy(&t.changes, from.changes)
	grow.Copy(&t.numbers, from.numbers)
	t.last = from.last
}

func (a *Animator) restoreTweens(from *tweens) {
	t := &a.tweens
	for i := range t.changes {
		if index := t.changes[i].node.Index(); index >= 0 {
			t.latest[index] = 0
		}
	}
	t.copyFrom(from)
	t.linkFrom(0)
}

func (a *Animator) compactTweens() {
	a.dropEndedChanges()
	a.dropDeadNumbers()
	a.tweens = tweens{changes: slices.Clone(a.tweens.changes), last: a.tweens.last, numbers: slices.Clone(a.tweens.numbers)}
	a.tweens.linkFrom(0)
	a.rates.Compact()
}

// cloneTweens gives the clones the numbers of their originals in from, which may be a itself, and
// one run for each in which those take part.
func (a *Animator) cloneTweens(from *Animator, originals, clones []scenegraph.Node) {
	type copied struct {
		at    int32
		clone scenegraph.Node
	}
	var found []copied
	source := &from.tweens
	for i, original := range originals {
		for _, n := range source.numbersOf(nil, original) {
			a.SetNumber(clones[i], n.name, n.value)
		}
		if original.Index() >= len(source.latest) {
			continue
		}
		for at := source.latest[original.Index()]; at != 0; at = source.changes[at-1].earlier {
			if source.changes[at-1].node == original {
				found = append(found, copied{at - 1, clones[i]})
			}
		}
	}
	slices.SortFunc(found, func(x, y copied) int { return int(x.at - y.at) })
	t, before := &a.tweens, len(a.tweens.changes)
	for len(found) > 0 {
		first, serial, stamp := len(t.changes), source.changes[found[0].at].serial, store.Of(a.graph).Generation()
		t.last++
		for ; len(found) > 0 && source.changes[found[0].at].serial == serial; found = found[1:] {
			c := source.changes[found[0].at]
			c.node, c.serial, c.stamp = found[0].clone, t.last, stamp
			t.changes = append(t.changes, c)
		}
		switch run := source.withSerial(serial); {
		case !a.anyLasts(t.changes[first:]):
			// Whether a run that has ended is still listed depends on Compact and Load, so it must take no number.
			t.changes, t.last = t.changes[:first], t.last-1
		case len(run) > len(t.changes)-first:
			t.flatten(t.changes[first:], run)
		}
	}
	t.linkFrom(before)
}

// hasTweens reports whether a live node has a change or a number.
func (a *Animator) hasTweens(n scenegraph.Node) bool {
	t := &a.tweens
	if n.Index() < len(t.latest) && t.latest[n.Index()] != 0 && t.changes[t.latest[n.Index()]-1].node == n {
		return true
	}
	return len(t.numbersOf(nil, n)) > 0
}
