package scenegraph

import (
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// Beneath reports whether n is a descendant of above. No node is beneath itself. Like
// [Graph.Compare], it first settles pending edits, and then does not depend on the depth.
func (g *Graph) Beneath(n, above Node) bool {
	g.settleOrder()
	start, end := g.tree.Subtree(g.live("Beneath", above))
	at := g.slot("Beneath", n)
	return start < at && at < end
}

// CommonAncestor returns the lowest node beneath which all the nodes lie, so that of a single
// one is its parent. It is the zero Node if there is none, or no node is given.
func (g *Graph) CommonAncestor(nodes ...Node) Node {
	if len(nodes) == 0 {
		return Node{}
	}
	g.settleOrder()
	first, last := g.slot("CommonAncestor", nodes[0]), slot.Slot(0)
	for _, n := range nodes {
		at := g.slot("CommonAncestor", n)
		first, last = min(first, at), max(last, at)
	}
	above := g.tree.Parent(g.tree.IDs[last])
	for above != none && g.tree.Slots[above] >= first {
		above = g.tree.Parent(above)
	}
	return g.node(above)
}

// Topmost appends those of the nodes that lie beneath no other of them, once each and in tree
// order, and returns the longer slice. They are what to move, copy or remove of a selection. Dead
// nodes are left out, as after an undo, and dst may be nodes[:0].
func (g *Graph) Topmost(dst, nodes []Node) []Node {
	g.settleOrder()
	start := len(dst)
	dst = append(dst, nodes...)
	live := slices.DeleteFunc(dst[start:], func(n Node) bool { return !g.Alive(n) })
	slices.SortFunc(live, g.Compare)
	dst, end := dst[:start], slot.Slot(0)
	for _, n := range live {
		if g.tree.Slots[n.id()] >= end {
			_, end = g.tree.Subtree(n.id())
			dst = append(dst, n)
		}
	}
	return dst
}
