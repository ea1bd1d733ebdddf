package zorder

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/slot"
)

// compare orders siblings. A NaN comes before every number.
func (o *Order) compare(a, b slot.ID) int {
	if c := cmp.Compare(o.entries[a].z, o.entries[b].z); c != 0 {
		return c
	}
	return cmp.Compare(o.entries[a].key, o.entries[b].key)
}

// check lists id as unsorted, unless it is plain to see that it is in order.
func (o *Order) check(id slot.ID) {
	fits := func(neighbour slot.ID, side int) bool {
		return neighbour == none || !o.entries[neighbour].unsorted && o.compare(neighbour, id) == side
	}
	if e := &o.entries[id]; !e.unsorted && (!fits(o.tree.PrevSibling(id), -1) || !fits(o.tree.NextSibling(id), 1)) {
		// Removed nodes leave their IDs behind, and these must not pile up.
		if len(o.unsorted) > 2*o.size {
			o.tidy()
		}
		e.unsorted = true
		o.unsorted = append(o.unsorted, id)
	}
	if o.entries[id].unsorted {
		o.entries[o.tree.Parent(id)].pending = true
	}
}

// tidy leaves each unsorted node listed once, by parent and then in its final order.
func (o *Order) tidy() {
	o.unsorted = slices.DeleteFunc(o.unsorted, func(id slot.ID) bool { return !o.entries[id].unsorted })
	o.sortByFinalOrder(o.unsorted)
	o.unsorted = slices.Compact(o.unsorted)
}

// Sorted reports whether Sort has nothing to do.
func (o *Order) Sorted() bool { return len(o.unsorted) == 0 }

// Move makes id the child of parent before another, or the last, which it is not yet.
type Move func(id, parent, before slot.ID)

// Sort has the unsorted nodes moved to their places, and no others.
func (o *Order) Sort(move Move) {
	o.tidy()
	o.merge(o.unsorted, move)
	o.unsorted = o.unsorted[:0]
}

// Pending reports whether SortChildren may have something to do.
func (o *Order) Pending(parent slot.ID) bool { return !o.Sorted() && o.entries[parent].pending }

// SortChildren is Sort for the children of one parent. It finds them in the list of all
// unsorted nodes or among the children, whichever is shorter.
func (o *Order) SortChildren(parent slot.ID, move Move) {
	family := o.family[:0]
	if len(o.unsorted) < o.tree.ChildCount(parent) {
		o.unsorted = slices.DeleteFunc(o.unsorted, func(id slot.ID) bool {
			if o.entries[id].unsorted && o.tree.Parent(id) == parent {
				family = append(family, id)
				return true
			}
			return !o.entries[id].unsorted
		})
	} else {
		for id := o.tree.FirstChild(parent); id != none; id = o.tree.NextSibling(id) {
			if o.entries[id].unsorted {
				family = append(family, id)
			}
		}
	}
	o.sortByFinalOrder(family)
	o.family, o.entries[parent].pending = family, false
	o.merge(slices.Compact(family), move)
}

// merge moves unsorted nodes, given by parent and in their final order, among the others.
func (o *Order) merge(unsorted []slot.ID, move Move) {
	// Each parent's nodes are merged in from the last, in one walk back through its
	// children. before is the first sorted sibling passed so far, and at the next to look at.
	var parent, before, at slot.ID
	for _, id := range slices.Backward(unsorted) {
		if p := o.tree.Parent(id); p != parent {
			parent, o.entries[p].pending = p, false
			at, before = o.sortedAfter(id)
		}
		for steps := 1; at != none && (o.entries[at].unsorted || o.compare(at, id) > 0); steps++ {
			if steps == longWalk {
				if _, above := o.around(id); above != none && (before == none || o.compare(above, before) < 0) {
					at = above
				}
			}
			if !o.entries[at].unsorted {
				before = at
			}
			at = o.tree.PrevSibling(at)
		}
		if before != o.tree.NextSibling(id) {
			move(id, parent, before)
		}
		before = id
	}
	// Until here the flags keep around from trusting the slots of those that moved.
	for _, id := range unsorted {
		o.entries[id].unsorted = false
	}
}

// sortedAfter returns the first sorted sibling behind id that belongs after it, or none, and the
// sibling before that.
func (o *Order) sortedAfter(id slot.ID) (previous, after slot.ID) {
	previous, after = id, o.tree.NextSibling(id)
	for steps := 1; after != none && (o.entries[after].unsorted || o.compare(after, id) < 0); steps++ {
		if steps == longWalk {
			below, _ := o.around(id)
			after = cmp.Or(below, after)
		}
		previous, after = after, o.tree.NextSibling(after)
	}
	return previous, after
}

// longWalk is the number of steps among siblings that cost about as much as a search.
const longWalk = 64

// around returns sorted siblings that come before and after id, or none, as near to it as
// a binary search of the slots finds them. Edits since the tree last settled can make
// them less near, but not wrong.
func (o *Order) around(id slot.ID) (below, above slot.ID) {
	parent := o.tree.Parent(id)
	start, end := o.tree.Subtree(parent)
	for start++; start < end; {
		middle := start + (end-start)/2
		switch probe, at := o.sortedChildFrom(parent, middle, end); {
		case probe == none:
			end = middle
		case o.compare(probe, id) < 0:
			below, start = probe, at+1
		default:
			above, end = probe, middle
		}
	}
	return below, above
}

// sortedChildFrom returns one of the first sorted children in the slots from at to end, or none.
func (o *Order) sortedChildFrom(parent slot.ID, at, end slot.Slot) (slot.ID, slot.Slot) {
	const tries = 8
	for range tries {
		at = o.tree.Seek(at, o.tree.Depth(parent)+1)
		if at >= end {
			break
		}
		if id := o.tree.IDs[at]; o.tree.Parent(id) == parent && !o.entries[id].unsorted {
			return id, at
		}
		at++
	}
	return none, end
}

// sortByFinalOrder sorts by parent, then by z, then by place.
func (o *Order) sortByFinalOrder(ids []slot.ID) {
	z := func(id slot.ID) uint32 { return radix.Ordinal(o.entries[id].z) }
	o.sortStably(ids, z)
	if slices.ContainsFunc(ids, func(id slot.ID) bool { return o.tree.Parent(id) != o.tree.Parent(ids[0]) }) {
		o.sortStably(ids, func(id slot.ID) uint32 { return uint32(o.tree.Parent(id)) })
	}
	for start, end := 0, 1; start < len(ids); start, end = end, end+1 {
		for end < len(ids) && z(ids[end]) == z(ids[start]) && o.tree.Parent(ids[end]) == o.tree.Parent(ids[start]) {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(ids[start:end], func(a, b slot.ID) int { return cmp.Compare(o.entries[a].key, o.entries[b].key) })
		}
	}
}

func (o *Order) sortStably(ids []slot.ID, rank func(slot.ID) uint32) {
	keys := o.sorter.Buffer(len(ids))
	for i, id := range ids {
		keys[i] = uint64(rank(id))<<32 | uint64(i)
	}
	o.scratch = append(o.scratch[:0], ids...)
	for i, key := range o.sorter.Sort(keys) {
		ids[i] = o.scratch[uint32(key)]
	}
}
