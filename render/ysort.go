package render

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// ySorter is what y-sort remembers of one parent's children.
type ySorter struct {
	children []scenegraph.Node // in tree order
	heights  []uint32          // of each child, as last sorted
	keys     []uint64          // sorted: the height above, the place among children below
}

func (s *Scene) sortByY(family *siblings, regrouped bool) {
	y := &family.byY
	if regrouped {
		y.children = y.children[:0]
		for id := s.nodes.Links(idOf(family.parent)).First; id != slot.None; id = s.nodes.Links(id).Next {
			y.children = append(y.children, s.node(id))
		}
		y.heights, y.keys = grow.Scratch(y.heights, len(y.children)), grow.Scratch(y.keys, len(y.children))
		family.order = grow.Scratch(family.order, len(y.children))
	}
	if changed := y.measure(s.nodes); !changed && !regrouped {
		return
	}
	if regrouped || !y.repair() {
		keys := s.sorting.keys.Buffer(len(y.keys))
		for place, height := range y.heights {
			keys[place] = uint64(height)<<32 | uint64(place)
		}
		copy(y.keys, s.sorting.keys.Sort(keys))
	}
	order, children := family.order[:len(y.keys)], y.children
	for rank, key := range y.keys {
		order[rank] = children[uint32(key)]
	}
	family.ranked = false
	s.sorting.sorts++
}

// measure reads each child's height, and reports whether any has changed.
func (y *ySorter) measure(nodes store.View) bool {
	var difference uint32
	heights := y.heights[:len(y.children)]
	for place, child := range y.children {
		height := radix.Ordinal(nodes.Position(nodes.Slot(idOf(child))).Y)
		difference, heights[place] = difference|(height^heights[place]), height
	}
	return difference != 0
}

// repair is an insertion sort from the previous order, which gives up once that has
// become a poor guide. It holds the four greatest keys so far apart, because among these
// min and max find a key's place, and most keys never meet a branch that they could upset.
func (y *ySorter) repair() bool {
	const held, freeShifts = 4, 64
	keys, heights := y.keys, y.heights
	if len(keys) < held {
		return false
	}
	var a, b, c, d, last uint64
	shifts := 0
	for i, key := range keys {
		key = uint64(heights[uint32(key)])<<32 | uint64(uint32(key))
		least := min(a, key)
		a, b, c, d = min(max(a, key), b), min(max(b, key), c), min(max(c, key), d), max(d, key)
		if i < held {
			continue
		}
		if least >= last {
			keys[i-held], last = least, least
			continue
		}
		at := i - held
		for ; at > 0 && keys[at-1] > least; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = least
		if shifts += i - held - at; shifts > freeShifts+i/4 {
			return false
		}
	}
	copy(keys[len(keys)-held:], []uint64{a, b, c, d})
	return true
}
