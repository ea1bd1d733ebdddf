package store

import (
	"slices"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// batchTiles bounds one call of a kernel: assembly cannot be preempted, and the
// boxes should find the worlds still in the cache.
const batchTiles, batchSpans = 512, 64

// Sweep composes everything, with so many goroutines, and returns the number of nodes.
func (s *Store) Sweep(workers int) (composed int) {
	all := s.allTiles()
	if workers > 1 {
		composed = s.sweepTogether(workers)
	} else {
		inPieces(all, func(spans []kernel.Span) { composed += s.composeBatch(spans) })
	}
	s.finish(all, s.Tiles())
	return composed
}

// ComposeStale composes what Examine found, and returns the number of nodes.
func (s *Store) ComposeStale() (composed int) {
	w := &s.stale.work
	for _, slice := range w.short {
		s.reshapeAll(slice.Start, slice.End-slice.Start)
	}
	const slicesInBatch = batchTiles * kernel.Lanes / shortSlice
	for batch := range slices.Chunk(w.short, slicesInBatch) {
		composed += s.kernel.Compose(&s.c, batch)
	}
	inPieces(w.spans, func(spans []kernel.Span) { composed += s.composeBatch(spans) })
	s.finish(w.spans, 0)
	// A leaf may lie in a span too.
	return min(composed+w.leaves, s.Tree.Len())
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

func (s *Store) composeBatch(spans []kernel.Span) int {
	var batch [batchSpans]kernel.Slice
	for i, span := range spans {
		batch[i] = kernel.Slots(span)
	}
	composed := s.kernel.Compose(&s.c, batch[:len(spans)])
	if s.boxes.levels != nil {
		s.bound(spans)
	}
	return composed
}
