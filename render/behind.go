package render

import (
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// arrangeBehind moves each subtree that is drawn behind its parent to the front of the parent's.
func (s *Scene) arrangeBehind() {
	a := &s.arranger
	a.met.Clear()
	a.met.Resize(len(s.paints))
	keys := a.behind[:0]
	// A subtree that holds every slot has nothing to change places with, nor has any around it.
	holdsAll := func(id slot.ID) bool {
		if s.nodes.Slot(id) > s.slots[0] {
			return false
		}
		_, end := s.nodes.Subtree(id)
		return end > s.slots[len(s.slots)-1]
	}
	for _, at := range s.slots {
		for id := s.inherited.at(s.nodes.ID(at)).behind; id != slot.None && !a.met.Has(int(id)); id = s.inherited.at(s.nodes.Parent(id)).behind {
			a.met.Add(int(id))
			if holdsAll(id) {
				break
			}
			keys = append(keys, uint64(s.nodes.Slot(s.nodes.Parent(id)))<<32|uint64(s.nodes.Slot(id)))
		}
	}
	a.behind = keys
	if len(keys) == 0 {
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
