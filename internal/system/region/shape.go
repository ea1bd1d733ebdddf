// Package region turns the fill and the stroke of an SVG shape into polygons,
// within limits on the work. Package svg picks with them and the command paints
// them, so what is hit is what is seen.
package region

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// Shape is what the regions of an element are made from.
type Shape struct {
	// Trace gives the outline to a pen.
	Trace           func(*Pen)
	Filled, EvenOdd bool
	Stroke          Stroke
	// Uses is the number of <use> elements through which the shape is reached.
	Uses int
	File *File
}

// File is what the limits need to know of the file that holds a shape.
type File struct {
	// Originals is the number of displayed elements that are no copies.
	Originals int
}

// Link is embedded in a type that knows the shapes of elements E, so that [ShapeOf] can
// ask it with no exported method.
type Link[E any] struct{ shapeOf func(E) Shape }

// NewLink returns the link to a function.
func NewLink[E any](shapeOf func(E) Shape) Link[E] { return Link[E]{shapeOf} }

func (l Link[E]) shape(element E) Shape { return l.shapeOf(element) }

// ShapeOf returns the shape of an element, as a type that embeds a [Link] knows it.
func ShapeOf[E any](linked interface{ shape(E) Shape }, element E) Shape {
	return linked.shape(element)
}

// Regions returns the fill and the stroke as m places them, to within a thirtieth
// of a pixel. Both are empty if the budget is used up.
func (s Shape) Regions(m affine.Matrix, work *Budget) (fill, stroke Region) {
	const pixels = 1.0 / 30
	stroked := s.Stroke.Width > 0
	if !s.Filled && !stroked {
		return fill, stroke
	}
	place := wide.MatrixOf(m)
	scale := max(wide.Pt(place.A, place.B).Length(), wide.Pt(place.C, place.D).Length())
	pen := Pen{tolerance: pixels / scale, work: work}
	work.beginShape(&s)
	s.Trace(&pen)
	if pen.Stopped() {
		return fill, stroke
	}
	if s.Filled {
		fill = fillRegion(pen.contours, s.EvenOdd)
	}
	if stroked {
		stroke = strokeRegion(pen.contours, s.Stroke, pen.tolerance, work)
	}
	if work.Err() != nil {
		return Region{}, Region{}
	}
	fill.transform(place)
	stroke.transform(place)
	return fill, stroke
}
