package store

import (
	"sync"
	"sync/atomic"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// workers is the shared state of one parallel Compose. Its goroutines end with the
// call, so a store needs no closing.
type workers struct {
	borders  []int // the tile at which each share begins, and where the last ends
	spared   []slot.Slot
	next     atomic.Int32
	composed atomic.Int64
	done     sync.WaitGroup
	work     func() // made once, so that starting a goroutine allocates nothing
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
				c.composed.Add(int64(s.composeLong(kernel.Span{Start: c.borders[i-1], End: c.borders[i]})))
			}
		}
	}
	c.next.Store(0)
	c.composed.Store(int64(len(c.spared)))
	count = min(count, len(c.borders)-1)
	c.done.Add(count)
	for range count - 1 {
		go c.work()
	}
	c.work()
	c.done.Wait()

	for _, at := range c.spared {
		tile, _ := kernel.Locate(at)
		s.describe(tile)
		if s.boxes.levels != nil {
			s.bound([]kernel.Span{{Start: tile, End: tile + 1}})
		}
	}
	return int(c.composed.Load())
}

func (s *Store) cutShares(shares int) {
	c := &s.workers
	c.borders, c.spared = append(c.borders[:0], 0), c.spared[:0]
	size := s.Tiles()/shares + 1
	for tile := size; tile < s.Tiles(); tile += size {
		if s.composeAncestors(0, tile, s.spare) {
			c.borders = append(c.borders, tile)
		}
	}
	c.borders = append(c.borders, s.Tiles())
}

// spare keeps the kernels from writing a world that another worker may be reading.
func (s *Store) spare(at slot.Slot) {
	tile, lane := kernel.Locate(at)
	s.extraLevels -= s.c.Tables[tile].ExtraLevels()
	s.c.Tables[tile].Spare(lane)
	s.extraLevels += s.c.Tables[tile].ExtraLevels()
	s.workers.spared = append(s.workers.spared, at)
}
