package raster

import (
	"iter"
	"math"

	"github.com/downhill/downhill/svg"
)

// vertex is a point of a flattened outline. A smooth one lies inside a curve, so it takes no join.
type vertex struct {
	point
	smooth bool
}

// contour is a flattened subpath, in which no vertex repeats the one before.
type contour struct {
	vertices []vertex
	closed   bool
}

// flatten turns curves into lines that stray by less than tolerance.
func flatten(outline iter.Seq[svg.Segment], tolerance float64, work *budget) []contour {
	var contours []contour
	var current point
	begun := false
	lineTo := func(p point, smooth bool) {
		if !begun {
			contours, begun = append(contours, contour{vertices: []vertex{{point: current}}}), true
		}
		if c := &contours[len(contours)-1]; p != current {
			c.vertices = append(c.vertices, vertex{p, smooth})
		}
		current = p
		work.addPoints(1)
	}
	for s := range outline {
		if work.addPoints(1); work.err() != nil {
			return nil
		}
		switch to := widen(s.To); s.Verb {
		case svg.MoveTo:
			current, begun = to, false
		case svg.LineTo:
			lineTo(to, false)
		case svg.CubicTo:
			flattenCubic([4]point{current, widen(s.Controls[0]), widen(s.Controls[1]), to}, tolerance, lineTo)
		case svg.Close:
			lineTo(to, false)
			c := &contours[len(contours)-1]
			c.vertices, c.closed = c.vertices[:max(len(c.vertices)-1, 1)], true
		}
	}
	return contours
}

func flattenCubic(p [4]point, tolerance float64, lineTo func(p point, smooth bool)) {
	const maxSteps = 256
	// Wang's formula, from the largest second difference.
	bend := max(p[0].sub(p[1]).add(p[2].sub(p[1])).length(), p[1].sub(p[2]).add(p[3].sub(p[2])).length())
	steps := min(math.Ceil(math.Sqrt(0.75*bend/tolerance)), maxSteps)
	at := func(t float64) point {
		a, b, c := p[0].toward(p[1], t), p[1].toward(p[2], t), p[2].toward(p[3], t)
		return a.toward(b, t).toward(b.toward(c, t), t)
	}
	if steps > 1 {
		// Short first and last lines give caps and joins the curve's own direction.
		lineTo(at(1/(16*steps)), true)
		for i := 1.0; i < steps; i++ {
			lineTo(at(i/steps), true)
		}
		lineTo(at(1-1/(16*steps)), true)
	}
	lineTo(p[3], false)
}

func fillRegion(contours []contour, fill svg.Fill) region {
	r := region{evenOdd: fill.EvenOdd}
	for _, c := range contours {
		corners := make(polygon, len(c.vertices))
		for i, v := range c.vertices {
			corners[i] = v.point
		}
		r.polygons = append(r.polygons, corners)
	}
	return r
}
