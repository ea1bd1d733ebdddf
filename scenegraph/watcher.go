package scenegraph

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Changes is what happened to a graph since a [Watcher] last asked. No list holds
// a node twice. A node that came and went in between is in none, and an added one
// is in Added alone. Only after a [Graph.Restore] can one handle be in Removed and Added.
type Changes struct {
	// Everything says that any node may have moved. Moved is then empty, but the
	// other lists are complete as always.
	Everything bool
	// Moved holds the nodes whose world, own bounds, [Graph.Drawn] or
	// [Graph.Attached] may have changed. The subtree of a moved node is listed too.
	Moved []Node
	// Added holds the new nodes in tree order, so parents come first.
	Added []Node
	// Removed holds the handles that died, children before their parent. An added
	// node may have the index of a removed one, so deal with these first.
	Removed []Node
	// Rearranged holds the nodes that got another parent, place or z, or were
	// detached. Their subtrees went with them, and are not listed.
	Rearranged []Node
	// Displaced is for a consumer that keeps nodes in tree order: all that are neither in
	// it nor beneath one of it have kept their parents, and their order among themselves. A z
	// that changes no order displaces nothing, and a large subtree that passes small ones displaces those.
	Displaced []Node
}

// Watcher collects the changes of a graph for one consumer, however many updates
// run between its questions. Its memory is bounded by the size of the graph. A
// graph with no watcher pays nothing for them.
type Watcher struct {
	graph      *Graph
	notes      []note    // by ID
	noted      []slot.ID // the IDs that have a note
	removed    []Node
	everything bool
	treeOnly   bool
	edited     bool
	answer     Changes
	places     bitset.Of[slot.Slot] // scratch space
}

type note uint8

const (
	listed note = 1 << iota
	moved
	added
	rearranged
	displaced
)

// NewWatcher starts to watch g. Its first answer has every node, the root too, as
// added. Concurrent readers of an updated graph may start and close watchers.
func NewWatcher(g *Graph) *Watcher {
	w := &Watcher{graph: g}
	w.resize(g.capacity.ids)
	for id := store.Root; id != none; id = g.tree.Next(id, none, true) {
		w.note(id, added)
	}
	g.watching.Lock()
	defer g.watching.Unlock()
	g.watchers = append(g.watchers, w)
	return w
}

// NewTreeWatcher is [NewWatcher] for a consumer that cares for the tree alone. It
// never hears of Moved or Everything, so motion costs it nothing, and asking it
// computes no worlds.
func NewTreeWatcher(g *Graph) *Watcher {
	w := NewWatcher(g)
	w.treeOnly = true
	return w
}

// Edited reports whether a node was added, removed or rearranged since the last
// [Watcher.Changes]. It is cheap enough to ask for every node of a loop.
func (w *Watcher) Edited() bool { return w.edited }

// Close stops the watching. The Watcher must not be asked afterwards.
func (w *Watcher) Close() {
	if g := w.graph; g != nil {
		g.watching.Lock()
		defer g.watching.Unlock()
		g.watchers = slices.DeleteFunc(g.watchers, func(other *Watcher) bool { return other == w })
		*w = Watcher{}
	}
}

// Changes updates the graph, and returns what happened since the last call. The
// slices are valid until the next one; editing the graph does not disturb them. It writes
// to the Watcher, which is for one goroutine at a time.
func (w *Watcher) Changes() Changes {
	if g := w.openGraph("Changes"); w.treeOnly {
		g.settleOrder()
	} else {
		g.refresh()
	}
	return w.collect()
}

// ChangesUnsorted is [Watcher.Changes] for a question to which the order of siblings makes no
// difference. Those whose z has changed stay where they are, and are displaced in a later answer.
// Sorting many at once is far cheaper than one between each two questions.
func (w *Watcher) ChangesUnsorted() Changes {
	if g := w.openGraph("ChangesUnsorted"); !g.store.Idle() {
		g.updateWorlds(g.strategy)
	}
	return w.collect()
}

func (w *Watcher) openGraph(call string) *Graph {
	if w.graph == nil {
		panic("scenegraph: " + call + ": the Watcher is closed")
	}
	return w.graph
}

