// Package zorder keeps siblings in a forest sorted by z, then by place.
//
// A node's place is where it would be if every z were equal. Under a parent whose
// children never had a z, the tree's links are that order, and nothing is kept
// here. Otherwise the parent is ranked: its children form a second list, by
// place, with keys that compare in constant time.
package zorder

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

const (
	none = slot.None
	// keyStep leaves room for many insertions between two neighbours.
	keyStep = 1 << 24
)

type entry struct {
	key        int64
	z          float32
	prev, next slot.ID // a ring, by place
	first      slot.ID // of this node's children by place, if it is ranked
	unsorted   bool    // all other siblings are in order among themselves
	pending    bool    // one of its children may be unsorted
}

// Order holds z and place for the nodes of one tree.
type Order struct {
	tree     *layout.Tree
	size     int
	entries  []entry // nil until a z is set
	unsorted []slot.ID

	// Scratch space.
	family, scratch []slot.ID
	sorter          radix.Sorter
}

// New returns the order of a tree in which no node has a z.
func New(tree *layout.Tree) Order { return Order{tree: tree} }

// Resize makes room for the IDs below size.
func (o *Order) Resize(size int) {
	o.size = size
	if o.entries == nil {
		return
	}
	o.tidy()
	if size < len(o.entries) {
		o.unsorted, o.family, o.scratch, o.sorter = append([]slot.ID(nil), o.unsorted...), nil, nil, radix.Sorter{}
	}
	o.entries = grow.Exactly(o.entries, size)
}

// Used reports whether a z was ever set.
func (o *Order) Used() bool { return o.entries != nil }

// Z returns a node's z.
func (o *Order) Z(id slot.ID) float32 {
	if o.entries == nil {
		return 0
	}
	return o.entries[id].z
}

// SetZ sets a node's z. The node moves in the next Sort.
func (o *Order) SetZ(id slot.ID, z float32) {
	if math.Float32bits(z) == math.Float32bits(o.Z(id)) {
		return
	}
	if o.entries == nil {
		o.entries = make([]entry, o.size)
	}
	o.entries[id].z = z
	if parent := o.tree.Parent(id); parent != none {
		o.rank(parent)
		o.check(id)
	}
}

// AnyRanked reports whether one of the nodes keeps its children's places apart from their order.
func (o *Order) AnyRanked(ids []slot.ID) bool {
	return o.entries != nil && slices.ContainsFunc(ids, o.ranked)
}

func (o *Order) ranked(parent slot.ID) bool {
	return o.entries != nil && o.entries[parent].first != none
}

// First returns parent's first child by place.
func (o *Order) First(parent slot.ID) slot.ID {
	if o.ranked(parent) {
		return o.entries[parent].first
	}
	return o.tree.FirstChild(parent)
}

// After returns the sibling after id by place.
func (o *Order) After(id slot.ID) slot.ID {
	parent := o.tree.Parent(id)
	if !o.ranked(parent) {
		return o.tree.NextSibling(id)
	}
	if next := o.entries[id].next; next != o.entries[parent].first {
		return next
	}
	return none
}

// Before returns the sibling before id by place.
func (o *Order) Before(id slot.ID) slot.ID {
	switch parent := o.tree.Parent(id); {
	case !o.ranked(parent):
		return o.tree.PrevSibling(id)
	case o.entries[parent].first == id:
		return none
	}
	return o.entries[id].prev
}

// Leave takes id out of the places under parent, which it has left or is about to.
func (o *Order) Leave(id, parent slot.ID) {
	if !o.ranked(parent) {
		return
	}
	e, p := &o.entries[id], &o.entries[parent]
	o.entries[e.prev].next, o.entries[e.next].prev = e.next, e.prev
	if e.next == id {
		p.first = none
	} else if p.first == id {
		p.first = e.next
	}
}

// Enter follows the linking of id before a sibling, or last if that is none.
func (o *Order) Enter(id, before slot.ID) {
	if o.entries != nil {
		o.enter(id, before)
	}
}

func (o *Order) enter(id, before slot.ID) {
	switch parent := o.tree.Parent(id); {
	case o.ranked(parent):
		o.place(id, parent, before)
	case parent != none && o.entries[id].z != 0:
		o.rank(parent)
	default:
		o.entries[id].unsorted = false
		return
	}
	o.check(id)
}

// Forget clears the entries of removed nodes.
func (o *Order) Forget(removed []slot.ID) {
	for i := 0; o.entries != nil && i < len(removed); i++ {
		o.entries[removed[i]] = entry{}
	}
}

func (o *Order) rank(parent slot.ID) {
	if !o.ranked(parent) {
		for id := o.tree.FirstChild(parent); id != none; id = o.tree.NextSibling(id) {
			o.place(id, parent, none)
		}
	}
}

func (o *Order) place(id, parent, before slot.ID) {
	e, p := &o.entries[id], &o.entries[parent]
	if p.first == none {
		p.first, e.prev, e.next, e.key = id, id, id, 0
		return
	}
	e.next = cmp.Or(before, p.first)
	e.prev = o.entries[e.next].prev
	o.entries[e.prev].next, o.entries[e.next].prev = id, id
	switch before {
	case none:
		e.key = o.entries[e.prev].key + keyStep
	case p.first:
		p.first, e.key = id, o.entries[before].key-keyStep
	default:
		o.spreadKeys(id, p.first)
	}
	if e.key > math.MaxInt64/4 || e.key < math.MinInt64/4 {
		o.setKeys(p.first, int64(o.tree.ChildCount(parent)), 0, keyStep)
	}
}

// spreadKeys gives id a key, and new keys to as few of the siblings after it as leave
// room for later insertions (Dietz and Sleator's rule: n nodes need a span of n²).
func (o *Order) spreadKeys(id, first slot.ID) {
	base, count, step := o.entries[o.entries[id].prev].key, int64(1), int64(keyStep)
	for next := o.entries[id].next; next != first; next = o.entries[next].next {
		if span := o.entries[next].key - base; span > (count+1)*(count+1) {
			step = span / (count + 1)
			break
		}
		count++
	}
	o.setKeys(id, count, base, step)
}

func (o *Order) setKeys(id slot.ID, count, base, step int64) {
	for ; count > 0; count, id = count-1, o.entries[id].next {
		base += step
		o.entries[id].key = base
	}
}

// Validate checks that the sorted children of parent are in order, and their places too.
func (o *Order) Validate(parent slot.ID) error {
	if o.entries == nil {
		return nil
	}
	count, last := 0, none
	for id := o.First(parent); id != none && count <= o.tree.ChildCount(parent); last, id = id, o.After(id) {
		count++
		if o.ranked(parent) && last != none && o.entries[last].key >= o.entries[id].key || !o.ranked(parent) && o.Z(id) != 0 {
			return fmt.Errorf("node %d has a wrong place", id)
		}
	}
	if count != o.tree.ChildCount(parent) {
		return fmt.Errorf("%d of the %d children of node %d have a place", count, o.tree.ChildCount(parent), parent)
	}
	last = none
	for id := o.tree.FirstChild(parent); id != none && o.ranked(parent); id = o.tree.NextSibling(id) {
		if !o.entries[id].unsorted {
			if last != none && o.compare(last, id) >= 0 {
				return fmt.Errorf("node %d is out of order", id)
			}
			last = id
		}
	}
	return nil
}
