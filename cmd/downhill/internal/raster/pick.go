package raster

import (
	"context"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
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
	if s.holders == nil {
		s.findHolders()
	}
	return s.holders[s.graph.Parent(e.Node())]
}

// findHolders hands the ids down from group to group, so that no shape has to climb.
func (s *Stage) findHolders() {
	s.holders = map[scenegraph.Node]string{}
	inCopy := map[scenegraph.Node]bool{}
	for e := range s.drawing.Elements() {
		if !e.IsGroup() {
			continue
		}
		n, parent := e.Node(), s.graph.Parent(e.Node())
		s.holders[n], inCopy[n] = s.holders[parent], inCopy[parent] || e.Tag() == "use"
		// An id inside a <use> is the same in every copy.
		if e.ID() != "" && !inCopy[parent] {
			s.holders[n] = e.ID()
		}
	}
}
