package render

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// SetYSort has the children of parent drawn by the y of their position, the lowest
// first, each with all beneath it. Ties keep tree order, so z only decides between
// them, and a NaN comes first. It replaces a comparator, and moves no node in the graph.
func (s *Scene) SetYSort(parent scenegraph.Node, on bool) {
	if own := s.edit("SetYSort", parent); own.YSort != on {
		own.YSort = on
		s.sortChildren(parent, on, nil)
	}
}

// SetSort has the children of parent drawn in the order of compare, which is negative
// if a lies behind b. Ties keep tree order. It replaces y-sort, and nil restores tree order.
//
// The children are sorted again after one has moved, come or gone. If compare reads
// anything else, call [Scene.Invalidate] on the child for which that changes. It may
// read the graph and [Scene.Style], and must not otherwise call either.
func (s *Scene) SetSort(parent scenegraph.Node, compare func(a, b scenegraph.Node) int) {
	s.edit("SetSort", parent).YSort = false
	s.sortChildren(parent, false, compare)
}

// AppendChildren appends the children of parent, hidden ones too, in the order that
// y-sort or a comparator gives them, or else in tree order.
func (s *Scene) AppendChildren(dst []scenegraph.Node, parent scenegraph.Node) []scenegraph.Node {
	id := s.live("AppendChildren", parent)
	s.sync("AppendChildren")
	if family := s.siblingsUnder(parent); family != nil {
		s.sort(family)
		return append(dst, family.order...)
	}
	for child := s.nodes.Links(id).First; child != slot.None; child = s.nodes.Links(child).Next {
		dst = append(dst, s.node(child))
	}
	return dst
}

// siblings is the children of a parent that sorts them. They are sorted only once
// they are asked for, so a parent out of view costs nothing.
type siblings struct {
	parent  scenegraph.Node
	compare func(a, b scenegraph.Node) int // nil for y-sort
	order   []scenegraph.Node

	moved, regrouped bool
	ranked           bool   // the ranks follow the order
	upheavals        uint64 // as of the last sort
	byY              ySorter
	shown            []uint64 // for the arranger
}

// sorting is the state that all sorted parents share.
type sorting struct {
	parents   map[slot.ID]*siblings
	spare     []*siblings // of parents that are gone, for their memory
	latest    *siblings   // saves a look-up for each of a run of siblings
	ranks     []int32     // by ID: the place in the parent's order
	upheavals uint64      // how often everything may have moved
	sorts     int         // how often any parent was sorted
	strays    []scenegraph.Node
	keys      radix.Sorter
}

func (o *sorting) add(parent scenegraph.Node, compare func(a, b scenegraph.Node) int) {
	o.drop(idOf(parent))
	if len(o.spare) == 0 {
		o.spare = append(o.spare, new(siblings))
	}
	family := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	family.parent, family.compare, family.regrouped = parent, compare, true
	o.parents[idOf(parent)] = family
}

func (o *sorting) drop(id slot.ID) {
	if family := o.parents[id]; family != nil {
		delete(o.parents, id)
		*family = siblings{order: family.order[:0], byY: family.byY, shown: family.shown[:0]}
		o.spare, o.latest = append(o.spare, family), nil
	}
}

func (s *Scene) sortChildren(parent scenegraph.Node, byY bool, compare func(a, b scenegraph.Node) int) {
	id, family := idOf(parent), s.siblingsUnder(parent)
	switch {
	case !byY && compare == nil && family == nil:
		return
	case !byY && compare == nil:
		s.sorting.drop(id)
	case family == nil:
		s.sorting.add(parent, compare)
	default:
		family.compare, family.regrouped = compare, true
	}
	s.sorting.latest = nil
	s.damageSubtree(id)
}

// siblingsUnder returns nil unless parent sorts its children.
func (s *Scene) siblingsUnder(parent scenegraph.Node) *siblings {
	o := &s.sorting
	if o.latest != nil && o.latest.parent == parent {
		return o.latest
	}
	// Until the next sync, the entry may be that of a removed node with the same ID.
	if family := o.parents[idOf(parent)]; family != nil && family.parent == parent {
		o.latest = family
		return family
	}
	return nil
}

