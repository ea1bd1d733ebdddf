package scenegraph

import "github.com/downhill/downhill/internal/engine/store"

// Parent returns n's parent, or the zero Node for the root and for a detached node.
func (g *Graph) Parent(n Node) Node { return g.node(g.tree.Parent(g.live("Parent", n))) }

// ChildCount returns the number of n's children, in constant time.
func (g *Graph) ChildCount(n Node) int { return g.tree.ChildCount(g.live("ChildCount", n)) }

// FirstChild returns n's first child in tree order, or the zero Node.
func (g *Graph) FirstChild(n Node) Node {
	g.sortChildren(g.live("FirstChild", n))
	return g.node(g.tree.FirstChild(n.id()))
}

// LastChild returns n's last child in tree order, or the zero Node.
func (g *Graph) LastChild(n Node) Node {
	g.sortChildren(g.live("LastChild", n))
	return g.node(g.tree.LastChild(n.id()))
}

// NextSibling returns the sibling after n in tree order, or the zero Node.
func (g *Graph) NextSibling(n Node) Node {
	id := g.live("NextSibling", n)
	if g.tree.Parent(id) == none {
		return Node{}
	}
	g.sortChildren(g.tree.Parent(id))
	return g.node(g.tree.NextSibling(id))
}

// PrevSibling returns the sibling before n in tree order, or the zero Node.
func (g *Graph) PrevSibling(n Node) Node {
	id := g.live("PrevSibling", n)
	if g.tree.Parent(id) == none {
		return Node{}
	}
	g.sortChildren(g.tree.Parent(id))
	return g.node(g.tree.PrevSibling(id))
}

// Attached reports whether n is the root or lies beneath it, in constant time.
func (g *Graph) Attached(n Node) bool {
	return g.store.Presence(g.slot("Attached", n))&store.Detached == 0
}

// Compare orders two nodes as [Graph.Walk] meets them: negative if a comes first,
// and 0 if they are the same. Detached subtrees come after the root's. Like an
// iterator, it first settles pending edits; then it takes constant time.
func (g *Graph) Compare(a, b Node) int {
	g.settleOrder()
	return int(g.slot("Compare", a) - g.slot("Compare", b))
}

// Rank returns a number by which nodes sort as by [Graph.Compare]. Ranks are not negative, fit
// an int32, and need not be consecutive. They hold until the tree is edited or compacted.
func (g *Graph) Rank(n Node) int {
	if !g.tree.Settled() || !g.order.Sorted() {
		g.settleOrder()
	}
	return int(g.slot("Rank", n))
}
