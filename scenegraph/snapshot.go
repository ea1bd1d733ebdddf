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
// return. The zero Snapshot is ready to be filled, and one that is filled again reuses its memory.
// Do not copy it: a copy shares that memory, so go vet reports it, and [Graph.Restore] refuses it
// once the original was filled again. For a stack of edits use [Undo], and to keep a game beyond the
// life of its Graph, [Save].
type Snapshot struct {
	_ noCopy
	*contents
	filling uint64 // that of its contents, unless they were filled again through another Snapshot
}

// noCopy has the methods by which go vet knows what must not be copied.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

type contents struct {
	graph    *Graph
	fillings uint64
	home     *Snapshot // through which they were last filled
	nodes    savedNodes
	systems  []savedSystem // in the order of their attaching
}

// savedNodes is a graph without its systems.
type savedNodes struct {
	store    store.Snapshot
	clock    store.Clock
	capacity capacity
	treeSum  treeSum

	version uint64 `downhill:"version"`
	order   zorder.Snapshot
	hidden  bitset.Set
}

// Reset empties the snapshot, and keeps its memory. The functions of [Graph.SetCleanup] that
// only it held back are called.
func (s *Snapshot) Reset() {
	if s.contents != nil && s.filling == s.fillings && s.graph != nil {
		g := s.graph
		s.empty()
		g.runCleanups()
	}
}

func (c *contents) empty() {
	for _, s := range c.systems {
		s.discard()
	}
	c.graph = nil
}

// Snapshot updates the graph, and copies it with all its systems. It changes no later result.
// It panics, and leaves into as it was, in the middle of a tick. Of an updated graph it is a read,
// but it counts as a write to each attached system that is for one goroutine, such as a scene.
func (g *Graph) Snapshot(into *Snapshot) {
	g.checkNotBusy("Snapshot")
	if into.contents == nil || into.home != into || into.filling != into.fillings {
		into.contents = &contents{home: into}
	}
	into.fillings++
	into.filling = into.fillings
	g.fill(into.contents)
	g.store.Motion().CopyTo(&into.nodes.store.Motion)
	g.runCleanups()
}

// fill copies all but the motion.
func (g *Graph) fill(into *contents) {
	g.refresh()
	into.empty()
	saved := &into.nodes
	saved.clock, saved.capacity, saved.treeSum = g.store.Clock(), g.capacity, g.treeSum
	g.store.Snapshot(&saved.store, g.version.Now)
	if saved.version != g.version.Now {
		saved.version = g.version.Now
		g.order.Snapshot(&saved.order, g.store.IDLimit())
		g.hidden.CopyTo(&saved.hidden)
	}
	into.systems = slices.DeleteFunc(into.systems, func(s savedSystem) bool { return s.attachment().graph != g })
	for _, a := range g.attachments[len(into.systems):] {
		into.systems = append(into.systems, a.newState())
	}
	for _, s := range into.systems {
		s.snapshot()
	}
	into.graph = g
}

// Restore takes the graph and its systems back to a snapshot, in place. Removed nodes live again,
// with their handles, and the handles of those added since are dead. From there the same calls
// give the same results and indices as they did, and [WithLockstep] the same handles. Watchers
// hear of the difference as of any other change.
//
// A system that was attached since the snapshot is emptied, and one that was closed stays
// closed. The snapshot stays usable. Restore panics, with nothing changed, if the snapshot is
// empty or another graph's, and in the middle of a loop or a tick.
func (g *Graph) Restore(from *Snapshot) {
	g.checkSnapshot("Restore", from)
	g.restore(from.contents)
	g.runCleanups()
}

// Replay is [Graph.Restore] and then play, which repeats calls that followed the snapshot, and gets
// the handles that they got then. Handles that are given out after it are new.
func (g *Graph) Replay(from *Snapshot, play func()) {
	g.checkSnapshot("Replay", from)
	g.restore(from.contents)
	latest := g.store.Clock()
	g.store.SetClock(from.nodes.clock)
	defer func() {
		if g.lockstep == nil {
			g.store.SetClock(latest.Later(g.store.Clock()))
			g.store.NewGeneration()
		}
	}()
	play()
	g.runCleanups()
}

func (g *Graph) checkSnapshot(call string, s *Snapshot) {
	switch {
	case s.contents != nil && s.filling != s.fillings:
		panic("scenegraph: " + call + ": the Snapshot was assigned from one that has been filled again, which overwrote both; " +
			"fill a new Snapshot for each state that you keep, or use Undo")
	case s.contents == nil || s.graph == nil:
		panic("scenegraph: " + call + ": the Snapshot is empty")
	case s.graph != g:
		panic("scenegraph: " + call + ": the Snapshot is of another graph")
	}
	g.checkRestorable(call)
}

func (g *Graph) checkRestorable(call string) {
	if g.cursors.running() {
		panic("scenegraph: " + call + ": called in the middle of a loop over the graph")
	}
	g.checkNotBusy(call)
}

func (g *Graph) restore(from *contents) {
	g.restoreNodes(&from.nodes)
	saved := from.systems
	for _, a := range g.attachments {
		for len(saved) > 0 && saved[0].attachment() != a {
			saved = saved[1:]
		}
		if len(saved) > 0 {
			saved[0].restore()
		} else if a.graph != nil {
			a.newState().restore()
		}
	}
}

func (g *Graph) restoreNodes(from *savedNodes) {
	g.refresh()
	if c := g.capacity; c.ids < from.capacity.ids || c.nodes < from.capacity.nodes {
		g.resize(max(c.ids, from.capacity.ids), max(c.nodes, from.capacity.nodes))
	}
	g.noteRestore(from)
	if from.version != g.version.Now {
		g.order.Restore(&from.order, g.store.IDLimit())
		g.hidden.Overwrite(&from.hidden)
	}
	g.store.Restore(&from.store, g.version.Now)
	g.version.Now, g.treeSum = from.version, from.treeSum
	if g.lockstep != nil {
		g.store.SetClock(from.clock)
	} else {
		g.store.NewGeneration()
	}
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
func (g *Graph) noteRestore(from *savedNodes) {
	if len(g.watchers) == 0 {
		return
	}
	if g.version.Now != from.version {
		g.noteOtherTree(from)
	}
	if slices.ContainsFunc(g.watchers, (*Watcher).awaitsMoves) {
		left := g.longestMovedList()
		g.store.EachMovedSince(&from.store, func(id slot.ID) bool {
			left--
			if left < 0 {
				g.noteEverything()
			}
			g.note(id, moved)
			return left >= 0
		})
	}
}

func (g *Graph) noteOtherTree(from *savedNodes) {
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
