package store

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// A subtree is a range of slots, so its bounds are a range query. The levels of boxes answer that
// in logarithmic time whatever the tree's shape, and a moved leaf refreshes one box on each level
// instead of one for each ancestor.

func boxTile(box affine.Rect) (tile kernel.Boxes) {
	for lane := range kernel.Lanes {
		tile.Set(lane, box)
	}
	return tile
}

// SetBounds gives a node its local box, or takes it away if that is empty.
func (s *Store) SetBounds(at slot.Slot, box affine.Rect) {
	if box.Empty() {
		if s.boxes == nil {
			return
		}
		box = kernel.NoBoundsBox()
	}
	if s.boxes == nil {
		s.makeBoxes()
	}
	tile, lane := kernel.Locate(at)
	s.c.LocalBoxes[tile].Set(lane, box)
	s.markTile(at)
	s.boundsEdits++
}

// BoundsEdits counts how often bounds were set.
func (s *Store) BoundsEdits() uint64 { return s.boundsEdits }

// Boxes returns the levels of world boxes, which must not be changed.
func (s *Store) Boxes() [][]kernel.Boxes { return s.boxes }

func (s *Store) makeBoxes() {
	s.c.LocalBoxes = grow.Filled(nil, len(s.c.World), boxTile(kernel.NoBoundsBox()))
	s.listArrays()
	s.resizeBoxes()
}

// Bounds returns a node's local box, which is empty if it has none.
func (s *Store) Bounds(at slot.Slot) affine.Rect {
	if s.boxes == nil {
		return kernel.NoBoundsBox()
	}
	tile, lane := kernel.Locate(at)
	return s.c.LocalBoxes[tile].Get(lane)
}

// WorldBounds returns the box around a live node's own bounds in the world, hidden or not.
// It is empty if there is none.
func (s *Store) WorldBounds(id slot.ID) affine.Rect {
	at := s.c.Slots[id]
	if s.boxes != nil && s.Idle() && s.c.Flags[at]&kernel.Concealed == 0 {
		return s.c.WorldBoxes[at.Tile()].Get(int(at))
	}
	local := s.Bounds(at)
	if local.Empty() {
		return local
	}
	var world affine.Matrix
	s.composeWorld(&world, id)
	return kernel.WorldBox(world, local)
}

// Around returns the box around all world boxes from start to end, which is empty
// if there are none. The store must be idle.
func (s *Store) Around(start, end slot.Slot) affine.Rect {
	box, lo, hi := kernel.NoBox(), int(start), int(end)
	for _, level := range s.boxes {
		first, last := lo/kernel.Lanes, (hi-1)/kernel.Lanes
		if first == last {
			return level[first].Around(box, lo%kernel.Lanes, hi-first*kernel.Lanes)
		}
		box = level[first].Around(box, lo%kernel.Lanes, kernel.Lanes)
		box = level[last].Around(box, 0, hi-last*kernel.Lanes)
		lo, hi = first+1, last
		if lo == hi {
			break
		}
	}
	return box
}

func (s *Store) resizeBoxes() {
	nothing := boxTile(kernel.NoBox())
	s.c.WorldBoxes = grow.Filled(s.c.WorldBoxes, len(s.c.World), nothing)
	s.boxes = [][]kernel.Boxes{s.c.WorldBoxes}
	for tiles := len(s.c.World); tiles > 1; {
		tiles = (tiles + kernel.Lanes - 1) / kernel.Lanes
		s.boxes = append(s.boxes, grow.Filled(nil, tiles, nothing))
	}
	s.enclose(1, []dirty.Range{{End: len(s.c.World)}})
}

// refreshBoxes follows a change of some tiles, and overwrites the list of them. A sweep has made
// the first two levels itself, for the tiles in use.
func (s *Store) refreshBoxes(spans []dirty.Range, swept bool) {
	unbounded := spans
	if swept && len(spans) > 0 {
		unbounded = []dirty.Range{{Start: int(s.Tiles()), End: spans[len(spans)-1].End}}
	}
	inBatches(s.batch.spans[:], unbounded, batchTiles, s.bound)
	s.enclose(2, enclosing(spans))
}

// bound refreshes the first two levels.
func (s *Store) bound(spans []kernel.Span) {
	s.kernel.Bound(&s.c, spans)
	s.kernel.Enclose(s.boxes[1], s.boxes[0], spans)
}

// enclose refreshes the levels from one on, given the changed tiles of the level beneath it.
func (s *Store) enclose(level int, spans []dirty.Range) {
	for ; level < len(s.boxes); level, spans = level+1, enclosing(spans) {
		inBatches(s.batch.spans[:], spans, batchTiles, func(spans []kernel.Span) {
			s.kernel.Enclose(s.boxes[level], s.boxes[level-1], spans)
		})
	}
}

// enclosing turns tiles of one level into those of the next that enclose them, in place.
func enclosing(spans []dirty.Range) []dirty.Range {
	above := spans[:0]
	for _, span := range spans {
		start, end := span.Start/kernel.Lanes, (span.End+kernel.Lanes-1)/kernel.Lanes
		if last := len(above) - 1; last >= 0 && above[last].End >= start {
			above[last].End = end
		} else {
			above = append(above, dirty.Range{Start: start, End: end})
		}
	}
	return above
}
