package render

import (
	"slices"

	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/layout"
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
		for id := s.tree.FirstChild(idOf(family.parent)); id != layout.None; id = s.tree.NextSibling(id) {
			y.children = append(y.children, s.node(id))
		}
		y.heights, y.keys = sized(y.heights, len(y.children)), sized(y.keys, len(y.children))
		family.order = sized(family.order, len(y.children))
	}
	if changed := y.measure(&s.store.Columns); !changed && !regrouped {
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
func (y *ySorter) measure(c *kernel.Columns) bool {
	var difference uint32
	children, slots, locals := y.children, c.Slots, c.Local
	heights := y.heights[:len(children)]
	if c.Pivots != nil {
		for place, child := range children {
			tile, lane := kernel.Locate(slots[idOf(child)])
			position := locals[tile].TY[lane]
			if c.Tables[tile].Flags[lane]&kernel.Pivoted != 0 {
				position = c.Pivots[tile].Y[lane]
			}
			height := radix.Ordinal(position)
			difference, heights[place] = difference|(height^heights[place]), height
		}
		return difference != 0
	}
	for place, child := range children {
		tile, lane := kernel.Locate(slots[idOf(child)])
		height := radix.Ordinal(locals[tile].TY[lane])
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

// sized returns s with length n and any contents, in the same memory if that suffices.
func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
