package render

import (
	"image/color"
	"math"
	"math/bits"

	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// inherited is what a node's style and all its ancestors' come to.
type inherited struct {
	tint  Tint
	alpha float32
	layer int32
	depth int32
	context
	ordering

	// color and material are those of a child without a style.
	color    color.RGBA
	material uint32
	features features // the node's own
	onScreen bool     // the space is screen space
}

// ordering is what a node and its ancestors do to the order among siblings.
type ordering struct {
	behind slot.ID // the nearest node, from this one up, that is drawn behind its parent
	sorter slot.ID // the outermost node, from this one up, that sorts
	group  slot.ID // the nearest node, from this one up, whose content is a Group
	family slot.ID // the node in whose sort the children take part
	byY    bool    // that sort is a y-sort
}

// feature is something that costs only those scenes in which some node has it.
type feature uint8

const (
	layering feature = iota
	sortingByY
	comparing
	sortingThrough
	goingBehind
	grouping
	ownColoring
	triangulating
	emitting
	emittingInClip
	preparing
	folding
	blanking
	featureCount
)

// features has a bit for each feature.
type features uint16

func (f features) has(one feature) bool { return f>>one&1 != 0 }

func (f features) sorts() bool { return f.has(sortingByY) || f.has(comparing) }

func (s *Scene) uses(one feature) bool { return s.users[one] > 0 }

// inherit hands changes of style and structure down, as far as they change anything.
func (s *Scene) inherit(changes *scenegraph.Changes) {
	s.forget(changes.Removed)
	if s.materials.outgrown(len(s.paints)) {
		s.renumberMaterials()
	}
	// A new node has nothing old beneath it but what was displaced, and parents come first.
	if len(changes.Displaced) == 0 {
		for _, n := range changes.Added {
			s.resolve(idOf(n))
			s.restyled.Remove(int(idOf(n)))
		}
		s.resolveSubtrees()
	} else {
		s.resolveSubtrees(changes.Added, changes.Displaced)
	}
}

// resolveSubtrees goes down from the restyled nodes, and from those in the lists.
func (s *Scene) resolveSubtrees(lists ...[]scenegraph.Node) {
	first := s.restyled.Next(0)
	if first < 0 && len(lists) == 0 {
		return
	}
	tops := s.emptySlotSet()
	for id := first; id >= 0; id = s.restyled.Next(id + 1) {
		if s.nodes.Has(slot.ID(id)) {
			tops.Add(int(s.nodes.Slot(slot.ID(id))))
		}
	}
	s.restyled.Clear()
	for _, nodes := range lists {
		for _, n := range nodes {
			tops.Add(int(s.nodes.Slot(idOf(n))))
		}
	}
	// In the order of slots, a node's ancestors are final before its turn.
	for at := tops.Next(0); at >= 0; at = tops.Next(at + 1) {
		top := s.nodes.ID(slot.Slot(at))
		for id := top; id != slot.None; {
			before, unit := *s.inherited.at(id), s.units[id]
			s.countFeatures(before.features, -1)
			s.resolve(id)
			after := s.inherited.at(id)
			if before.layer != after.layer || before.ordering != after.ordering || unit != s.units[id] {
				for _, buffer := range s.buffers {
					buffer.displaced.Add(int(id))
				}
			}
			s.noteSpace(id, &before, after)
			changed := !before.same(after) || unit != s.units[id]
			if changed {
				s.damage.touch(s, id)
			}
			id = s.nodes.Next(id, top, changed)
		}
	}
}

// forget drops what the scene holds for removed nodes, but for their styles, which name their handles.
func (s *Scene) forget(removed []scenegraph.Node) {
	for _, n := range removed {
		id := idOf(n)
		// All that follows comes only with a style.
		if s.styles.pageOrNil(int(id/nodesInPage)) == nil {
			continue
		}
		s.countFeatures(s.inherited.at(id).features, -1)
		s.inherited.at(id).features = 0
		s.spaces.Remove(int(id))
		if len(s.sorting.parents) > 0 && s.sorting.under(n) != nil {
			s.sorting.drop(id)
		}
		s.surfaces.remove(n)
		s.setContent(n, nil)
	}
}

func (s *Scene) countFeatures(f features, by int) {
	for ; f != 0; f &= f - 1 {
		s.users[bits.TrailingZeros16(uint16(f))] += by
	}
}

// resolve recomputes what id inherits, and its paint. The features that it had are no longer counted.
func (s *Scene) resolve(id slot.ID) {
	n, parent := s.node(id), s.nodes.Parent(id)
	h, above := s.inherited.edit(id), s.inherited.at(parent)
	*h = *above
	h.depth, h.family, h.byY, h.features = above.depth+1, slot.None, false, 0
	s.deepest = max(s.deepest, h.depth)
	s.units[id] = s.units[parent]
	if above.family != slot.None {
		s.units[id] = unit{id, above.family}
	}
	paint := draw.Paint{Region: defaultStyle.Region, Color: h.color, Material: h.material}
	if style := s.styles.of(n); style != &defaultStyle {
		s.applyStyle(n, style, &paint)
		s.countFeatures(h.features, 1)
	} else if s.spaces.Has(int(id)) {
		s.spaces.Remove(int(id))
	}
	if (s.damage.tracking || len(s.buffers) > 0) && paint != s.paints[id] {
		s.damage.touch(s, id)
		for _, buffer := range s.buffers {
			buffer.order.outdate(id)
		}
	}
	s.paints[id] = paint
}

// applyStyle changes what a node would inherit without a style.
func (s *Scene) applyStyle(n scenegraph.Node, style *Style, paint *draw.Paint) {
	id := idOf(n)
	h := s.inherited.at(id)
	if style.Tint != white || style.Alpha != 1 {
		h.tint, h.alpha = h.tint.times(style.Tint), h.alpha*style.Alpha
		h.color = premultiplied(h.tint, h.alpha)
	}
	h.layer = int32(max(math.MinInt32, min(math.MaxInt32, int64(h.layer)+int64(style.Layer))))
	outer := h.context
	h.groups |= style.Groups
	if style.Clipped {
		h.clip = id
	}
	if style.ScreenSpace || style.Scrolled {
		h.space, h.onScreen = id, style.ScreenSpace
		s.spaces.Add(int(id))
	} else if s.spaces.Has(int(id)) {
		s.spaces.Remove(int(id))
	}
	if h.context != outer {
		h.material = s.materials.number(material{context: h.context})
	}
	content := s.contents.of(n)
	_, prepares := content.(Preparer)
	_, blank := content.(Blank)
	switch content.(type) {
	case Group, *Group:
		h.group = id
	}
	triangles := content == nil && s.surfaces.of(n) != nil
	for f, has := range [featureCount]bool{
		layering: style.Layer != 0, sortingByY: style.YSort, comparing: s.comparatorOf(n) != nil, sortingThrough: style.SortThrough,
		goingBehind: style.BehindParent, grouping: style.Groups != 0, ownColoring: style.OwnColored, triangulating: triangles,
		emitting: content != nil, emittingInClip: content != nil && h.clip != slot.None, preparing: prepares, folding: h.group == id, blanking: blank,
	} {
		h.features |= features(count(has)) << f
	}
	s.applyOrder(id)

	paint.Region, paint.Color, paint.Material = style.Region, h.color, h.material
	if style.OwnColored {
		paint.Color = premultiplied(h.tint.times(style.OwnTint), h.alpha*style.OwnAlpha)
		// A list has the unrounded colour, which may change where the paint does not.
		s.damage.touch(s, id)
	}
	if style.Texture != 0 || style.BlendMode != BlendNormal || triangles || content != nil {
		paint.Material = s.materials.number(material{h.context, style.Texture, style.BlendMode, triangles, content != nil, blank})
	}
}

// applyOrder works out a node's ordering and unit from its features.
func (s *Scene) applyOrder(id slot.ID) {
	parent := s.nodes.Parent(id)
	h, above := s.inherited.at(id), s.inherited.at(parent)
	behind := h.features.has(goingBehind) && parent != slot.None
	if behind {
		h.behind, s.units[id] = id, s.units[parent]
		if above.features.sorts() {
			s.units[id] = unit{id, -parent}
		}
	}
	switch {
	case h.features.has(sortingThrough) && above.byY && !behind:
		h.family, h.byY = above.family, true
	case h.features.sorts():
		h.family, h.byY = id, h.features.has(sortingByY)
	}
	if h.features.sorts() && h.sorter == slot.None {
		h.sorter = id
	}
}

// same reports whether children would inherit the same. It is not ==, with which a NaN
// would have every walk go on to the leaves.
func (h *inherited) same(other *inherited) bool {
	equal := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	return equal(h.alpha, other.alpha) &&
		equal(h.tint.R, other.tint.R) && equal(h.tint.G, other.tint.G) && equal(h.tint.B, other.tint.B) &&
		h.layer == other.layer && h.depth == other.depth && h.context == other.context && h.ordering == other.ordering &&
		h.material == other.material && h.features == other.features && h.onScreen == other.onScreen
}

// colorOf returns the unrounded colour in which a node itself shows.
func (s *Scene) colorOf(id slot.ID) (Tint, float32) {
	h := s.inherited.at(id)
	if h.features.has(ownColoring) {
		style := s.styles.of(s.node(id))
		return h.tint.times(style.OwnTint), h.alpha * style.OwnAlpha
	}
	return h.tint, h.alpha
}

func (t Tint) times(other Tint) Tint { return Tint{t.R * other.R, t.G * other.G, t.B * other.B} }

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
