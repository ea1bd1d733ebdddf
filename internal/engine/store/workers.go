package store

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// workers is the shared state of one parallel Compose. Its goroutines end with the
// call, so a store needs no closing.
type workers struct {
	borders   []int          // the tile at which each share begins, and where the last ends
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
	c := &s.workers
	s.cutShares(count * sharesPerWorker)
	if c.work == nil {
		c.work = func() {
			defer c.done.Done()
			for i := int(c.next.Add(1)); i < len(c.borders); i = int(c.next.Add(1)) {
				c.composed.Add(int64(s.composeShare(kernel.Span{Start: c.borders[i-1], End: c.borders[i]})))
			}
		}
	}
	c.next.Store(0)
	c.composed.Store(int64(s.kernel.Compose(&s.c, c.ancestors)))
	count = min(count, len(c.borders)-1)
	c.done.Add(count)
	for range count - 1 {
		go c.work()
	}
	c.work()
	c.done.Wait()
	return int(c.composed.Load())
}

// maxAncestors is the longest path that is worth composing to cut a share.
const maxAncestors = 256

func (s *Store) cutShares(shares int) {
	c := &s.workers
	c.borders, c.ancestors = append(c.borders[:0], 0), c.ancestors[:0]
	size := s.Tiles()/shares + 1
	for tile := size; tile < s.Tiles(); tile += size {
		first := s.Tree.Seek(slot.Slot(tile*kernel.Lanes), slot.GapDepth)
		if first == s.Tree.End() {
			break
		}
		// Ancestors before the last border are those of its first node too.
		known, border := len(c.ancestors), slot.Slot(c.borders[len(c.borders)-1]*kernel.Lanes)
		for id := s.Tree.Parent(s.c.IDs[first]); id != slot.None && s.c.Slots[id] >= border && len(c.ancestors)-known <= maxAncestors; id = s.Tree.Parent(id) {
			c.ancestors = append(c.ancestors, kernel.Slice{Start: s.c.Slots[id], End: s.c.Slots[id] + 1})
		}
		if len(c.ancestors)-known > maxAncestors {
			c.ancestors = c.ancestors[:known]
			continue
		}
		slices.Reverse(c.ancestors[known:])
		c.borders = append(c.borders, tile)
	}
	c.borders = append(c.borders, s.Tiles())
}

// composeShare leaves out the ancestors, whose worlds other workers may be reading.
func (s *Store) composeShare(share kernel.Span) (composed int) {
	compose := func(start, end slot.Slot) {
		if start < end {
			composed += s.kernel.Compose(&s.c, []kernel.Slice{{Start: start, End: end}})
		}
	}
	for start := share.Start; start < share.End; start += batchTiles {
		piece := []kernel.Span{{Start: start, End: min(start+batchTiles, share.End)}}
		rest := kernel.Slots(piece[0])
		for _, ancestor := range s.workers.ancestors {
			if rest.Start <= ancestor.Start && ancestor.Start < rest.End {
				compose(rest.Start, ancestor.Start)
				rest.Start = ancestor.End
			}
		}
		compose(rest.Start, rest.End)
		if s.boxes.levels != nil {
			s.bound(piece)
		}
	}
	return composed
}
