package store

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// A subtree is a range of slots, so its bounds are a range query. The box levels
// answer that in logarithmic time whatever the tree's shape, and a moved leaf
// refreshes one box on each level instead of one for each ancestor.

func noBounds() affine.Rect {
	nan := float32(math.NaN())
	return affine.Rect{Min: affine.Vec{X: nan, Y: nan}, Max: affine.Vec{X: nan, Y: nan}}
}

func boxTile(box affine.Rect) (tile kernel.Boxes) {
	for lane := range kernel.Lanes {
		tile.Set(lane, box)
	}
	return tile
}

// SetBounds gives a node its local box, or takes it away if that is empty.
func (s *Store) SetBounds(at slot.Slot, box affine.Rect) {
	if box.Empty() {
		if s.BoxLevels == nil {
			return
		}
		box = noBounds()
	}
	if s.BoxLevels == nil {
		s.resizeBoxes()
	}
	tile, lane := kernel.Locate(at)
	s.LocalBoxes[tile].Set(lane, box)
	s.unboxed.Mark(tile)
}

// BoundsOf returns a node's local box, which is empty if it has none.
func (s *Store) BoundsOf(at slot.Slot) affine.Rect {
	if s.BoxLevels == nil {
		return noBounds()
	}
	tile, lane := kernel.Locate(at)
	return s.LocalBoxes[tile].Get(lane)
}

// SetStanding sets a node's Concealed and Detached flags.
func (s *Store) SetStanding(at slot.Slot, standing kernel.Flags) {
	flags := s.Flags(at)
	*flags = *flags&^(kernel.Concealed|kernel.Detached) | standing
	if s.BoxLevels != nil {
		s.unboxed.Mark(int(at / kernel.Lanes))
	}
}

// Around returns the box around all world boxes from start to end, which is empty
// if there are none. The store must be idle.
func (s *Store) Around(start, end slot.Slot) affine.Rect {
	box, lo, hi := kernel.NoBox(), int(start), int(end)
	for _, level := range s.BoxLevels {
		first, last := lo/kernel.Lanes, (hi-1)/kernel.Lanes
		if first == last {
			return level[first].Around(box, lo%kernel.Lanes, hi-first*kernel.Lanes)
		}
		box = level[first].Around(box, lo%kernel.Lanes, kernel.Lanes)
		box = level[last].Around(box, 0, hi-last*kernel.Lanes)
		if lo, hi = first+1, last; lo == hi {
			break
		}
	}
	return box
}

func (s *Store) resizeBoxes() {
	tiles, nothing := len(s.Tables), boxTile(kernel.NoBox())
	s.LocalBoxes = slot.Resized(s.LocalBoxes, tiles, boxTile(noBounds()))
	s.WorldBoxes = slot.Resized(s.WorldBoxes, tiles, nothing)
	s.unboxed.Resize(tiles)
	s.BoxLevels = [][]kernel.Boxes{s.WorldBoxes}
	for inner := s.WorldBoxes; len(inner) > 1; {
		outer := slot.Resized(nil, (len(inner)+kernel.Lanes-1)/kernel.Lanes, nothing)
		s.Kernel.Enclose(outer, inner, []kernel.Span{{End: len(inner)}})
		s.BoxLevels, inner = append(s.BoxLevels, outer), outer
	}
}

// bound refreshes the first two levels.
func (s *Store) bound(spans []kernel.Span) {
	s.Kernel.Bound(&s.Columns, spans)
	s.Kernel.Enclose(s.BoxLevels[1], s.BoxLevels[0], spans)
}

// encloseAbove refreshes the further levels, and overwrites spans.
func (s *Store) encloseAbove(spans []kernel.Span) {
	for level := 2; level < len(s.BoxLevels); level++ {
		above := spans[:0]
		for _, span := range spans {
			start, end := span.Start/kernel.Lanes, (span.End+kernel.Lanes-1)/kernel.Lanes
			if n := len(above); n > 0 && above[n-1].End >= start {
				above[n-1].End = end
			} else {
				above = append(above, kernel.Span{Start: start, End: end})
			}
		}
		spans = above
		s.Kernel.Enclose(s.BoxLevels[level], s.BoxLevels[level-1], spans)
	}
}

// refreshUnboxed follows changes of structure, visibility and bounds.
func (s *Store) refreshUnboxed(swept bool) {
	if s.unboxed.Empty() {
		return
	}
	done := 0
	if swept {
		done = s.Tiles()
	}
	spans, _ := s.unboxed.Merge(func(tile int) int {
		if tile < done {
			return tile
		}
		return tile + 1
	})
	s.bound(spans)
	s.encloseAbove(spans)
	s.unboxed.Clear()
}
