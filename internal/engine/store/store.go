// Package store owns the columns and the tile tables, keeps them in step with the
// layout, and runs the kernels over what is stale. It knows slots and IDs, but no
// handles.
package store

import (
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Owner is told what the store cannot decide.
type Owner interface {
	// WillSettle is the last moment before nodes change their slots.
	WillSettle()
	// Patience returns how many more tiles are worth marking, or 0 to give up.
	Patience() int
}

// Store is the data of all nodes. It must not be copied after [Store.Init].
type Store struct {
	kernel.Columns
	Tree   *layout.Tree
	Kernel kernel.Kernel
	owner  Owner

	extraLevels int // of all tables
	meanLevels  float64

	// These are sets of tiles.
	stale    dirty.Set // may hold a Moved node
	reshaped dirty.Set // its table is out of date
	unboxed  dirty.Set // its world boxes are out of date, though its worlds may not be

	// These spare repeated work on neighbouring slots, and are −1 when they mean nothing.
	lastMarked, lastReshaped, lastFetched int

	leaves     []kernel.Leaf // what StaleSpans left out of the spans
	recent     [4]int32      // tiles that were marked last
	patience   int
	worldsLost bool
	gaveUp     bool

	// BoxLevels starts with the world boxes. Each further level has one box around
	// each tile of the level before, and the last is one tile. It is nil until a
	// node has bounds.
	BoxLevels [][]kernel.Boxes
	crew      crew
}

// Init readies an empty store.
func (s *Store) Init(k kernel.Kernel, owner Owner) {
	s.Kernel, s.owner = k, owner
	s.Tree = layout.New((*follower)(s))
}

// Tiles returns the number of tiles in use.
func (s *Store) Tiles() int { return (int(s.Tree.End()) + kernel.Lanes - 1) / kernel.Lanes }

// MeanLevels returns the mean of the tiles' ExtraLevels, as of the last Settle.
func (s *Store) MeanLevels() float64 { return s.meanLevels }

// Flags returns the flags of a slot.
func (s *Store) Flags(at slot.Slot) *kernel.Flags {
	tile, lane := kernel.Locate(at)
	return &s.Tables[tile].Flags[lane]
}

// Vacate follows the removal of a node.
func (s *Store) Vacate(at slot.Slot) {
	tile, lane := kernel.Locate(at)
	if !s.Tables[tile].Drop(lane) {
		s.reshaped.Mark(tile)
	} else if s.BoxLevels != nil {
		s.unboxed.Mark(tile)
	}
}

// Settle brings the layout and the tables up to date.
func (s *Store) Settle() {
	s.Tree.Settle()
	if s.reshaped.Empty() {
		return
	}
	spans, _ := s.reshaped.Merge(nil)
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			s.describe(tile)
			// A mark is on the tile, and the node may have brought its flag from another.
			if s.Tables[tile].Any(kernel.Moved) {
				s.stale.Mark(tile)
			}
			if s.BoxLevels != nil {
				s.unboxed.Mark(tile)
			}
		}
	}
	// In a loop of their own, the cache misses of many look-ups overlap.
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			s.nameParents(tile, &s.Tables[tile])
		}
	}
	s.meanLevels = float64(s.extraLevels) / float64(max(s.Tiles(), 1))
	s.reshaped.Clear()
	s.lastReshaped = -1
}

func (s *Store) depths(tile int) *[kernel.Lanes]int32 {
	return (*[kernel.Lanes]int32)(s.Depths[tile*kernel.Lanes:])
}

func (s *Store) nameParents(tile int, table *kernel.Table) {
	ids, tree := (*[kernel.Lanes]slot.ID)(s.IDs[tile*kernel.Lanes:]), s.Tree
	table.NameParents(func(lane int) slot.ID { return tree.Parent(ids[lane]) })
}

func (s *Store) describe(tile int) {
	table := &s.Tables[tile]
	s.extraLevels -= table.ExtraLevels()
	s.Kernel.Describe(table, s.depths(tile))
	s.extraLevels += table.ExtraLevels()
}
