package region

import (
	"slices"

	"github.com/downhill/downhill/internal/system/wide"
)

// Stroke is the form of a stroke. Without a width there is none.
type Stroke struct {
	Width, MiterLimit float32
	Cap               Cap
	Join              Join
}

// Cap is the shape of a stroke's ends.
type Cap uint8

// The caps.
const (
	ButtCap Cap = iota
	RoundCap
	SquareCap
)

// Join is the shape of a stroke's corners.
type Join uint8

// The joins.
const (
	MiterJoin Join = iota
	RoundJoin
	BevelJoin
)

// stroker outlines a stroke in the shape's own coordinates, so that it stretches
// and shears with the shape, and so that picking and painting test one outline.
// Go's rasterisers stroke in fixed-point pixels, which allows neither.
type stroker struct {
	Stroke
	radius, tolerance float64
	outline           Polygon
	work              *Budget
}

func strokeRegion(contours []contour, stroke Stroke, tolerance float64, work *Budget) Region {
	var r Region
	s := stroker{Stroke: stroke, radius: float64(stroke.Width / 2), tolerance: tolerance, work: work}
	finish := func() { r.Polygons, s.outline = append(r.Polygons, s.outline), nil }
	for _, c := range contours {
		backward := slices.Clone(c.vertices)
		slices.Reverse(backward)
		switch {
		case len(c.vertices) == 1:
			s.cap(c.vertices[0].Point, wide.Pt(1, 0))
			s.cap(c.vertices[0].Point, wide.Pt(-1, 0))
		case c.closed:
			s.closedSide(c.vertices)
			finish()
			s.closedSide(backward)
		default:
			s.openSide(c.vertices)
			s.openSide(backward)
		}
		finish()
	}
	return r
}

// beside returns the point at the stroke's edge in a direction from centre.
func (s *stroker) beside(centre, direction wide.Point) wide.Point {
	return centre.Add(direction.Mul(s.radius))
}

// outward is the side of a heading along which the outline runs.
func outward(heading wide.Point) wide.Point { return heading.Perp().Mul(-1) }

func (s *stroker) closedSide(v []vertex) {
	for i := range v {
		s.join(v[(i+len(v)-1)%len(v)].Point, v[i], v[(i+1)%len(v)].Point)
	}
}

func (s *stroker) openSide(v []vertex) {
	last := len(v) - 1
	for i := 1; i < last; i++ {
		s.join(v[i-1].Point, v[i], v[i+1].Point)
	}
	s.cap(v[last].Point, v[last].Sub(v[last-1].Point).Unit())
}

func (s *stroker) cap(end, heading wide.Point) {
	side := outward(heading)
	otherSide := side.Mul(-1)
	s.outline = append(s.outline, s.beside(end, side))
	switch s.Cap {
	case ButtCap:
	case RoundCap:
		s.round(end, side, otherSide, 0)
	case SquareCap:
		s.outline = append(s.outline, s.beside(end, side.Add(heading)), s.beside(end, otherSide.Add(heading)))
	}
	s.outline = append(s.outline, s.beside(end, otherSide))
}

func (s *stroker) join(before wide.Point, corner vertex, after wide.Point) {
	from, to := outward(corner.Sub(before).Unit()), outward(after.Sub(corner.Point).Unit())
	s.outline = append(s.outline, s.beside(corner.Point, from))
	limit := float64(s.MiterLimit)
	switch opening := 1 + from.Dot(to); {
	case from.Cross(to) < 0:
		// On the inside of a turn, going by the corner keeps every winding number of one sign.
		s.outline = append(s.outline, corner.Point)
	case corner.smooth, s.Join == RoundJoin:
		s.round(corner.Point, from, to, 0)
	case s.Join == MiterJoin && opening*limit*limit >= 2:
		s.outline = append(s.outline, s.beside(corner.Point, from.Add(to).Mul(1/opening)))
	}
	s.outline = append(s.outline, s.beside(corner.Point, to))
}

// round adds the points of an arc between two directions, by halving it.
func (s *stroker) round(centre, from, to wide.Point, depth int) {
	const maxDepth = 7
	// The chord strays from the arc by at most a quarter of its square.
	chord := to.Sub(from)
	if depth == maxDepth || !(s.radius*chord.Dot(chord) > 4*s.tolerance) || s.work.Err() != nil {
		return
	}
	s.work.addPoint()
	middle := outward(chord).Unit()
	s.round(centre, from, middle, depth+1)
	s.outline = append(s.outline, s.beside(centre, middle))
	s.round(centre, middle, to, depth+1)
}
