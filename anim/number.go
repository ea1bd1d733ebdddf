package anim

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/scenegraph"
)

// number is a plain value that a node keeps for tweens to change.
type number struct {
	node  scenegraph.Node
	name  string
	value float32
}

func (n number) compare(other number) int {
	return cmp.Or(n.node.Index()-other.node.Index(), cmp.Compare(n.name, other.name))
}

// Number returns the number that n keeps under a name, or 0. [NumberTo] changes it, and it goes
// with n through snapshots, clones and saved games.
func (a *Animator) Number(n scenegraph.Node, name string) float32 {
	a.checkLive("Number", n)
	if at, found := a.tweens.findNumber(n, name); found && a.tweens.numbers[at].node == n {
		return a.tweens.numbers[at].value
	}
	return 0
}

// SetNumber sets what [Animator.Number] returns.
func (a *Animator) SetNumber(n scenegraph.Node, name string, value float32) {
	a.checkLive("SetNumber", n)
	t := &a.tweens
	at, found := t.findNumber(n, name)
	if !found && len(t.numbers) == cap(t.numbers) {
		a.dropDeadNumbers()
		t.numbers = slices.Grow(t.numbers, len(t.numbers))
		at, _ = t.findNumber(n, name)
	}
	if !found {
		t.numbers = slices.Insert(t.numbers, at, number{})
	}
	t.numbers[at] = number{n, name, value}
}

// findNumber may find that of a dead node with the same index.
func (t *tweens) findNumber(n scenegraph.Node, name string) (at int, found bool) {
	return slices.BinarySearchFunc(t.numbers, number{node: n, name: name}, number.compare)
}

func (a *Animator) dropDeadNumbers() {
	a.tweens.numbers = slices.DeleteFunc(a.tweens.numbers, func(n number) bool { return !a.graph.Alive(n.node) })
}

// numbersOf appends n's numbers.
func (t *tweens) numbersOf(dst []number, n scenegraph.Node) []number {
	for at, _ := t.findNumber(n, ""); at < len(t.numbers) && t.numbers[at].node.Index() == n.Index(); at++ {
		if t.numbers[at].node == n {
			dst = append(dst, t.numbers[at])
		}
	}
	return dst
}
