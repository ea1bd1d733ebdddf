package render

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
)

// arrangeSiblings finds the units of each family in one pass, and sorts them as the family ends.
func (s *Scene) arrangeSiblings(again bool) {
	a := &s.arranger
	fit(s, &a.openAt)
	a.pass++
	a.open, a.units = a.open[:0], 0
	tiles := s.nodes.Tiles()
	for place := 0; place < len(s.slots); {
		u := s.units[tiles.IDs[s.slots[place]]]
		s.enterUnit(u.head, int32(place), again)
		place = s.addSiblings(&tiles, u, place+1)
	}
	s.enterUnit(slot.None, int32(len(s.slots)), again)
	s.applyShifts()
}

// addSiblings goes on from a place for as long as the family is that of the last unit, and returns where it is another.
func (s *Scene) addSiblings(tiles *draw.Tiles, last unit, place int) int {
	a := &s.arranger
	a.makeRoom(len(s.slots) - place)
	n, slots, units, ids, locals := a.units, s.slots, s.units, tiles.IDs, tiles.Locals
	heads := a.heads
	firsts, heights := a.firsts[:len(heads)], a.heights[:len(heads)]
	for ; place < len(slots); place++ {
		at := slots[place]
		id := ids[at]
		u := units[id]
		if u.head == last.head {
			continue
		}
		if u.family != last.family {
			break
		}
		last = u
		if u.head != id {
			at = s.nodes.Slot(u.head)
		}
		heads[n], firsts[n], heights[n] = u.head, int32(place), radix.Ordinal(locals[at>>4].TY[at&15])
		n++
	}
	a.units = n
	return place
}

// makeRoom leaves room for the end of the last unit too.
func (a *arranger) makeRoom(units int) {
	if need := a.units + units + 1; need > len(a.heads) {
		a.heads = grow.AtLeast(a.heads, need)
		a.firsts, a.heights = grow.Exactly(a.firsts, len(a.heads)), grow.Exactly(a.heights, len(a.heads))
	}
}

func (s *Scene) addUnit(head slot.ID, place int32) {
	a := &s.arranger
	a.makeRoom(1)
	a.heads[a.units], a.firsts[a.units], a.heights[a.units] = head, place, s.heightOf(head)
	a.units++
}

func parentOf(family slot.ID) slot.ID { return max(family, -family) }

func (a *arranger) isOpen(family slot.ID) bool {
	at := int(a.openAt[parentOf(family)])
	return at < len(a.open) && a.open[at].family == family
}

// enterUnit ends the families that are not around a unit which begins at a place, and opens those that are.
func (s *Scene) enterUnit(head slot.ID, place int32, again bool) {
	a := &s.arranger
	path, kept := a.path[:0], 0
	for ; head != slot.None && !a.isOpen(s.units[head].family); head = s.units[parentOf(s.units[head].family)].head {
		path = append(path, head)
	}
	a.path = path
	if head != slot.None {
		kept = int(a.openAt[parentOf(s.units[head].family)]) + 1
	}
	for ; len(a.open) > kept; a.open = a.open[:len(a.open)-1] {
		inner := a.open[len(a.open)-1]
		a.firsts[a.units] = place
		if a.units-inner.base > 1 {
			s.moveUnits(s.sortUnits(inner, again), a.firsts[inner.base:a.units+1])
		}
		a.units = inner.base
	}
	if head != slot.None && a.heads[a.units-1] != head {
		s.addUnit(head, place)
	}
	for _, head := range slices.Backward(path) {
		family := s.units[head].family
		a.openAt[parentOf(family)] = int32(len(a.open))
		a.open = append(a.open, openFamily{family, a.units})
		s.addUnit(head, place)
	}
}

// sortUnits returns, in order, a key for each unit of the innermost family, with its place among them below.
func (s *Scene) sortUnits(inner openFamily, again bool) []uint64 {
	a, parent := &s.arranger, parentOf(inner.family)
	heads, heights := a.heads[inner.base:a.units], a.heights[inner.base:a.units]
	if s.inherited.at(parent).features.has(comparing) {
		return s.sortByComparator(heads, parent, again)
	}
	if s.uses(sortingThrough) {
		s.measureThrough(heights, heads, parent)
	}
	return s.sortByHeight(heights, parent, again && inner.family == parent)
}

// moveUnits puts units into the order of their keys. Firsts ends with the end of the last.
func (s *Scene) moveUnits(keys []uint64, firsts []int32) {
	a, next := &s.arranger, firsts[0]
	// Single slots have no shifts inside them, and can change places at once.
	if slots := s.slots[next:firsts[len(keys)]]; len(slots) == len(keys) {
		a.spare = append(a.spare[:0], slots...)
		unsorted := a.spare
		for i, key := range keys {
			slots[i] = unsorted[uint32(key)]
		}
		return
	}
	s.beginShifts()
	for _, key := range keys {
		part := stretch{firsts[uint32(key)], firsts[uint32(key)+1]}
		a.shift(part, next-part.start)
		next += part.end - part.start
	}
}
