package svg

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
)

// link lets the command paint the shapes that a Picker picks.
type link = region.Link[Element]

// shape returns what the polygons of e's fill and stroke are made from.
func (e Element) shape() region.Shape {
	p, plan := e.part(), e.drawing.plan
	s := region.Shape{Trace: e.trace, Filled: p.fill.Present, EvenOdd: p.fill.EvenOdd, File: &plan.file}
	if stroke := p.stroke; stroke.Present {
		s.Stroke = region.Stroke{Width: stroke.Width, MiterLimit: stroke.MiterLimit, Cap: region.Cap(stroke.Cap), Join: region.Join(stroke.Join)}
	}
	for use := p.via; use != noPart; use = plan.at(use).via {
		s.Uses++
	}
	return s
}

func (e Element) trace(pen *region.Pen) {
	for s := range e.Outline() {
		switch s.Verb {
		case MoveTo:
			pen.MoveTo(s.To)
		case LineTo:
			pen.LineTo(s.To)
		case CubicTo:
			pen.CubicTo(s.Controls, s.To)
		case Close:
			pen.Close(s.To)
		}
		if pen.Stopped() {
			return
		}
	}
}

// paintedBounds returns a box around a shape and its stroke, without tracing it.
func (p *part) paintedBounds() affine.Rect {
	if !p.stroke.Present || !p.shape.Drawn() {
		return p.shape.Bounds
	}
	// A limit that means "none", such as 1e30, must not make the box overflow.
	const longestMiter = 1e6
	radii := float32(1)
	if p.tag >= tagLine && p.stroke.Cap == SquareCap {
		radii = math.Sqrt2
	}
	if p.tag >= tagPolyline && p.stroke.Join == MiterJoin {
		radii = max(radii, min(p.stroke.MiterLimit, longestMiter))
	}
	reach := float32(radii * p.stroke.Width / 2)
	margin := affine.Vec{X: reach, Y: reach}
	return affine.Rect{Min: p.shape.Bounds.Min.Sub(margin), Max: p.shape.Bounds.Max.Add(margin)}
}
