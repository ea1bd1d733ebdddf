package store

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// batchTiles bounds one call of a kernel: assembly cannot be preempted, and the
// boxes should find the worlds still in the cache.
const batchTiles, batchSpans = 512, 64

// Sweep composes everything, with so many goroutines, and returns the number of nodes. If it
// may spare the linear parts, it does so up to the first node that has turned.
func (s *Store) Sweep(workers int, spare bool) (composed int) {
	all := s.allTiles()
	if s.DescribeAll(); spare {
		s.findUnturned(all)
	}
	if workers > 1 {
		composed = s.sweepTogether(workers)
	} else {
		composed = s.composeLong(all[0])
	}
	s.finish(all, s.Tiles())
	return composed
}

// ComposeStale composes what Examine found, and returns the number of nodes. Spare is as in Sweep.
func (s *Store) ComposeStale(spare bool) (composed int) {
	w := &s.stale.work
	// Composing clears the flags of whole tiles, so all are read first.
	if spare {
		s.findUnturned(w.spans)
	}
	turning := w.short[:0]
	for _, slice := range w.short {
		turned := !spare
		for tile := slice.Tiles().Start; tile < slice.Tiles().End; tile++ {
			if s.describeIfReshaped(tile); s.c.LocalBoxes != nil {
				s.boxes.stale.Mark(tile)
			}
			turned = turned || s.c.FlagsOf(tile).Any(kernel.Turned)
		}
		if turned {
			turning = append(turning, slice)
		} else {
			w.shifts = append(w.shifts, slice)
		}
	}
	const slicesInBatch = batchTiles * kernel.Lanes / shortSlice
	for batch := range slices.Chunk(turning, slicesInBatch) {
		composed += s.kernel.Compose(&s.c, batch)
	}
	for batch := range slices.Chunk(w.shifts, slicesInBatch) {
		composed += s.kernel.Shift(&s.c, batch)
	}
	for _, span := range w.spans {
		s.describeSpan(span.Start, span.End)
	}
	inBatches(w.spans, func(batch []kernel.Span) {
		if len(batch) == 1 {
			composed += s.composeLong(batch[0])
		} else {
			composed += s.composeBatch(batch)
		}
	})
	s.finish(w.spans, 0)
	// A leaf may lie in a span too.
	return min(composed+w.leaves, s.Tree.Len())
}

func (s *Store) findUnturned(spans []kernel.Span) {
	for i := 0; i < len(spans) && !s.stale.worldsLost; i++ {
		for s.stale.unturned = spans[i].Start; s.stale.unturned < spans[i].End; s.stale.unturned++ {
			if s.c.FlagsOf(s.stale.unturned).Any(kernel.Turned) {
				return
			}
		}
	}
}

// Finish ends an update that has no worlds to compose.
func (s *Store) Finish() { s.finish(nil, 0) }

// finish follows the composing of spans, which it overwrites. The tiles below swept are all among them.
func (s *Store) finish(spans []kernel.Span, swept int) {
	if len(s.tileWatchers) > 0 {
		s.tellTileWatchers(spans)
	}
	s.forgetStale()
	if s.c.LocalBoxes != nil {
		s.encloseAbove(spans)
		s.refreshBoxes(swept)
	}
}

// inBatches passes on a few short spans at a time, or one of any length.
func inBatches(spans []kernel.Span, do func([]kernel.Span)) {
	for len(spans) > 0 {
		count, tiles := 1, spans[0].End-spans[0].Start
		for ; count < min(len(spans), batchSpans); count++ {
			if tiles += spans[count].End - spans[count].Start; tiles > batchTiles {
				break
			}
		}
		do(spans[:count])
		spans = spans[count:]
	}
}

// composeLong composes a span of chains as two halves side by side.
func (s *Store) composeLong(span kernel.Span) (composed int) {
	half := (span.End - span.Start) / 2
	if s.kernel.PrefersTwins(s.c.Tables[span.Start:span.End]) && s.composeAncestors(span.Start, span.Start+half, nil) {
		for start := span.Start; start < span.Start+half; start += batchTiles / 2 {
			end := min(start+batchTiles/2, span.Start+half)
			composed += s.kernel.ComposeTwins(&s.c, kernel.Span{Start: start, End: end}, half)
			if s.boxes.levels != nil {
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
	path, id := buffer[:0], s.Tree.Parent(s.c.IDs[first])
	for ; id != slot.None && int(s.c.Slots[id]) >= start*kernel.Lanes && s.isLive(s.c.Slots[id]); id = s.Tree.Parent(id) {
		if len(path) == maxAncestors {
			return false
		}
		path = append(path, s.c.Slots[id])
	}
	var world affine.Matrix
	if id != slot.None {
		s.c.World[s.c.Slots[id]>>4].CopyTo(&world, int(s.c.Slots[id]))
	}
	for _, at := range slices.Backward(path) {
		if s.c.Depths[at] == 0 {
			s.ReadLocal(&world, at)
		} else {
			s.Descend(&world, at)
		}
		tile, lane := kernel.Locate(at)
		if s.c.World[tile].CopyFrom(lane, &world); done != nil {
			done(at)
		}
	}
	return true
}

// isLive is false for a node that was spared.
func (s *Store) isLive(at slot.Slot) bool {
	tile, lane := kernel.Locate(at)
	return s.c.Tables[tile].Live>>lane&1 != 0
}

func (s *Store) composeBatch(spans []kernel.Span) int {
	var batch [batchSpans]kernel.Slice
	for i, span := range spans {
		batch[i] = kernel.Slots(span)
	}
	var composed int
	if spans[len(spans)-1].End <= s.stale.unturned {
		composed = s.kernel.Shift(&s.c, batch[:len(spans)])
	} else {
		composed = s.kernel.Compose(&s.c, batch[:len(spans)])
	}
	if s.boxes.levels != nil {
		s.bound(spans)
	}
	return composed
}
