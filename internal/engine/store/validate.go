package store

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Validate checks the layout and the flags and, if the store is idle, every table,
// world and box. It changes nothing.
func (s *Store) Validate() error {
	if err := s.Tree.Validate(); err != nil {
		return err
	}
	idle := s.Idle()
	for i, id := range s.IDs {
		at := slot.Slot(i)
		flags := *s.Flags(at)
		switch {
		case id == 0 && flags != 0:
			return fmt.Errorf("empty slot %d has flags %08b", at, flags)
		case flags&kernel.Pivoted != 0 && flags&kernel.Posed == 0,
			flags&kernel.Turned != 0 && flags&kernel.Moved == 0,
			flags&kernel.Moved != 0 && s.Fresh():
			return fmt.Errorf("node %d has impossible flags %08b", id, flags)
		}
		if idle {
			if err := s.validateResults(at); err != nil {
				return err
			}
		}
	}
	if !idle {
		return nil
	}
	levels := 0
	for tile, table := range s.Tables {
		levels += table.ExtraLevels()
		s.Kernel.Describe(&table, s.depths(tile))
		if s.nameParents(tile, &table); !s.Tables[tile].Serves(&table) {
			return fmt.Errorf("the table of tile %d is out of date", tile)
		}
	}
	if levels != s.extraLevels {
		return fmt.Errorf("the tiles have %d extra levels, but %d are counted", levels, s.extraLevels)
	}
	for level := 1; level < len(s.BoxLevels); level++ {
		for tile := range s.BoxLevels[level-1] {
			if s.BoxLevels[level][tile/kernel.Lanes].Get(tile) != s.BoxLevels[level-1][tile].Around(kernel.NoBox(), 0, kernel.Lanes) {
				return fmt.Errorf("box %d of level %d is out of date", tile, level)
			}
		}
	}
	return nil
}

func (s *Store) validateResults(at slot.Slot) error {
	id, flags, box := s.IDs[at], *s.Flags(at), kernel.NoBox()
	if id != 0 {
		world := s.LocalOf(at)
		if flags&kernel.Posed != 0 && !same(world, s.Pose(at).Matrix()) {
			return fmt.Errorf("the local matrix of node %d is not that of its pose", id)
		}
		if parent := s.Tree.Parent(id); parent != 0 {
			world = s.WorldOf(s.Slots[parent])
			s.Descend(&world, at)
		}
		if !same(world, s.WorldOf(at)) {
			return fmt.Errorf("the world of node %d is %v, not %v", id, s.WorldOf(at), world)
		}
		if flags&kernel.Concealed == 0 {
			box = kernel.WorldBox(world, s.BoundsOf(at))
		}
	}
	if tile, lane := kernel.Locate(at); s.BoxLevels != nil && s.WorldBoxes[tile].Get(lane) != box {
		return fmt.Errorf("the world box in slot %d is %v, not %v", at, s.WorldBoxes[tile].Get(lane), box)
	}
	return nil
}

// same compares bits, but takes any NaN for any other.
func same(m, n affine.Matrix) bool {
	equal := func(a, b float32) bool {
		return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
	}
	return equal(m.A, n.A) && equal(m.B, n.B) && equal(m.C, n.C) && equal(m.D, n.D) && equal(m.TX, n.TX) && equal(m.TY, n.TY)
}
