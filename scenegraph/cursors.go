package scenegraph

import (
	"slices"
	"sync"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// cursor is the state of one running loop. A loop reads the graph in place. Only
// when an edit in its body is about to disturb what lies ahead is the cursor frozen:
// it takes a copy of the nodes still to come.
type cursor struct {
	next, end slot.Slot    // the slots that a walk has yet to visit
	skip      kernel.Flags // a walk passes over the nodes with one of these
	parent    layout.ID    // for a loop over children; None in a walk
	sibling   layout.ID    // the next of those children

	frozen bool
	rest   []pending
	taken  int         // of rest, by a walk
	path   []layout.ID // scratch space for a borrowed cursor
}

type pending struct {
	node  Node
	depth int32
}

// cursors knows the running loops. Concurrent readers start loops, hence the lock;
// a writer is alone, and needs none.
type cursors struct {
	mutex sync.Mutex
	open  []*cursor
	idle  []*cursor
}

func (cs *cursors) takeIdle() *cursor {
	last := len(cs.idle) - 1
	if last < 0 {
		return new(cursor)
	}
	c := cs.idle[last]
	cs.idle = cs.idle[:last]
	*c = cursor{rest: c.rest[:0], path: c.path[:0]}
	return c
}

// borrow returns a cursor that edits do not know of, for the sake of its buffers.
func (cs *cursors) borrow() *cursor {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	return cs.takeIdle()
}

func (cs *cursors) giveBack(c *cursor) {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	cs.idle = append(cs.idle, c)
}

func (cs *cursors) begin() *cursor {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	c := cs.takeIdle()
	cs.open = append(cs.open, c)
	return c
}

func (cs *cursors) finish(c *cursor) {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	cs.idle = append(cs.idle, c)
	if c.frozen && c.parent == layout.None {
		return
	}
	last := len(cs.open) - 1
	if cs.open[last] != c {
		cs.open[slices.Index(cs.open, c)] = cs.open[last]
	}
	cs.open = cs.open[:last]
}

// freezeWalks comes before nodes change their slots. A frozen walk needs to hear of
// no further edit, so one that a panic left open is forgotten here too.
func (cs *cursors) freezeWalks(g *Graph) {
	cs.open = slices.DeleteFunc(cs.open, func(c *cursor) bool {
		if c.parent != layout.None {
			return false
		}
		for c.frozen = true; c.next < c.end; c.next++ {
			if id := g.store.IDs[c.next]; id != layout.None {
				c.rest = append(c.rest, pending{g.node(id), g.store.Depths[c.next]})
			}
		}
		return true
	})
}

// freezeSiblings comes before a sort.
func (cs *cursors) freezeSiblings(g *Graph) {
	for _, c := range cs.open {
		if c.parent != layout.None {
			c.freezeSiblings(g)
		}
	}
}

// willLink comes before parent gets a child, or one of its children a new place.
func (cs *cursors) willLink(g *Graph, parent layout.ID) {
	for _, c := range cs.open {
		if c.parent == parent && parent != layout.None {
			c.freezeSiblings(g)
		}
	}
}

// willUnlink comes before id leaves its parent.
func (cs *cursors) willUnlink(g *Graph, id layout.ID) {
	for _, c := range cs.open {
		if c.sibling == id {
			c.sibling = g.tree.NextSibling(id)
		}
	}
}

// willDie comes before the ID of a removed node can be used again.
func (cs *cursors) willDie(id layout.ID) {
	for _, c := range cs.open {
		if c.parent == id {
			c.frozen, c.sibling = true, layout.None
		}
	}
}

func (c *cursor) freezeSiblings(g *Graph) {
	for c.frozen = true; c.sibling != layout.None; c.sibling = g.tree.NextSibling(c.sibling) {
		c.rest = append(c.rest, pending{node: g.node(c.sibling)})
	}
}
