package scenegraph

import (
	"iter"

	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Children yields n's children in tree order: by z, then by place.
//
// The body of this and of every other loop may add, remove, reparent and update. The
// loop visits no node twice, no removed node, and none that was added since it began.
// It keeps the order that it began with, and passes over a child that has left n.
func (g *Graph) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { g.eachChild(n, yield) }
}

// shallowPath is the longest path to the top that needs no buffer from the heap.
const shallowPath = 32

// fewChildren are quicker copied than followed with a cursor.
const fewChildren = 12

func (g *Graph) eachChild(n Node, yield func(Node) bool) {
	parent := g.live("Children", n)
	g.sortChildren(parent)
	stillChild := func(child Node) bool { return g.Alive(child) && g.tree.Parent(child.id()) == parent && g.Alive(n) }
	if g.tree.ChildCount(parent) <= fewChildren {
		var buffer [fewChildren]Node
		children := buffer[:0]
		for id := g.tree.FirstChild(parent); id != none; id = g.tree.NextSibling(id) {
			children = append(children, g.node(id))
		}
		g.cursors.brief.Add(1)
		defer g.cursors.brief.Add(-1)
		for _, child := range children {
			if stillChild(child) && !yield(child) {
				return
			}
		}
		return
	}

	c := g.cursors.begin()
	defer g.cursors.finish(c)
	c.parent, c.sibling = parent, g.tree.FirstChild(parent)
	for id := c.sibling; id != none; id = c.sibling {
		c.sibling = g.tree.NextSibling(id)
		if !yield(g.node(id)) {
			return
		}
	}
	for _, child := range c.nodes {
		if stillChild(child) && !yield(child) {
			return
		}
	}
}

// Ancestors yields n's parent, that node's parent and so on, as they were when the
// loop began. The last is the root, unless n is detached.
func (g *Graph) Ancestors(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { g.eachAncestor(n, yield) }
}

func (g *Graph) eachAncestor(n Node, yield func(Node) bool) {
	id := g.tree.Parent(g.live("Ancestors", n))
	var buffer [shallowPath]Node
	near := buffer[:0]
	for ; id != none && len(near) < shallowPath; id = g.tree.Parent(id) {
		near = append(near, g.node(id))
	}
	var far []Node
	if id != none {
		c := g.cursors.borrow()
		defer g.cursors.giveBack(c)
		for ; id != none; id = g.tree.Parent(id) {
			c.nodes = append(c.nodes, g.node(id))
		}
		far = c.nodes
	}
	g.cursors.brief.Add(1)
	defer g.cursors.brief.Add(-1)
	for _, ancestor := range near {
		if g.Alive(ancestor) && !yield(ancestor) {
			return
		}
	}
	for _, ancestor := range far {
		if g.Alive(ancestor) && !yield(ancestor) {
			return
		}
	}
}

// Descendants yields all nodes beneath n in tree order: each before its children.
// A node that the body moves elsewhere is still met where it was, but one that it
// detaches from the root is not.
func (g *Graph) Descendants(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { g.eachBeneath(n, 0, yield) }
}

// eachBeneath yields the nodes under n that are not absent in one of the given ways.
func (g *Graph) eachBeneath(n Node, skip store.Presence, yield func(Node) bool) {
	c := g.beginWalk(g.live("Descendants", n), skip)
	defer g.cursors.finish(c)
	if g.skips(c, c.next) {
		return
	}
	for c.next++; g.advance(c); {
		if !g.yieldStretch(c, yield) {
			return
		}
	}
}

// yieldStretch goes on up to a slot that is to be passed over. It is apart from the defer,
// which would make it spill more around each call.
func (g *Graph) yieldStretch(c *cursor, yield func(Node) bool) bool {
	// The body may have made the graph grow, so no slice is held across it.
	for at := c.next; at < c.end && !g.skips(c, at); at = c.next {
		c.next = at + 1
		if h := g.store.HandleAt(at); h.ID() != none && !yield(Node(h)) {
			return false
		}
	}
	return true
}

func (g *Graph) skips(c *cursor, at slot.Slot) bool { return g.store.Presence(at)&c.skip != 0 }

// beginWalk returns a cursor on the slot of top.
func (g *Graph) beginWalk(top slot.ID, skip store.Presence) *cursor {
	g.settleOrder()
	c := g.cursors.begin()
	c.next, c.end = g.tree.Subtree(top)
	c.skip = skip | ^g.store.Presence(c.next)&store.Detached
	return c
}

// passOver moves on from a node with a flag to skip. Until an edit, all beneath it
// has the same flag.
func (g *Graph) passOver(c *cursor, at slot.Slot) {
	if g.tree.Settled() {
		_, c.next = g.tree.Subtree(g.tree.IDs[at])
	}
}

// advance brings the cursor to a slot that need not be passed over, and reports
// whether there is one. A frozen walk gets one slot at a time.
func (g *Graph) advance(c *cursor) bool {
	for at := c.next; at < c.end; at = c.next {
		if !g.skips(c, at) {
			return true
		}
		c.next++
		if g.tree.IDs[at] != none {
			g.passOver(c, at)
		}
	}
	n := g.nextFrozen(c)
	c.next = g.tree.Slots[n.id()]
	c.end = c.next + 1
	return n.id() != none
}

// nextFrozen returns the next node of a frozen walk, or the zero Node.
func (g *Graph) nextFrozen(c *cursor) Node {
	for c.taken < len(c.nodes) {
		n := c.nodes[c.taken]
		c.taken++
		if g.Alive(n) && !g.skips(c, g.tree.Slots[n.id()]) {
			return n
		}
	}
	return Node{}
}

// Step tells [Graph.Walk] how to go on.
type Step uint8

const (
	// Descend goes on with the node's children.
	Descend Step = iota
	// Skip passes over all beneath the node, without looking at it.
	Skip
	// Stop ends the walk.
	Stop
)

// Walk visits n and then the same nodes as [Graph.Descendants], each with its depth
// below n, and lets visit skip subtrees.
func (g *Graph) Walk(n Node, visit func(n Node, depth int) Step) {
	g.walk(g.live("Walk", n), visit)
}

func (g *Graph) walk(top slot.ID, visit func(Node, int) Step) {
	c := g.beginWalk(top, 0)
	defer g.cursors.finish(c)
	base := g.tree.Depths[c.next]
	for c.next < c.end {
		at := c.next
		id, depth := g.tree.IDs[at], g.tree.Depths[at]
		c.next++
		if id == none {
			continue
		}
		if g.skips(c, at) {
			g.passOver(c, at)
			continue
		}
		switch step := visit(Node(g.store.Handle(id)), int(depth-base)); {
		case step == Stop:
			return
		case step == Descend:
		case c.frozen:
			c.skipFrozen(depth)
		default:
			c.next = g.slotAfterSubtree(at, depth)
		}
	}
	for next := g.nextFrozen(c); next.id() != none; next = g.nextFrozen(c) {
		depth := c.depths[c.taken-1]
		switch visit(next, int(depth-base)) {
		case Stop:
			return
		case Skip:
			c.skipFrozen(depth)
		default:
		}
	}
}

func (g *Graph) slotAfterSubtree(at slot.Slot, depth int32) slot.Slot {
	if g.tree.Settled() {
		_, end := g.tree.Subtree(g.tree.IDs[at])
		return end
	}
	return g.tree.Seek(at+1, int(depth))
}

// skipFrozen passes over what lay beneath a node at the given depth.
func (c *cursor) skipFrozen(depth int32) {
	for c.taken < len(c.nodes) && c.depths[c.taken] > depth {
		c.taken++
	}
}
