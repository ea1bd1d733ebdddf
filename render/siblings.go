package render

import (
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
// Each call that needs the order asks compare again, about once for each child in view if few
// are out of place, so it may read any data of yours. It may read the graph and [Scene.Style],
// and must not otherwise call either.
func (s *Scene) SetSort(parent scenegraph.Node, compare func(a, b scenegraph.Node) int) {
	s.editSubtree("SetSort", parent, func(own *Style) bool { return replace(&own.YSort, false) })
	s.setComparator(parent, compare)
}

// AppendChildren appends the children of parent, hidden ones too, in the order that
// y-sort or a comparator gives them, or else in tree order.
func (s *Scene) AppendChildren(dst []scenegraph.Node, parent scenegraph.Node) []scenegraph.Node {
	id := s.live("AppendChildren", parent)
	s.sync("AppendChildren")
	if s.inherited.at(id).features.has(comparing) {
		return append(dst, s.resort(s.sorting.under(parent))...)
	}
	if s.inherited.at(id).features.has(sortingByY) {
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

	compare comparator
	order   []scenegraph.Node // all children, as compare last ordered them for AppendChildren or a buffer
	ordered uint64            // the edits as of which they are
}

// sorting is the state that all sorted parents share.
type sorting struct {
	parents map[slot.ID]*siblings // those with a comparator, and those that y-sort many
	spare   []*siblings           // of parents that are gone, for their memory
	latest  *siblings             // saves a look-up for each of a run of siblings
	edits   uint64                // counts the changes of the tree
	ranks   []uint32              // by ID: the place that a comparator last gave it among its siblings
	keys    radix.Sorter

	strays     []uint64
	strayNodes []scenegraph.Node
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
		*family = siblings{keys: family.keys[:0], heights: family.heights[:0], children: family.children[:0], order: family.order[:0]}
		o.spare, o.latest = append(o.spare, family), nil
	}
}

// setComparator needs a parent that has a style.
func (s *Scene) setComparator(parent scenegraph.Node, compare comparator) {
	if compare == nil && s.comparatorOf(parent) == nil {
		return
	}
	s.sorting.add(parent).compare, s.unreported = compare, true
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

func (s *Scene) noteOrder(changes *scenegraph.Changes) {
	if len(changes.Added)+len(changes.Removed)+len(changes.Displaced) > 0 {
		s.sorting.edits++
	}
	s.displace(changes.Removed)
	s.displace(changes.Displaced)
}
