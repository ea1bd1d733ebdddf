package layout

import (
	"math/bits"
)

// Append is Insert for a last child, but puts it in order at once, which saves moving it
// later. It may slide a few neighbours. If that would not do, it changes nothing and reports false.
func (t *Tree) Append(id, parent ID) (Slot, bool) {
	prev := t.Links[parent].Last
	if !t.mayAppend(parent, prev) {
		return 0, false
	}
	at := t.slotAfter(parent, prev, 1)
	if at >= t.end {
		if (at+1)&(t.spacing-1) == 0 {
			at++
		}
		if at >= t.appendLimit() {
			return 0, false
		}
		t.end = at + 1
	} else {
		at = t.openNear(at)
	}
	if at < 0 {
		return 0, false
	}
	t.Links[id].Family = 1
	t.link(id, parent, None)
	t.IDs[at], t.Slots[id] = id, at
	t.flipTaken(at)
	t.floors.admit(at, t.Depths[t.Slots[parent]]+1)
	t.len++
	t.edits++
	return at, true
}

// mayAppend reports whether a child after prev has its place among the nodes in order.
func (t *Tree) mayAppend(parent, prev ID) bool {
	return !t.reordered && !t.mustRebuild && parent != None && !t.staged(parent) && !t.staged(prev)
}

// appendLimit leaves room for the nodes that have to wait.
func (t *Tree) appendLimit() Slot {
	if t.stageEnd != 0 {
		return t.stageStart
	}
	return Slot(len(t.IDs) - t.leastFree())
}

// openNear is openGap for one slot, if there is a gap close by. Otherwise it returns −1.
func (t *Tree) openNear(point Slot) Slot {
	const near, cachedNodes = 15, 8192
	word := int(point >> 4)
	// In a large forest, the cache misses of many insertions overlap if they wait.
	if word == 0 || point+near >= t.appendLimit() || t.len > cachedNodes {
		return -1
	}
	words := (*[3]uint16)(t.Taken[word-1:])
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
	t.fetch.follow(point, 1)
	if count > 0 {
		t.slide(r)
		t.noteShifted(count)
		t.end = max(t.end, gap+1)
		// The least depth of a group changes only if a node has crossed its border.
		if gap>>4 != opened>>4 {
			t.floors.refresh(min(gap, opened), max(gap, opened)+1)
		}
	}
	return opened
}
