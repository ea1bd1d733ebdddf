package layout

import "github.com/downhill/downhill/internal/slot"

// localLimit is the number of waiting nodes, among so many, beyond which one
// rebuild is cheaper than finding a place for each.
func localLimit(nodes int) int { return nodes>>3 + 32 }

// Settled reports whether nothing was edited since the last Settle.
func (t *Tree) Settled() bool { return t.edits == 0 }

// Edits returns the number of nodes that were added, moved or removed since the last Settle.
func (t *Tree) Edits() int { return t.edits }

// Settle brings the slots into pre-order. Its cost follows the size of the edits
// since the last call, averaged over calls.
func (t *Tree) Settle() {
	if t.Settled() && !t.mustRebuild {
		return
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
	limit := Slot(min(len(t.IDs), int(t.stageStart)+localLimit(t.len)))
	for i := 0; t.reordered && i < len(t.displaced); i++ {
		if top := t.displaced[i]; t.Has(top) && !t.staged(top) && !t.stage(top, limit) {
			return false
		}
	}
	t.edits += int(t.stageEnd - t.stageStart)
	return t.stageEnd <= limit && t.len <= int(t.stageStart)
}

// stage moves a subtree to the waiting area, as far as there is room below limit.
func (t *Tree) stage(top ID, limit Slot) bool {
	var r run
	id := top
	for id != None && t.stageEnd < limit {
		// What is in order beneath a waiting node was moved there, and is listed itself.
		descend := !t.staged(id)
		if descend {
			from := t.Slots[id]
			depth := t.Depths[from]
			t.Depths[from] = slot.GapDepth
			t.floors.forget(from, depth)
			t.extend(&r, t.stageEnd, from)
			t.stageEnd++
		}
		id = t.Next(id, top, descend)
	}
	t.slide(r)
	return id == None
}

// placeStaged moves the waiting nodes to their places, one row of siblings at a time.
func (t *Tree) placeStaged() {
	for _, id := range t.displaced {
		if !t.Has(id) || !t.staged(id) {
			continue
		}
		if parent := t.Links[id].Parent; parent != None && t.staged(parent) {
			continue
		}
		prev := t.PrevSibling(id)
		for prev != None && t.staged(prev) {
			id, prev = prev, t.PrevSibling(prev)
		}
		t.placeRow(id, prev)
	}
}

// placeRow places first, its waiting siblings after it, and all beneath them.
// The sibling before first is prev.
func (t *Tree) placeRow(first, prev ID) {
	parent := t.Links[first].Parent
	var count Slot
	for top := first; top != None && t.staged(top); top = t.Links[top].Next {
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
	// Each node gets its depth before it moves, and takes it along.
	t.Depths[t.Slots[first]] = t.depthUnder(parent)
	r, to := run{start, t.Slots[first], 1}, start+1
	for id := first; count > 1; count, to = count-1, to+1 {
		if spaced && (to+1)&(t.spacing-1) == 0 {
			to++
		}
		id = t.Next(id, parent, true)
		t.Depths[t.Slots[id]] = t.depthUnder(t.Links[id].Parent)
		t.extend(&r, to, t.Slots[id])
	}
	t.slide(r)
	t.end = max(t.end, to)
	t.floors.refresh(start, to)
}

// slotAfter returns a slot that follows all of prev's subtree, or else parent,
// with no node in between.
func (t *Tree) slotAfter(parent, prev ID, count Slot) Slot {
	switch {
	case prev == None && parent == None:
		return 0
	case prev == None:
		return t.Slots[parent] + 1
	case t.Links[prev].First == None:
		return t.Slots[prev] + 1
	}
	s := t.Seek(t.Slots[prev]+1, t.Depth(prev))
	if s-count > 0 && t.IDs[s-1] == None {
		s = t.EndBefore(s)
	}
	return s
}

func (t *Tree) depthUnder(parent ID) int32 {
	if parent == None {
		return 0
	}
	return t.Depths[t.Slots[parent]] + 1
}
