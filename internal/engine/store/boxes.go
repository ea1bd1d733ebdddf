package store

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// boxes is the world boxes. A subtree is a range of slots, so its bounds are a range query. The box levels
// answer that in logarithmic time whatever the tree's shape, and a moved leaf
// refreshes one box on each level instead of one for each ancestor.
type boxes struct {
	// levels starts with the world boxes. Each further level has one box around each tile of
	// the level before, and the last is one tile. It is nil until a node has bounds.
	levels [][]kernel.Boxes
	stale  dirty.Set // tiles whose world boxes are out of date, though their worlds may not be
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
		if s.boxes.levels == nil {
			return
		}
		box = kernel.NoBoundsBox()
	}
	if s.boxes.levels == nil {
		s.makeBoxes()
	}
	tile, lane := kernel.Locate(at)
	s.c.LocalBoxes[tile].Set(lane, box)
	s.boxes.stale.Mark(tile)
}

func (s *Store) makeBoxes() {
	s.c.LocalBoxes = grow.Filled(nil, len(s.c.World), boxTile(kernel.NoBoundsBox()))
	s.fitScratch()
	s.resizeBoxes()
}

// Bounds returns a node's local box, which is empty if it has none.
func (s *Store) Bounds(at slot.Slot) affine.Rect {
	if s.boxes.levels == nil {
		return kernel.NoBoundsBox()
	}
	tile, lane := kernel.Locate(at)
	return s.c.LocalBoxes[tile].Get(lane)
}

// WorldBounds returns the box around a live node's own bounds in the world, hidden or not.
// It is empty if there is none.
func (s *Store) WorldBounds(id slot.ID) affine.Rect {
	at := s.c.Slots[id]
	if s.boxes.levels != nil && s.Idle() && s.c.Flags[at]&kernel.Concealed == 0 {
		return s.c.WorldBoxes[at>>4].Get(int(at))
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
	for _, level := range s.boxes.levels {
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
	tiles, nothing := len(s.c.World), boxTile(kernel.NoBox())
	s.c.WorldBoxes = grow.Filled(s.c.WorldBoxes, tiles, nothing)
	s.boxes.stale.Resize(tiles)
	for _, w := range s.tileWatchers {
		w.Tiles.Resize(tiles)
	}
	s.boxes.levels = [][]kernel.Boxes{s.c.WorldBoxes}
	for inner := s.c.WorldBoxes; len(inner) > 1; {
		outer := grow.Filled(nil, (len(inner)+kernel.Lanes-1)/kernel.Lanes, nothing)
		inPieces([]kernel.Span{{End: len(inner)}}, func(spans []kernel.Span) { s.kernel.Enclose(outer, inner, spans) })
		s.boxes.levels, inner = append(s.boxes.levels, outer), outer
	}
}

// bound refreshes the first two levels.
func (s *Store) bound(spans []kernel.Span) {
	s.kernel.Bound(&s.c, spans)
	s.kernel.Enclose(s.boxes.levels[1], s.boxes.levels[0], spans)
}

// encloseAbove refreshes the further levels, and overwrites spans.
func (s *Store) encloseAbove(spans []kernel.Span) {
	for level := 2; level < len(s.boxes.levels); level++ {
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
		inPieces(spans, func(spans []kernel.Span) { s.kernel.Enclose(s.boxes.levels[level], s.boxes.levels[level-1], spans) })
	}
}

// refreshBoxes follows changes of structure, visibility and bounds, in the tiles from done on.
func (s *Store) refreshBoxes(done int) {
	if s.boxes.stale.Empty() {
		return
	}
	spans, _ := s.boxes.stale.Merge(nil)
	for len(spans) > 0 && spans[0].End <= done {
		spans = spans[1:]
	}
	inPieces(spans, s.bound)
	s.encloseAbove(spans)
	s.boxes.stale.Clear()
}

// inPieces is inBatches, but cuts a long span too. It leaves spans as they were.
func inPieces(spans []kernel.Span, do func([]kernel.Span)) {
	inBatches(spans, func(batch []kernel.Span) {
		whole := batch[0]
		for batch[0].End-batch[0].Start > batchTiles {
			batch[0].End = batch[0].Start + batchTiles
			do(batch)
			batch[0] = kernel.Span{Start: batch[0].End, End: whole.End}
		}
		do(batch)
		batch[0] = whole
	})
}

// reshape follows a change of the nodes in a tile.
func (s *Store) reshape(tile int) {
	if s.c.LocalBoxes != nil {
		s.boxes.stale.Mark(tile)
	}
}

func (s *Store) reshapeAll(start, count slot.Slot) {
	for tile := start >> 4; s.c.LocalBoxes != nil && tile <= (start+count-1)>>4; tile++ {
		s.boxes.stale.Mark(int(tile))
	}
}
