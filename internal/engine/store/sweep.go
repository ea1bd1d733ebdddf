package store

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Sweep composes everything, with so many goroutines, and returns the number of nodes.
func (s *Store) Sweep(workers int) int {
	s.changes.swept = true
	if workers > 1 {
		return s.sweepTogether(workers)
	}
	return s.sweepShare(kernel.Span{End: s.Tiles()}, nil)
}

// sweepShare composes some tiles, but for the given ancestors of other shares, whose worlds are
// final and being read. It makes the tiles' boxes too, while the worlds are in the cache.
func (s *Store) sweepShare(share kernel.Span, ancestors []kernel.Slice) (composed int) {
	compose := func(start, end slot.Slot) {
		if start < end {
			composed += s.kernel.Compose(&s.c, []kernel.Slice{{Start: start, End: end}})
		}
	}
	for start := share.Start; start < share.End; start += batchTiles {
		piece := kernel.Span{Start: start, End: min(start+batchTiles, share.End)}
		rest := kernel.Slots(piece)
		for _, ancestor := range ancestors {
			if rest.Start <= ancestor.Start && ancestor.Start < rest.End {
				compose(rest.Start, ancestor.Start)
				rest.Start = ancestor.End
			}
		}
		compose(rest.Start, rest.End)
		if s.boxes != nil {
			s.bound([]kernel.Span{piece})
		}
	}
	return composed
}

// workers is the shared state of one parallel sweep. Its goroutines end with the
// call, so a store needs no closing.
type workers struct {
	borders   []slot.Tile    // the tile at which each share begins, and where the last ends
	ancestors []kernel.Slice // of the shares' first nodes, in order, one slot each
	next      atomic.Int32
	composed  atomic.Int64
	done      sync.WaitGroup
	work      func() // made once, so that starting a goroutine allocates nothing
}

// sharesPerWorker lets a goroutine that starts late, or runs slowly, take less.
const sharesPerWorker = 8

// sweepTogether cuts the tiles into shares. A share depends on those before it
// only through the ancestors of its first node, so these are composed beforehand.
func (s *Store) sweepTogether(count int) int {
	w := &s.workers
	s.cutShares(count * sharesPerWorker)
	if w.work == nil {
		w.work = func() {
			defer w.done.Done()
			for i := int(w.next.Add(1)); i < len(w.borders); i = int(w.next.Add(1)) {
				w.composed.Add(int64(s.sweepShare(kernel.Span{Start: w.borders[i-1], End: w.borders[i]}, w.ancestors)))
			}
		}
	}
	for _, ancestor := range w.ancestors {
		s.c.ComposeNode(ancestor.Start)
	}
	w.next.Store(0)
	w.composed.Store(int64(len(w.ancestors)))
	count = min(count, len(w.borders)-1)
	w.done.Add(count)
	for range count - 1 {
		go w.work()
	}
	w.work()
	w.done.Wait()
	return int(w.composed.Load())
}

// maxAncestors is the longest path that is worth composing to cut a share.
const maxAncestors = 256

func (s *Store) cutShares(shares int) {
	w := &s.workers
	w.borders, w.ancestors = append(w.borders[:0], 0), w.ancestors[:0]
	size := s.Tiles()/slot.Tile(shares) + 1
	for tile := size; tile < s.Tiles(); tile += size {
		first := s.Tree.Seek(tile.First(), slot.GapDepth)
		if first == s.Tree.End() {
			break
		}
		// Ancestors before the last border are those of its first node too.
		known, border := len(w.ancestors), w.borders[len(w.borders)-1].First()
		for id := s.Tree.Parent(s.c.IDs[first]); id != slot.None && s.c.Slots[id] >= border && len(w.ancestors)-known <= maxAncestors; id = s.Tree.Parent(id) {
			w.ancestors = append(w.ancestors, kernel.Slice{Start: s.c.Slots[id], End: s.c.Slots[id] + 1})
		}
		if len(w.ancestors)-known > maxAncestors {
			w.ancestors = w.ancestors[:known]
			continue
		}
		slices.Reverse(w.ancestors[known:])
		w.borders = append(w.borders, tile)
	}
	w.borders = append(w.borders, s.Tiles())
}
