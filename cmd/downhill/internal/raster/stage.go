// Package raster paints an SVG drawing from the draw list of package render, and
// finds the shapes under a point. It knows solid fills and plain strokes, and
// says what else a drawing uses.
package raster

import (
	"maps"
	"slices"

	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// Stage is a drawing that is ready to be painted and picked, as its nodes stand at the time.
type Stage struct {
	graph   *scenegraph.Graph
	drawing *svg.Drawing
	scene   *render.Scene
	picker  *svg.Picker
	holders map[scenegraph.Node]string // by group; made on first use
}

// New prepares a drawing.
func New(g *scenegraph.Graph, d *svg.Drawing) *Stage {
	scene := render.NewScene(g)
	s := &Stage{graph: g, drawing: d, scene: scene, picker: svg.NewPicker(g, scene)}
	s.picker.Add(d)
	for e := range d.Elements() {
		if e.Opacity() != 1 {
			scene.SetAlpha(e.Node(), e.Opacity())
		}
	}
	return s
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
