package render

import (
	"slices"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// arranger takes the slots that survived culling from tree order to draw order, in
// time that follows their number, whatever the size of the graph or the nesting of sorts.
//
// A subtree's slots are one stretch of the list, so putting siblings in another order shifts
// each stretch as a whole, and a slot moves by the sum of the shifts of the stretches around it.
type arranger struct {
	shifts []int32 // for each slot, how much further it moves than the one before
	spare  []slot.Slot
	pass   uint64 // counts the lists

	// The families around the slot at hand, outer ones first, and their units so far.
	open   []openFamily
	openAt []int32 // by ID: the place in open, if the family there is that node's
	heads  []slot.ID
	firsts []int32 // where each unit begins in the list
	path   []slot.ID

	heights []uint32
	rows    []heightRow // by ID
	groups  []slot.ID

	behind    []uint64
	met       bitset.Set // by ID
	stretches []stretch
}

// unit is the nearest subtree around a node that a sort moves as a whole.
type unit struct {
	head slot.ID
	// family is the parent that sorts it. It is negated for the children that are drawn
	// behind that parent, which are sorted among themselves.
	family slot.ID
}

type openFamily struct {
	family slot.ID
	base   int // of its units
}

// stretch is the places of a list from start up to, and without, end.
type stretch struct{ start, end int32 }

func (s *Scene) reorders() bool { return s.uses(layering) || s.uses(goingBehind) || s.sorts() }

func (s *Scene) sorts() bool { return s.uses(sortingByY) || s.uses(comparing) }

// arrange puts s.slots into draw order. Again says that much the same slots will come the next time.
func (s *Scene) arrange(again bool) {
	if len(s.slots) < 2 {
		return
	}
	if s.uses(goingBehind) {
		s.arrangeBehind()
	}
	if s.sorts() {
		s.arrangeSiblings(again)
	}
	if s.uses(layering) {
		s.arrangeLayers()
	}
}

func (s *Scene) beginShifts() {
	a := &s.arranger
	a.shifts = grow.Scratch(a.shifts, len(s.slots)+1)
	clear(a.shifts)
}

func (a *arranger) shift(part stretch, by int32) {
	a.shifts[part.start] += by
	a.shifts[part.end] -= by
}

func (s *Scene) applyShifts() {
	a := &s.arranger
	a.spare = grow.Scratch(a.spare, len(s.slots))
	shifts, moved, to := a.shifts[:len(s.slots)], a.spare, int32(-1)
	for i, at := range s.slots {
		to += shifts[i] + 1
		moved[to] = at
	}
	s.slots, a.spare = a.spare, s.slots
}

// arrangeBehind moves each subtree that is drawn behind its parent to the front of the parent's.
func (s *Scene) arrangeBehind() {
	a := &s.arranger
	a.met.Clear()
	a.met.Resize(len(s.inherited))
	keys := a.behind[:0]
	for _, at := range s.slots {
		for id := s.inherited[s.nodes.ID(at)].behind; id != slot.None && !a.met.Has(int(id)); id = s.inherited[s.nodes.Parent(id)].behind {
			a.met.Add(int(id))
			keys = append(keys, uint64(s.nodes.Slot(s.nodes.Parent(id)))<<32|uint64(s.nodes.Slot(id)))
		}
	}
	if a.behind = keys; len(keys) == 0 {
		return
	}
	s.beginShifts()
	var front int32
	for keys = s.sorting.keys.Sort(keys); len(keys) > 0; {
		parent := keys[0] >> 32
		front = s.seek(front, slot.Slot(parent))
		parts, total, last := a.stretches[:0], int32(0), front
		for ; len(keys) > 0 && keys[0]>>32 == parent; keys = keys[1:] {
			start, end := s.nodes.Subtree(s.nodes.ID(slot.Slot(uint32(keys[0]))))
			first := s.seek(last, start)
			last = s.seek(first, end)
			parts, total = append(parts, stretch{first, last}), total+last-first
		}
		last, a.stretches = front, parts
		moved := int32(0)
		for _, part := range parts {
			a.shift(stretch{last, part.start}, total-moved)
			a.shift(part, front+moved-part.start)
			last, moved = part.end, moved+part.end-part.start
		}
	}
	s.applyShifts()
}

// seek returns the first place of s.slots, from one on, that holds at or a later slot. It
// looks near first. The slots must be in tree order.
func (s *Scene) seek(from int32, at slot.Slot) int32 {
	rest, reach := s.slots[from:], 1
	for reach < len(rest) && rest[reach-1] < at {
		reach *= 2
	}
	found, _ := slices.BinarySearch(rest[:min(reach, len(rest))], at)
	return from + int32(found)
}

// arrangeSiblings finds the units of each family in one pass, and sorts them as the family ends.
func (s *Scene) arrangeSiblings(again bool) {
	a := &s.arranger
	fit(s, &a.openAt)
	s.beginShifts()
	a.pass++
	a.open = a.open[:0]
	heads, firsts, ids, units := a.heads[:0], a.firsts[:0], s.nodes.Tiles().IDs, s.units
	var last unit
	for i, at := range s.slots {
		switch u := units[ids[at]]; {
		case u.head == last.head:
		case u.family == last.family:
			last, heads, firsts = u, append(heads, u.head), append(firsts, int32(i))
		default:
			a.heads, a.firsts = heads, firsts
			s.enterUnit(u.head, int32(i), again)
			last, heads, firsts = u, a.heads, a.firsts
		}
	}
	a.heads, a.firsts = heads, firsts
	s.enterUnit(slot.None, int32(len(s.slots)), again)
	s.applyShifts()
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
	if a.path = path; head != slot.None {
		kept = int(a.openAt[parentOf(s.units[head].family)]) + 1
	}
	for ; len(a.open) > kept; a.open = a.open[:len(a.open)-1] {
		inner := a.open[len(a.open)-1]
		if len(a.heads)-inner.base > 1 {
			a.firsts = append(a.firsts, place)
			s.shiftUnits(inner.family, a.heads[inner.base:], a.firsts[inner.base:], again)
		}
		a.heads, a.firsts = a.heads[:inner.base], a.firsts[:inner.base]
	}
	if head != slot.None && a.heads[len(a.heads)-1] != head {
		a.heads, a.firsts = append(a.heads, head), append(a.firsts, place)
	}
	for _, head := range slices.Backward(path) {
		family := s.units[head].family
		a.openAt[parentOf(family)] = int32(len(a.open))
		a.open = append(a.open, openFamily{family, len(a.heads)})
		a.heads, a.firsts = append(a.heads, head), append(a.firsts, place)
	}
}

// shiftUnits works out how far each of a family's units moves among the others. Firsts ends
// with the end of the last.
func (s *Scene) shiftUnits(family slot.ID, heads []slot.ID, firsts []int32, again bool) {
	a, parent := &s.arranger, parentOf(family)
	switch {
	case s.inherited[parent].features.has(comparing):
		siblings := s.sorting.under(s.node(parent))
		s.sort(siblings)
		ranks := s.ranksOf(siblings)
		a.heights = grow.Scratch(a.heights, len(heads))
		for i, head := range heads {
			a.heights[i] = uint32(ranks[head])
		}
	case s.uses(sortingThrough):
		s.measureThrough(heads, parent)
	default:
		s.measureChildren(heads)
	}
	keys := s.sortByHeight(parent, again && family == parent)
	shifts, next := a.shifts, firsts[0]
	for _, key := range keys {
		start, end := firsts[uint32(key)], firsts[uint32(key)+1]
		shifts[start] += next - start
		shifts[end] -= next - start
		next += end - start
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