// siblingsOf returns nil unless id's parent sorts it. The scene must be in sync.
func (s *Scene) siblingsOf(id slot.ID) *siblings {
	if s.inherited[id].unit != id {
		return nil
	}
	return s.siblingsUnder(s.node(s.nodes.Parent(id)))
}

func (s *Scene) comparatorOf(id slot.ID) func(a, b scenegraph.Node) int {
	if family := s.siblingsUnder(s.node(id)); family != nil {
		return family.compare
	}
	return nil
}

func (s *Scene) noteOrder(changes *scenegraph.Changes) {
	o := &s.sorting
	if len(o.parents) == 0 {
		return
	}
	for _, n := range changes.Removed {
		if s.siblingsUnder(n) != nil {
			o.drop(idOf(n))
		}
	}
	if changes.Everything {
		o.upheavals++
	}
	for _, n := range changes.Moved {
		if family := s.siblingsOf(idOf(n)); family != nil {
			family.moved = true
			// A comparator may read the bounds, which change without the subtree moving.
			if family.compare != nil {
				s.damageSubtree(idOf(n))
			}
		}
	}
	for _, nodes := range [...][]scenegraph.Node{changes.Added, changes.Displaced} {
		for _, n := range nodes {
			if family := s.siblingsOf(idOf(n)); family != nil {
				family.regrouped = true
			}
		}
	}
}

// sort brings a family's order up to date.
func (s *Scene) sort(family *siblings) {
	o := &s.sorting
	// A child that left is not reported to its old parent, but the count gives it away.
	regrouped := family.regrouped || len(family.order) != s.graph.ChildCount(family.parent)
	if !regrouped && !family.moved && family.upheavals == o.upheavals {
		return
	}
	if family.compare == nil {
		s.sortByY(family, regrouped)
	} else {
		if regrouped {
			s.regroup(family)
		}
		s.sortByComparator(family)
	}
	family.moved, family.regrouped, family.upheavals = false, false, o.upheavals
}

// regroup drops the children that left, and appends those that came.
func (s *Scene) regroup(family *siblings) {
	parent := idOf(family.parent)
	family.order = slices.DeleteFunc(family.order, func(n scenegraph.Node) bool {
		return !s.graph.Alive(n) || s.nodes.Parent(idOf(n)) != parent
	})
	family.ranked = false
	ranks := s.ranksOf(family)
	for id := s.nodes.Links(parent).First; id != slot.None; id = s.nodes.Links(id).Next {
		if rank := int(ranks[id]); rank >= len(family.order) || idOf(family.order[rank]) != id {
			family.order = append(family.order, s.node(id))
		}
	}
}

// sortByComparator takes out each pair of neighbours that is out of order, sorts
// these strays and merges them back. With k nodes out of place that is n + k·log k.
func (s *Scene) sortByComparator(family *siblings) {
	o := &s.sorting
	compare := func(a, b scenegraph.Node) int {
		if c := family.compare(a, b); c != 0 {
			return c
		}
		return cmp.Compare(s.nodes.Slot(idOf(a)), s.nodes.Slot(idOf(b)))
	}
	// If the comparator panics, the next sort starts afresh.
	order := family.order
	family.order = order[:0]
	kept, strays := order[:0], o.strays[:0]
	for _, n := range order {
		if last := len(kept) - 1; last >= 0 && compare(kept[last], n) > 0 {
			kept, strays = kept[:last], append(strays, kept[last], n)
		} else {
			kept = append(kept, n)
		}
	}
	slices.SortFunc(strays, compare)
	for left, end := len(strays), len(kept); left > 0; left-- {
		for ; end > 0 && compare(order[end-1], strays[left-1]) > 0; end-- {
			order[end+left-1] = order[end-1]
		}
		order[end+left-1] = strays[left-1]
	}
	family.order, family.ranked, o.strays = order, false, strays
	o.sorts++
}

// ranksOf returns, by ID, the place of each of a family's nodes in its order.
func (s *Scene) ranksOf(family *siblings) []int32 {
	fit(s, &s.sorting.ranks)
	if !family.ranked {
		for rank, n := range family.order {
			s.sorting.ranks[idOf(n)] = int32(rank)
		}
		family.ranked = true
	}
	return s.sorting.ranks
}
