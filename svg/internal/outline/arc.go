package outline

import (
	"math"

	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/svg/internal/value"
)

// arc is a part of the unit circle, from +x toward +y, and the matrix that makes
// it a part of an ellipse. Points stand in for angles, so no trigonometry is needed.
type arc struct {
	ellipse          wide.Matrix
	from, middle, to wide.Point // on the unit circle
	end              wide.Point // where it ends on the ellipse, exactly
}

// traceArc draws an arc as path data gives it (SVG 2, appendix B.2).
func traceArc(pen tracer, from, to, radii wide.Point, degrees float64, large, sweep bool) {
	rx, ry := math.Abs(radii.X), math.Abs(radii.Y)
	if !sweep {
		ry = -ry // mirrored, every arc runs the same way
	}
	upright := value.Rotate(-degrees)
	half := upright.Apply(to.Sub(from).Mul(0.5))
	half = wide.Pt(half.X/rx, half.Y/ry)
	reach := half.Length()
	if !(reach > 0) || math.IsInf(reach, 0) {
		pen.Line(to)
		return
	}
	along := half.Unit()
	if reach > 1 {
		rx, ry, half, reach = rx*reach, ry*reach, along, 1
	}
	// The middle of the chord, seen from the centre.
	outward := along.Perp().Mul(-1)
	chord := outward.Mul(math.Sqrt((1 - reach) * (1 + reach)))
	if large {
		chord = chord.Mul(-1)
	}
	ellipse := value.Rotate(degrees).Mul(wide.Matrix{A: rx, D: ry})
	centre := from.Lerp(to, 0.5).Sub(ellipse.Apply(chord))
	ellipse.TX, ellipse.TY = centre.X, centre.Y
	pen.arc(arc{ellipse: ellipse, from: chord.Sub(half), middle: outward, to: chord.Add(half), end: to})
}

// covers reports whether the point u of the unit circle is part of a.
func (a arc) covers(u wide.Point) bool {
	// Distances, since the cosines of small angles are all but equal.
	return u.Sub(a.middle).Length() <= a.from.Sub(a.middle).Length()
}

// curves is a tracer for a pen that knows no arcs.
type curves struct{ Pen }

func (c curves) arc(a arc) {
	points := []wide.Point{a.from, a.to}
	if a.from.Dot(a.middle) < 0.9 {
		points = []wide.Point{a.from, a.middle, a.to}
	}
	// Pieces of up to about 50 degrees stray by under 1e-5 of the radius.
	for points[0].Dot(points[1]) < 0.6 {
		halved := []wide.Point{points[0]}
		for i, p := range points[1:] {
			halved = append(halved, points[i].Sub(p).Perp().Unit(), p)
		}
		points = halved
	}
	for i, to := range points[1:] {
		from := points[i]
		sin := to.Sub(from).Length() / 2 // of half the angle
		handle := 4 * sin / (3 * (1 + math.Sqrt(1-float64(sin*sin))))
		end := a.ellipse.Apply(to)
		if i == len(points)-2 {
			end = a.end
		}
		c.Cubic(a.ellipse.Apply(from.Add(from.Perp().Mul(handle))), a.ellipse.Apply(to.Sub(to.Perp().Mul(handle))), end)
	}
}
