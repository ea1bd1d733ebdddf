package layout

import "github.com/downhill/downhill/internal/slot"

// rebuild lays the whole forest out afresh. The depths are computed anew, so their
// array carries the permutation meanwhile.
func (t *Tree) rebuild() {
	end := t.spaced(Slot(t.len-1)) + 1
	used := max(end, t.end, t.stageEnd)
	from := t.Depths[:used]
	if t.reordered {
		t.permuteByLinks(from)
	} else {
		t.permuteBySizes(from)
	}
	t.columns.Rearrange(from)

	for at, source := range from {
		from[at] = int32(None)
		if source >= 0 {
			from[at] = int32(t.IDs[source])
		}
	}
	// One look-up to a loop, so that many are under way at once.
	for at, id := range from {
		t.IDs[at], from[at] = ID(id), int32(t.Links[id].Parent)
	}
	t.Slots[None] = -1
	for at, parent := range from {
		from[at] = int32(t.Slots[parent])
	}
	t.Slots[None] = 0
	for at, parentSlot := range from {
		switch {
		case t.IDs[at] == None:
			t.Depths[at] = slot.GapDepth
		case parentSlot < 0:
			t.Depths[at] = 0
		default:
			t.Depths[at] = t.Depths[parentSlot] + 1
		}
	}
	t.floors.refresh(0, used)
	t.retake(used)
	t.end, t.upkeep = end, upkeep{spacing: t.spacing}
}

// spaced returns the slot of the node that has so many before it.
func (t *Tree) spaced(rank Slot) Slot { return rank + rank/(t.spacing-1) }

// permuteByLinks gives each node its new slot, and says in from where it was.
func (t *Tree) permuteByLinks(from []int32) {
	fill(from, -1)
	var rank Slot
	for id := t.Links[None].First; id != None; id, rank = t.Next(id, None, true), rank+1 {
		to := t.spaced(rank)
		from[to], t.Slots[id] = int32(t.Slots[id]), to
	}
}

// permuteBySizes is permuteByLinks for a forest that only got last children, so that
// every node lies after its parent and its elder siblings. Following links waits for one
// cache miss after another; in these loops many are under way at once.
func (t *Tree) permuteBySizes(from []int32) {
	ids, slots := t.IDs[:len(from)], t.Slots
	// For each node, slots holds the size of its subtree, and then its next child's rank.
	for _, id := range ids {
		slots[id] = 1
	}
	for at := len(ids) - 1; at >= 0; at-- {
		if id := ids[at]; id != None {
			slots[t.Links[id].Parent] += slots[id]
		}
	}
	slots[None] = 0
	for at, id := range ids {
		if id != None {
			next := &slots[t.Links[id].Parent]
			from[at], slots[id], *next = int32(*next), *next+1, *next+slots[id]
		}
	}
	for at, id := range ids {
		slots[id] = t.spaced(Slot(from[at]))
	}
	slots[None] = 0
	fill(from, -1)
	for at, id := range ids {
		if id != None {
			from[slots[id]] = int32(at)
		}
	}
}

func fill(s []int32, value int32) {
	for i := range s {
		s[i] = value
	}
}
