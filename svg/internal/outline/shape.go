// Package outline knows the geometry of SVG's shapes: their exact bounds, and
// their outlines as lines and cubic curves.
package outline

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// Pen receives an outline. Every subpath begins with a Move.
type Pen interface {
	Move(to wide.Point)
	Line(to wide.Point)
	Cubic(a, b, to wide.Point)
	Close()
}

// tracer is a pen that takes arcs as they are.
type tracer interface {
	Pen
	arc(a arc)
}

type kind uint8

const (
	nothing kind = iota
	rect
	ellipse
	risingLine
	fallingLine
	polyline
	polygon
	path
)

// Shape is a shape in little memory: path data stays text until it is traced.
// The zero Shape has no outline.
type Shape struct {
	data   string
	Bounds affine.Rect
	radii  affine.Vec
	kind   kind
}

// Box returns a shape that has bounds and no outline.
func Box(corner, size wide.Point) Shape {
	return Shape{Bounds: affine.Rect{Min: corner.Round(), Max: corner.Add(size).Round()}}
}

// Rect returns a rectangle whose corners are rounded by radii.
func Rect(corner, size, radii wide.Point) Shape {
	s := Box(corner, size)
	if size.X > 0 && size.Y > 0 {
		s.kind, s.radii = rect, wide.Pt(min(radii.X, size.X/2), min(radii.Y, size.Y/2)).Round()
	}
	return s
}

// Ellipse returns an ellipse.
func Ellipse(centre, radii wide.Point) Shape {
	s := Box(centre.Sub(radii), radii.Mul(2))
	if radii.X > 0 && radii.Y > 0 {
		s.kind = ellipse
	}
	return s
}

// Line returns a line.
func Line(from, to wide.Point) Shape {
	m := measurer{current: from}
	m.Line(to)
	if (from.X < to.X) == (from.Y < to.Y) {
		return Shape{Bounds: m.bounds(), kind: fallingLine}
	}
	return Shape{Bounds: m.bounds(), kind: risingLine}
}

// Path returns the shape of path data. With an error, the shape is what a browser still draws.
func Path(data string) (Shape, error) {
	var m measurer
	err := tracePath(data, &m)
	if !m.drawn {
		return Shape{Bounds: m.bounds()}, err
	}
	return Shape{data: data, Bounds: m.bounds(), kind: path}, err
}

// Polyline returns the shape of a list of points. With an error, the shape is what a browser still draws.
func Polyline(points string) (Shape, error) {
	var m measurer
	usable, err := tracePoints(points, &m)
	if !usable {
		return Shape{}, err
	}
	if !m.drawn {
		return Shape{Bounds: m.bounds()}, err
	}
	return Shape{data: points, Bounds: m.bounds(), kind: polyline}, err
}

// Closed returns a polyline as a polygon.
func (s Shape) Closed() Shape {
	if s.kind == polyline {
		s.kind = polygon
	}
	return s
}

// Drawn reports whether s has an outline.
func (s *Shape) Drawn() bool { return s.kind != nothing }

// Trace gives the outline to pen.
func (s *Shape) Trace(pen Pen) {
	low, high := wide.PointOf(s.Bounds.Min), wide.PointOf(s.Bounds.Max)
	// The faults in text were reported when the shape was made.
	switch s.kind {
	case nothing:
	case rect:
		traceRect(curves{pen}, low, high, wide.PointOf(s.radii))
	case ellipse:
		traceRect(curves{pen}, low, high, high.Sub(low).Mul(0.5))
	case fallingLine:
		pen.Move(low)
		pen.Line(high)
	case risingLine:
		pen.Move(wide.Pt(low.X, high.Y))
		pen.Line(wide.Pt(high.X, low.Y))
	case polyline:
		_, _ = tracePoints(s.data, pen)
	case polygon:
		_, _ = tracePoints(s.data, pen)
		pen.Close()
	case path:
		_ = tracePath(s.data, curves{pen})
	}
}

func traceRect(pen tracer, low, high, radii wide.Point) {
	if radii.X <= 0 || radii.Y <= 0 {
		pen.Move(low)
		pen.Line(wide.Pt(high.X, low.Y))
		pen.Line(high)
		pen.Line(wide.Pt(low.X, high.Y))
		pen.Close()
		return
	}
	left, top, right, bottom := low.X+radii.X, low.Y+radii.Y, high.X-radii.X, high.Y-radii.Y
	current := wide.Pt(left, low.Y)
	pen.Move(current)
	for _, corner := range [4][2]wide.Point{
		{wide.Pt(right, low.Y), wide.Pt(high.X, top)},
		{wide.Pt(high.X, bottom), wide.Pt(right, high.Y)},
		{wide.Pt(left, high.Y), wide.Pt(low.X, bottom)},
		{wide.Pt(low.X, top), current},
	} {
		if corner[0].Round() != current.Round() {
			pen.Line(corner[0])
		}
		traceArc(pen, corner[0], corner[1], radii, 0, false, true)
		current = corner[1]
	}
	pen.Close()
}
