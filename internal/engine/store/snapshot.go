package store

import (
	"math"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Snapshot is a copy of the used part of an idle store.
type Snapshot struct {
	Tree        layout.Snapshot
	generations []uint32
	free        bitset.Set
	counts      counts
	flags       []kernel.Flags
	arrays      [kernel.ArrayCount]kernel.Flat
}

// Snapshot copies an idle store.
func (s *Store) Snapshot(into *Snapshot) {
	tiles := s.Tiles()
	s.Tree.Snapshot(&into.Tree, s.handles.limit)
	grow.Copy(&into.generations, s.generations[:s.handles.limit])
	s.handles.free.CopyTo(&into.free)
	grow.Copy(&into.flags, s.c.Flags[:tiles*kernel.Lanes])
	for i, array := range s.c.Arrays() {
		flat := array.Flat()
		into.arrays[i].Width = flat.Width
		grow.Copy(&into.arrays[i].Columns, flat.Columns[:min(len(flat.Columns), tiles*flat.Width)])
	}
	into.counts = s.handles.counts
}

// Restore makes an idle store, which has at least as much room, what it was.
func (s *Store) Restore(from *Snapshot) {
	tiles := max(s.Tiles(), len(from.flags)/kernel.Lanes)
	s.Tree.Restore(&from.Tree, s.handles.limit)
	grow.Overwrite(s.generations, from.generations, s.handles.limit)
	s.handles.free.Overwrite(&from.free)
	grow.Overwrite(s.c.Flags, from.flags, tiles*kernel.Lanes)
	for i, array := range s.c.Arrays() {
		if flat := array.Flat(); copy(flat.Columns, from.arrays[i].Columns) == 0 && array == &s.c.LocalBoxes {
			for tile := range min(tiles, len(s.c.LocalBoxes)) {
				s.c.LocalBoxes[tile] = boxTile(kernel.NoBoundsBox())
			}
		}
	}
	s.handles.counts = from.counts
	// The world boxes are computed faster than they could be copied there and back.
	s.markTiles(0, slot.Slot(tiles*kernel.Lanes))
	s.Publish(0)
}

// Handle returns the handle that an ID had, or the zero Handle if it was not alive.
func (from *Snapshot) Handle(id slot.ID) Handle {
	if int(id) >= len(from.generations) || from.generations[id]%2 == 0 {
		return Handle{}
	}
	return Handle{uint32(id), from.generations[id]}
}

// EachMovedSince calls visit with the nodes that live now and lived then, and whose transform,
// world, bounds or presence differ, until it returns false.
func (s *Store) EachMovedSince(from *Snapshot, visit func(slot.ID) bool) {
	arrays := s.c.Arrays()
	var flats [kernel.ArrayCount]kernel.Flat
	for i, array := range arrays {
		flats[i] = array.Flat()
	}
	for then, id := range from.Tree.IDs {
		if id == slot.None || s.HandleOrNone(id) != from.Handle(id) {
			continue
		}
		now := s.c.Slots[id]
		flags := s.c.Flags[now]
		differs := flags != from.flags[then]
		for i := 0; i < len(flats) && !differs; i++ {
			switch {
			case arrays[i] == &s.c.Poses && flags&kernel.Posed == 0, arrays[i] == &s.c.Pivots && flags&kernel.Pivoted == 0:
			case len(from.arrays[i].Columns) == 0:
				differs = arrays[i] == &s.c.LocalBoxes && !s.Bounds(now).Empty()
			default:
				differs = !sameLane(flats[i], now, from.arrays[i], slot.Slot(then))
			}
		}
		if differs && !visit(id) {
			return
		}
	}
}

func sameLane(a kernel.Flat, atA slot.Slot, b kernel.Flat, atB slot.Slot) bool {
	tileA, tileB := a.Columns[int(atA>>4)*a.Width:][:a.Width], b.Columns[int(atB>>4)*a.Width:][:a.Width]
	var difference uint32
	for column := range tileA {
		difference |= math.Float32bits(tileA[column][atA&15]) ^ math.Float32bits(tileB[column][atB&15])
	}
	return difference == 0
}

// Checksum returns the sum of the nodes' NodeChecksum. The store must be idle.
func (s *Store) Checksum() (sum kernel.Sum) {
	for start := 0; start < s.Tiles(); start += batchTiles {
		sum = sum.Add(s.kernel.Checksum(&s.c, kernel.Span{Start: start, End: min(start+batchTiles, s.Tiles())}))
	}
	return sum
}

// NodeChecksum mixes a node's ID with its transform, what it inherits, and its bounds.
func (s *Store) NodeChecksum(id slot.ID) kernel.Sum { return s.c.SlotChecksum(s.c.Slots[id]) }
