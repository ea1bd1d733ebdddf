package store

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// batchTiles bounds one call of a kernel: assembly cannot be preempted, and the
// boxes should find the worlds still in the cache.
const batchTiles = 512

// Compose brings the spans up to date, which must hold all that is stale, and
// returns the number of nodes in them. It may overwrite the slice. Only a sweep of
// everything is shared among workers.
func (s *Store) Compose(spans []kernel.Span, workers int) (composed int) {
	everything := len(spans) == 1 && spans[0] == kernel.Span{End: s.Tiles()}
	if workers > 1 && everything {
		composed = s.sweepTogether(workers)
	} else {
		composed = s.composeAlone(spans)
	}
	composed += kernel.ComposeLeaves(&s.Columns, s.leaves)
	if s.BoxLevels != nil {
		for _, leaf := range s.leaves {
			s.unboxed.Mark(int(leaf.At / kernel.Lanes))
		}
		s.encloseAbove(spans)
		s.refreshUnboxed(everything)
	}
	s.stale.Clear()
	s.leaves, s.lastMarked, s.gaveUp, s.worldsLost = s.leaves[:0], -1, false, false
	return composed
}

func (s *Store) composeAlone(spans []kernel.Span) (composed int) {
	for len(spans) > 0 {
		count, tiles := 0, 0
		for count < len(spans) && tiles+spans[count].End-spans[count].Start <= batchTiles {
			tiles += spans[count].End - spans[count].Start
			count++
		}
		if count > 0 {
			composed += s.composeBatch(spans[:count])
		} else {
			composed += s.composeLong(spans[0])
		}
		spans = spans[max(count, 1):]
	}
	return composed
}

// composeLong composes a span of chains as two halves side by side.
func (s *Store) composeLong(span kernel.Span) (composed int) {
	half := (span.End - span.Start) / 2
	if s.Kernel.PrefersTwins(s.Tables[span.Start:span.End]) && s.composeAncestors(span.Start, span.Start+half, nil) {
		for start := span.Start; start < span.Start+half; start += batchTiles / 2 {
			end := min(start+batchTiles/2, span.Start+half)
			composed += s.Kernel.ComposeTwins(&s.Columns, kernel.Span{Start: start, End: end}, half)
			if s.BoxLevels != nil {
				s.bound([]kernel.Span{{Start: start, End: end}, {Start: start + half, End: end + half}})
			}
		}
		span.Start += 2 * half
	}
	for start := span.Start; start < span.End; start += batchTiles {
		composed += s.composeBatch([]kernel.Span{{Start: start, End: min(start+batchTiles, span.End)}})
	}
	return composed
}

// maxAncestors is the longest path that is worth composing to cut a span.
const maxAncestors = 256

// composeAncestors makes the tiles from cut on independent of those before. They depend
// only on the ancestors of their first node, so it composes those that lie in the tiles
// from start on, and passes each to done. It reports false, and does nothing, if there
// are too many.
func (s *Store) composeAncestors(start, cut int, done func(slot.Slot)) bool {
	first := s.Tree.Seek(slot.Slot(cut*kernel.Lanes), slot.GapDepth)
	if first == s.Tree.End() {
		return false
	}
	var buffer [maxAncestors]slot.Slot
	path, id := buffer[:0], s.Tree.Parent(s.IDs[first])
	for ; id != 0 && int(s.Slots[id]) >= start*kernel.Lanes && s.isLive(s.Slots[id]); id = s.Tree.Parent(id) {
		if len(path) == maxAncestors {
			return false
		}
		path = append(path, s.Slots[id])
	}
	var world affine.Matrix
	if id != 0 {
		world = s.WorldOf(s.Slots[id])
	}
	for _, at := range slices.Backward(path) {
		if s.Depths[at] == 0 {
			s.ReadLocal(&world, at)
		} else {
			s.Descend(&world, at)
		}
		tile, lane := kernel.Locate(at)
		if s.World[tile].CopyFrom(lane, &world); done != nil {
			done(at)
		}
	}
	return true
}

// isLive is false for a node that was spared.
func (s *Store) isLive(at slot.Slot) bool {
	tile, lane := kernel.Locate(at)
	return s.Tables[tile].Live>>lane&1 != 0
}

func (s *Store) composeBatch(spans []kernel.Span) int {
	composed := s.Kernel.Compose(&s.Columns, spans)
	if s.BoxLevels != nil {
		s.bound(spans)
	}
	return composed
}
