package render

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// ShownBounds returns the box in world space around all that shows of n and what is beneath it:
// clips cut it, those above n too, and what is hidden, detached, or has a screen space or scroll of
// its own is left out. It reports false if nothing is left. It follows the blend. It takes time
// for the nodes on the edges of that box, and for those beyond it that are clipped or left out.
func (s *Scene) ShownBounds(n scenegraph.Node) (affine.Rect, bool) {
	top := s.live("ShownBounds", n)
	s.look("ShownBounds", &Camera{Viewport: allFinite})
	if s.view.tiles.Boxes == nil {
		return affine.Rect{}, false
	}
	s.view.hasOneSpace, s.view.world.space = true, s.inherited.at(top).space
	s.measured.Clear()
	s.measured.Resize(s.nodes.SlotLimit())
	var subtree kernel.Slice
	subtree.Start, subtree.End = s.nodes.Subtree(top)

	// The outermost nodes mostly settle it. After them, only those that reach further need a look.
	box := nowhere
	if around, ok := s.graph.SubtreeBounds(n); ok {
		for side := range sides {
			s.encloseShown(&box, subtree, fromSide(around, side))
		}
	}
	if box.Empty() {
		s.encloseShown(&box, subtree, allFinite)
	} else {
		for side := range sides {
			s.encloseShown(&box, subtree, fromSide(barelyWider(box), side))
		}
	}
	if box.Empty() {
		return affine.Rect{}, false
	}
	return box, true
}

const sides = 4

// fromSide returns all that lies on one side of a box, or beyond it.
func fromSide(box affine.Rect, side int) affine.Rect {
	beyond := allFinite
	switch side {
	case 0:
		beyond.Max.Y = box.Min.Y
	case 1:
		beyond.Min.Y = box.Max.Y
	case 2:
		beyond.Max.X = box.Min.X
	default:
		beyond.Min.X = box.Max.X
	}
	return beyond
}

func barelyWider(box affine.Rect) affine.Rect {
	next := func(v, toward affine.Vec) affine.Vec {
		return affine.Vec{X: math.Nextafter32(v.X, toward.X), Y: math.Nextafter32(v.Y, toward.Y)}
	}
	return affine.Rect{Min: next(box.Min, nowhere.Max), Max: next(box.Max, nowhere.Min)}
}

// encloseShown widens a box by all that shows of those nodes in some slots that touch a region.
func (s *Scene) encloseShown(box *affine.Rect, slots kernel.Slice, region affine.Rect) {
	if region.Empty() {
		return
	}
	s.runs, s.slots = s.runs[:0], s.slots[:0]
	s.cullSlots(slots, &region)
	var world affine.Rect
	for _, run := range s.runs {
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			at := run.Tile.First() + slot.Slot(bits.TrailingZeros16(lanes))
			s.readWorldBox(&world, at)
			if !holds(box, &world) {
				s.encloseNode(box, at, &world)
			}
		}
	}
	*box = box.Union(s.probeContents(measuresBox, allFinite))
}

// encloseNode widens a box by what shows of a node with a world box. It leaves one with a content in s.slots, the first time.
func (s *Scene) encloseNode(box *affine.Rect, at slot.Slot, world *affine.Rect) {
	h := s.inherited.at(s.nodes.ID(at))
	if h.space != s.view.world.space {
		return
	}
	place := s.placeClip(h.clip)
	clip := &s.clips.list[place]
	switch {
	case !world.Overlaps(clip.Scissor):
	case h.features.has(emitting):
		if !s.measured.Has(int(at)) {
			s.measured.Add(int(at))
			s.slots = append(s.slots, at)
		}
	case clip.Exact && holds(&clip.Scissor, world) && !h.features.has(triangulating):
		*box = kernel.Union(*box, *world)
	default:
		for part := range s.shownParts(at, allFinite) {
			*box = box.Union(part.box())
		}
	}
}

func holds(outer, inner *affine.Rect) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && inner.Max.X <= outer.Max.X && inner.Max.Y <= outer.Max.Y
}
