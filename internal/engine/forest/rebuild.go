package forest

import "github.com/downhill/downhill/internal/slot"

// rebuild lays the whole forest out afresh. The depths are computed anew, so their
// array carries the permutation meanwhile.
func (f *Forest) rebuild() {
	end := f.spaced(Slot(f.len-1)) + 1
	used := max(end, f.end, f.stageEnd)
	from := f.Depths[:used]
	if f.reordered {
		f.permuteByLinks(from)
	} else {
		f.permuteBySizes(from)
	}
	f.columns.Rearrange(from)

	for at, source := range from {
		if from[at] = int32(none); source >= 0 {
			from[at] = int32(f.IDs[source])
		}
	}
	// One look-up to a loop, so that many are under way at once.
	for at, id := range from {
		f.IDs[at], from[at] = ID(id), int32(f.Links[id].Parent)
	}
	f.Slots[none] = -1
	for at, parent := range from {
		from[at] = int32(f.Slots[parent])
	}
	f.Slots[none] = 0
	for at, parentSlot := range from {
		switch {
		case f.IDs[at] == none:
			f.Depths[at] = slot.GapDepth
		case parentSlot < 0:
			f.Depths[at] = 0
		default:
			f.Depths[at] = f.Depths[parentSlot] + 1
		}
	}
	f.floors.refresh(0, used)
	f.retake(used)
	f.end, f.upkeep = end, upkeep{spacing: f.spacing}
}

// spaced returns the slot of the node that has so many before it.
func (f *Forest) spaced(rank Slot) Slot { return rank + rank/(f.spacing-1) }

// permuteByLinks gives each node its new slot, and says in from where it was.
func (f *Forest) permuteByLinks(from []int32) {
	fill(from, -1)
	var rank Slot
	for id := f.Links[none].First; id != none; id, rank = f.Next(id, none, true), rank+1 {
		to := f.spaced(rank)
		from[to], f.Slots[id] = int32(f.Slots[id]), to
	}
}

// permuteBySizes is permuteByLinks for a forest that only got last children, so that
// every node lies after its parent and its elder siblings. Following links waits for one
// cache miss after another; in these loops many are under way at once.
func (f *Forest) permuteBySizes(from []int32) {
	ids, slots := f.IDs[:len(from)], f.Slots
	// For each node, slots holds the size of its subtree, and then its next child's rank.
	for _, id := range ids {
		slots[id] = 1
	}
	for at := len(ids) - 1; at >= 0; at-- {
		if id := ids[at]; id != none {
			slots[f.Links[id].Parent] += slots[id]
		}
	}
	slots[none] = 0
	for at, id := range ids {
		if id != none {
			next := &slots[f.Links[id].Parent]
			from[at], slots[id], *next = int32(*next), *next+1, *next+slots[id]
		}
	}
	for at, id := range ids {
		slots[id] = f.spaced(Slot(from[at]))
	}
	slots[none] = 0
	fill(from, -1)
	for at, id := range ids {
		if id != none {
			from[slots[id]] = int32(at)
		}
	}
}

func fill(s []int32, value int32) {
	for i := range s {
		s[i] = value
	}
}
