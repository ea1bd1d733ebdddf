package layout

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// Slot returns where id's data lies. It holds until the next call that settles.
func (t *Tree) Slot(id ID) Slot { return t.Slots[id] }

// At returns the node in slot s, or None if it is empty.
func (t *Tree) At(s Slot) ID { return t.IDs[s] }

// End returns the slot after the last node, as of the last Settle.
func (t *Tree) End() Slot { return t.end }

// Depth returns id's level as of the last Settle: 0 at the top of the forest.
func (t *Tree) Depth(id ID) int { return int(t.Depths[t.Slots[id]]) }

// Subtree returns the slots of id and all beneath it as of the last Settle, in logarithmic
// time. The range may hold empty slots, but no other node. For a node added since, it is empty.
func (t *Tree) Subtree(id ID) (start, end Slot) {
	start = t.Slots[id]
	switch l := &t.Links[id]; {
	case t.Settled() && l.First == None:
		return start, start + 1
	case t.Settled() && l.Next != None:
		return start, t.Slots[l.Next]
	case t.staged(id):
		return start, start
	}
	return start, t.Seek(start+1, t.Depth(id))
}

// Seek returns the first slot from s on whose node is no deeper than depth, or
// [Tree.End] if there is none.
func (t *Tree) Seek(s Slot, depth int) Slot {
	if found := t.floors.find(int(s), int(t.end)-1, int32(min(depth, slot.GapDepth-1))); found >= 0 {
		return Slot(found)
	}
	return t.end
}

// EndBefore returns the slot after the last node that lies before s, or 0 if there is none.
func (t *Tree) EndBefore(s Slot) Slot { return Slot(t.floors.findBack(int(s)-1)) + 1 }

// Resize makes room for IDs below ids and for the given number of nodes. It gives back
// what is beyond them and not in use; to do that it may settle.
func (t *Tree) Resize(ids, nodes int) {
	for keep := len(t.Links) - 1; keep >= ids; keep-- {
		if keep == 0 || t.Has(ID(keep)) {
			ids = keep + 1
		}
	}
	t.Links, t.Slots = grow.Exactly(t.Links, ids), grow.Exactly(t.Slots, ids)

	t.nodeBudget = max(nodes, t.len)
	// Room for looseSpacing, and beyond it for waiting nodes.
	slots := (t.nodeBudget + t.nodeBudget/9*2 + 4*floorFan) / floorFan * floorFan
	if slots == len(t.IDs) {
		return
	}
	if slots < int(max(t.end, t.stageEnd)) {
		t.mustRebuild = true
		t.Settle()
	}
	t.loosenAt, t.fetch = min(t.loosenAt, t.end), fetch{}
	t.displaced = append(make([]ID, 0, max(len(t.displaced), localLimit(t.nodeBudget))), t.displaced...)
	t.IDs, t.Depths = grow.Exactly(t.IDs, slots), grow.Filled(t.Depths, slots, slot.GapDepth)
	t.Taken = grow.Exactly(t.Taken, slots/floorFan)
	t.floors.reset(t.Depths, t.end)
	t.columns.Resize(slots)
}

// InsertSettles reports whether the next Insert has to settle, for lack of a slot to wait in.
func (t *Tree) InsertSettles() bool {
	return int(t.stageEnd) == len(t.IDs) || int(t.end)+1 >= len(t.IDs)
}

// emptyStage settles, and makes sure that new nodes have slots to wait in.
func (t *Tree) emptyStage() {
	t.Settle()
	if free := len(t.IDs) - int(t.end); free < t.leastFree() {
		t.mustRebuild = true
		t.Settle()
	}
}

// leastFree is how many slots are to stay behind the last node.
func (t *Tree) leastFree() int { return len(t.IDs)/32 + 2*floorFan }

