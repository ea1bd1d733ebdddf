package forest

import (
	"cmp"

	"github.com/downhill/downhill/internal/base/prefetch"
	"github.com/downhill/downhill/internal/slot"
)

// localLimit is the number of waiting nodes, among so many, beyond which one
// rebuild is cheaper than finding a place for each.
func localLimit(nodes int) int { return nodes>>3 + 32 }

// Settled reports whether nothing was edited since the last Settle.
func (f *Forest) Settled() bool { return f.edits == 0 }

// Edits returns the number of nodes that were added, moved or removed since the last Settle.
func (f *Forest) Edits() int { return f.edits }

// Settle brings the slots into pre-order. Its cost follows the size of the edits
// since the last call, averaged over calls.
func (f *Forest) Settle() {
	if f.Settled() && !f.mustRebuild {
		return
	}
	local := !f.mustRebuild && f.stageDisplaced()
	if local {
		f.placeStaged()
	} else {
		f.rebuild()
	}
	f.stageStart, f.stageEnd = 0, 0
	if local {
		f.maintainGaps()
	}
	f.displaced, f.mustRebuild, f.reordered, f.edits = f.displaced[:0], false, false, 0
}

func (f *Forest) displace(id ID) {
	if len(f.displaced) == cap(f.displaced) {
		f.mustRebuild = true
		return
	}
	f.displaced = append(f.displaced, id)
}

// stageDisplaced moves every displaced subtree to the waiting area, which leaves
// the rest in order. It gives up if a rebuild is cheaper.
func (f *Forest) stageDisplaced() bool {
	f.openStage()
	limit := Slot(min(len(f.IDs), int(f.stageStart)+localLimit(f.len)))
	for i := 0; f.reordered && i < len(f.displaced); i++ {
		if top := f.displaced[i]; f.Has(top) && !f.staged(top) && !f.stage(top, limit) {
			return false
		}
	}
	f.edits += int(f.stageEnd - f.stageStart)
	return f.stageEnd <= limit && f.len <= int(f.stageStart)
}

// stage moves a subtree to the waiting area, as far as there is room below limit.
func (f *Forest) stage(top ID, limit Slot) bool {
	var r run
	id := top
	for id != none && f.stageEnd < limit {
		// What is in order beneath a waiting node was moved there, and is listed itself.
		descend := !f.staged(id)
		if descend {
			from := f.Slots[id]
			depth := f.Depths[from]
			f.Depths[from] = slot.GapDepth
			f.floors.forget(from, depth)
			f.extend(&r, f.stageEnd, from)
			f.stageEnd++
		}
		id = f.Next(id, top, descend)
	}
	f.slide(r)
	return id == none
}

// placeStaged moves the waiting nodes to their places, one row of siblings at a time.
func (f *Forest) placeStaged() {
	for i, id := range f.displaced {
		if f.len > cachedNodes {
			f.prefetchAfter(i)
		}
		if !f.Has(id) || !f.staged(id) {
			continue
		}
		if parent := f.Links[id].Parent; parent != none && f.staged(parent) {
			continue
		}
		prev := f.PrevSibling(id)
		for prev != none && f.staged(prev) {
			id, prev = prev, f.PrevSibling(prev)
		}
		f.placeRow(id, prev)
	}
}

// cachedNodes is a size of forest that is sure to stay in the cache.
const cachedNodes = 8192

// prefetchAfter fetches the places of the nodes that are displaced after the ith. They
// lie anywhere in memory, so each is fetched in two steps while others are dealt with.
func (f *Forest) prefetchAfter(i int) {
	const ahead, reach = 4, looseSpacing * 3 / 4
	if i+2*ahead < len(f.displaced) {
		prefetch.Of(f.slotNear(f.displaced[i+2*ahead]))
	}
	if i+ahead >= len(f.displaced) {
		return
	}
	if s := *f.slotNear(f.displaced[i+ahead]); s < f.end {
		prefetch.Of(&f.floors.rows[1][s/floorFan])
		before, after := max(0, s-reach), min(s+reach, Slot(len(f.IDs)-1))
		for near := before &^ (floorFan - 1); near <= after; near += floorFan {
			prefetch.Of(&f.IDs[near])
			prefetch.Of(&f.Depths[near])
			f.columns.Prefetch(near)
		}
	}
}

// slotNear points to a slot that is likely to lie near id's new place.
func (f *Forest) slotNear(id ID) *Slot {
	if int(id) >= len(f.Links) {
		id = none
	}
	return &f.Slots[cmp.Or(f.Links[id].Prev, f.Links[id].Parent)]
}

// placeRow places first, its waiting siblings after it, and all beneath them.
// The sibling before first is prev.
func (f *Forest) placeRow(first, prev ID) {
	parent := f.Links[first].Parent
	var count Slot
	for top := first; top != none && f.staged(top); top = f.Links[top].Next {
		for id := top; id != none; id = f.Next(id, top, true) {
			count++
		}
	}

	start := f.slotAfter(parent, prev, count)
	// Nodes that extend the order bring their own gaps.
	spaced := start >= f.end && start+count+count/(f.spacing-1)+1 <= f.stageStart
	if !spaced {
		start = f.openGap(start, count)
	}
	// Each node gets its depth before it moves, and takes it along.
	f.Depths[f.Slots[first]] = f.depthUnder(parent)
	r, to := run{start, f.Slots[first], 1}, start+1
	for id := first; count > 1; count, to = count-1, to+1 {
		if spaced && (to+1)&(f.spacing-1) == 0 {
			to++
		}
		id = f.Next(id, parent, true)
		f.Depths[f.Slots[id]] = f.depthUnder(f.Links[id].Parent)
		f.extend(&r, to, f.Slots[id])
	}
	f.slide(r)
	f.end = max(f.end, to)
	f.floors.refresh(start, to)
}

// slotAfter returns a slot that follows all of prev's subtree, or else parent,
// with no node in between.
func (f *Forest) slotAfter(parent, prev ID, count Slot) Slot {
	switch {
	case prev == none && parent == none:
		return 0
	case prev == none:
		return f.Slots[parent] + 1
	case f.Links[prev].First == none:
		return f.Slots[prev] + 1
	}
	s := f.Seek(f.Slots[prev]+1, f.Depth(prev))
	if s-count > 0 && f.IDs[s-1] == none {
		s = Slot(f.floors.findBack(int(s)-1)) + 1
	}
	return s
}

func (f *Forest) depthUnder(parent ID) int32 {
	if parent == none {
		return 0
	}
	return f.Depths[f.Slots[parent]] + 1
}
