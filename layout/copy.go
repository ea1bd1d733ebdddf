package layout

import "github.com/downhill/downhill/internal/slot"

// Copy is a subtree's slots, and those that its copy is to take.
type Copy struct {
	To, From, Count Slot
	Nodes           int
}

// PlanCopy finds the slots for a copy of top's subtree as the last child of parent, for which
// the forest must have room. It reports false if that cannot be done as one slice.
func (t *Tree) PlanCopy(top, parent ID) (Copy, bool) {
	if t.reordered || t.mustRebuild || t.staged(top) {
		return Copy{}, false
	}
	start, end := t.Subtree(top)
	end = t.EndBefore(end)
	c, linked := Copy{From: start, Count: end - start}, 1
	for _, id := range t.IDs[start:end] {
		if id != None {
			c.Nodes, linked = c.Nodes+1, linked+t.ChildCount(id)
		}
	}
	// Some of the subtree may be waiting elsewhere, and many gaps are not worth copying.
	if linked != c.Nodes || int(c.Count) > c.Nodes+c.Nodes/4+2 {
		return Copy{}, false
	}
	if prev := t.Links[parent].Last; t.mayAppend(parent, prev) {
		c.To = t.slotAfter(parent, prev, 1)
		if c.To >= t.end && c.To+c.Count < t.appendLimit() {
			return c, true
		}
	}
	t.openStage()
	c.To = t.stageEnd
	return c, int(c.To+c.Count) <= min(len(t.IDs), int(t.stageStart)+localLimit(t.len))
}

// InsertCopy carries out a plan, and gives the nodes the IDs of clones, in order. The caller
// copies the columns.
func (t *Tree) InsertCopy(c Copy, parent ID, clones []ID) {
	ids, slots, links, distance := t.IDs, t.Slots, t.Links, c.To-c.From
	next := clones
	for i, original := range ids[c.From : c.From+c.Count] {
		if at := c.To + Slot(i); original != None {
			ids[at], slots[next[0]], next = next[0], at, next[1:]
			t.flipTaken(at)
		}
	}
	// The slot of None is 0, so looking up its copy reads within the array, and needs no branch.
	cloneOf := func(id ID) ID { return unlessNone(id, ids[slots[id]+distance], None) }
	for i, id := range clones {
		l, original := &links[id], &links[ids[slots[id]-distance]]
		l.First, l.Last, l.Family = cloneOf(original.First), cloneOf(original.Last), original.Family
		if i > 0 {
			l.Parent, l.Prev, l.Next = cloneOf(original.Parent), cloneOf(original.Prev), cloneOf(original.Next)
		}
	}
	t.link(clones[0], parent, None)
	t.len, t.edits = t.len+c.Nodes, t.edits+c.Nodes
	if t.staged(clones[0]) {
		t.stageEnd += c.Count
		if !t.staged(parent) {
			t.displace(clones[0])
		}
		return
	}
	deeper := t.depthUnder(parent) - t.Depths[c.From]
	for i, depth := range t.Depths[c.From : c.From+c.Count] {
		if depth != slot.GapDepth {
			t.Depths[c.To+Slot(i)] = depth + deeper
		}
	}
	t.end = c.To + c.Count
	t.floors.refresh(c.To, t.end)
}
