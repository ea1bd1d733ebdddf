package scenegraph

import (
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/downhill/downhill/internal/slot"
)

// AddCleanup ties a resource, such as a sound, to n: release is called once, when n is gone for
// good. That is at the end of [Graph.Remove], or of a restore to before this call, unless a
// clone of n lives, or a snapshot or a step of [Undo] can bring either back. Then it waits
// until that is filled again, reset or dropped. So release must only free, and not edit the game.
func (g *Graph) AddCleanup(n Node, release func()) {
	id := g.live("AddCleanup", n)
	c := g.useCleanups()
	c.byID[id] = (&cleanup{release: release, next: c.byID[id]}).hold()
}

// CleanUp lets go of n's cleanups as removing it would, such as when it gets another sound. A
// dead n is a no-op.
func (g *Graph) CleanUp(n Node) {
	if g.cleanups != nil && g.Alive(n) {
		g.cleanups.forget([]slot.ID{n.id()})
		g.cleanups.reportRemoved()
	}
}

// cleanup is one in a list, of which clones share the tail.
type cleanup struct {
	release func()
	next    *cleanup
	// holders counts nodes, snapshots and later cleanups, of any number of graphs.
	holders atomic.Int32
}

func (c *cleanup) hold() *cleanup {
	c.holders.Add(1)
	return c
}

// cleanups is the system that holds a graph's cleanups.
type cleanups struct {
	byID      map[slot.ID]*cleanup
	due       []func()
	snapshots []*heldCleanups
}

// savedCleanups is in a snapshot alone, so that it is collected with that.
type savedCleanups struct{ held *heldCleanups }

// heldCleanups is what one snapshot holds back.
type heldCleanups struct {
	system   *cleanups
	snapshot weak.Pointer[savedCleanups]
	list     []nodeCleanup
}

type nodeCleanup struct {
	id    slot.ID
	first *cleanup
}

func (g *Graph) useCleanups() *cleanups {
	if g.cleanups == nil {
		c := &cleanups{byID: map[slot.ID]*cleanup{}}
		g.cleanups, g.columns = c, append(g.columns, c)
		Attach(g, System[savedCleanups]{
			Snapshot: c.snapshot, Restore: c.restore, CloneFrom: NewCloner(c, c.holds, c.cloneFrom), Checksum: c.checksum, Compact: c.compact,
		}).local = true
	}
	return g.cleanups
}

// runCleanups calls what is due, also because a snapshot has been collected.
func (g *Graph) runCleanups() {
	if c := g.cleanups; c != nil {
		c.snapshots = slices.DeleteFunc(c.snapshots, func(held *heldCleanups) bool {
			collected := held.snapshot.Value() == nil
			if collected {
				held.letGo()
			}
			return collected
		})
		c.reportRemoved()
	}
}

func (c *cleanups) letGo(first *cleanup) {
	for ; first != nil && first.holders.Add(-1) == 0; first = first.next {
		c.due = append(c.due, first.release)
	}
}

func (h *heldCleanups) letGo() {
	for _, held := range h.list {
		h.system.letGo(held.first)
	}
	clear(h.list)
	h.list = h.list[:0]
}

func (s *savedCleanups) discard() {
	if s.held != nil {
		s.held.letGo()
	}
}

func (c *cleanups) resize(int) {}

func (c *cleanups) forget(removed []slot.ID) {
	for _, id := range removed {
		c.letGo(c.byID[id])
		delete(c.byID, id)
	}
}

// reportRemoved strikes each out before it calls it, since that may panic.
func (c *cleanups) reportRemoved() {
	for len(c.due) > 0 {
		last := len(c.due) - 1
		release := c.due[last]
		c.due[last], c.due = nil, c.due[:last]
		release()
	}
}

func (c *cleanups) snapshot(into *savedCleanups) {
	if into.held == nil {
		into.held = &heldCleanups{system: c, snapshot: weak.Make(into)}
		c.snapshots = append(c.snapshots, into.held)
	}
	for id, first := range c.byID {
		into.held.list = append(into.held.list, nodeCleanup{id, first.hold()})
	}
}

func (c *cleanups) restore(from *savedCleanups) {
	for _, first := range c.byID {
		c.letGo(first)
	}
	clear(c.byID)
	if from.held != nil {
		for _, held := range from.held.list {
			c.byID[held.id] = held.first.hold()
		}
	}
}

func (c *cleanups) holds(n Node) bool { return c.byID[n.id()] != nil }

func (c *cleanups) cloneFrom(from *cleanups, originals, clones []Node) {
	for i, clone := range clones {
		if first := from.byID[originals[i].id()]; first != nil {
			// A behavior's Clone may have given it cleanups of its own already.
			tail := c.byID[clone.id()]
			if tail == nil {
				c.byID[clone.id()] = first.hold()
				continue
			}
			for tail.next != nil {
				tail = tail.next
			}
			tail.next = first.hold()
		}
	}
}

func (c *cleanups) checksum(d *Digest) {
	for _, first := range c.byID {
		d.Add(Node{}, uint64(reflect.ValueOf(first).Pointer()))
	}
}

func (c *cleanups) compact() { c.byID = maps.Collect(maps.All(c.byID)) }
