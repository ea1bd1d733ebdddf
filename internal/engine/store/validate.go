package store

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Validate checks the layout and the flags and, if the store is idle, every
// world and box. It changes nothing.
func (s *Store) Validate() error {
	if err := s.Tree.Validate(); err != nil {
		return err
	}
	if err := s.validateHandles(); err != nil {
		return err
	}
	idle := s.Idle()
	for i, id := range s.c.IDs {
		at := slot.Slot(i)
		switch flags := s.c.Flags[at]; {
		case id == slot.None && flags&^kernel.Moved != 0:
			return fmt.Errorf("empty slot %d has flags %08b", at, flags)
		case flags&kernel.Pivoted != 0 && flags&kernel.Posed == 0,
			flags&kernel.Turned != 0 && flags&kernel.Moved == 0,
			flags&kernel.Moved != 0 && idle && id != slot.None:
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
	for level := 1; level < len(s.boxes); level++ {
		for tile := range s.boxes[level-1] {
			if s.boxes[level][tile/kernel.Lanes].Get(tile) != s.boxes[level-1][tile].Around(kernel.NoBox(), 0, kernel.Lanes) {
				return fmt.Errorf("box %d of level %d is out of date", tile, level)
			}
		}
	}
	return nil
}

func (s *Store) validateHandles() error {
	h, free := &s.handles, 0
	for id := int(Root); id < len(s.generations); id++ {
		generation := s.generations[id]
		alive := generation%2 == 1
		isFree := !alive && id < h.limit && generation != retired
		if alive != s.Tree.Has(slot.ID(id)) || isFree != h.free.Has(id) || isFree && id < h.lowestFree || id >= h.limit && generation != 0 {
			return fmt.Errorf("index %d with generation %d is in the wrong lists", id-1, generation)
		}
		if isFree {
			free++
		}
	}
	if free != h.freeCount {
		return fmt.Errorf("%d indices are free, but %d are counted", free, h.freeCount)
	}
	return nil
}

func (s *Store) validateResults(at slot.Slot) error {
	id, flags, box := s.c.IDs[at], s.c.Flags[at], kernel.NoBox()
	if id != slot.None {
		var stored affine.Matrix
		world := s.Local(at)
		if flags&kernel.Posed != 0 && !same(world, s.Pose(at).Matrix()) {
			return fmt.Errorf("the local matrix of node %d is not that of its pose", id)
		}
		if parent := s.Tree.Parent(id); parent != slot.None {
			s.c.World[s.c.Slots[parent]>>4].CopyTo(&world, int(s.c.Slots[parent]))
			s.Descend(&world, at)
		}
		s.c.World[at.Tile()].CopyTo(&stored, int(at))
		if !same(world, stored) {
			return fmt.Errorf("the world of node %d is %v, not %v", id, stored, world)
		}
		if flags&kernel.Concealed == 0 {
			box = kernel.WorldBox(world, s.Bounds(at))
		}
	}
	if tile, lane := kernel.Locate(at); s.boxes != nil && s.c.WorldBoxes[tile].Get(lane) != box {
		return fmt.Errorf("the world box in slot %d is %v, not %v", at, s.c.WorldBoxes[tile].Get(lane), box)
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
