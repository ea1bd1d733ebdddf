package store

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// columns is the Store as the layout sees it.
type columns Store

func (s *columns) Resize(slots int) {
	tiles := slots / kernel.Lanes
	s.c.Flags = grow.Exactly(s.c.Flags, slots)
	s.c.World.Resize(tiles)
	s.c.Local.Resize(tiles)
	for _, array := range s.c.Arrays() {
		if array.Flat().Columns != nil {
			array.Resize(tiles)
		}
	}
	s.changes.stale.Resize(slots)
	s.changes.tiles.Resize(tiles)
	for _, w := range s.tileWatchers {
		w.Tiles.Resize(tiles)
	}
	(*Store)(s).listArrays()
	if s.c.LocalBoxes != nil {
		(*Store)(s).resizeBoxes()
	}
}

// listArrays follows a change of the number of tiles, or of the arrays in use.
func (s *Store) listArrays() {
	s.repoint()
	m := &s.movable
	m.Arrays, m.Flags = m.Arrays[:0], s.c.Flags
	for _, array := range s.c.Arrays() {
		if flat := array.Flat(); flat.Columns != nil {
			m.Arrays = append(m.Arrays, flat)
		}
	}
}

// use makes an array that no node has needed so far.
func (s *Store) use(array kernel.Array) {
	array.Resize(len(s.c.World))
	s.listArrays()
}

func (s *columns) Slide(to, from, count slot.Slot) {
	s.kernel.Copy(&s.movable, to, from, count)
	store, flags, low, distance := (*Store)(s), s.c.Flags, min(to, from), max(to-from, from-to)
	// Most make room for one node.
	if distance == 1 && count < kernel.Lanes {
		flags[from+(from-low)*(count-1)] = 0
		store.markTile(low)
		store.markTile(low + count)
		return
	}
	if to < from {
		clear(flags[max(to+count, from) : from+count])
	} else {
		clear(flags[from:min(to, from+count)])
	}
	store.markTiles(from, count)
	store.markTiles(to, count)
}

// Rearrange uses the worlds as scratch space, since a sweep restores them faster
// than they could be moved.
func (s *columns) Rearrange(from []int32) {
	(*Store)(s).LoseWorlds()
	worlds := s.c.World.Flat()
	for _, array := range s.movable.Arrays {
		if &array.Columns[0] != &worlds.Columns[0] {
			array.Rearrange(from, worlds)
		}
	}
	kernel.RearrangeFlags(s.c.Flags, from, worlds)
	(*Store)(s).markTiles(0, slot.Slot(len(from)))
}
