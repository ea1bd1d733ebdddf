package scenegraph

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Add adds a node as the last child of parent.
func (g *Graph) Add(parent Node, local affine.Matrix) Node {
	return g.add(g.live("Add", parent), layout.None, &local)
}

// AddBefore adds a node just before sibling, or as near as their z allows. It
// panics if sibling has no parent.
func (g *Graph) AddBefore(sibling Node, local affine.Matrix) Node {
	parent, before := g.beside("AddBefore", sibling, 0, false)
	return g.add(parent, before, &local)
}

// AddAfter adds a node just after sibling, or as near as their z allows. It panics
// if sibling has no parent.
func (g *Graph) AddAfter(sibling Node, local affine.Matrix) Node {
	parent, before := g.beside("AddAfter", sibling, 0, true)
	return g.add(parent, before, &local)
}

func (g *Graph) add(parent, before layout.ID, local *affine.Matrix) Node {
	id := g.handles.lowest()
	g.makeRoom(id+1, g.tree.Len()+1)
	n := g.handles.take(id, g.handles.nextGeneration(id))
	g.insert(n, parent, before, local)
	return n
}

// insert makes the node of a handle just taken.
func (g *Graph) insert(n Node, parent, before layout.ID, local *affine.Matrix) {
	if len(g.cursors.open) > 0 {
		g.cursors.willLink(g, parent)
	}
	var standing kernel.Flags
	// In most graphs no node has a standing, and looking up the parent's would be a cache miss.
	if n.id != rootID && (g.hadStanding || parent == layout.None) {
		g.hadStanding = true
		standing = g.standingUnder(parent)
	}
	g.store.Fill(g.tree.Insert(n.id, parent, before), local, standing)
	g.order.Enter(n.id, before)
	for _, w := range g.watchers {
		w.note(n.id, added)
	}
}

// Remove removes n with all beneath it. A dead n is a no-op.
func (g *Graph) Remove(n Node) {
	if !g.Alive(n) {
		return
	}
	id := g.movable("Remove", n)
	if len(g.cursors.open) > 0 {
		g.cursors.willUnlink(g, id)
	}
	g.order.Leave(id, g.tree.Parent(id))
	g.tree.Remove(id, g.forget)
}

func (g *Graph) forget(id layout.ID, at slot.Slot) {
	for _, w := range g.watchers {
		w.noteRemoved(g.node(id))
	}
	g.cursors.willDie(id)
	for _, c := range g.columns {
		c.forget(int(id) - 1)
	}
	if g.hadStanding {
		g.hidden.Remove(int(id))
	}
	g.store.Vacate(at)
	g.order.Forget(id)
	g.handles.release(id)
}