func (w *Watcher) collect() Changes {
	g := w.graph
	w.edited = false
	a := &w.answer
	a.Moved, a.Added, a.Rearranged, a.Displaced = a.Moved[:0], a.Added[:0], a.Rearranged[:0], a.Displaced[:0]
	a.Removed, w.removed = w.removed, a.Removed[:0]
	if cap(w.removed) > 4*len(w.notes) {
		// It held the nodes of a larger graph, and they were not yet asked for in Compact.
		w.removed = nil
	}
	a.Everything, w.everything = w.everything, false
	notes, movers := w.notes, a.Moved
	for _, id := range w.noted {
		n, what := Node(g.store.Handle(id)), notes[id]
		notes[id] = 0
		if what&added != 0 {
			a.Added = append(a.Added, n)
			continue
		}
		if what&moved != 0 && !a.Everything {
			movers = append(movers, n)
		}
		if what&rearranged != 0 {
			a.Rearranged = append(a.Rearranged, n)
		}
		if what&displaced != 0 {
			a.Displaced = append(a.Displaced, n)
		}
	}
	a.Moved, w.noted = movers, w.noted[:0]
	w.sortAdded()
	return *a
}

func (w *Watcher) sortAdded() {
	g, added := w.graph, w.answer.Added
	for i := 1; i < len(added); i++ {
		if g.tree.Slots[added[i-1].id()] < g.tree.Slots[added[i].id()] {
			continue
		}
		w.places.Resize(len(g.tree.IDs))
		for _, n := range added {
			w.places.Add(g.tree.Slots[n.id()])
		}
		added = added[:0]
		for first, word := range w.places.Words() {
			for ; word != 0; word &= word - 1 {
				added = append(added, Node(g.store.HandleAt(slot.Slot(first+bits.TrailingZeros64(word)))))
			}
		}
		w.places.Clear()
		return
	}
}

func (w *Watcher) resize(ids int) {
	w.noted = slices.DeleteFunc(w.noted, func(id slot.ID) bool { return int(id) >= ids })
	w.notes = grow.Exactly(w.notes, ids)
}

// compact lets go of the buffers. The last answer stays valid for whoever holds it.
func (w *Watcher) compact() {
	w.noted, w.removed, w.answer = append([]slot.ID(nil), w.noted...), append([]Node(nil), w.removed...), Changes{}
	w.places = bitset.Of[slot.Slot]{}
}

func (w *Watcher) note(id slot.ID, what note) {
	if what != moved {
		w.edited = true
	} else if w.treeOnly {
		return
	}
	if w.notes[id] == 0 {
		w.noted = append(w.noted, id)
	}
	w.notes[id] |= what | listed
}

func (w *Watcher) noteRemoved(removed []slot.ID) {
	w.edited = true
	for _, id := range removed {
		if w.notes[id]&added == 0 {
			w.removed = append(w.removed, Node(w.graph.store.Handle(id)))
		}
		w.notes[id] &= listed
	}
}

// publish ends an update, and tells the watchers what has moved.
func (g *Graph) publish() {
	if !slices.ContainsFunc(g.watchers, (*Watcher).awaitsMoves) {
		g.store.Publish(0)
		return
	}
	ranges, ok := g.store.Publish(g.longestMovedList())
	for _, w := range g.watchers {
		if ok && w.awaitsMoves() {
			w.noteMoved(ranges)
		}
	}
	if !ok {
		g.noteEverything()
	}
}

// longestMovedList is where a consumer does better to start afresh than to read a list.
func (g *Graph) longestMovedList() int { return g.tree.Len()/2 + 256 }

func (g *Graph) noteEverything() {
	for _, w := range g.watchers {
		w.everything = !w.treeOnly
	}
}

func (w *Watcher) awaitsMoves() bool { return !w.treeOnly && !w.everything }

func (w *Watcher) noteMoved(ranges []dirty.Range) {
	ids, notes, noted := w.graph.tree.IDs, w.notes, w.noted
	for _, r := range ranges {
		for _, id := range ids[r.Start:r.End] {
			if id == none {
				continue
			}
			if notes[id] == 0 {
				noted = append(noted, id)
			}
			notes[id] |= moved | listed
		}
	}
	w.noted = noted
}
