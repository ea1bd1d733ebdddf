package forest

import "github.com/downhill/downhill/internal/slot"

// Copy is a subtree's slots, and those that its copy is to take.
type Copy struct {
	To, From, Count Slot
	Nodes           int
}

// PlanCopy finds the slots for a copy of top's subtree as the last child of parent, for which
// the forest must have room. It reports false if that cannot be done as one slice.
func (f *Forest) PlanCopy(top, parent ID) (Copy, bool) {
	if f.reordered || f.mustRebuild || f.staged(top) {
		return Copy{}, false
	}
	start, end := f.Subtree(top)
	end = Slot(f.floors.findBack(int(end)-1)) + 1
	c, linked := Copy{From: start, Count: end - start}, 1
	for _, id := range f.IDs[start:end] {
		if id != none {
			c.Nodes, linked = c.Nodes+1, linked+f.ChildCount(id)
		}
	}
	// Some of the subtree may be waiting elsewhere, and many gaps are not worth copying.
	if linked != c.Nodes || int(c.Count) > c.Nodes+c.Nodes/4+2 {
		return Copy{}, false
	}
	if prev := f.Links[parent].Last; f.mayAppend(parent, prev) {
		if c.To = f.slotAfter(parent, prev, 1); c.To >= f.end && c.To+c.Count < f.appendLimit() {
			return c, true
		}
	}
	f.openStage()
	c.To = f.stageEnd
	return c, int(c.To+c.Count) <= min(len(f.IDs), int(f.stageStart)+localLimit(f.len))
}

// InsertCopy carries out a plan, and gives the nodes the IDs of clones, in order. The caller
// copies the columns.
func (f *Forest) InsertCopy(c Copy, parent ID, clones []ID) {
	ids, slots, links, distance := f.IDs, f.Slots, f.Links, c.To-c.From
	next := clones
	for i, original := range ids[c.From : c.From+c.Count] {
		if at := c.To + Slot(i); original != none {
			ids[at], slots[next[0]], next = next[0], at, next[1:]
			f.flipTaken(at)
		}
	}
	// The slot of none is 0, so looking up its copy reads within the array, and needs no branch.
	cloneOf := func(id ID) ID { return unlessNone(id, ids[slots[id]+distance], none) }
	for i, id := range clones {
		l, original := &links[id], &links[ids[slots[id]-distance]]
		l.First, l.Last, l.Family = cloneOf(original.First), cloneOf(original.Last), original.Family
		if i > 0 {
			l.Parent, l.Prev, l.Next = cloneOf(original.Parent), cloneOf(original.Prev), cloneOf(original.Next)
		}
	}
	f.link(clones[0], parent, none)
	f.len, f.edits = f.len+c.Nodes, f.edits+c.Nodes
	if f.staged(clones[0]) {
		if f.stageEnd += c.Count; !f.staged(parent) {
			f.displace(clones[0])
		}
		return
	}
	deeper := f.depthUnder(parent) - f.Depths[c.From]
	for i, depth := range f.Depths[c.From : c.From+c.Count] {
		if depth != slot.GapDepth {
			f.Depths[c.To+Slot(i)] = depth + deeper
		}
	}
	f.end = c.To + c.Count
	f.floors.refresh(c.To, f.end)
}
