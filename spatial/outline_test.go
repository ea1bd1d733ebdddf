package spatial_test

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/spatial"
)

// outline is a shape as plainly as it can be written, in float64: all within radius of the
// convex hull of some points.
type outline struct {
	points []complex128
	radius float64
}

func wide(v affine.Vec) complex128  { return complex(float64(v.X), float64(v.Y)) }
func cross(a, b complex128) float64 { return imag(cmplx.Conj(a) * b) }
func dot(a, b complex128) float64   { return real(cmplx.Conj(a) * b) }

func outlineOf(shape spatial.Shape, m affine.Matrix) outline {
	xAxis, yAxis := wide(affine.Vec{X: m.A, Y: m.B}), wide(affine.Vec{X: m.C, Y: m.D})
	place := func(x, y float32) complex128 {
		return xAxis*complex(float64(x), 0) + yAxis*complex(float64(y), 0) + wide(m.Offset())
	}
	if b := shape.Box; shape.Kind == spatial.BoxShape {
		return outline{points: []complex128{place(b.Min.X, b.Min.Y), place(b.Max.X, b.Min.Y), place(b.Max.X, b.Max.Y), place(b.Min.X, b.Max.Y)}}
	}
	return outline{[]complex128{place(shape.Center.X, shape.Center.Y)}, float64(shape.Radius) * max(cmplx.Abs(xAxis), cmplx.Abs(yAxis))}
}

// against returns the motions of other by which it would touch o.
func (o outline) against(other outline) outline {
	var points []complex128
	for _, p := range o.points {
		for _, q := range other.points {
			points = append(points, p-q)
		}
	}
	slices.SortFunc(points, func(a, b complex128) int { return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b))) })
	points = slices.Compact(points)
	var hull []complex128
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for len(hull) > start+1 && cross(hull[len(hull)-1]-hull[len(hull)-2], p-hull[len(hull)-1]) <= 1e-12 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:max(1, len(hull)-1)]
		slices.Reverse(points)
	}
	return outline{slices.Compact(hull), o.radius + other.radius}
}

// gap returns how far p lies outside an outline from against, or minus how far inside.
func (o outline) gap(p complex128) float64 {
	nearest, inside := math.Inf(1), len(o.points) > 2
	for i, from := range o.points {
		side := o.points[(i+1)%len(o.points)] - from
		share := 0.0
		if side != 0 {
			share = max(0, min(1, dot(p-from, side)/dot(side, side)))
		}
		nearest, inside = min(nearest, cmplx.Abs(p-from-side*complex(share, 0))), inside && cross(side, p-from) > 0
	}
	if inside {
		nearest = -nearest
	}
	return nearest - o.radius
}

// closest returns the least gap on the way from the origin to end. The gap is convex along a line.
func (o outline) closest(end complex128) float64 {
	low, high := 0.0, 1.0
	at := func(share float64) float64 { return o.gap(end * complex(share, 0)) }
	for range 50 {
		if third := (high - low) / 3; at(low+third) < at(high-third) {
			high -= third
		} else {
			low += third
		}
	}
	return at(low)
}
