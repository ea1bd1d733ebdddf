package scenegraph

import (
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/slot"
)

// SetCleanup ties a resource to n under a name, such as "sound", in place of the one that had that
// name; nil only unties that. Release is called once, when the resource is gone for good: n was
// removed or got another, or a restore went back to before this call, and no clone of n, snapshot or
// step of [Undo] still has it. So release must only free, and not edit the game. With nil, a dead n
// is a no-op.
func (g *Graph) SetCleanup(n Node, name string, release func()) {
	if release == nil && (g.cleanups == nil || !g.Alive(n)) {
		return
	}
	id, c := g.live("SetCleanup", n), g.useCleanups()
	list := slices.DeleteFunc(slices.Clone(c.byID[id]), func(other *cleanup) bool { return other.name == name })
	if release != nil {
		list = append(list, &cleanup{name: name, release: release})
	}
	c.set(id, list)
	c.reportRemoved()
}

type cleanup struct {
	name    string
	release func()
	holders atomic.Int32 // nodes and snapshots, of any number of graphs
}

// cleanupList is those of one node. It never changes, since clones and snapshots share it.
type cleanupList []*cleanup

func (list cleanupList) hold() cleanupList {
	for _, c := range list {
		c.holders.Add(1)
	}
	return list
}

// cleanups is the system that holds a graph's cleanups.
type cleanups struct {
	byID      map[slot.ID]cleanupList
	due       []func()
	snapshots []*heldCleanups
}

// savedCleanups is in a snapshot alone, so that it is collected with that.
type savedCleanups struct{ held *heldCleanups }

// heldCleanups is what one snapshot holds back.
type heldCleanups struct {
	system    *cleanups
	nodes     []nodeCleanups
	collected *atomic.Bool // on its own, so that the runtime keeps nothing else alive
}

type nodeCleanups struct {
	id   slot.ID
	list cleanupList
}

func (g *Graph) useCleanups() *cleanups {
	if g.cleanups == nil {
		c := &cleanups{byID: map[slot.ID]cleanupList{}}
		g.cleanups, g.columns = c, append(g.columns, c)
		Attach(g, System[savedCleanups]{
			Snapshot: c.snapshot, Restore: c.restore, CloneFrom: NewCloner(c, c.holds, c.cloneFrom), LocalChecksum: c.localChecksum, Compact: c.compact,
		})
	}
	return g.cleanups
}

// runCleanups calls what is due, also because a snapshot has been collected.
func (g *Graph) runCleanups() {
	if c := g.cleanups; c != nil {
		c.snapshots = slices.DeleteFunc(c.snapshots, func(held *heldCleanups) bool {
			collected := held.collected.Load()
			if collected {
				held.letGo()
			}
			return collected
		})
		c.reportRemoved()
	}
}

func (c *cleanups) set(id slot.ID, list cleanupList) {
	old := c.byID[id]
	if len(list) == 0 {
		delete(c.byID, id)
	} else {
		c.byID[id] = list.hold()
	}
	c.letGo(old)
}

func (c *cleanups) letGo(list cleanupList) {
	for _, one := range list {
		if one.holders.Add(-1) == 0 {
			c.due = append(c.due, one.release)
		}
	}
}

func (h *heldCleanups) letGo() {
	for _, held := range h.nodes {
		h.system.letGo(held.list)
	}
	clear(h.nodes)
	h.nodes = h.nodes[:0]
}

func (s *savedCleanups) discard() {
	if s.held != nil {
		s.held.letGo()
	}
}

func (c *cleanups) resize(int) {}

func (c *cleanups) forget(removed []slot.ID) {
	for _, id := range removed {
		c.set(id, nil)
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
		into.held = &heldCleanups{system: c, collected: new(atomic.Bool)}
		runtime.AddCleanup(into, func(collected *atomic.Bool) { collected.Store(true) }, into.held.collected)
		c.snapshots = append(c.snapshots, into.held)
	}
	for id, list := range c.byID {
		into.held.nodes = append(into.held.nodes, nodeCleanups{id, list.hold()})
	}
}

func (c *cleanups) restore(from *savedCleanups) {
	for _, list := range c.byID {
		c.letGo(list)
	}
	clear(c.byID)
	if from.held != nil {
		for _, held := range from.held.nodes {
			c.set(held.id, held.list)
		}
	}
}

func (c *cleanups) holds(n Node) bool { return c.byID[n.id()] != nil }

func (c *cleanups) cloneFrom(from *cleanups, originals, clones []Node) {
	for i, clone := range clones {
		list := from.byID[originals[i].id()]
		// A behavior's Clone may have given it some of its own already.
		for _, own := range c.byID[clone.id()] {
			list = append(slices.DeleteFunc(slices.Clone(list), func(other *cleanup) bool { return other.name == own.name }), own)
		}
		c.set(clone.id(), list)
	}
}

func (c *cleanups) localChecksum(d *Digest) {
	for id, list := range c.byID {
		d.Add(Node{}, uint64(id), deep.Fingerprint(list))
	}
}

func (c *cleanups) compact() { c.byID = maps.Collect(maps.All(c.byID)) }
