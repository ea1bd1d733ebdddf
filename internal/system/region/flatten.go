package region

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// vertex is a point of a flattened outline. A smooth one lies inside a curve, so it takes no join.
type vertex struct {
	wide.Point
	smooth bool
}

// contour is a flattened subpath, in which no vertex repeats the one before.
type contour struct {
	vertices []vertex
	closed   bool
}

// Pen takes an outline, and turns its curves into lines that stray by less than a tolerance.
type Pen struct {
	contours  []contour
	current   wide.Point
	begun     bool // the last contour is that of the present subpath
	tolerance float64
	work      *Budget
}

// MoveTo begins a subpath.
func (p *Pen) MoveTo(to affine.Vec) {
	p.work.addPoint()
	p.current, p.begun = wide.PointOf(to), false
}

// LineTo adds a line.
func (p *Pen) LineTo(to affine.Vec) {
	p.work.addPoint()
	p.add(wide.PointOf(to), false)
}

// CubicTo adds a curve with two control points.
func (p *Pen) CubicTo(controls [2]affine.Vec, to affine.Vec) {
	p.work.addPoint()
	flattenCubic([4]wide.Point{p.current, wide.PointOf(controls[0]), wide.PointOf(controls[1]), wide.PointOf(to)}, p.tolerance, p.add)
}

// Close ends a subpath at start, where it began.
func (p *Pen) Close(start affine.Vec) {
	p.LineTo(start)
	c := &p.contours[len(p.contours)-1]
	c.vertices, c.closed = c.vertices[:max(len(c.vertices)-1, 1)], true
}

// Stopped reports whether the budget is used up, so that the rest of the outline must be left out.
func (p *Pen) Stopped() bool { return p.work.Err() != nil }

func (p *Pen) add(to wide.Point, smooth bool) {
	if !p.begun {
		p.contours, p.begun = append(p.contours, contour{vertices: []vertex{{Point: p.current}}}), true
	}
	if c := &p.contours[len(p.contours)-1]; to != p.current {
		c.vertices = append(c.vertices, vertex{to, smooth})
	}
	p.current = to
	p.work.addPoint()
}

func flattenCubic(p [4]wide.Point, tolerance float64, lineTo func(p wide.Point, smooth bool)) {
	const maxSteps = 256
	// Wang's formula, from the largest second difference.
	bend := max(p[0].Sub(p[1]).Add(p[2].Sub(p[1])).Length(), p[1].Sub(p[2]).Add(p[3].Sub(p[2])).Length())
	steps := min(math.Ceil(math.Sqrt(0.75*bend/tolerance)), maxSteps)
	at := func(t float64) wide.Point {
		a, b, c := p[0].Lerp(p[1], t), p[1].Lerp(p[2], t), p[2].Lerp(p[3], t)
		return a.Lerp(b, t).Lerp(b.Lerp(c, t), t)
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

func fillRegion(contours []contour, evenOdd bool) Region {
	r := Region{EvenOdd: evenOdd}
	for _, c := range contours {
		corners := make(Polygon, len(c.vertices))
		for i, v := range c.vertices {
			corners[i] = v.Point
		}
		r.Polygons = append(r.Polygons, corners)
	}
	return r
}
