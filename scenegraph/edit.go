package scenegraph

import (
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Every change of the tree goes through this file, which tells the running loops, the
// order by z, the presence of subtrees, the checksum, the columns and the watchers.

// insert links the node of a handle just taken, and returns the slot for its data.
func (g *Graph) insert(id, parent, before slot.ID) slot.Slot {
	at, placed := slot.Slot(0), false
	if before == none && len(g.cursors.open) == 0 {
		at, placed = g.tree.Append(id, parent)
	}
	if !placed {
		if g.tree.InsertSettles() {
			g.cursors.freezeWalks(g)
		}
		g.cursors.willLink(g, parent)
		at = g.tree.Insert(id, parent, before)
	}
	g.order.Enter(id, before)
	g.sumPlace(id, entered)
	g.noteEdit(id, added)
	return at
}

// insertCopy is insert for all the nodes of a copy.
func (g *Graph) insertCopy(plan layout.Copy, parent slot.ID, clones []slot.ID) {
	g.cursors.willLink(g, parent)
	g.tree.InsertCopy(plan, parent, clones)
	g.order.Enter(clones[0], none)
	if g.treeSum.budget > 0 {
		g.sumSubtree(clones[0], entered)
	}
	g.version.Advance()
	for _, w := range g.watchers {
		for _, id := range clones {
			w.note(id, added)
		}
	}
}

// relink gives id a place that is known to make no cycle.
func (g *Graph) relink(id, parent, before slot.ID) {
	from := g.tree.Parent(id)
	if from == parent && (before == id || before == g.order.After(id)) {
		return
	}
	g.sumPlace(id, withdrawn)
	g.order.Leave(id, from)
	// Among siblings with a z, another place may be the same in the tree.
	if from != parent || before != g.tree.NextSibling(id) {
		g.displace(id, parent, before)
	}
	g.order.Enter(id, before)
	g.sumPlace(id, entered)
	g.noteEdit(id, rearranged)
	if from != parent {
		g.store.Reparented(id)
		g.refreshPresence(id)
	}
}

// displace changes where id stands in tree order, and leaves its place by z to the caller.
func (g *Graph) displace(id, parent, before slot.ID) {
	g.cursors.willLink(g, parent)
	g.cursors.willUnlink(g, id)
	first, last := g.tree.Relink(id, parent, before)
	for g.note(first, displaced); first != last; g.note(first, displaced) {
		first = g.tree.NextSibling(first)
	}
}

func (g *Graph) noteEdit(id slot.ID, what note) {
	g.version.Advance()
	g.note(id, what)
}

func (g *Graph) note(id slot.ID, what note) {
	for _, w := range g.watchers {
		w.note(id, what)
	}
}

// sortChildren makes the links among a parent's children follow tree order.
func (g *Graph) sortChildren(parent slot.ID) {
	if !g.order.Pending(parent) {
		return
	}
	// A node finds its place among many siblings by a search of the slots, if few are out of order.
	const many = 128
	if g.tree.ChildCount(parent) > many && g.tree.Edits() > many {
		g.settleSlots()
	}
	g.order.SortChildren(parent, g.displace)
}

// settleOrder makes all links, and the slots, follow tree order.
func (g *Graph) settleOrder() {
	if !g.order.Sorted() {
		g.order.Sort(g.displace)
	}
	if !g.tree.Settled() {
		g.settleSlots()
	}
}

func (g *Graph) settleSlots() {
	g.cursors.freezeWalks(g)
	g.tree.Settle()
}
