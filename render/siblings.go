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
	s.editSubtree("SetYSort", parent, func(own *Style) bool { return replace(&own.YSort, on) })
	if on {
		s.setComparator(parent, nil)
	}
}

// SetSortThrough has the children of n take part in the y-sort that n is in, each with all
// beneath it, by the y that the local matrices give its position in the sorting parent's space.
// So a hero walks among the trees of a map's chunks. Such groups can nest, and n itself stays in
// the sort. It does nothing while n is in no y-sort, or is drawn behind its parent.
func (s *Scene) SetSortThrough(n scenegraph.Node, on bool) {
	s.editSubtree("SetSortThrough", n, func(own *Style) bool { return replace(&own.SortThrough, on) })
}

// SetBehindParent has n, with all beneath it, drawn just before its parent, wherever a sort puts
// that. Several such siblings keep the order that the parent gives its children.
func (s *Scene) SetBehindParent(n scenegraph.Node, on bool) {
	s.editSubtree("SetBehindParent", n, func(own *Style) bool { return replace(&own.BehindParent, on) })
}

// SetSort has the children of parent drawn in the order of compare, which is negative
// if a lies behind b. Ties keep tree order. It replaces y-sort, and nil restores tree order.
//
// The children are sorted again after one has moved, come or gone. If compare reads
// anything else, call [Scene.Invalidate] on the child for which that changes. It may
// read the graph and [Scene.Style], and must not otherwise call either.
func (s *Scene) SetSort(parent scenegraph.Node, compare func(a, b scenegraph.Node) int) {
	s.editSubtree("SetSort", parent, func(own *Style) bool { return replace(&own.YSort, false) })
	s.setComparator(parent, compare)
}

// AppendChildren appends the children of parent, hidden ones too, in the order that
// y-sort or a comparator gives them, or else in tree order.
func (s *Scene) AppendChildren(dst []scenegraph.Node, parent scenegraph.Node) []scenegraph.Node {
	id := s.live("AppendChildren", parent)
	s.sync("AppendChildren")
	if s.inherited[id].features.has(comparing) {
		family := s.sorting.under(parent)
		s.sort(family)
		return append(dst, family.order...)
	}
	if s.inherited[id].features.has(sortingByY) {
		return s.appendByY(dst, parent)
	}
	return s.appendInTreeOrder(dst, id)
}

func (s *Scene) appendInTreeOrder(dst []scenegraph.Node, parent slot.ID) []scenegraph.Node {
	for child := s.nodes.Links(parent).First; child != slot.None; child = s.nodes.Links(child).Next {
		dst = append(dst, s.node(child))
	}
	return dst
}

type comparator = func(a, b scenegraph.Node) int

// siblings is the children of a parent that sorts them. They are sorted only once
// they are asked for, so a parent out of view costs nothing.
type siblings struct {
	parent scenegraph.Node
	// keys is the last order of a y-sort, from which the next starts: the height above, and
	// the place among those that were sorted below.
	keys    []uint64
	heights []uint32 // from which keys were made

	children []scenegraph.Node // in tree order, for AppendChildren
	listed   uint64            // the edits as of which they are

	compare          comparator
	order            []scenegraph.Node
	moved, regrouped bool
	ranked           bool   // the ranks follow the order
	allMoves         uint64 // as of the last sort
}

// sorting is the state that all sorted parents share.
type sorting struct {
	parents  map[slot.ID]*siblings // those with a comparator, and those that y-sort many
	spare    []*siblings           // of parents that are gone, for their memory
	latest   *siblings             // saves a look-up for each of a run of siblings
	ranks    []int32               // by ID: the place in the parent's order
	allMoves uint64                // how often everything may have moved
	version  uint64                // counts the changes of order that styles and comparators have caused
	edits    uint64                // counts the changes of the tree
	sorts    int                   // how often a comparator has sorted
	strays   []scenegraph.Node
	keys     radix.Sorter
}

// under returns the entry of a parent, if it has one.
func (o *sorting) under(parent scenegraph.Node) *siblings {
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

// add returns the entry of a parent, which it makes if there is none.
func (o *sorting) add(parent scenegraph.Node) *siblings {
	if family := o.under(parent); family != nil {
		return family
	}
	o.drop(idOf(parent))
	if len(o.spare) == 0 {
		o.spare = append(o.spare, new(siblings))
	}
	family := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	family.parent, o.parents[idOf(parent)] = parent, family
	return family
}

func (o *sorting) drop(id slot.ID) {
	if family := o.parents[id]; family != nil {
		delete(o.parents, id)
		*family = siblings{order: family.order[:0], keys: family.keys[:0], heights: family.heights[:0], children: family.children[:0]}
		o.spare, o.latest = append(o.spare, family), nil
	}
}

// setComparator needs a parent that has a style.
func (s *Scene) setComparator(parent scenegraph.Node, compare comparator) {
	if compare == nil && s.comparatorOf(parent) == nil {
		return
	}
	family := s.sorting.add(parent)
	family.compare, family.regrouped, s.unreported = compare, true, true
	s.sorting.version++
	s.restyle(idOf(parent))
	s.damageSubtree(idOf(parent))
}

func (s *Scene) comparatorOf(parent scenegraph.Node) comparator {
	if len(s.sorting.parents) == 0 {
		return nil
	}
	if family := s.sorting.under(parent); family != nil {
		return family.compare
	}
	return nil
}

// comparedAmong returns nil unless id's parent has a comparator. The scene must be in sync.
func (s *Scene) comparedAmong(id slot.ID) *siblings {
	if parent := s.nodes.Parent(id); s.inherited[parent].features.has(comparing) {
		return s.sorting.under(s.node(parent))
	}
	return nil
}

func (s *Scene) noteOrder(changes *scenegraph.Changes) {
	o := &s.sorting
	if len(changes.Added)+len(changes.Removed)+len(changes.Displaced) > 0 {
		o.edits++
	}
	if !s.uses(comparing) {
		return
	}
	if changes.Everything {
		o.allMoves++
	}
	for _, n := range changes.Moved {
		if family := s.comparedAmong(idOf(n)); family != nil {
			family.moved = true
			// A comparator may read the bounds, which change without the subtree moving.
			s.damageSubtree(idOf(n))
		}
	}
	for _, nodes := range [...][]scenegraph.Node{changes.Added, changes.Displaced} {
		for _, n := range nodes {
			if family := s.comparedAmong(idOf(n)); family != nil {
				family.regrouped = true
			}
		}
	}
}

// sort brings the order of a family with a comparator up to date.
func (s *Scene) sort(family *siblings) {
	o := &s.sorting
	// A child that left is not reported to its old parent, but the count gives it away.
	regrouped := family.regrouped || len(family.order) != s.graph.ChildCount(family.parent)
	if !regrouped && !family.moved && family.allMoves == o.allMoves {
		return
	}
	if regrouped {
		s.regroup(family)
	}
	s.sortByComparator(family)
	family.moved, family.regrouped, family.allMoves = false, false, o.allMoves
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
