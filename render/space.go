package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// SetScreenSpace has the worlds of n and all beneath it count as pixels from the viewport's
// corner, whatever the camera does. Of this and [Scene.SetScroll], the setting nearest above a
// node holds, and on one node this one. It changes no order: put a HUD last, or in a higher layer.
func (s *Scene) SetScreenSpace(n scenegraph.Node, on bool) {
	s.editSubtree("SetScreenSpace", n, func(own *Style) bool { return replace(&own.ScreenSpace, on) })
}

// SetScroll has n and all beneath it pass by at another pace than the world, as far hills do.
// They are seen as if the camera's Center were h + factor·(Center − h), where h is half the
// viewport's size: 0 stands still, and 1 goes with the world. Zoom and rotation apply as ever.
// Factors do not multiply: the setting nearest above a node holds. The motion of a camera's
// Anchor is not scaled, so for parallax follow a node with [Scene.Follow].
func (s *Scene) SetScroll(n scenegraph.Node, factor affine.Vec) {
	s.editSubtree("SetScroll", n, func(own *Style) bool {
		began := replace(&own.Scrolled, true)
		return replace(&own.Scroll, factor) || began
	})
}

// RemoveScroll undoes [Scene.SetScroll].
func (s *Scene) RemoveScroll(n scenegraph.Node) {
	s.editSubtree("RemoveScroll", n, func(own *Style) bool {
		own.Scroll = affine.Vec{}
		return replace(&own.Scrolled, false)
	})
}

// lensOf returns the lens of the space that a node sets. It lasts until another is asked for.
func (s *Scene) lensOf(space slot.ID) *lens {
	if space == slot.None {
		return &s.view.world
	}
	return s.otherLens(space)
}

func (s *Scene) otherLens(space slot.ID) *lens {
	v := &s.view
	if v.hasOneSpace {
		return &v.world
	}
	if v.other.space == space {
		return &v.other
	}
	camera, style := v.camera, s.spaceStyle(space)
	if style.ScreenSpace {
		v.aim(&v.other, space, affine.Translate(camera.Viewport.Min), false)
		return &v.other
	}
	half := camera.Viewport.Size().Mul(0.5)
	camera.Center = affine.Vec{X: scrolled(camera.Center.X, half.X, style.Scroll.X), Y: scrolled(camera.Center.Y, half.Y, style.Scroll.Y)}
	v.aim(&v.other, space, camera.Matrix(), v.world.anchored)
	return &v.other
}

// scrolled keeps the centre's bits at a factor of 1, so that such nodes meet the world without a crack.
func scrolled(center, half, factor float32) float32 {
	if factor == 1 {
		return center
	}
	return half + float32(factor*(center-half))
}

// unscrolled returns the centre that [scrolled] takes to a place.
func unscrolled(place, half, factor float32) float32 {
	if factor == 1 {
		return place
	}
	return half + (place-half)/factor
}

// spaceStyle returns the style of the node that sets a space, or the default for the world's.
func (s *Scene) spaceStyle(space slot.ID) *Style {
	if space == slot.None {
		return &defaultStyle
	}
	return s.styles.of(s.node(space))
}

// openSpace is a space whose subtree has begun.
type openSpace struct {
	space slot.ID
	end   slot.Slot
}

// eachSpace calls visit, in tree order, with each stretch of slots that lie in one space.
func (s *Scene) eachSpace(visit func(kernel.Slice, *lens)) {
	if s.spaces.Next(0) < 0 {
		visit(kernel.Slice{End: s.nodes.End()}, &s.view.world)
		return
	}
	tops := s.emptySlotSet()
	for id := s.spaces.Next(0); id >= 0; id = s.spaces.Next(id + 1) {
		tops.Add(int(s.nodes.Slot(slot.ID(id))))
	}
	s.open = append(s.open[:0], openSpace{slot.None, s.nodes.End()})
	open := s.open
	for at, next := slot.Slot(0), tops.Next(0); len(open) > 0; {
		inner := open[len(open)-1]
		end := inner.end
		if next >= 0 && slot.Slot(next) < end {
			end = slot.Slot(next)
			id := s.nodes.ID(end)
			_, after := s.nodes.Subtree(id)
			open, next = append(open, openSpace{id, min(after, inner.end)}), tops.Next(next+1)
		} else {
			open = open[:len(open)-1]
		}
		if at < end {
			visit(kernel.Slice{Start: at, End: end}, s.lensOf(inner.space))
			at = end
		}
	}
	s.open = open
}
