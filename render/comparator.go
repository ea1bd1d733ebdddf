package render

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// appendByComparator is AppendChildren for a parent with a comparator.
func (s *Scene) appendByComparator(dst []scenegraph.Node, parent slot.ID) []scenegraph.Node {
	children := s.arranger.path[:0]
	for child := s.nodes.Links(parent).First; child != slot.None; child = s.nodes.Links(child).Next {
		children = append(children, child)
	}
	s.arranger.path = children
	for _, key := range s.sortByComparator(children, parent, true) {
		dst = append(dst, s.node(children[uint32(key)]))
	}
	return dst
}

// sortByComparator returns, in order, a key for each of some children, with its place among them
// below. They must be in tree order. It starts from their last ranks, takes out the strays, sorts
// these and merges them back: with k out of place that is n + k·log k comparisons. If the same
// nodes are likely to come again, it keeps their new ranks.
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
	strays := o.takeStrays(keys, compare)
	slices.SortFunc(strays, compare)
	for left, end := len(strays), len(keys)-len(strays); left > 0; left-- {
		for ; end > 0 && compare(keys[end-1], strays[left-1]) > 0; end-- {
			keys[end+left-1] = keys[end-1]
		}
		keys[end+left-1] = strays[left-1]
	}
	if again {
		for rank, key := range keys {
			o.ranks[children[uint32(key)]] = uint32(rank)
		}
	}
	return keys
}

// takeStrays returns each pair of neighbours that is out of order, and moves the rest, which is
// in order, to the front of keys. That takes at most twice as many as it must.
func (o *sorting) takeStrays(keys []uint64, compare func(a, b uint64) int) []uint64 {
	kept, strays := keys[:0], o.strays[:0]
	for _, key := range keys {
		if last := len(kept) - 1; last >= 0 && compare(kept[last], key) > 0 {
			kept, strays = kept[:last], append(strays, kept[last], key)
		} else {
			kept = append(kept, key)
		}
	}
	o.strays = strays
	return strays
}

// straysOf is takeStrays by the keys' high halves.
func (o *sorting) straysOf(keys []uint64) []uint64 {
	return o.takeStrays(keys, func(a, b uint64) int { return cmp.Compare(a>>32, b>>32) })
}
