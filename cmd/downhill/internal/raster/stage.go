// Package raster paints an SVG drawing from the draw list of package render, and
// finds the shapes under a point. It knows solid fills and plain strokes, and
// says what else a drawing uses.
package raster

import (
	"maps"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// Stage is a drawing that is ready to be painted and picked, as its nodes stand at the time.
type Stage struct {
	graph   *scenegraph.Graph
	drawing *svg.Drawing
	scene   *render.Scene

	originals int // elements that are no copies
}

// New prepares a drawing. It widens the bounds of stroked shapes in g, so that
// culling and picking do not lose their strokes.
func New(g *scenegraph.Graph, d *svg.Drawing) *Stage {
	s := &Stage{graph: g, drawing: d, scene: render.NewScene(g)}
	for e := range d.Elements() {
		if e.Via() == nil {
			s.originals++
		}
		if e.Opacity() != 1 {
			s.scene.SetAlpha(e.Node(), e.Opacity())
		}
		if clip, ok := e.Clip(); ok {
			s.scene.SetClip(e.Node(), clip)
		}
		if box, ok := e.Bounds(); ok && e.Stroke().Present {
			r := reach(e.Stroke())
			margin := affine.Vec{X: r, Y: r}
			g.SetBounds(e.Node(), affine.Rect{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)})
		}
	}
	return s
}

// reach returns how far a stroke can lie from its outline.
func reach(stroke svg.Stroke) float32 {
	radii := float32(math.Sqrt2) // the corner of a square cap
	if stroke.Join == svg.MiterJoin {
		radii = max(radii, stroke.MiterLimit)
	}
	return float32(radii * stroke.Width / 2)
}

// Omission is something that a drawing uses, and that a Stage leaves out.
type Omission struct {
	Feature  string // as [svg.Element.Omitted] names it, or [GroupOpacity]
	Elements int
}

// GroupOpacity is the feature of a group that fades as a whole. A Stage fades each of its shapes.
const GroupOpacity = "group opacity"

// Omissions returns what is left out, by name.
func (s *Stage) Omissions() []Omission {
	counts := map[string]int{}
	for e := range s.drawing.Elements() {
		for _, feature := range e.Omitted() {
			counts[feature]++
		}
		if overlaps := e.IsGroup() || e.Fill().Present && e.Stroke().Present; overlaps && 0 < e.Opacity() && e.Opacity() < 1 {
			counts[GroupOpacity]++
		}
	}
	var omissions []Omission
	for _, feature := range slices.Sorted(maps.Keys(counts)) {
		omissions = append(omissions, Omission{feature, counts[feature]})
	}
	return omissions
}

// layer is a fill or a stroke.
type layer struct {
	region
	svg.Paint
}

// layers returns a shape's fill and then its stroke, as m places them, to within a thirtieth of a pixel.
func layers(e svg.Element, m affine.Matrix, work *budget) []layer {
	const pixels = 1.0 / 30
	fill, stroke := e.Fill(), e.Stroke()
	if !fill.Present && !stroke.Present {
		return nil
	}
	tolerance := pixels / max(point{float64(m.A), float64(m.B)}.length(), point{float64(m.C), float64(m.D)}.length())
	work.beginShape(e)
	contours := flatten(e.Outline(), tolerance, work)
	var all []layer
	if fill.Present {
		all = append(all, layer{fillRegion(contours, fill), fill.Paint})
	}
	if stroke.Present {
		all = append(all, layer{strokeRegion(contours, stroke, tolerance, work), stroke.Paint})
	}
	if work.err() != nil {
		return nil
	}
	for i := range all {
		all[i].transform(m)
	}
	return all
}
