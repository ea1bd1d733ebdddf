package render

import (
	"math/bits"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// instanceOrder says which record each drawn node has. In tree order that is the one of its slot.
// In another order the drawn nodes take the same records, so a sort changes only those of its own subtree.
type instanceOrder struct {
	arranged bool
	known    bool     // the rest is as of the last update
	version  uint64   // the scene's changes of order, and of the tree
	drawn    []uint16 // by tile
	places   []int32  // by slot
	taken    []slot.Slot
}

// arrange moves the records of the nodes whose place in the order has changed.
func (b *Instances) arrange(tiles int) {
	s, o, stale := b.scene, &b.order, &b.watcher.Tiles
	o.drawn, o.places = grow.AtLeast(o.drawn, tiles), grow.AtLeast(o.places, tiles*kernel.Lanes)
	same := o.known && o.version == s.sorting.version+s.sorting.edits
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(tile + 1) {
		same = !replace(&o.drawn[tile], s.nodes.Drawn(tile)) && same && b.holdsSameNodes(tile)
	}
	// A comparator may panic.
	if o.known = false; !same {
		b.arrangeSlots(kernel.Slice{End: s.nodes.End()}, false)
	} else if s.sorts() {
		b.sortAgain(tiles)
	}
	o.known, o.version = true, s.sorting.version+s.sorting.edits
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

// arrangeSlots hands out, in draw order, the records that some slots have, or else those of the slots themselves.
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
