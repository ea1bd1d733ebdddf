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
	linked int     // how many changes are in those chains
	gates  gateTimes
}

func (t *tweens) add(c *change) {
	t.changes = append(t.changes, *c)
	t.link()
}

// link puts each change that is not yet there into the chain of its node.
func (t *tweens) link() {
	for ; t.linked < len(t.changes); t.linked++ {
		c := &t.changes[t.linked]
		if index := c.node.Index(); index >= 0 {
			t.latest = grow.AtLeast(t.latest, index+1)
			c.earlier, t.latest[index] = t.latest[index], int32(t.linked+1)
		}
	}
}

// unlink empties the chains, before changes move.
func (t *tweens) unlink() {
	for i := range t.linked {
		if index := t.changes[i].node.Index(); index >= 0 {
			t.latest[index] = 0
		}
	}
	t.linked = 0
}

func (t *tweens) copyFrom(from *tweens) {
	t.unlink()
	grow.Copy(&t.changes, from.changes)
	grow.Copy(&t.numbers, from.numbers)
	t.last = from.last
}

func (a *Animator) restoreTweens(from *tweens) {
	a.tweens.copyFrom(from)
	a.tweens.link()
}

func (a *Animator) compactTweens() {
	a.dropEndedChanges()
	a.dropDeadNumbers()
	a.tweens = tweens{changes: slices.Clone(a.tweens.changes), last: a.tweens.last, numbers: slices.Clone(a.tweens.numbers)}
	a.tweens.link()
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
	t := &a.tweens
	for len(found) > 0 {
		first, serial, stamp := len(t.changes), source.changes[found[0].at].serial, store.Of(a.graph).Generation()
		t.last++
		for ; len(found) > 0 && source.changes[found[0].at].serial == serial; found = found[1:] {
			c := source.changes[found[0].at]
			c.node, c.serial, c.stamp = found[0].clone, t.last, stamp
			t.changes = append(t.changes, c)
		}
		if run := source.withSerial(serial); len(run) > len(t.changes)-first {
			t.flatten(t.changes[first:], run)
		}
	}
	t.link()
}

// hasTweens reports whether a live node has a change or a number.
func (a *Animator) hasTweens(n scenegraph.Node) bool {
	t := &a.tweens
	if n.Index() < len(t.latest) && t.latest[n.Index()] != 0 && t.changes[t.latest[n.Index()]-1].node == n {
		return true
	}
	return len(t.numbersOf(nil, n)) > 0
}
