package raster

import (
	"slices"

	"github.com/downhill/downhill/svg"
)

// stroker outlines a stroke in the shape's own coordinates, so that it stretches
// and shears with the shape, and so that picking and painting test one outline.
// Go's rasterisers stroke in fixed-point pixels, which allows neither.
type stroker struct {
	svg.Stroke
	radius, tolerance float64
	outline           polygon
	work              *budget
}

func strokeRegion(contours []contour, stroke svg.Stroke, tolerance float64, work *budget) region {
	var r region
	s := stroker{Stroke: stroke, radius: float64(stroke.Width / 2), tolerance: tolerance, work: work}
	finish := func() { r.polygons, s.outline = append(r.polygons, s.outline), nil }
	for _, c := range contours {
		backward := slices.Clone(c.vertices)
		slices.Reverse(backward)
		switch {
		case len(c.vertices) == 1:
			s.cap(c.vertices[0].point, point{1, 0})
			s.cap(c.vertices[0].point, point{-1, 0})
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
func (s *stroker) beside(centre, direction point) point { return centre.add(direction.times(s.radius)) }

// outward is the side of a heading along which the outline runs.
func outward(heading point) point { return heading.turned().times(-1) }

func (s *stroker) closedSide(v []vertex) {
	for i := range v {
		s.join(v[(i+len(v)-1)%len(v)].point, v[i], v[(i+1)%len(v)].point)
	}
}

func (s *stroker) openSide(v []vertex) {
	last := len(v) - 1
	for i := 1; i < last; i++ {
		s.join(v[i-1].point, v[i], v[i+1].point)
	}
	s.cap(v[last].point, v[last].sub(v[last-1].point).unit())
}

func (s *stroker) cap(end, heading point) {
	side := outward(heading)
	otherSide := side.times(-1)
	s.outline = append(s.outline, s.beside(end, side))
	switch s.Cap {
	case svg.ButtCap:
	case svg.RoundCap:
		s.round(end, side, otherSide, 0)
	case svg.SquareCap:
		s.outline = append(s.outline, s.beside(end, side.add(heading)), s.beside(end, otherSide.add(heading)))
	}
	s.outline = append(s.outline, s.beside(end, otherSide))
}

func (s *stroker) join(before point, corner vertex, after point) {
	from, to := outward(corner.sub(before).unit()), outward(after.sub(corner.point).unit())
	s.outline = append(s.outline, s.beside(corner.point, from))
	limit := float64(s.MiterLimit)
	switch opening := 1 + from.dot(to); {
	case from.cross(to) < 0:
		// On the inside of a turn, going by the corner keeps every winding number of one sign.
		s.outline = append(s.outline, corner.point)
	case corner.smooth, s.Join == svg.RoundJoin:
		s.round(corner.point, from, to, 0)
	case s.Join == svg.MiterJoin && opening*limit*limit >= 2:
		s.outline = append(s.outline, s.beside(corner.point, from.add(to).times(1/opening)))
	}
	s.outline = append(s.outline, s.beside(corner.point, to))
}

// round adds the points of an arc between two directions, by halving it.
func (s *stroker) round(centre, from, to point, depth int) {
	const maxDepth = 7
	// The chord strays from the arc by at most a quarter of its square.
	chord := to.sub(from)
	if depth == maxDepth || !(s.radius*chord.dot(chord) > 4*s.tolerance) || s.work.err() != nil {
		return
	}
	s.work.addPoints(1)
	middle := outward(chord).unit()
	s.round(centre, from, middle, depth+1)
	s.outline = append(s.outline, s.beside(centre, middle))
	s.round(centre, middle, to, depth+1)
}
