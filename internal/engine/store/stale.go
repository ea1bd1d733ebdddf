package store

import (
	"math/bits"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Marks and ranges count tiles, and the flags in a tile say which of its nodes moved.

// Mark notes that a tile holds a Moved node.
func (s *Store) Mark(tile int) {
	if !s.stale.All() && tile != s.lastMarked {
		s.markAnother(tile)
	}
}

func (s *Store) markAnother(tile int) {
	s.lastMarked = tile
	s.recent[uint(s.patience)%uint(len(s.recent))] = int32(tile)
	s.stale.Mark(tile)
	if s.patience--; s.patience <= 0 {
		if s.patience = s.owner.Patience(); s.patience == 0 {
			s.gaveUp = true
			s.stale.MarkAll()
		}
	}
}

// SetPatience sets how many tiles are marked before the owner is asked.
func (s *Store) SetPatience(marks int) { s.patience = marks }

// Fresh reports whether every stored world is right.
func (s *Store) Fresh() bool { return s.stale.Empty() }

// Idle reports whether nothing at all is left to do.
func (s *Store) Idle() bool {
	return s.stale.Empty() && s.reshaped.Empty() && s.unboxed.Empty() && s.Tree.Settled()
}

// GaveUp reports whether marking was stopped, so that no ranges are known.
func (s *Store) GaveUp() bool { return s.gaveUp }

// Marks counts the marked tiles, and guesses what StaleSpans would make of them if no
// subtree reached further. The guess goes by the tiles that were marked last.
func (s *Store) Marks() (marks, slots, ranges int) {
	tiles, lone := s.stale.Summary(), 0
	for _, tile := range s.recent {
		if int(tile) < len(s.Tables) && loneLeaves(&s.Tables[tile], s.Tables[tile].With(kernel.Moved)) {
			lone++
		}
	}
	whole := len(s.recent) - lone
	return tiles.Stale, int(int64(tiles.Stale) * int64(lone+whole*kernel.Lanes) / int64(len(s.recent))), (tiles.Stale*lone + tiles.Ranges*whole) / len(s.recent)
}

// SampleMarks is Marks for a store that gave up, from the flags of a few tiles.
func (s *Store) SampleMarks() (marks, slots, ranges int) {
	const samples = 8
	stride, hit, lone := s.Tiles()/samples, 0, 0
	if stride == 0 {
		return s.Tiles(), s.Tiles() * kernel.Lanes, 1
	}
	for i := range samples {
		table := &s.Tables[i*stride+i*(stride-1)/(samples-1)]
		if moved := table.With(kernel.Moved); moved != 0 {
			if hit++; loneLeaves(table, moved) {
				lone++
			}
		}
	}
	whole := hit - lone
	return hit * stride, (lone + whole*kernel.Lanes) * stride, lone*stride + whole*stride*(samples-whole)/samples
}

// MarkAgain undoes giving up, by a pass over the flags of all tiles. It reports false,
// and does nothing, if more is stale than the flags show.
func (s *Store) MarkAgain() bool {
	if s.worldsLost {
		return false
	}
	s.stale.Clear()
	for tile := range s.Tiles() {
		if s.Tables[tile].Any(kernel.Moved) {
			s.stale.Mark(tile)
		}
	}
	s.gaveUp = false
	return true
}

// StaleSpans returns the tiles that hold a moved node or one beneath it, and how many
// slots and ranges they are. Lone leaves are kept aside for Compose, and count as a
// range of one slot each. The store must be settled.
func (s *Store) StaleSpans() (spans []kernel.Span, slots, ranges int) {
	if s.stale.All() {
		return s.AllSpans(), s.Tiles() * kernel.Lanes, 1
	}
	spans, tiles := s.stale.Merge(s.reach)
	return spans, tiles.Stale*kernel.Lanes + len(s.leaves), tiles.Ranges + len(s.leaves)
}

// AllSpans returns the tiles in use.
func (s *Store) AllSpans() []kernel.Span {
	s.leaves = s.leaves[:0]
	s.stale.MarkAll()
	spans, _ := s.stale.Merge(nil)
	spans[0].End = s.Tiles()
	return spans
}

// fewLeaves is the most that are composed faster singly than with their tile.
const fewLeaves = 2

func loneLeaves(table *kernel.Table, moved uint16) bool {
	return bits.OnesCount16(moved) <= fewLeaves && table.OnlyLeaves(moved)
}

// reach returns the tile after the last that is stale because of this one.
func (s *Store) reach(tile int) int {
	table := &s.Tables[tile]
	moved := table.With(kernel.Moved)
	if moved == 0 {
		return tile
	}
	open := moved & table.Spine
	if open == 0 && loneLeaves(table, moved) && len(s.leaves)+fewLeaves <= cap(s.leaves) {
		for ; moved != 0; moved &= moved - 1 {
			s.leaves = append(s.leaves, kernel.Leaf{At: slot.Slot(tile*kernel.Lanes + bits.TrailingZeros16(moved))})
		}
		return tile
	}
	if open == 0 {
		return tile + 1
	}
	first := slot.Slot(tile * kernel.Lanes)
	_, end := s.Tree.Subtree(s.IDs[first+slot.Slot(bits.TrailingZeros16(open))])
	// The subtree may end just after the gaps with which a tile begins.
	tile, lane := kernel.Locate(end)
	if lane != 0 && s.Tables[tile].Live&(1<<lane-1) != 0 {
		return tile + 1
	}
	return tile
}

// EachMoved calls visit with the slots of each topmost moved node's subtree, in
// order, until it returns false. The store must be settled.
func (s *Store) EachMoved(visit func(start, end slot.Slot) bool) {
	spans, _ := s.stale.Merge(nil)
	var covered slot.Slot
	for _, span := range spans {
		for tile := span.Start; tile < min(span.End, s.Tiles()); tile++ {
			table := &s.Tables[tile]
			for moved := table.With(kernel.Moved); moved != 0; moved &= moved - 1 {
				lane := bits.TrailingZeros16(moved)
				start := slot.Slot(tile*kernel.Lanes + lane)
				if start < covered {
					continue
				}
				if covered = start + 1; int(covered) < len(s.Depths) && s.Depths[covered] > s.Depths[start] {
					covered = s.Tree.Seek(covered, int(s.Depths[start]))
				}
				if !visit(start, covered) {
					return
				}
			}
		}
	}
}

// CountMoved returns the number of nodes that moved themselves. It stops
// counting once past limit.
func (s *Store) CountMoved(limit int) (moved int) {
	spans, _ := s.stale.Merge(nil)
	for _, span := range spans {
		for tile := span.Start; tile < min(span.End, s.Tiles()) && moved <= limit; tile++ {
			moved += bits.OnesCount16(s.Tables[tile].With(kernel.Moved))
		}
	}
	return moved
}
