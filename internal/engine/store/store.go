// Package store holds the data of a graph's nodes: their handles, their columns and what
// is stale in them. It keeps all that in step with the layout, and takes the steps of an update.
package store

import (
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Root is the ID of the root.
const Root slot.ID = 1

// Store is the data of all nodes. It must not be copied after [Store.Init].
type Store struct {
	// These are the arrays of the calls for single nodes once more, unchecked. They lie here, as
	// does moved, since each level of fields counts against the budget for inlining a setter.
	lives          *[kernel.Reach]uint32 // generations
	slots          *[kernel.Reach]uint32
	flags          *[kernel.Reach]kernel.Flags
	locals, worlds *[kernel.Reach / kernel.Lanes]kernel.Matrices
	poses          *[kernel.Reach / kernel.Lanes]kernel.Poses

	generations []uint32  // by ID: odd while it lives, even otherwise
	lastID      uint32    // its generation is no handle's
	moved       []slot.ID // a setter lists a node as it flags it, and does no more

	c         kernel.Columns
	Tree      layout.Tree
	handles   handles
	placement Version // of the nodes' slots, bounds and presence
	stale     tracker
	changes   changes
	// boxes starts with the world boxes. Each further level has one box around each tile of
	// the level before, and the last is one tile. It is nil until a node has bounds.
	boxes       [][]kernel.Boxes
	boundsEdits uint64
	parentEdits uint64

	kernel  kernel.Kernel
	movable kernel.Movable // what c has in use
	workers workers

	tileWatchers []*TileWatcher
	watching     sync.Mutex // held to start or close one

	// Scratch space.
	batch batch
	path  []slot.Slot
}

// Init readies an empty store.
func (s *Store) Init(k kernel.Kernel) {
	s.placement = NewVersion()
	s.kernel, s.handles.limit = k, int(Root)
	s.Tree.Init(&s.c.Index, (*columns)(s))
}

// Resize makes room for the IDs below ids, and for so many nodes. It may settle the layout.
func (s *Store) Resize(ids, nodes int) {
	if ids < int(s.lastID) {
		s.forgetMovedFrom(slot.ID(ids))
	}
	s.resizeHandles(ids)
	s.Tree.Resize(ids, nodes)
	s.repoint()
}

// repoint follows a change of the memory of an array.
func (s *Store) repoint() {
	s.lives, s.slots, s.flags = kernel.Unchecked(s.generations), s.c.UncheckedSlots(), kernel.Unchecked(s.c.Flags)
	s.locals, s.worlds, s.poses = s.c.Local.Unchecked(), s.c.World.Unchecked(), s.c.Poses.Unchecked()
}

// Tiles returns the tile after the last that is in use.
func (s *Store) Tiles() slot.Tile { return (s.Tree.End() + kernel.Lanes - 1).Tile() }

// Idle reports whether every world and box is up to date, with nothing left to do.
func (s *Store) Idle() bool { return s.Fresh() && s.changes.tiles.Empty() && s.Tree.Settled() }

// Fill gives a new node its data.
func (s *Store) Fill(at slot.Slot, local *affine.Matrix, presence Presence) {
	tile, lane := kernel.Locate(at)
	s.listNew(s.c.IDs[at])
	s.markTile(at)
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
	s.listNew(clones[0])
	for len(clones) > 0 {
		to, from, count := slots[clones[0]], slots[originals[0]], slot.Slot(0)
		for int(count) < len(clones) && slots[clones[count]] == to+count && slots[originals[count]] == from+count {
			count++
		}
		s.fillSlots(to, from, count, presence)
		clones, originals = clones[count:], originals[count:]
	}
}

// FillCopy is FillFrom for the slots of a subtree that the layout has copied.
func (s *Store) FillCopy(c layout.Copy, presence Presence) {
	s.listNew(s.c.IDs[c.To])
	s.fillSlots(c.To, c.From, c.Count, presence)
}

func (s *Store) fillSlots(to, from, count slot.Slot, presence Presence) {
	s.kernel.Copy(&s.movable, to, from, count)
	flags := s.c.Flags[to:][:count]
	for i, id := range s.c.IDs[to:][:count] {
		if id != slot.None {
			flags[i] = flags[i]&^kernel.Flags(Absent) | kernel.Flags(presence) | kernel.Moved | kernel.Turned
		}
	}
	s.markTiles(to, count)
}

// Vacate follows the removal of nodes from the layout, and kills their handles.
func (s *Store) Vacate(removed []slot.ID) {
	s.parentEdits++
	for _, id := range removed {
		at := s.c.Slots[id]
		s.c.Flags[at] = 0
		s.markTile(at)
		if s.generations[id] == s.handles.clock.Now {
			s.NewGeneration()
		}
		if uint32(id) < s.handles.clock.Spent {
			s.generations[id] = retired
		} else {
			s.free(id)
		}
	}
}
