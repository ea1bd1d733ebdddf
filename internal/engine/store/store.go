// Package store holds the data of a graph's nodes: their handles, their columns and what
// is stale in them. It keeps all that in step with the forest, and runs the kernels.
package store

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/forest"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Root is the ID of the root.
const Root slot.ID = 1

// Store is the data of all nodes. It must not be copied after [Store.Init].
type Store struct {
	// Each level of fields counts against the compiler's budget for inlining a setter, so
	// these lie outside handles and stale, to which they belong.
	generations []uint32  // by ID: odd while it lives, even otherwise
	lastID      slot.ID   // its generation is no handle's
	moved       []slot.ID // a setter lists a node as it flags it, and does no more

	c       kernel.Columns
	Tree    forest.Forest
	handles handles
	boxes   boxes
	stale   tracker

	reshaped    dirty.Set // tiles whose table is out of date
	extraLevels int       // of all tables

	kernel  kernel.Kernel
	arrays  []kernel.Flat // those of c that are in use
	workers workers
}

// Init readies an empty store.
func (s *Store) Init(k kernel.Kernel) {
	s.kernel, s.handles.limit = k, int(Root)
	s.Tree.Init(&s.c.Index, (*columns)(s))
}

// Resize makes room for the IDs below ids, and for so many nodes. It may settle the forest.
func (s *Store) Resize(ids, nodes int) {
	if ids < int(s.lastID) {
		s.forgetMovedFrom(slot.ID(ids))
	}
	s.resizeHandles(ids)
	s.Tree.Resize(ids, nodes)
}

// ID returns the node in a slot, or none.
func (s *Store) ID(at slot.Slot) slot.ID { return s.c.IDs[at] }

// Tiles returns the number of tiles in use.
func (s *Store) Tiles() int { return (int(s.Tree.End()) + kernel.Lanes - 1) / kernel.Lanes }

// MeanLevels returns the mean of the tiles' ExtraLevels, as of the last Settle.
func (s *Store) MeanLevels() float64 { return float64(s.extraLevels) / float64(max(s.Tiles(), 1)) }

// Idle reports whether every world and box is up to date, with nothing left to do.
func (s *Store) Idle() bool {
	return s.Fresh() && s.reshaped.Empty() && s.boxes.stale.Empty() && s.Tree.Settled()
}

// Fill gives a new node its data, in the slot where it waits.
func (s *Store) Fill(at slot.Slot, local *affine.Matrix, presence Presence) {
	tile, lane := kernel.Locate(at)
	s.c.Flags[at] = kernel.Flags(presence) | kernel.Moved | kernel.Turned
	s.c.Local[tile].CopyFrom(lane, local)
	if s.c.LocalBoxes != nil {
		s.c.LocalBoxes[tile].Set(lane, kernel.NoBoundsBox())
	}
}

// FillFrom gives new nodes the data of others, and then the given presence. It copies
// neighbouring slots together.
func (s *Store) FillFrom(clones, originals []slot.ID, presence Presence) {
	slots := s.c.Slots
	for len(clones) > 0 {
		to, from, count := slots[clones[0]], slots[originals[0]], slot.Slot(0)
		for ; int(count) < len(clones) && slots[clones[count]] == to+count && slots[originals[count]] == from+count; count++ {
			s.c.Flags[to+count] = s.c.Flags[from+count]&^kernel.Flags(Absent) | kernel.Flags(presence) | kernel.Moved | kernel.Turned
		}
		s.kernel.Copy(s.arrays, to, from, count)
		clones, originals = clones[count:], originals[count:]
	}
}

// Vacate follows the removal of nodes from the forest, and kills their handles.
func (s *Store) Vacate(removed []slot.ID) {
	for _, id := range removed {
		at := s.c.Slots[id]
		s.c.Flags[at] = 0
		if tile, lane := kernel.Locate(at); !s.c.Tables[tile].Drop(lane) {
			s.reshaped.Mark(tile)
		} else if s.c.LocalBoxes != nil {
			s.boxes.stale.Mark(tile)
		}
		s.release(id)
	}
}

// Describe brings the tables up to date. The forest must be settled.
func (s *Store) Describe() {
	if s.reshaped.Empty() {
		return
	}
	spans, _ := s.reshaped.Merge(nil)
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			s.describe(tile)
			// New and reparented nodes are in no list, but have always just changed their slots.
			if s.c.Tables[tile].Live != 0 && s.c.FlagsOf(tile).Any(kernel.Moved) {
				s.stale.tiles.Mark(tile)
			}
			if s.c.LocalBoxes != nil {
				s.boxes.stale.Mark(tile)
			}
		}
	}
	s.reshaped.Clear()
}

func (s *Store) describe(tile int) {
	table := &s.c.Tables[tile]
	s.extraLevels -= table.ExtraLevels()
	s.kernel.Describe(table, &s.c, tile)
	s.extraLevels += table.ExtraLevels()
}
