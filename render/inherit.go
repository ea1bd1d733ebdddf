package render

import (
	"image/color"
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// inherited is what a node's style and all its ancestors' come to.
type inherited struct {
	tint  Tint
	alpha float32
	layer int32
	depth int32
	clip  slot.ID // the nearest node, from this one up, that clips
	unit  slot.ID // the nearest node, from this one up, whose parent sorts it
	sorts bool
}

// inherit hands changes of style and structure down, as far as they change anything.
func (s *Scene) inherit(changes *scenegraph.Changes) {
	for _, n := range changes.Removed {
		s.setInherited(idOf(n), inherited{})
	}
	first := s.restyled.Next(0)
	if first < 0 && len(changes.Added)+len(changes.Displaced) == 0 {
		return
	}
	tops := s.emptySlotSet()
	for id := first; id >= 0; id = s.restyled.Next(id + 1) {
		if s.nodes.Has(slot.ID(id)) {
			tops.Add(int(s.nodes.Slot(slot.ID(id))))
		}
	}
	s.restyled.Clear()
	for _, nodes := range [...][]scenegraph.Node{changes.Added, changes.Displaced} {
		for _, n := range nodes {
			tops.Add(int(s.nodes.Slot(idOf(n))))
		}
	}
	// In the order of slots, a node's ancestors are final before its turn.
	for at := tops.Next(0); at >= 0; at = tops.Next(at + 1) {
		top := s.nodes.ID(slot.Slot(at))
		for id := top; id != slot.None; {
			id = s.nodes.Next(id, top, s.resolve(id))
		}
	}
}

// resolve recomputes what id inherits, and reports whether its children must follow.
func (s *Scene) resolve(id slot.ID) bool {
	n := s.node(id)
	style, above := s.styleOf(n), &s.inherited[s.nodes.Parent(id)]
	next := inherited{
		tint:  Tint{above.tint.R * style.Tint.R, above.tint.G * style.Tint.G, above.tint.B * style.Tint.B},
		alpha: above.alpha * style.Alpha,
		layer: int32(max(math.MinInt32, min(math.MaxInt32, int64(above.layer)+int64(style.Layer)))),
		depth: above.depth + 1,
		clip:  above.clip,
		unit:  above.unit,
		sorts: s.siblingsUnder(n) != nil,
	}
	if style.Clipped {
		next.clip = id
	}
	if above.sorts {
		next.unit = id
	}
	paint := kernel.Paint{Region: style.Region, Color: premultiplied(next.tint, next.alpha)}
	changed := !next.same(&s.inherited[id])
	if changed || paint != s.paints[id] {
		s.damage.touch(s, id)
	}
	s.paints[id] = paint
	s.setInherited(id, next)
	return changed
}

// same is ==, but for NaN, which would have every walk go on to the leaves.
func (h *inherited) same(other *inherited) bool {
	equal := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	return equal(h.alpha, other.alpha) &&
		equal(h.tint.R, other.tint.R) && equal(h.tint.G, other.tint.G) && equal(h.tint.B, other.tint.B) &&
		h.layer == other.layer && h.depth == other.depth && h.clip == other.clip && h.unit == other.unit && h.sorts == other.sorts
}

func (s *Scene) setInherited(id slot.ID, next inherited) {
	was := &s.inherited[id]
	s.layered += count(next.layer != 0) - count(was.layer != 0)
	s.clipped += count(next.clip != slot.None) - count(was.clip != slot.None)
	s.deepest = max(s.deepest, next.depth)
	*was = next
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func premultiplied(tint Tint, alpha float32) color.RGBA {
	scale := float32(clampToUnit(alpha) * 255)
	channel := func(x float32) uint8 { return uint8(float32(clampToUnit(x)*scale) + 0.5) }
	return color.RGBA{R: channel(tint.R), G: channel(tint.G), B: channel(tint.B), A: channel(1)}
}

// clampToUnit takes NaN to 0.
func clampToUnit(x float32) float32 {
	switch {
	case x >= 1:
		return 1
	case x > 0:
		return x
	default:
		return 0
	}
}
