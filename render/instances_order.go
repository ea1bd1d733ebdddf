package render

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// instanceOrder says which record each drawn node has. In tree order that is the one of its slot.
// In another order the drawn nodes take the same records, so a sort changes only those of its own subtree.
type instanceOrder struct {
	arranged bool
	known    bool     // the rest is as of the last update
	version  uint64   // the scene's changes of order
	edits    uint64   // and those of the tree
	confined bool     // each node has the record of its own slot, or one of its outermost sorted subtree
	drawn    []uint16 // by tile
	places   []int32  // by slot
	taken    []slot.Slot
}

// arrange moves the records of the nodes whose place in the order has changed.
func (b *Instances) arrange(tiles int) {
	s, o, stale := b.scene, &b.order, &b.watcher.Tiles
	o.drawn, o.places = grow.AtLeast(o.drawn, tiles), grow.AtLeast(o.places, tiles*kernel.Lanes)
	known := o.known && o.version == s.sorting.version
	sameNodes := known && o.edits == s.sorting.edits
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(tile + 1) {
		sameNodes = !replace(&o.drawn[tile], s.nodes.Drawn(tile)) && sameNodes && b.holdsSameNodes(tile)
	}
	// A comparator may panic.
	o.known = false
	switch {
	case sameNodes:
		if s.sorts() {
			b.sortAgain(tiles)
		}
	case known && o.confined && b.staleAreConfined(tiles):
		b.arrangeAroundEdits(tiles)
	default:
		b.arrangeSlots(kernel.Slice{End: s.nodes.End()}, false)
		o.confined = !s.uses(layering) && (!s.uses(goingBehind) || !slices.ContainsFunc(s.slots, s.goesBehindOutsideSorts))
	}
	o.known, o.version, o.edits = true, s.sorting.version, s.sorting.edits
}

// goesBehindOutsideSorts reports whether the node in a slot, or an ancestor, is drawn behind a parent that is in no sorted subtree.
func (s *Scene) goesBehindOutsideSorts(at slot.Slot) bool {
	h := &s.inherited[s.nodes.ID(at)]
	if h.sorter != slot.None {
		h = &s.inherited[h.sorter]
	}
	return h.behind != slot.None
}

func (b *Instances) staleAreConfined(tiles int) bool {
	s, stale := b.scene, &b.watcher.Tiles
	if s.uses(layering) {
		return false
	}
	for tile := stale.Next(0); uint(tile) < uint(tiles) && s.uses(goingBehind); tile = stale.Next(tile + 1) {
		for lanes := b.order.drawn[tile]; lanes != 0; lanes &= lanes - 1 {
			if s.goesBehindOutsideSorts(slot.Slot(tile*kernel.Lanes + bits.TrailingZeros16(lanes))) {
				return false
			}
		}
	}
	return true
}

// arrangeAroundEdits hands out anew the records of the stale tiles, and of the sorted subtrees that they touch.
func (b *Instances) arrangeAroundEdits(tiles int) {
	s, stale := b.scene, &b.watcher.Tiles
	var done slot.Slot
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(max(tile+1, int(done>>4))) {
		// The node before the tile counts too: its subtree may have lost the nodes that it had there.
		at := max(done, slot.Slot(tile*kernel.Lanes-1))
		for at > done && s.nodes.ID(at) == slot.None {
			at--
		}
		for ; int(at>>4) <= tile; at = done {
			done = b.arrangeFrom(at)
		}
	}
}

// arrangeFrom arranges the outermost sorted subtree around a slot, or else that slot alone, and returns where that ends.
func (b *Instances) arrangeFrom(at slot.Slot) slot.Slot {
	s := b.scene
	sorter := s.inherited[s.nodes.ID(at)].sorter
	if sorter == slot.None {
		b.order.places[at] = int32(at)
		return at + 1
	}
	start, end := s.nodes.Subtree(sorter)
	b.arrangeSlots(kernel.Slice{Start: start, End: end}, false)
	return end
}

func (b *Instances) holdsSameNodes(tile int) bool {
	for lanes := b.order.drawn[tile]; lanes != 0; lanes &= lanes - 1 {
		at := slot.Slot(tile*kernel.Lanes + bits.TrailingZeros16(lanes))
		if b.Records[b.order.places[at]].Index != indexOf(b.scene.nodes.ID(at)) {
			return false
		}
	}
	return true
}

// sortAgain arranges each outermost sorted subtree in which something may have moved.
func (b *Instances) sortAgain(tiles int) {
	s, stale := b.scene, &b.watcher.Tiles
	var done slot.Slot
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(max(tile+1, int(done>>4))) {
		for at := max(done, slot.Slot(tile*kernel.Lanes)); int(at>>4) == tile; at = max(at+1, done) {
			if sorter := s.inherited[s.nodes.ID(at)].sorter; sorter != slot.None {
				start, end := s.nodes.Subtree(sorter)
				b.arrangeSlots(kernel.Slice{Start: start, End: end}, true)
				done = end
			}
		}
	}
}

// arrangeSlots hands out records to the nodes in some slots, in draw order: with keepRecords
// the records that those nodes have, and otherwise the ones that are numbered as their slots.
func (b *Instances) arrangeSlots(slots kernel.Slice, keepRecords bool) {
	s, o := b.scene, &b.order
	s.runs = s.runs[:0]
	for tile := slots.Tiles().Start; tile < slots.Tiles().End; tile++ {
		s.runs = append(s.runs, kernel.Run{Tile: int32(tile), Lanes: o.drawn[tile] & slots.Lanes(tile)})
	}
	s.listSlots(s.runs)
	if o.taken = append(o.taken[:0], s.slots...); keepRecords {
		set, next := s.emptySlotSet(), -1
		for _, at := range s.slots {
			set.Add(int(o.places[at]))
		}
		for i := range o.taken {
			next = set.Next(next + 1)
			o.taken[i] = slot.Slot(next)
		}
	}
	s.arrange(true)
	for i, at := range s.slots {
		if replace(&o.places[at], int32(o.taken[i])) {
			b.write(int(o.taken[i]), at)
		}
	}
}
