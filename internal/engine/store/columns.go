package store

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/prefetch"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// columns is the Store as the forest sees it.
type columns Store

func (s *columns) Resize(slots int) {
	tiles := slots / kernel.Lanes
	for tile := tiles; tile < len(s.c.Tables); tile++ {
		s.extraLevels -= s.c.Tables[tile].ExtraLevels()
	}
	s.c.Flags, s.c.Tables = grow.Exactly(s.c.Flags, slots), grow.Exactly(s.c.Tables, tiles)
	s.c.World.Resize(tiles)
	s.c.Local.Resize(tiles)
	for _, array := range s.c.Arrays() {
		if array.Flat().Columns != nil {
			array.Resize(tiles)
		}
	}
	(*Store)(s).fitScratch()
	if s.c.LocalBoxes != nil {
		(*Store)(s).resizeBoxes()
	}
}

// fitScratch follows a change of the number of tiles, or of the arrays in use.
func (s *Store) fitScratch() {
	s.stale.resize(len(s.c.Tables))
	s.reshaped.Resize(len(s.c.Tables))
	s.arrays = s.arrays[:0]
	for _, array := range s.c.Arrays() {
		if flat := array.Flat(); flat.Columns != nil {
			s.arrays = append(s.arrays, flat)
		}
	}
}

// use makes an array that no node has needed so far.
func (s *Store) use(array kernel.Array) {
	array.Resize(len(s.c.Tables))
	s.fitScratch()
}

func (s *columns) Slide(to, from, count slot.Slot) {
	s.kernel.Copy(s.arrays, to, from, count)
	flags := s.c.Flags
	if count == 1 {
		flags[to], flags[from] = flags[from], 0
		s.reshaped.Mark(int(to >> 4))
		s.reshaped.Mark(int(from >> 4))
		return
	}
	copy(flags[to:to+count], flags[from:])
	left := kernel.Slice{Start: from, End: min(to, from+count)}
	if to < from {
		left = kernel.Slice{Start: max(to+count, from), End: from + count}
	}
	clear(flags[left.Start:left.End])
	for _, changed := range [...]kernel.Slice{left, {Start: to, End: to + count}} {
		for tile := changed.Tiles().Start; tile < changed.Tiles().End; tile++ {
			s.reshaped.Mark(tile)
		}
	}
}

// Rearrange uses the worlds as scratch space, since a sweep restores them faster
// than they could be moved.
func (s *columns) Rearrange(from []int32) {
	s.stale.loseWorlds()
	worlds := s.c.World.Flat()
	for _, array := range s.arrays {
		if &array.Columns[0] != &worlds.Columns[0] {
			array.Rearrange(from, worlds)
		}
	}
	kernel.RearrangeFlags(s.c.Flags, from, worlds)
	for tile := range (len(from) + kernel.Lanes - 1) / kernel.Lanes {
		s.reshaped.Mark(tile)
	}
}

func (s *columns) Prefetch(at slot.Slot) {
	tile, _ := kernel.Locate(at)
	prefetch.Of(&s.c.Tables[tile])
	prefetch.Of(&s.c.Flags[at])
	for _, array := range s.arrays {
		prefetch.All(array.Columns[tile*array.Width:][:array.Width])
	}
}
