package raster

import (
	"context"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/svg"
)

// Pick returns the shapes whose fill or stroke covers a point of the window, and
// the images whose box does, front first. As in a browser, a transparent paint
// counts and "none" does not.
func (s *Stage) Pick(ctx context.Context, at affine.Vec) ([]svg.Element, error) {
	// A viewport of just the point leaves the coordinates as they are, and reaches where a drawing is larger than the window.
	camera := render.Camera{Viewport: affine.Rect{Min: at, Max: at}, Center: at}
	var found []svg.Element
	work := s.newBudget(ctx, 0)
	s.scene.Pick(nil, camera, at, func(hit render.Hit) bool {
		e, ok := s.drawing.Element(hit.Node)
		if !ok || work.err() != nil {
			return false
		}
		covers := func(l layer) bool { return l.contains(widen(at)) }
		if ok = e.Tag() == "image" || slices.ContainsFunc(layers(e, s.graph.World(hit.Node), work), covers); ok {
			found = append(found, e)
		}
		return ok
	})
	return found, work.err()
}

// Holder returns the id of the nearest element around e that has one, or "".
func (s *Stage) Holder(e svg.Element) string {
	for {
		var ok bool
		if e, ok = s.drawing.Element(s.graph.Parent(e.Node())); !ok {
			return ""
		}
		// An id inside a <use> is the same in every copy.
		if e.ID() != "" && e.Via() == nil {
			return e.ID()
		}
	}
}
