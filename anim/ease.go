package anim

import (
	"math"
	"slices"
	"sort"

	"github.com/downhill/downhill/affine"
)

// Ease says how a value gets from one key to the next, or through a tween. The zero Ease is linear.
type Ease struct {
	shape    easeShape
	curve    Curve
	controls [2]affine.Vec
	points   *[]affine.Vec // with both ends
}

// Saved games hold these numbers.
type easeShape uint8

const (
	linear easeShape = iota
	stepped
	bezier
	polyline
	easeIn
	easeOut
	easeInOut
)

// Curve is one of the usual easing curves, for [In], [Out] and [InOut].
type Curve uint8

// The curves. Back and Elastic overshoot.
const (
	Quad Curve = iota
	Cubic
	Quart
	Quint
	Sine
	Expo
	Circ
	Back
	Elastic
	Bounce
)

// Step returns the ease that holds the first value up to the end.
func Step() Ease { return Ease{shape: stepped} }

// Bezier returns the ease that CSS calls cubic-bezier. Both x must lie from 0 to 1.
func Bezier(x1, y1, x2, y2 float32) Ease {
	return Ease{shape: bezier, controls: [2]affine.Vec{{X: x1, Y: y1}, {X: x2, Y: y2}}}
}

// Polyline returns the ease that runs straight from (0, 0) through the points to (1, 1). Their x
// is the progress, which must not decrease.
func Polyline(points ...affine.Vec) Ease {
	return Ease{shape: polyline, points: new(slices.Concat([]affine.Vec{{}}, points, []affine.Vec{{X: 1, Y: 1}}))}
}

// In returns the ease that follows a curve, from a slow start.
func In(c Curve) Ease { return Ease{shape: easeIn, curve: c} }

// Out returns [In] backward, which ends slowly.
func Out(c Curve) Ease { return Ease{shape: easeOut, curve: c} }

// InOut returns the ease that is [In] for its first half, and [Out] for its second. As is
// usual, [Back] then has 1.525 times the overshoot, and [Elastic] a period of 0.45 for 0.3.
func InOut(c Curve) Ease { return Ease{shape: easeInOut, curve: c} }

// At returns the share of the way that is done at some progress: exactly 0 up to 0, and
// exactly 1 from 1 on.
func (e Ease) At(progress float32) float32 {
	switch {
	case progress >= 1:
		return 1
	case !(progress > 0):
		return 0
	}
	switch t := float64(progress); e.shape {
	case stepped:
		return 0
	case bezier:
		return float32(bezierAt(e.controls, t))
	case polyline:
		points := *e.points
		next := 1 + sort.Search(len(points)-2, func(i int) bool { return points[i+1].X > progress })
		from, to := points[next-1], points[next]
		return from.Lerp(to, (progress-from.X)/(to.X-from.X)).Y
	case easeIn:
		return float32(e.curve.at(t, oneSided))
	case easeOut:
		return float32(1 - e.curve.at(1-t, oneSided))
	case easeInOut:
		if t < 0.5 {
			return float32(e.curve.at(t+t, twoSided) / 2)
		}
		return float32(1 - float64(e.curve.at(2-t-t, twoSided)/2))
	default:
		return progress
	}
}

func (e Ease) check() error {
	first, second := e.controls[0], e.controls[1]
	switch {
	case e.shape > easeInOut || e.curve > Bounce || (e.shape == polyline) != (e.points != nil):
		return invalid("there is no such ease")
	case !finitePoints(first, second), e.points != nil && !finitePoints(*e.points...):
		return errNotFinite
	case min(first.X, second.X) < 0 || max(first.X, second.X) > 1:
		return invalid("a Bézier ease has an x outside 0 to 1")
	}
	for i := 1; e.points != nil && i < len(*e.points); i++ {
		if (*e.points)[i].X < (*e.points)[i-1].X {
			return invalid("the x of a polyline ease does not rise from 0 to 1")
		}
	}
	return nil
}

// horner evaluates a polynomial, from its highest power down, with no fusing.
func horner(t float64, coefficients ...float64) (sum float64) {
	for _, c := range coefficients {
		sum = float64(sum*t) + c
	}
	return sum
}

// bezierAt finds x by Newton's method, and bisects where that would leave the bracket.
func bezierAt(controls [2]affine.Vec, x float64) float64 {
	powers := func(first, second float32) (cubic, square, line float64) {
		line, both := float64(3*float64(first)), float64(3*float64(second))
		return 1 + line - both, both - line - line, line
	}
	a, b, c := powers(controls[0].X, controls[1].X)
	t, low, high := x, 0.0, 1.0
	for range 48 {
		miss := horner(t, a, b, c, -x)
		if math.Abs(miss) < 1e-12 {
			break
		}
		if miss < 0 {
			low = t
		} else {
			high = t
		}
		t -= miss / horner(t, float64(3*a), b+b, c)
		if !(low < t && t < high) {
			t = (low + high) / 2
		}
	}
	a, b, c = powers(controls[0].Y, controls[1].Y)
	return horner(t, a, b, c, 0)
}

// swing is how far Back overshoots, and how fast Elastic turns, in radians.
type swing struct{ overshoot, turn float64 }

// By the usual definitions, Back goes a tenth too far in either case.
var (
	oneSided = swing{1.70158, 2 * math.Pi / 0.3}
	twoSided = swing{1.70158 * 1.525, 2 * math.Pi / 0.45}
)

// at is the curve with its slow end at 0.
func (c Curve) at(t float64, s swing) float64 {
	switch c {
	case Sine:
		_, cos := affine.Sincos(float32(t * (math.Pi / 2)))
		return 1 - float64(cos)
	case Expo:
		return decay(1 - t)
	case Circ:
		return 1 - math.Sqrt(1-float64(t*t))
	case Back:
		return horner(t, s.overshoot+1, -s.overshoot, 0, 0)
	case Elastic:
		_, cos := affine.Sincos(float32((1 - t) * s.turn))
		return float64(decay(1-t) * float64(cos))
	case Bounce:
		return bounce(1 - t)
	default:
		power := t
		for range c - Quad + 1 {
			power *= t
		}
		return float64(power)
	}
}

// decay is 2 to the power of −10·t. The functions of package math differ between architectures.
func decay(t float64) float64 {
	root := horner(float64(t*(-10*math.Ln2/64)), 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1)
	for range 6 {
		root *= root
	}
	return float64(root)
}

// bounce is the height of a ball that is dropped at 0, and keeps a quarter of it at each landing.
func bounce(t float64) float64 {
	t = float64(t * 2.75)
	top, half := 0.0, 1.0
	for t > top+half && half > 0.125 {
		top, half = top+half+float64(half/2), float64(half/2)
	}
	return float64(half*half) - float64((t-top)*(t-top))
}
