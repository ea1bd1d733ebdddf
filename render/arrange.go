package render

import (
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
	shifts []int32 // for each slot, how much further it moves than the one before; empty if none moves
	spare  []slot.Slot
	pass   uint64 // counts the lists

	// The families around the slot at hand, outer ones first, and their units so far.
	open    []openFamily
	openAt  []int32 // by ID: the place in open, if the family there is that node's
	units   int
	heads   []slot.ID
	firsts  []int32  // where each unit begins in the list
	heights []uint32 // the ordinal of each head's y
	path    []slot.ID

	rows   []heightRow // by ID
	groups []slot.ID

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
	s.arranger.shifts = s.arranger.shifts[:0]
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
	if a := &s.arranger; len(a.shifts) == 0 {
		a.shifts = grow.Scratch(a.shifts, len(s.slots)+1)
		clear(a.shifts)
	}
}

func (a *arranger) shift(part stretch, by int32) {
	a.shifts[part.start] += by
	a.shifts[part.end] -= by
}

func (s *Scene) applyShifts() {
	a := &s.arranger
	if len(a.shifts) == 0 {
		return
	}
	a.spare = grow.Scratch(a.spare, len(s.slots))
	shifts, moved, to := a.shifts[:len(s.slots)], a.spare, int32(-1)
	for i, at := range s.slots {
		to += shifts[i] + 1
		moved[to] = at
	}
	s.slots, a.spare, a.shifts = a.spare, s.slots, a.shifts[:0]
}
