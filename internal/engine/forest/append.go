package forest

import (
	"math/bits"
)

// Append is Insert for a last child, but puts it in order at once, which saves moving it
// later. It may slide a few neighbours. If that would not do, it changes nothing and reports false.
func (f *Forest) Append(id, parent ID) (Slot, bool) {
	prev := f.Links[parent].Last
	if !f.mayAppend(parent, prev) {
		return 0, false
	}
	at := f.slotAfter(parent, prev, 1)
	if at >= f.end {
		if (at+1)&(f.spacing-1) == 0 {
			at++
		}
		if at >= f.appendLimit() {
			return 0, false
		}
		f.end = at + 1
	} else if at = f.openNear(at); at < 0 {
		return 0, false
	}
	f.Links[id].Family = 1
	f.link(id, parent, none)
	f.IDs[at], f.Slots[id] = id, at
	f.flipTaken(at)
	f.floors.admit(at, f.Depths[f.Slots[parent]]+1)
	f.len++
	f.edits++
	return at, true
}

// mayAppend reports whether a child after prev has its place among the nodes in order.
func (f *Forest) mayAppend(parent, prev ID) bool {
	return !f.reordered && !f.mustRebuild && parent != none && !f.staged(parent) && !f.staged(prev)
}

// appendLimit leaves room for the nodes that have to wait.
func (f *Forest) appendLimit() Slot {
	if f.stageEnd != 0 {
		return f.stageStart
	}
	return Slot(len(f.IDs) - f.leastFree())
}

// openNear is openGap for one slot, if there is a gap close by. Otherwise it returns −1.
func (f *Forest) openNear(point Slot) Slot {
	const near = 15
	word := int(point >> 4)
	// In a large forest, the cache misses of many insertions overlap if they wait.
	if word == 0 || point+near >= f.appendLimit() || f.len > cachedNodes {
		return -1
	}
	words := (*[3]uint16)(f.Taken[word-1:])
	gaps := ^uint32((uint64(words[0]) | uint64(words[1])<<16 | uint64(words[2])<<32) >> (point & 15))
	left, right := Slot(bits.LeadingZeros16(uint16(gaps))), Slot(bits.TrailingZeros16(uint16(gaps>>16)))
	count := min(left, right)
	if count > near {
		return -1
	}
	r, gap, opened := run{point + 1, point, count}, point+count, point
	if left < right {
		r, gap, opened = run{point - count - 1, point - count, count}, point-count-1, point-1
	}
	if f.fetch.follow(point, 1); count > 0 {
		f.slide(r)
		f.noteShifted(count)
		f.end = max(f.end, gap+1)
		// The least depth of a group changes only if a node has crossed its border.
		if gap>>4 != opened>>4 {
			f.floors.refresh(min(gap, opened), max(gap, opened)+1)
		}
	}
	return opened
}
