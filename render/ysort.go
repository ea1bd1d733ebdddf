package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/slot"
)

// measureChildren fills the arranger's heights with those of children in their parent's space.
func (s *Scene) measureChildren(children []slot.ID) {
	a := &s.arranger
	a.heights = grow.Scratch(a.heights, len(children))
	heights := a.heights[:len(children)]
	for i, id := range children {
		heights[i] = radix.Ordinal(s.nodes.Position(s.nodes.Slot(id)).Y)
	}
}

// measureThrough is measureChildren for nodes that may lie in groups beneath the sorting parent.
func (s *Scene) measureThrough(nodes []slot.ID, sorter slot.ID) {
	a := &s.arranger
	a.heights = grow.Scratch(a.heights, len(nodes))
	group, row := sorter, heightRow{}
	for i, id := range nodes {
		p, parent := s.nodes.Position(s.nodes.Slot(id)), s.nodes.Parent(id)
		if parent != sorter {
			if parent != group {
				group, row = parent, s.heightRow(parent, sorter)
			}
			p.Y = row.height(p.X, p.Y)
		}
		a.heights[i] = radix.Ordinal(p.Y)
	}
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

// sortByHeight returns keys for the arranger's heights, in order. If the same nodes are likely to
// come again, it keeps that order for the parent, and starts from it the next time.
func (s *Scene) sortByHeight(parent slot.ID, again bool) []uint64 {
	heights, o := s.arranger.heights, &s.sorting
	var family *siblings
	if again && len(heights) > radix.FewKeys {
		if family = o.add(s.node(parent)); len(family.keys) == len(heights) && repair(family.keys, heights) {
			return family.keys
		}
	}
	keys := o.keys.Buffer(len(heights))
	for place, height := range heights {
		keys[place] = uint64(height)<<32 | uint64(place)
	}
	if keys = o.keys.Sort(keys); family != nil {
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
		if shifts += i - held - at; shifts > freeShifts+i/4 {
			return false
		}
	}
	copy(keys[len(keys)-held:], []uint64{a, b, c, d})
	return true
}
