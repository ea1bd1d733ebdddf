package layout

import (
	"cmp"

	"github.com/downhill/downhill/internal/base/prefetch"
	"github.com/downhill/downhill/internal/slot"
)

// localLimit is the number of waiting nodes, among so many, beyond which one
// rebuild is cheaper than finding a place for each.
func localLimit(nodes int) int { return nodes/8 + 32 }

// Settled reports whether nothing was edited since the last Settle.
func (t *Tree) Settled() bool { return t.edits == 0 && !t.mustRebuild }

// Settle brings the slots into pre-order. Its cost follows the size of the edits
// since the last call, averaged over calls.
func (t *Tree) Settle() {
	if t.Settled() {
		return
	}
	if t.sharer != nil {
		t.sharer.WillSettle()
	}
	local := !t.mustRebuild && t.stageDisplaced()
	if local {
		t.placeStaged()
	} else {
		t.rebuild()
	}
	t.stageStart, t.stageEnd = 0, 0
	if local {
		t.maintainGaps()
	}
	t.displaced, t.mustRebuild, t.reordered, t.edits = t.displaced[:0], false, false, 0
}

func (t *Tree) displace(id ID) {
	if len(t.displaced) == cap(t.displaced) {
		t.mustRebuild = true
		return
	}
	t.displaced = append(t.displaced, id)
}

// stageDisplaced moves every displaced subtree to the waiting area, which leaves
// the rest in order. It gives up if a rebuild is cheaper.
func (t *Tree) stageDisplaced() bool {
	t.openStage()
	limit := Slot(min(len(t.index.IDs), int(t.stageStart)+localLimit(t.len)))
	for _, top := range t.displaced {
		if !t.Has(top) {
			continue
		}
		for id := top; id != None; {
			// What is in order beneath a waiting node was moved there, and is listed itself.
			descend := !t.staged(id)
			if descend {
				if t.stageEnd >= limit {
					return false
				}
				from := t.index.Slots[id]
				depth := t.index.Depths[from]
				t.index.Depths[from] = slot.GapDepth
				t.shift(t.stageEnd, from)
				t.floors.forget(from, depth)
				t.stageEnd++
			}
			id = t.Next(id, top, descend)
		}
	}
	t.edits += int(t.stageEnd - t.stageStart)
	return t.stageEnd <= limit && t.len <= int(t.stageStart)
}

// placeStaged moves the waiting nodes to their places, one run of siblings at a time.
func (t *Tree) placeStaged() {
	for i, id := range t.displaced {
		if t.len > cachedNodes {
			t.prefetchAfter(i)
		}
		if !t.Has(id) || !t.staged(id) {
			continue
		}
		if parent := t.links[id].parent; parent != None && t.staged(parent) {
			continue
		}
		prev := t.PrevSibling(id)
		for prev != None && t.staged(prev) {
			id, prev = prev, t.PrevSibling(prev)
		}
		t.placeRun(id, prev)
	}
}

// cachedNodes is a size of forest that is sure to stay in the cache.
const cachedNodes = 8192

// prefetchAfter fetches the places of the nodes that are displaced after the ith. They
// lie anywhere in memory, so each is fetched in two steps while others are dealt with.
func (t *Tree) prefetchAfter(i int) {
	const ahead = 4
	if i+2*ahead < len(t.displaced) {
		prefetch.Of(t.slotNear(t.displaced[i+2*ahead]))
	}
	if i+ahead < len(t.displaced) {
		if s := *t.slotNear(t.displaced[i+ahead]); s < t.end {
			t.prefetchAround(s)
		}
	}
}

// slotNear points to a slot that is likely to lie near id's new place.
func (t *Tree) slotNear(id ID) *Slot {
	if int(id) >= len(t.links) {
		id = None
	}
	return &t.index.Slots[cmp.Or(t.links[id].prev, t.links[id].parent)]
}

func (t *Tree) prefetchAround(s Slot) {
	const reach = looseSpacing * 3 / 4
	prefetch.Of(&t.floors.rows[1][s/floorFan])
	for _, near := range [...]Slot{max(0, s-reach), min(s+reach, Slot(len(t.index.IDs)-1))} {
		prefetch.Of(&t.index.IDs[near])
		prefetch.Of(&t.index.Depths[near])
		if t.sharer != nil {
			t.sharer.WillTouch(near)
		}
	}
}

// placeRun places first, its waiting siblings after it, and all beneath them.
// The sibling before first is prev.
func (t *Tree) placeRun(first, prev ID) {
	parent := t.links[first].parent
	var count Slot
	for top := first; top != None && t.staged(top); top = t.links[top].next {
		for id := top; id != None; id = t.Next(id, top, true) {
			count++
		}
	}

	start := t.slotAfter(parent, prev, count)
	// Nodes that extend the order bring their own gaps.
	spaced := start >= t.end && start+count+count/(t.spacing-1)+1 <= t.stageStart
	if !spaced {
		start = t.openGap(start, count)
	}
	index, s := t.index, start
	for id := first; count > 0; id, count = t.Next(id, parent, true), count-1 {
		if spaced && (s+1)&(t.spacing-1) == 0 {
			s++
		}
		t.shift(s, index.Slots[id])
		index.Depths[s] = t.depthUnder(t.links[id].parent)
		s++
	}
	t.end = max(t.end, s)
	t.floors.refresh(start, s)
}

// slotAfter returns a slot that follows all of prev's subtree, or else parent,
// with no node in between.
func (t *Tree) slotAfter(parent, prev ID, count Slot) Slot {
	switch {
	case prev == None && parent == None:
		return 0
	case prev == None:
		return t.index.Slots[parent] + 1
	case t.links[prev].first == None:
		return t.index.Slots[prev] + 1
	}
	s := t.Seek(t.index.Slots[prev]+1, t.Depth(prev))
	for stop := s - count - floorFan; s > stop && t.index.IDs[s-1] == None; {
		s--
	}
	return s
}

func (t *Tree) depthUnder(parent ID) int32 {
	if parent == None {
		return 0
	}
	return t.index.Depths[t.index.Slots[parent]] + 1
}
