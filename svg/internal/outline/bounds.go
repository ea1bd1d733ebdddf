package outline

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// measurer is a tracer that finds the exact bounds of what it is given.
type measurer struct {
	min, max wide.Point
	current  wide.Point
	drawn    bool
	curved   bool
}

// bounds ends the measuring. Chromium counts a move at the very end of a path
// only if the path has a curve, or nothing else.
func (m *measurer) bounds() affine.Rect {
	if m.curved || !m.drawn {
		m.include(m.current)
	}
	return affine.Rect{Min: m.min.Round(), Max: m.max.Round()}
}

func (m *measurer) include(p wide.Point) {
	if !m.drawn {
		m.min, m.max, m.drawn = p, p, true
	}
	m.min = wide.Pt(min(m.min.X, p.X), min(m.min.Y, p.Y))
	m.max = wide.Pt(max(m.max.X, p.X), max(m.max.Y, p.Y))
}

// Move counts only once something is drawn from there.
func (m *measurer) Move(to wide.Point) { m.current = to }

func (m *measurer) Close() { m.include(m.current) }

func (m *measurer) Line(to wide.Point) {
	m.include(m.current)
	m.include(to)
	m.current = to
}

func (m *measurer) Cubic(a, b, to wide.Point) {
	from := m.current
	m.curved = true
	m.Line(to)
	for _, axis := range [2][4]float64{{from.X, a.X, b.X, to.X}, {from.Y, a.Y, b.Y, to.Y}} {
		for _, t := range turningPoints(axis) {
			if 0 < t && t < 1 {
				p, q, r := from.Lerp(a, t), a.Lerp(b, t), b.Lerp(to, t)
				m.include(p.Lerp(q, t).Lerp(q.Lerp(r, t), t))
			}
		}
	}
}

// turningPoints returns where a cubic's derivative is zero. A root that does not exist is NaN or infinite.
func turningPoints(p [4]float64) [2]float64 {
	d0, d1, d2 := p[1]-p[0], p[2]-p[1], p[3]-p[2]
	a, halfB := (d0-d1)+(d2-d1), d1-d0
	// This form of the roots stays accurate as a nears zero, as it does for every quadratic curve.
	q := -(halfB + math.Copysign(math.Sqrt(float64(halfB*halfB)-float64(a*d0)), halfB))
	return [2]float64{q / a, d0 / q}
}

func (m *measurer) arc(a arc) {
	m.curved = true
	m.Line(a.end)
	for _, row := range [2]wide.Point{{X: a.ellipse.A, Y: a.ellipse.C}, {X: a.ellipse.B, Y: a.ellipse.D}} {
		for _, extreme := range [2]wide.Point{row.Unit(), row.Unit().Mul(-1)} {
			if a.covers(extreme) {
				m.include(a.ellipse.Apply(extreme))
			}
		}
	}
}
