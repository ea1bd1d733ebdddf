package scenegraph

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// cursor is the state of one running loop. A loop reads the graph in place. Only
// when an edit in its body is about to disturb what lies ahead is the cursor frozen:
// it takes a copy of the nodes still to come.
type cursor struct {
	next, end slot.Slot      // the slots that a walk has yet to visit
	skip      store.Presence // a walk passes over the nodes with one of these
	parent    slot.ID        // for a loop over children; None in a walk
	sibling   slot.ID        // the next of those children

	frozen bool
	nodes  []Node    // those still to come when it froze
	depths []int32   // of those, in a walk
	taken  int       // of those, by a walk
	path   []slot.ID // scratch space for a borrowed cursor
}

// cursors knows the running loops. Concurrent readers start loops, hence the lock;
// a writer is alone, and needs none.
type cursors struct {
	mutex sync.Mutex
	open  []*cursor
	idle  []*cursor
	// brief counts the running loops that need no cursor.
	brief atomic.Int32
}

func (cs *cursors) takeIdle() *cursor {
	last := len(cs.idle) - 1
	if last < 0 {
		return new(cursor)
	}
	c := cs.idle[last]
	cs.idle = cs.idle[:last]
	*c = cursor{nodes: c.nodes[:0], depths: c.depths[:0], path: c.path[:0]}
	return c
}

func (cs *cursors) running() bool { return len(cs.open) > 0 || cs.brief.Load() > 0 }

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
	last := len(cs.open) - 1
	if cs.open[last] != c {
		cs.open[slices.Index(cs.open, c)] = cs.open[last]
	}
	cs.open = cs.open[:last]
}

// freezeWalks comes before nodes change their slots.
func (cs *cursors) freezeWalks(g *Graph) {
	for _, c := range cs.open {
		if c.parent != none || c.frozen {
			continue
		}
		for c.frozen = true; c.next < c.end; c.next++ {
			if id := g.tree.IDs[c.next]; id != none {
				c.nodes, c.depths = append(c.nodes, g.node(id)), append(c.depths, g.tree.Depths[c.next])
			}
		}
	}
}

// willLink comes before parent gets a child, or one of its children a new place.
func (cs *cursors) willLink(g *Graph, parent slot.ID) {
	for _, c := range cs.open {
		if c.parent == parent && parent != none {
			c.freezeSiblings(g)
		}
	}
}

// willUnlink comes before id leaves its parent.
func (cs *cursors) willUnlink(g *Graph, id slot.ID) {
	for _, c := range cs.open {
		if c.sibling == id {
			c.sibling = g.tree.NextSibling(id)
		}
	}
}

// willDie comes before the IDs of removed nodes can be used again.
func (cs *cursors) willDie(removed []slot.ID) {
	for _, c := range cs.open {
		if c.parent != none && slices.Contains(removed, c.parent) {
			c.frozen, c.sibling = true, none
		}
	}
}

func (c *cursor) freezeSiblings(g *Graph) {
	for c.frozen = true; c.sibling != none; c.sibling = g.tree.NextSibling(c.sibling) {
		c.nodes = append(c.nodes, g.node(c.sibling))
	}
}
