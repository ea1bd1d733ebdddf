package spatial

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// snapshot is a state whose larger arrays hold only the rows of its runs, one after another.
// In a game of rigged figures, few nodes are bodies.
type snapshot struct {
	state
	runs []run
}

// run is neighbouring node indices, among which lie bodies.
type run struct{ start, end int }

// longestGap is how many rows between two bodies are copied sooner than a new run is begun.
const longestGap = 3

func (x *Index) findRuns(runs []run) []run {
	current := run{0, -longestGap - 1}
	for i := range x.bodies {
		if x.bodies[i].node == (scenegraph.Node{}) {
			continue
		}
		if i > current.end+longestGap {
			if current.end > 0 {
				runs = append(runs, current)
			}
			current.start = i
		}
		current.end = i + 1
	}
	if current.end > 0 {
		runs = append(runs, current)
	}
	return runs
}

// pack makes packed the rows of the runs, as far as rows reaches.
func pack[T any](packed *[]T, rows []T, runs []run) {
	kept := (*packed)[:0]
	for _, r := range runs {
		kept = append(kept, rows[min(r.start, len(rows)):min(r.end, len(rows))]...)
	}
	*packed = kept
}

// unpack undoes pack, and leaves anything in the other rows.
func unpack[T any](rows *[]T, size int, packed []T, runs []run) {
	if len(packed) > 0 {
		*rows = grow.AtLeast(*rows, size)
	}
	for i := 0; len(packed) > 0; i++ {
		packed = packed[copy((*rows)[runs[i].start:runs[i].end], packed):]
	}
}

// copyTo leaves out the arrays that a snapshot packs.
func (s *state) copyTo(other *state) {
	grow.Copy(&other.bodies, s.bodies)
	grow.Copy(&other.ranks, s.ranks)
	s.order.CopyTo(&other.order)
	grow.Copy(&other.touched, s.touched)
	s.grid.copyTo(&other.grid)
	s.pairs.copyTo(&other.pairs)
	grow.Copy(&other.lastPairs, s.lastPairs)
}

func (x *Index) snapshot(into *snapshot) {
	x.catchUp("Snapshot")
	x.copyTo(&into.state)
	into.runs = x.findRuns(into.runs[:0])
	pack(&into.boxes, x.boxes, into.runs)
	pack(&into.shapes, x.shapes, into.runs)
	pack(&into.solids, x.solids, into.runs)
	pack(&into.grid.items, x.grid.items, into.runs)
	pack(&into.grid.links, x.grid.links, into.runs)
}

func (x *Index) restore(from *snapshot) {
	if from.grid.heads == nil {
		x.rebuild(nil, nil)
		return
	}
	x.watcher.Changes()
	from.copyTo(&x.state)
	x.grow(len(x.bodies))
	unpack(&x.boxes, len(x.bodies), from.boxes, from.runs)
	unpack(&x.shapes, len(x.bodies), from.shapes, from.runs)
	unpack(&x.solids, len(x.bodies), from.solids, from.runs)
	unpack(&x.grid.items, len(x.bodies), from.grid.items, from.runs)
	unpack(&x.grid.links, len(x.bodies), from.grid.links, from.runs)
	x.answered = false
}
