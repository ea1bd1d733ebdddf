package render

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// arranger takes the slots that survived culling from tree order to draw order, in
// time that follows their number, whatever the size of the graph or the nesting of sorts.
//
// A unit is a child of a sorting parent, with all beneath it. In tree order a unit's
// slots are one stretch of the list, so sorting shifts each stretch as a whole, and
// a slot moves by the sum of the shifts of the units around it.
type arranger struct {
	units    []unit  // outer ones first; the first stands for the whole list
	unitAt   []int32 // by ID: the place in units, if the unit there has that ID
	families []*siblings
	spare    []slot.Slot
}

type unit struct {
	id                         slot.ID
	outer, first, count, shift int32
}

func (s *Scene) reorders() bool { return s.layered > 0 || len(s.sorting.parents) > 0 }

// arrange puts s.slots into draw order.
func (s *Scene) arrange() {
	if len(s.slots) > 1 && len(s.sorting.parents) > 0 {
		s.arrangeSiblings()
	}
	if len(s.slots) > 1 && s.layered > 0 {
		s.arrangeLayers()
	}
}

func (s *Scene) arrangeSiblings() {
	a := &s.arranger
	s.findUnits()
	for _, family := range a.families {
		s.shiftUnits(family)
	}
	for i := 1; i < len(a.units); i++ {
		a.units[i].shift += a.units[a.units[i].outer].shift
	}
	a.spare = grow.Scratch(a.spare, len(s.slots))
	for i, at := range s.slots {
		a.spare[int32(i)+a.units[a.unitAt[s.inherited[s.nodes.ID(at)].unit]].shift] = at
	}
	s.slots, a.spare = a.spare, s.slots
}

func (a *arranger) has(id slot.ID) bool {
	return int(a.unitAt[id]) < len(a.units) && a.units[a.unitAt[id]].id == id
}

// findUnits lists the units that hold a slot, measures them, and tells each family its own.
func (s *Scene) findUnits() {
	a := &s.arranger
	fit(s, &a.unitAt)
	for _, family := range a.families {
		family.shown = family.shown[:0]
	}
	clear(a.families)
	a.units, a.families = append(a.units[:0], unit{}), a.families[:0]
	for i, at := range s.slots {
		innermost, known := s.inherited[s.nodes.ID(at)].unit, len(a.units)
		id := innermost
		for ; !a.has(id); id = s.inherited[s.nodes.Parent(id)].unit {
			a.units = append(a.units, unit{id: id, first: int32(i)})
		}
		slices.Reverse(a.units[known:])
		for at, outer := int32(known), a.unitAt[id]; int(at) < len(a.units); at, outer = at+1, at {
			u := &a.units[at]
			u.outer, a.unitAt[u.id] = outer, at
			family := s.siblingsOf(u.id)
			if len(family.shown) == 0 {
				a.families = append(a.families, family)
			}
			family.shown = append(family.shown, uint64(at))
		}
		a.units[a.unitAt[innermost]].count++
	}
	for i := len(a.units) - 1; i > 0; i-- {
		a.units[a.units[i].outer].count += a.units[i].count
	}
}

// shiftUnits works out how far each of a family's units moves among the others.
func (s *Scene) shiftUnits(family *siblings) {
	if len(family.shown) < 2 {
		return
	}
	s.sort(family)
	a := &s.arranger
	next := a.units[family.shown[0]].first
	place := func(u *unit) { u.shift, next = next-u.first, next+u.count }
	// With many in view, a pass over all of them is cheaper than a sort of those.
	if 4*len(family.shown) > len(family.order) {
		for _, n := range family.order {
			if id := idOf(n); a.has(id) {
				place(&a.units[a.unitAt[id]])
			}
		}
		return
	}
	keys, ranks := s.sorting.keys.Buffer(len(family.shown)), s.ranksOf(family)
	for i, at := range family.shown {
		keys[i] = uint64(ranks[a.units[at].id])<<32 | at
	}
	for _, key := range s.sorting.keys.Sort(keys) {
		place(&a.units[uint32(key)])
	}
}

// arrangeLayers sorts the slots outside layer 0, and puts them around the others.
func (s *Scene) arrangeLayers() {
	a := &s.arranger
	keys, below := s.sorting.keys.Buffer(len(s.slots))[:0], 0
	for i, at := range s.slots {
		if layer := s.inherited[s.nodes.ID(at)].layer; layer != 0 {
			keys = append(keys, uint64(uint32(layer)^1<<31)<<32|uint64(i))
			below += count(layer < 0)
		}
	}
	if len(keys) == 0 {
		return
	}
	const taken = -1
	a.spare = grow.Scratch(a.spare, len(s.slots))
	for i, key := range s.sorting.keys.Sort(keys) {
		if i >= below {
			i += len(s.slots) - len(keys)
		}
		a.spare[i], s.slots[uint32(key)] = s.slots[uint32(key)], taken
	}
	for _, at := range s.slots {
		if at != taken {
			a.spare[below] = at
			below++
		}
	}
	s.slots, a.spare = a.spare, s.slots
}
