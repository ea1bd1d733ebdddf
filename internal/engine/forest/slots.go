package forest

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// End returns the slot after the last node, as of the last Settle.
func (f *Forest) End() Slot { return f.end }

// Depth returns id's level as of the last Settle: 0 at the top of the forest.
func (f *Forest) Depth(id ID) int { return int(f.Depths[f.Slots[id]]) }

// Subtree returns the slots of id and all beneath it as of the last Settle, in logarithmic
// time. The range may hold empty slots, but no other node. For a node added since, it is empty.
func (f *Forest) Subtree(id ID) (start, end Slot) {
	start = f.Slots[id]
	switch l := &f.Links[id]; {
	case f.Settled() && l.First == none:
		return start, start + 1
	case f.Settled() && l.Next != none:
		return start, f.Slots[l.Next]
	case f.staged(id):
		return start, start
	}
	return start, f.Seek(start+1, f.Depth(id))
}

// Seek returns the first slot from s on whose node is no deeper than depth, or
// [Forest.End] if there is none.
func (f *Forest) Seek(s Slot, depth int) Slot {
	if found := f.floors.find(int(s), int(f.end)-1, int32(min(depth, slot.GapDepth-1))); found >= 0 {
		return Slot(found)
	}
	return f.end
}

// Room returns the IDs and the number of nodes that the last Resize made room for.
func (f *Forest) Room() (ids, nodes int) { return len(f.Links), f.nodeBudget }

// Resize makes room for IDs below ids and for the given number of nodes. It gives back
// what is beyond them and not in use; to do that it may settle.
func (f *Forest) Resize(ids, nodes int) {
	for keep := len(f.Links) - 1; keep >= ids; keep-- {
		if keep == 0 || f.Has(ID(keep)) {
			ids = keep + 1
		}
	}
	f.Links, f.Slots = grow.Exactly(f.Links, ids), grow.Exactly(f.Slots, ids)

	f.nodeBudget = max(nodes, f.len)
	// Room for the loosest spacing, and beyond it for waiting nodes.
	slots := (f.nodeBudget + f.nodeBudget/9*2 + 4*floorFan) / floorFan * floorFan
	if slots == len(f.IDs) {
		return
	}
	if slots < int(max(f.end, f.stageEnd)) {
		f.mustRebuild = true
		f.Settle()
	}
	f.loosenAt, f.fetch = min(f.loosenAt, f.end), fetch{}
	f.displaced = append(make([]ID, 0, max(len(f.displaced), localLimit(f.nodeBudget))), f.displaced...)
	f.IDs, f.Depths = grow.Exactly(f.IDs, slots), grow.Filled(f.Depths, slots, slot.GapDepth)
	f.Taken = grow.Exactly(f.Taken, slots/floorFan)
	f.floors.reset(f.Depths, f.end)
	f.columns.Resize(slots)
}

// StageFull reports whether [Forest.EmptyStage] must come before the next Insert.
func (f *Forest) StageFull() bool { return int(f.stageEnd) == len(f.IDs) || int(f.end)+1 >= len(f.IDs) }

// EmptyStage settles, and makes sure that new nodes have slots to wait in.
func (f *Forest) EmptyStage() {
	f.Settle()
	if free := len(f.IDs) - int(f.end); free < f.leastFree() {
		f.mustRebuild = true
		f.Settle()
	}
}

// leastFree is how many slots are to stay behind the last node.
func (f *Forest) leastFree() int { return len(f.IDs)/32 + 2*floorFan }

// openStage puts the waiting area far enough behind the ordered nodes for them
// to grow by what will wait there.
func (f *Forest) openStage() {
	if f.stageEnd == 0 {
		f.stageStart = f.end + Slot(min((len(f.IDs)-int(f.end)+1)/2, localLimit(f.len)))
		f.stageEnd = f.stageStart
	}
}

func (f *Forest) staged(id ID) bool { return f.stageEnd != 0 && f.Slots[id] >= f.stageStart }

func (f *Forest) vacateOne(at Slot) {
	depth := f.Depths[at]
	f.IDs[at], f.Depths[at] = none, slot.GapDepth
	f.flipTaken(at)
	f.floors.forget(at, depth)
}

// vacate empties the slots of removed nodes.
func (f *Forest) vacate(removed []ID) {
	start, end := f.Slots[removed[0]], Slot(0)
	for _, id := range removed {
		at := f.Slots[id]
		if end != 0 && (at < start-floorFan || at > end+floorFan) {
			f.floors.refresh(start, end)
			start, end = at, at
		}
		f.IDs[at], f.Depths[at] = none, slot.GapDepth
		f.flipTaken(at)
		start, end = min(start, at), max(end, at+1)
	}
	f.floors.refresh(start, end)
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
func (f *Forest) slide(r run) {
	if r.count == 0 || r.to == r.from {
		return
	}
	ids, depths, slots := f.IDs, f.Depths[:len(f.IDs)], f.Slots
	from, distance, step := r.from, r.to-r.from, Slot(1)
	if distance > 0 {
		from, step = from+r.count-1, -1
	}
	for range r.count {
		id, to := ids[from], from+distance
		ids[to], depths[to], slots[id] = id, depths[from], to
		ids[from], depths[from] = none, slot.GapDepth
		from += step
	}
	slots[none] = 0
	f.slideTaken(r)
	f.columns.Slide(r.to, r.from, r.count)
}

func (f *Forest) flipTaken(at Slot) { f.Taken[at>>4] ^= 1 << (at & 15) }

// slideTaken takes a run that has no gaps, or else is made of whole words.
func (f *Forest) slideTaken(r run) {
	// Where the two ranges overlap, nothing changes.
	low, high := min(r.to, r.from), max(r.to, r.from)
	changed := min(high-low, r.count)
	switch {
	case changed == 1:
		f.flipTaken(low)
		f.flipTaken(high + r.count - 1)
	case (r.to|r.from|r.count)&15 == 0:
		copy(f.Taken[r.to>>4:], f.Taken[r.from>>4:][:r.count>>4])
		left := r.left()
		clear(f.Taken[left>>4:][:changed>>4])
	default:
		f.flipAllTaken(low, changed)
		f.flipAllTaken(high+r.count-changed, changed)
	}
}

func (f *Forest) flipAllTaken(start, count Slot) {
	for end := start + count; start < end; start = start | 15 + 1 {
		f.Taken[start>>4] ^= uint16(uint32(1)<<min(end-start&^15, 16) - 1<<(start&15))
	}
}

// retake follows a change of all the slots below end.
func (f *Forest) retake(end Slot) {
	for word := range roundUp(end) / floorFan {
		var taken uint32
		for i, id := range (*[floorFan]ID)(f.IDs[word*floorFan:]) {
			taken |= uint32(-id) >> 31 << i
		}
		f.Taken[word] = uint16(taken)
	}
}

// extend adds the move of one node to either end of a run. If it fits neither, the run
// slides, and a new one begins.
func (f *Forest) extend(r *run, to, from Slot) {
	switch {
	case to-from == r.to-r.from && from == r.from+r.count:
		r.count++
	case to-from == r.to-r.from && from == r.from-1:
		*r = run{to, from, r.count + 1}
	default:
		f.slide(*r)
		*r = run{to, from, 1}
	}
}
