// Package lineup keeps chosen nodes of a graph in tree order while it is edited,
// through the graph's public calls alone.
package lineup

import (
	"slices"

	"github.com/downhill/downhill/scenegraph"
)

// Entry is a node with its value. The zero Entry is a hole.
type Entry[T any] struct {
	Value T
	Node  scenegraph.Node
}

// Hole reports whether the entry is unused.
func (e *Entry[T]) Hole() bool { return e.Node.Index() < 0 }

// List is a flat list in tree order that is never rebuilt. A node that leaves
// makes a hole, and one that comes moves its followers as far as the next hole.
//
// The caller owns a slice of places by node index, which several lists may share.
// It must drop each node that died or changed its place before the next Settle.
type List[T any] struct {
	Entries []Entry[T]
	// Arrivals wait for Settle. Append attached nodes that are in no list.
	Arrivals []Entry[T]
	holes    int
	targets  []int32 // where each arrival belongs among the entries
	sorted   []Entry[T]
}

// Drop makes a hole of the entry in a place.
func (l *List[T]) Drop(place int32) {
	l.Entries[place] = Entry[T]{}
	l.holes++
}

// Reset empties the list, and keeps its memory.
func (l *List[T]) Reset() {
	clear(l.Entries)
	l.Entries, l.Arrivals, l.holes = l.Entries[:0], l.Arrivals[:0], 0
}

// Settle puts the arrivals in their places.
func (l *List[T]) Settle(g *scenegraph.Graph, places []int32) {
	end := len(l.Entries)
	for end > 0 && l.Entries[end-1].Hole() {
		end--
	}
	l.Entries, l.holes = l.Entries[:end], l.holes-(len(l.Entries)-end)
	if l.holes > len(l.Entries)/8+len(l.Arrivals) {
		l.closeHoles(places)
	}
	if len(l.Arrivals) == 0 {
		return
	}
	l.sortArrivals(g, places)
	l.findTargets(g)
	for done := 0; done < len(l.Arrivals); {
		done += l.insertRun(l.Arrivals[done:], l.targets[done:], places)
	}
	clear(l.Arrivals)
	l.Arrivals = l.Arrivals[:0]
}

// Sort puts entries in tree order.
func Sort[T any](g *scenegraph.Graph, entries []Entry[T]) {
	if !inOrder(g, entries) {
		slices.SortFunc(entries, func(a, b Entry[T]) int { return g.Compare(a.Node, b.Node) })
	}
}

func inOrder[T any](g *scenegraph.Graph, entries []Entry[T]) bool {
	for i := 1; i < len(entries); i++ {
		if g.Compare(entries[i-1].Node, entries[i].Node) > 0 {
			return false
		}
	}
	return true
}

// sortArrivals picks them up along a walk, if they are so many that it beats a sort.
func (l *List[T]) sortArrivals(g *scenegraph.Graph, places []int32) {
	if len(l.Arrivals) < g.Len()/32+8 {
		Sort(g, l.Arrivals)
		return
	}
	if inOrder(g, l.Arrivals) {
		return
	}
	for i := range l.Arrivals {
		places[l.Arrivals[i].Node.Index()] = int32(^i)
	}
	sorted := l.sorted[:0]
	if places[0] < 0 { // the root's
		sorted = append(sorted, l.Arrivals[^places[0]])
	}
	for n := range g.Descendants(g.Root()) {
		if i := n.Index(); i < len(places) && places[i] < 0 {
			sorted = append(sorted, l.Arrivals[^places[i]])
		}
	}
	copy(l.Arrivals, sorted)
	clear(sorted)
	l.sorted = sorted
}

func (l *List[T]) closeHoles(places []int32) {
	entries, kept := l.Entries, 0
	for i := range entries {
		if entries[i].Hole() {
			continue
		}
		if kept != i {
			entries[kept] = entries[i]
			places[entries[i].Node.Index()] = int32(kept)
		}
		kept++
	}
	clear(entries[kept:])
	l.Entries, l.holes = entries[:kept], 0
}

// findTargets gives each arrival the place just after the last entry that precedes it.
func (l *List[T]) findTargets(g *scenegraph.Graph) {
	l.targets = l.targets[:0]
	entries, at := l.Entries, 0
	if last := len(entries) - 1; last >= 0 && g.Compare(entries[last].Node, l.Arrivals[0].Node) < 0 {
		at = len(entries)
	}
	next := at // the first entry from at on that is no hole
	for i := range l.Arrivals {
		for next < len(entries) && entries[next].Hole() {
			next++
		}
		if n := l.Arrivals[i].Node; next < len(entries) && g.Compare(entries[next].Node, n) < 0 {
			at = l.search(g, n, next+1, (len(entries)-next)/(len(l.Arrivals)-i))
			next = at
		}
		l.targets = append(l.targets, int32(at))
	}
}

// search gallops from low, which follows an entry that precedes n. So a whole
// batch costs no more than one pass, however the holes lie.
func (l *List[T]) search(g *scenegraph.Graph, n scenegraph.Node, low, stride int) int {
	entries, high := l.Entries, len(l.Entries)
	for stride = max(stride, 1); low < high; stride = min(2*stride, high) {
		probe := low + min(stride-1, (high-low)/2)
		found := probe
		for found < high && entries[found].Hole() {
			found++
		}
		if found < high && g.Compare(entries[found].Node, n) < 0 {
			low = found + 1
		} else {
			high = probe
		}
	}
	return low
}

// run is some arrivals that compete for the same holes.
type run struct {
	count int // of arrivals
	end   int // of the entries that make way for them
	owed  int // holes that are still to be found
}

// extend goes on until the run has found its holes, or the list ends.
func (l *List[T]) extend(r *run, targets []int32) {
	for {
		for r.count < len(targets) && int(targets[r.count]) <= r.end {
			r.count, r.owed = r.count+1, r.owed+1
		}
		if r.owed == 0 || r.end == len(l.Entries) {
			return
		}
		if l.Entries[r.end].Hole() {
			r.owed--
		}
		r.end++
	}
}

// insertRun inserts the first run of the arrivals, and returns their number.
func (l *List[T]) insertRun(arrivals []Entry[T], targets, places []int32) int {
	r := run{end: int(targets[0])}
	l.extend(&r, targets)
	// A run that had to go far brings spare holes back, so that the next one here is short.
	spare := 0
	if length := r.end - int(targets[0]); length > 256*r.count {
		spare = length / 32
		r.owed += spare
		l.extend(&r, targets)
	}
	l.holes -= r.count - r.owed
	l.Entries = slices.Grow(l.Entries, r.owed)[:len(l.Entries)+r.owed]

	// Holes are owed all along the run, so writing backwards never overtakes reading.
	entries, from, to := l.Entries, r.end, r.end+r.owed
	for i := r.count - 1; i >= 0; i-- {
		for ; from > int(targets[i]); from-- {
			if e := &entries[from-1]; !e.Hole() {
				to--
				entries[to], places[e.Node.Index()] = *e, int32(to)
			}
		}
		if spare > 0 && targets[i] == targets[0] {
			clear(entries[to-spare : to])
			to, spare = to-spare, 0
		}
		to--
		entries[to], places[arrivals[i].Node.Index()] = arrivals[i], int32(to)
	}
	return r.count
}
