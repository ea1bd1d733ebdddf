package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// heightOf returns the ordinal of a node's y in its parent's space.
func (s *Scene) heightOf(id slot.ID) uint32 {
	return radix.Ordinal(s.nodes.Position(s.nodes.Slot(id)).Y)
}

// measureThrough replaces the heights of the nodes that lie in groups beneath the sorting parent.
func (s *Scene) measureThrough(heights []uint32, nodes []slot.ID, sorter slot.ID) {
	group, row := sorter, heightRow{}
	for i, id := range nodes {
		parent := s.nodes.Parent(id)
		if parent == sorter {
			continue
		}
		if parent != group {
			group, row = parent, s.heightRow(parent, sorter)
		}
		p := s.nodes.Position(s.nodes.Slot(id))
		heights[i] = radix.Ordinal(row.height(p.X, p.Y))
	}
}

// appendByY is AppendChildren for a parent that y-sorts.
func (s *Scene) appendByY(dst []scenegraph.Node, parent scenegraph.Node) []scenegraph.Node {
	a, family := &s.arranger, s.sorting.add(parent)
	if family.listed != s.sorting.edits {
		family.children, family.listed = s.appendInTreeOrder(family.children[:0], idOf(parent)), s.sorting.edits
	}
	children := family.children
	a.units = 0
	a.makeRoom(len(children))
	heights := a.heights[:len(children)]
	for i, child := range children {
		heights[i] = s.heightOf(idOf(child))
	}
	dst = slices.Grow(dst, len(children))
	sorted := dst[len(dst):][:len(children)]
	for i, key := range s.sortByHeight(heights, idOf(parent), true) {
		sorted[i] = children[uint32(key)]
	}
	return dst[:len(dst)+len(children)]
}

// heightRow is the row of a matrix that gives y.
type heightRow struct {
	b, d, ty float32
	pass     uint64 // in which it was worked out
}

func (r heightRow) height(x, y float32) float32 { return float32(r.b*x) + float32(r.d*y) + r.ty }

// heightRow takes a group's space to that of the parent that sorts through it.
func (s *Scene) heightRow(group, sorter slot.ID) heightRow {
	a := &s.arranger
	fit(s, &a.rows)
	row, path := heightRow{d: 1}, a.groups[:0]
	for ; group != sorter; group = s.nodes.Parent(group) {
		if a.rows[group].pass == a.pass {
			row = a.rows[group]
			break
		}
		path = append(path, group)
	}
	var m affine.Matrix
	for _, id := range slices.Backward(path) {
		s.nodes.ReadLocal(&m, s.nodes.Slot(id))
		row = heightRow{float32(row.b*m.A) + float32(row.d*m.B), float32(row.b*m.C) + float32(row.d*m.D), row.height(m.TX, m.TY), a.pass}
		a.rows[id] = row
	}
	a.groups = path
	return row
}

// sortByHeight returns keys for heights, in order. If the same nodes are likely to come
// again, it keeps that order for the parent, and starts from it the next time.
func (s *Scene) sortByHeight(heights []uint32, parent slot.ID, again bool) []uint64 {
	o := &s.sorting
	var family *siblings
	if again && len(heights) > radix.FewKeys {
		family = o.add(s.node(parent))
		if slices.Equal(family.heights, heights) {
			return family.keys
		}
		family.heights = grow.Scratch(family.heights, len(heights))
		copy(family.heights, heights)
		if len(family.keys) == len(heights) && repair(family.keys, heights) {
			return family.keys
		}
	}
	keys := o.keys.Buffer(len(heights))
	for place, height := range heights {
		keys[place] = uint64(height)<<32 | uint64(place)
	}
	keys = o.keys.Sort(keys)
	if family != nil {
		family.keys = grow.Scratch(family.keys, len(keys))
		copy(family.keys, keys)
	}
	return keys
}

// repair is an insertion sort from the previous order, which gives up once that has
// become a poor guide. It holds the four greatest keys so far apart, because among these
// min and max find a key's place, and most keys never meet a branch that they could upset.
func repair(keys []uint64, heights []uint32) bool {
	const held, freeShifts = 4, 64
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
		shifts += i - held - at
		if shifts > freeShifts+i/4 {
			return false
		}
	}
	copy(keys[len(keys)-held:], []uint64{a, b, c, d})
	return true
}
