package scenegraph

import (
	"math"
	"slices"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/engine/zorder"
	"github.com/downhill/downhill/internal/slot"
)

// Snapshot is a copy of a graph, and of all that is attached to it, to which that graph can
// return. The zero Snapshot is ready to be filled, and one that is filled again reuses its
// memory. Do not copy it. To keep a game beyond the life of its Graph, use [Save].
type Snapshot struct {
	graph    *Graph
	store    store.Snapshot
	order    zorder.Snapshot
	hidden   bitset.Set
	capacity capacity
	version  uint64
	treeSum  treeSum
	systems  []savedSystem // in the order of their attaching
}

// Snapshot updates the graph, and copies it with all its systems. It changes no later result.
// It panics, and leaves into as it was, in the middle of a tick.
func (g *Graph) Snapshot(into *Snapshot) {
	g.checkNotBusy("Snapshot")
	g.refresh()
	into.graph, into.capacity, into.version, into.treeSum = g, g.capacity, g.currentVersion(), g.treeSum
	g.store.Snapshot(&into.store)
	g.order.Snapshot(&into.order, g.store.IDLimit())
	g.hidden.CopyTo(&into.hidden)
	into.systems = slices.DeleteFunc(into.systems, func(s savedSystem) bool { return s.attachment.graph != g })
	for _, a := range g.attachments[len(into.systems):] {
		into.systems = append(into.systems, a.newState())
	}
	for _, s := range into.systems {
		s.snapshot()
	}
}

// Restore takes the graph and its systems back to a snapshot, in place. From there the same
// calls give the same results as they did, handles included: removed nodes live again, and
// the handles of those added since are dead until they are given out once more. So drop any
// that you keep outside the snapshot. Watchers hear of the difference as of any other change.
//
// A system that was attached since the snapshot is emptied, and one that was closed stays
// closed. The snapshot stays usable. Restore panics, with nothing changed, if the snapshot is
// empty or another graph's, and in the middle of a loop or a tick.
func (g *Graph) Restore(from *Snapshot) {
	switch {
	case from.graph == nil:
		panic("scenegraph: Restore: the Snapshot was never filled")
	case from.graph != g:
		panic("scenegraph: Restore: the Snapshot is of another graph")
	case g.cursors.running():
		panic("scenegraph: Restore: called in the middle of a loop over the graph")
	}
	g.checkNotBusy("Restore")
	g.refresh()
	if c := g.capacity; c.ids < from.capacity.ids || c.nodes < from.capacity.nodes {
		g.resize(max(c.ids, from.capacity.ids), max(c.nodes, from.capacity.nodes))
	}
	g.noteRestore(from)
	g.order.Restore(&from.order, g.store.IDLimit())
	g.store.Restore(&from.store)
	g.hidden.Overwrite(&from.hidden)
	g.version, g.treeSum = from.version, from.treeSum

	saved := from.systems
	for _, a := range g.attachments {
		for len(saved) > 0 && saved[0].attachment != a {
			saved = saved[1:]
		}
		if len(saved) > 0 {
			saved[0].restore()
		} else if a.graph != nil {
			a.newState().restore()
		}
	}
}

func (g *Graph) currentVersion() uint64 {
	if g.version == 0 {
		g.versions++
		g.version = g.versions
	}
	return g.version
}

func (g *Graph) checkNotBusy(call string) {
	for _, a := range g.attachments {
		if a.busy == nil {
			continue
		}
		if what := a.busy(); what != "" {
			panic("scenegraph: " + call + ": called in the middle of " + what)
		}
	}
}

// noteRestore tells the watchers what a restore is about to change.
func (g *Graph) noteRestore(from *Snapshot) {
	if len(g.watchers) == 0 {
		return
	}
	if g.currentVersion() != from.version {
		g.noteOtherTree(from)
	}
	if slices.ContainsFunc(g.watchers, (*Watcher).awaitsMoves) {
		left := g.longestMovedList()
		g.store.EachMovedSince(&from.store, func(id slot.ID) bool {
			if left--; left < 0 {
				g.noteEverything()
			}
			g.note(id, moved)
			return left >= 0
		})
	}
}

func (g *Graph) noteOtherTree(from *Snapshot) {
	then := &from.store.Tree
	lasts := func(id slot.ID) bool { return g.store.HandleOrNone(id) == from.store.Handle(id) }
	for at := g.tree.End() - 1; at >= 0; at-- {
		if !lasts(g.tree.IDs[at]) {
			for _, w := range g.watchers {
				w.noteRemoved(g.tree.IDs[at : at+1])
			}
		}
	}
	// The children of none are the root and the detached nodes.
	for parent := range slot.ID(len(then.Links)) {
		inOrder := slot.Slot(-1)
		for id := then.Links[parent].First; id != none; id = then.Links[id].Next {
			switch {
			case !lasts(id):
				g.note(id, added)
			case g.tree.Parent(id) != parent || !lasts(parent) || g.tree.Slots[id] < inOrder ||
				math.Float32bits(g.order.Z(id)) != math.Float32bits(from.order.Z(id)):
				g.note(id, rearranged|displaced)
			default:
				inOrder = g.tree.Slots[id]
			}
		}
	}
}
