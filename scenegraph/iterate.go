package scenegraph

import (
	"iter"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Children yields n's children in tree order: by z, then by place.
//
// The body of this and of every other loop may add, remove, reparent and update. The
// loop visits no node twice, no removed node, and none that was added since it began.
// It keeps the order that it began with, and passes over a child that has left n.
func (g *Graph) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { g.eachChild(n, yield) }
}

// fewChildren are quicker copied than followed with a cursor.
const fewChildren = 12

func (g *Graph) eachChild(n Node, yield func(Node) bool) {
	parent := g.live("Children", n)
	g.sortSiblings()
	stillChild := func(child Node) bool { return g.Alive(child) && g.tree.Parent(child.id) == parent && g.Alive(n) }
	if g.tree.ChildCount(parent) <= fewChildren {
		var buffer [fewChildren]Node
		children := buffer[:0]
		for id := g.tree.FirstChild(parent); id != layout.None; id = g.tree.NextSibling(id) {
			children = append(children, g.node(id))
		}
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
	for id := c.sibling; id != layout.None; id = c.sibling {
		c.sibling = g.tree.NextSibling(id)
		if !yield(g.node(id)) {
			return
		}
	}
	for _, child := range c.rest {
		if stillChild(child.node) && !yield(child.node) {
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
	for ; id != layout.None && len(near) < shallowPath; id = g.tree.Parent(id) {
		near = append(near, g.node(id))
	}
	var far []pending
	if id != layout.None {
		c := g.cursors.borrow()
		defer g.cursors.giveBack(c)
		for ; id != layout.None; id = g.tree.Parent(id) {
			c.rest = append(c.rest, pending{node: g.node(id)})
		}
		far = c.rest
	}
	for _, ancestor := range near {
		if g.Alive(ancestor) && !yield(ancestor) {
			return
		}
	}
	for _, ancestor := range far {
		if g.Alive(ancestor.node) && !yield(ancestor.node) {
			return
		}
	}
}

// Descendants yields all nodes beneath n in tree order: each before its children.
// A node that the body moves elsewhere is still met where it was, but one that it
// detaches from the root is not.
func (g *Graph) Descendants(n Node) iter.Seq[Node] {
	return g.beneath(n, 0)
}

// beneath yields the nodes under n that have none of the flags. It is kept small and
// free of defer, so that the compiler makes one loop of it and the caller's body.
func (g *Graph) beneath(n Node, skip kernel.Flags) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		c := g.beginBeneath(n, skip)
	loop:
		for g.advance(c) {
			// The body may have made the graph grow, so no slice is held across it.
			for at := c.next; at < c.end && *g.store.Flags(at)&c.skip == 0; at = c.next {
				c.next = at + 1
				if id := g.store.IDs[at]; id != layout.None && !yield(Node{id, g.handles.generations[id]}) {
					break loop
				}
			}
		}
		g.cursors.finish(c)
	}
}

func (g *Graph) beginBeneath(n Node, skip kernel.Flags) *cursor {
	c := g.beginWalk(g.live("Descendants", n), skip)
	if *g.store.Flags(c.next)&c.skip != 0 {
		// All beneath n has the flag too.
		c.next = c.end - 1
	}
	c.next++
	return c
}

// beginWalk returns a cursor on the slot of top.
func (g *Graph) beginWalk(top layout.ID, skip kernel.Flags) *cursor {
	g.settleOrder()
	c := g.cursors.begin()
	c.next, c.end = g.tree.Subtree(top)
	c.skip = skip | ^*g.store.Flags(c.next)&kernel.Detached
	return c
}

// passOver moves on from a node with a flag to skip. Until an edit, all beneath it
// has the same flag.
func (g *Graph) passOver(c *cursor, at slot.Slot) {
	if g.tree.Settled() {
		_, c.next = g.tree.Subtree(g.store.IDs[at])
	}
}

// advance brings the cursor to a slot that need not be passed over, and reports
// whether there is one. A frozen walk gets one slot at a time.
func (g *Graph) advance(c *cursor) bool {
	for at := c.next; at < c.end; at = c.next {
		if *g.store.Flags(at)&c.skip == 0 {
			return true
		}
		if c.next++; g.store.IDs[at] != layout.None {
			g.passOver(c, at)
		}
	}
	n := g.nextFrozen(c)
	c.next = g.store.Slots[n.id]
	c.end = c.next + 1
	return n.id != layout.None
}

// nextFrozen returns the next node of a frozen walk, or the zero Node.
func (g *Graph) nextFrozen(c *cursor) Node {
	for c.taken < len(c.rest) {
		n := c.rest[c.taken].node
		if c.taken++; g.Alive(n) && *g.store.Flags(g.store.Slots[n.id])&c.skip == 0 {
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

func (g *Graph) walk(top layout.ID, visit func(Node, int) Step) {
	c := g.beginWalk(top, 0)
	defer g.cursors.finish(c)
	base := g.store.Depths[c.next]
	for c.next < c.end {
		at := c.next
		id, depth := g.store.IDs[at], g.store.Depths[at]
		if c.next++; id == layout.None {
			continue
		}
		if *g.store.Flags(at)&c.skip != 0 {
			g.passOver(c, at)
			continue
		}
		switch step := visit(Node{id, g.handles.generations[id]}, int(depth-base)); {
		case step == Stop:
			return
		case step == Descend:
		case c.frozen:
			c.skipFrozen(depth)
		default:
			c.next = g.slotAfterSubtree(at, depth)
		}
	}
	for next := g.nextFrozen(c); next.id != layout.None; next = g.nextFrozen(c) {
		depth := c.rest[c.taken-1].depth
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
		_, end := g.tree.Subtree(g.store.IDs[at])
		return end
	}
	return g.tree.Seek(at+1, int(depth))
}

// skipFrozen passes over what lay beneath a node at the given depth.
func (c *cursor) skipFrozen(depth int32) {
	for c.taken < len(c.rest) && c.rest[c.taken].depth > depth {
		c.taken++
	}
}
