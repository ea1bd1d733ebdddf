package render

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// resortDrawn asks each comparator of a drawn parent about all its children, since it may read anything.
func (s *Scene) resortDrawn() {
	for id, family := range s.sorting.parents {
		if family.compare != nil && s.graph.Alive(family.parent) && s.nodes.Flags(s.nodes.Slot(id))&(kernel.Concealed|kernel.Detached) == 0 {
			s.resort(family)
		}
	}
}

// resort returns all the children of a parent with a comparator, in order. It tells the buffers of those that have passed others.
func (s *Scene) resort(family *siblings) []scenegraph.Node {
	o, order := &s.sorting, family.order
	// If the comparator panics, the next call starts afresh.
	family.order = order[:0]
	edited := replace(&family.ordered, o.edits)
	if edited || len(order) == 0 {
		order = s.relist(order, idOf(family.parent))
	}
	o.strayNodes = sortNearlySorted(order, o.strayNodes, func(a, b scenegraph.Node) int {
		if c := family.compare(a, b); c != 0 {
			return c
		}
		return cmp.Compare(s.nodes.Slot(idOf(a)), s.nodes.Slot(idOf(b)))
	})
	s.displace(o.strayNodes)
	family.order = order
	return order
}

// relist drops the nodes that are no longer children of parent, and appends those that it lacks.
func (s *Scene) relist(children []scenegraph.Node, parent slot.ID) []scenegraph.Node {
	listed, kept := s.emptySlotSet(), children[:0]
	for _, n := range children {
		if s.graph.Alive(n) && s.nodes.Parent(idOf(n)) == parent {
			listed.Add(int(s.nodes.Slot(idOf(n))))
			kept = append(kept, n)
		}
	}
	known := len(kept)
	for child := s.nodes.Links(parent).First; child != slot.None; child = s.nodes.Links(child).Next {
		if !listed.Has(int(s.nodes.Slot(child))) {
			kept = append(kept, s.node(child))
		}
	}
	s.displace(kept[known:])
	return kept
}

// sortByComparator returns, in order, a key for each of some children, with its place among them
// below. They must be in tree order. It starts from their last ranks, and if the same nodes are
// likely to come again, it keeps their new ones.
func (s *Scene) sortByComparator(children []slot.ID, parent slot.ID, again bool) []uint64 {
	o, compareNodes := &s.sorting, s.comparatorOf(s.node(parent))
	compare := func(a, b uint64) int {
		return cmp.Or(compareNodes(s.node(children[uint32(a)]), s.node(children[uint32(b)])), cmp.Compare(uint32(a), uint32(b)))
	}
	fit(s, &o.ranks)
	keys := o.keys.Buffer(len(children))
	for place, child := range children {
		keys[place] = uint64(o.ranks[child])<<32 | uint64(place)
	}
	keys = o.keys.Sort(keys)
	o.strays = sortNearlySorted(keys, o.strays, compare)
	if again {
		for rank, key := range keys {
			o.ranks[children[uint32(key)]] = uint32(rank)
		}
	}
	return keys
}

// sortNearlySorted takes out the strays, sorts these and merges them back: with k out of place that
// is n + k·log k comparisons. It returns the strays, in the memory of spare.
func sortNearlySorted[T any](items, spare []T, compare func(a, b T) int) []T {
	strays := takeStrays(items, spare, compare)
	slices.SortFunc(strays, compare)
	for left, end := len(strays), len(items)-len(strays); left > 0; left-- {
		for ; end > 0 && compare(items[end-1], strays[left-1]) > 0; end-- {
			items[end+left-1] = items[end-1]
		}
		items[end+left-1] = strays[left-1]
	}
	return strays
}

// takeStrays returns each pair of neighbours that is out of order, in the memory of spare, and moves the
// rest, which is in order, to the front of items. That takes at most twice as many as it must.
func takeStrays[T any](items, spare []T, compare func(a, b T) int) []T {
	kept, strays := items[:0], spare[:0]
	for _, item := range items {
		if last := len(kept) - 1; last >= 0 && compare(kept[last], item) > 0 {
			kept, strays = kept[:last], append(strays, kept[last], item)
		} else {
			kept = append(kept, item)
		}
	}
	return strays
}
