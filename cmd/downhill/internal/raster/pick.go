package raster

import (
	"context"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/svg"
)

// Pick returns the elements that [svg.Picker.Pick] finds at a point of the window, front first.
func (s *Stage) Pick(ctx context.Context, at affine.Vec) ([]svg.Element, error) {
	// A viewport of just the point leaves the coordinates as they are, and reaches where a drawing is larger than the window.
	camera := render.Camera{Viewport: affine.Rect{Min: at, Max: at}, Center: at}
	hits, err := s.picker.Pick(ctx, nil, camera, at)
	var found []svg.Element
	for _, hit := range hits {
		if e, ok := s.picker.Element(hit.Node); ok {
			found = append(found, e)
		}
	}
	return found, err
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
