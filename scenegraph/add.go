package scenegraph

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Add adds a node as the last child of parent.
func (g *Graph) Add(parent Node, local affine.Matrix) Node {
	return g.add(g.live("Add", parent), none, &local)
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

func (g *Graph) add(parent, before slot.ID, local *affine.Matrix) Node {
	g.makeRoom(g.store.IDLimitAfter(1), g.tree.Len()+1)
	n := Node(g.store.TakeLowest())
	g.store.Fill(g.insert(n.id(), parent, before), local, g.presenceUnder(parent, n.id()))
	return n
}