// openStage puts the waiting area far enough behind the ordered nodes for them
// to grow by what will wait there.
func (t *Tree) openStage() {
	if t.stageEnd == 0 {
		t.stageStart = t.end + Slot(min((len(t.IDs)-int(t.end)+1)/2, localLimit(t.len)))
		t.stageEnd = t.stageStart
	}
}

func (t *Tree) staged(id ID) bool { return t.stageEnd != 0 && t.Slots[id] >= t.stageStart }

// vacate empties the slots of removed nodes.
func (t *Tree) vacate(removed []ID) {
	start, end := t.Slots[removed[0]], Slot(0)
	for _, id := range removed {
		at := t.Slots[id]
		if end != 0 && (at < start-floorFan || at > end+floorFan) {
			t.floors.refresh(start, end)
			start, end = at, at
		}
		t.IDs[at], t.Depths[at] = None, slot.GapDepth
		t.flipTaken(at)
		start, end = min(start, at), max(end, at+1)
	}
	t.floors.refresh(start, end)
}

// run is neighbouring slots that move by the same distance.
type run struct{ to, from, count Slot }

// left returns the first of the slots that r leaves empty.
func (r run) left() Slot {
	if r.to < r.from {
		return max(r.to+r.count, r.from)
	}
	return r.from
}

// slide moves a run to slots that are empty, or its own. The caller refreshes the floors.
func (t *Tree) slide(r run) {
	if r.count == 0 || r.to == r.from {
		return
	}
	ids, depths, slots := t.IDs, t.Depths[:len(t.IDs)], t.Slots
	from, distance, step := r.from, r.to-r.from, Slot(1)
	if distance > 0 {
		from, step = from+r.count-1, -1
	}
	for stop := from + step*r.count; from != stop; from += step {
		id, to := ids[from], from+distance
		ids[to], depths[to], slots[id] = id, depths[from], to
		ids[from], depths[from] = None, slot.GapDepth
	}
	slots[None] = 0
	if distance == -step || r.count == 1 {
		t.flipTaken(from - step)
		t.flipTaken(from - step + distance*r.count)
	} else {
		t.slideTaken(r)
	}
	t.columns.Slide(r.to, r.from, r.count)
}

func (t *Tree) flipTaken(at Slot) { t.Taken[at>>4] ^= 1 << (at & 15) }

// slideTaken takes a run that has no gaps, or else is made of whole words.
func (t *Tree) slideTaken(r run) {
	// Where the two ranges overlap, nothing changes.
	low, high := min(r.to, r.from), max(r.to, r.from)
	changed := min(high-low, r.count)
	if (r.to|r.from|r.count)&15 == 0 {
		copy(t.Taken[r.to>>4:], t.Taken[r.from>>4:][:r.count>>4])
		clear(t.Taken[r.left()>>4:][:changed>>4])
	} else {
		t.flipAllTaken(low, changed)
		t.flipAllTaken(high+r.count-changed, changed)
	}
}

func (t *Tree) flipAllTaken(start, count Slot) {
	for end := start + count; start < end; start = start | 15 + 1 {
		t.Taken[start>>4] ^= uint16(uint32(1)<<min(end-start&^15, 16) - 1<<(start&15))
	}
}

// retake follows a change of all the slots below end.
func (t *Tree) retake(end Slot) {
	for word := range roundUp(end) / floorFan {
		var taken uint32
		for i, id := range (*[floorFan]ID)(t.IDs[word*floorFan:]) {
			taken |= uint32(-id) >> 31 << i
		}
		t.Taken[word] = uint16(taken)
	}
}

// extend adds the move of one node to either end of a run. If it fits neither, the run
// slides, and a new one begins.
func (t *Tree) extend(r *run, to, from Slot) {
	switch {
	case to-from == r.to-r.from && from == r.from+r.count:
		r.count++
	case to-from == r.to-r.from && from == r.from-1:
		*r = run{to, from, r.count + 1}
	default:
		t.slide(*r)
		*r = run{to, from, 1}
	}
}
