// Package lineup keeps chosen nodes of a graph in tree order while it is edited,
// through the graph's public calls alone.
package lineup

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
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
// makes a hole, and one that comes moves those after it as far as the next hole.
//
// The caller owns a slice of places by node index, which several lists may share.
// It must drop each node that died or changed its place before the next Settle.
type List[T any] struct {
	Entries []Entry[T]
	// Arrivals wait for Settle. Append attached nodes that are in no list.
	Arrivals []Entry[T]
	holes    int
}

// Sorter holds the scratch space for lists of one type.
type Sorter[T any] struct {
	keys    radix.Sorter
	ranks   []int32 // of the entries last sorted
	targets []int32 // where each arrival belongs among the entries
	sorted  []Entry[T]
}

// Sort puts entries in tree order.
func (s *Sorter[T]) Sort(g *scenegraph.Graph, entries []Entry[T]) {
	s.ranks = grow.Scratch(s.ranks, len(entries))
	ranks, last, disorder := s.ranks, int32(-1), int32(0)
	for i := range entries {
		rank := int32(g.Rank(entries[i].Node))
		ranks[i], last, disorder = rank, rank, disorder|(rank-last)
	}
	if disorder >= 0 {
		return
	}
	keys := s.keys.Buffer(len(entries))
	for i, rank := range ranks {
		keys[i] = uint64(rank)<<32 | uint64(i)
	}
	s.sorted = append(s.sorted[:0], entries...)
	for i, key := range s.keys.Sort(keys) {
		entries[i], ranks[i] = s.sorted[uint32(key)], int32(key>>32)
	}
	clear(s.sorted)
}

// CopyTo makes other a copy of l.
func (l *List[T]) CopyTo(other *List[T]) {
	grow.Copy(&other.Entries, l.Entries)
	grow.Copy(&other.Arrivals, l.Arrivals)
	other.holes = l.holes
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
func (l *List[T]) Settle(g *scenegraph.Graph, places []int32, s *Sorter[T]) {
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
	s.Sort(g, l.Arrivals)
	s.targets = l.findTargets(g, s.ranks, s.targets[:0])
	for done := 0; done < len(l.Arrivals); {
		done += l.insertRun(l.Arrivals[done:], s.targets[done:], places)
	}
	clear(l.Arrivals)
	l.Arrivals = l.Arrivals[:0]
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
func (l *List[T]) findTargets(g *scenegraph.Graph, ranks, targets []int32) []int32 {
	entries, at := l.Entries, 0
	if last := len(entries) - 1; last >= 0 && g.Rank(entries[last].Node) < int(ranks[0]) {
		at = len(entries)
	}
	next := at // the first entry from at on that is no hole
	for i, rank := range ranks {
		for next < len(entries) && entries[next].Hole() {
			next++
		}
		if next < len(entries) && g.Rank(entries[next].Node) < int(rank) {
			at = l.search(g, int(rank), next+1, (len(entries)-next)/(len(ranks)-i))
			next = at
		}
		targets = append(targets, int32(at))
	}
	return targets
}

// search gallops from low, which follows an entry that precedes the rank. So a whole
// batch costs no more than one pass, however the holes lie.
func (l *List[T]) search(g *scenegraph.Graph, rank, low, stride int) int {
	entries, high := l.Entries, len(l.Entries)
	for stride = max(stride, 1); low < high; stride = min(2*stride, high) {
		probe := low + min(stride-1, (high-low)/2)
		found := probe
		for found < high && entries[found].Hole() {
			found++
		}
		if found < high && g.Rank(entries[found].Node) < rank {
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
