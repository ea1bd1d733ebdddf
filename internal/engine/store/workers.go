package store

import (
	"sync"
	"sync/atomic"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// crew is the shared state of one parallel Compose. Its goroutines end with the
// call, so a store needs no closing.
type crew struct {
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
func (s *Store) sweepTogether(workers int) int {
	c := &s.crew
	s.cutShares(workers * sharesPerWorker)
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
	workers = min(workers, len(c.borders)-1)
	c.done.Add(workers)
	for range workers - 1 {
		go c.work()
	}
	c.work()
	c.done.Wait()

	for _, at := range c.spared {
		tile, _ := kernel.Locate(at)
		s.describe(tile)
		s.nameParents(tile, &s.Tables[tile])
		if s.BoxLevels != nil {
			s.bound([]kernel.Span{{Start: tile, End: tile + 1}})
		}
	}
	return int(c.composed.Load())
}

func (s *Store) cutShares(shares int) {
	c := &s.crew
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
	s.extraLevels -= s.Tables[tile].ExtraLevels()
	s.Tables[tile].Spare(lane)
	s.extraLevels += s.Tables[tile].ExtraLevels()
	s.crew.spared = append(s.crew.spared, at)
}
