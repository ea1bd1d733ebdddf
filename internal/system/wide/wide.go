// Package wide is plane geometry in float64, for steps in which float32 would lose
// too much. The conversions around its products keep the compiler from fusing them,
// which would change the last bit on arm64.
package wide

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Point is a place or a direction.
type Point struct{ X, Y float64 }

// Pt is short for Point{X: x, Y: y}.
func Pt(x, y float64) Point { return Point{x, y} }

// PointOf returns v in float64.
func PointOf(v affine.Vec) Point { return Point{float64(v.X), float64(v.Y)} }

// Round returns p in float32, with no negative zero.
func (p Point) Round() affine.Vec { return affine.Vec{X: Round(p.X), Y: Round(p.Y)} }

// Round returns x in float32, with no negative zero.
func Round(x float64) float32 { return float32(x) + 0 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p − q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled by k.
func (p Point) Mul(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }

// Dot returns the dot product.
func (p Point) Dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Cross is positive if q is rotated from p as +y is from +x.
func (p Point) Cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Unit returns p with length 1, or NaN for the zero Point.
func (p Point) Unit() Point {
	length := p.Length()
	return Point{p.X / length, p.Y / length}
}

// Perp returns p after a quarter turn from +x toward +y.
func (p Point) Perp() Point { return Point{-p.Y, p.X} }

// Lerp interpolates from p at 0 to q at 1.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Mul(t)) }

// Corners returns those of r, clockwise from Min if y is down.
func Corners(r affine.Rect) [4]Point {
	low, high := PointOf(r.Min), PointOf(r.Max)
	return [4]Point{low, {high.X, low.Y}, high, {low.X, high.Y}}
}

// Matrix is an [affine.Matrix] in float64.
type Matrix struct{ A, B, C, D, TX, TY float64 }

// Identity returns the matrix that moves nothing.
func Identity() Matrix { return Matrix{A: 1, D: 1} }

// Translate returns a shift.
func Translate(x, y float64) Matrix { return Matrix{1, 0, 0, 1, x, y} }

// MatrixOf returns m in float64.
func MatrixOf(m affine.Matrix) Matrix {
	return Matrix{float64(m.A), float64(m.B), float64(m.C), float64(m.D), float64(m.TX), float64(m.TY)}
}

// Round returns m in float32, with no negative zero.
func (m Matrix) Round() affine.Matrix {
	return affine.Matrix{A: Round(m.A), B: Round(m.B), C: Round(m.C), D: Round(m.D), TX: Round(m.TX), TY: Round(m.TY)}
}

// Mul returns the transform that applies n first, then m.
func (m Matrix) Mul(n Matrix) Matrix {
	x, y, offset := m.ApplyVector(Point{n.A, n.B}), m.ApplyVector(Point{n.C, n.D}), m.Apply(Point{n.TX, n.TY})
	return Matrix{x.X, x.Y, y.X, y.Y, offset.X, offset.Y}
}

// Apply transforms a place. It takes a pointer so that a loop over points copies no matrix.
func (m *Matrix) Apply(p Point) Point {
	return Point{float64(m.A*p.X) + float64(m.C*p.Y) + m.TX, float64(m.B*p.X) + float64(m.D*p.Y) + m.TY}
}

// ApplyVector transforms a direction, which no shift changes.
func (m *Matrix) ApplyVector(p Point) Point {
	return Point{float64(m.A*p.X) + float64(m.C*p.Y), float64(m.B*p.X) + float64(m.D*p.Y)}
}

// ApplyBox returns the centre and half the size of the upright box around a transformed box, which is first widened by a margin.
func (m *Matrix) ApplyBox(box affine.Rect, margin float64) (center, half Point) {
	low, high := PointOf(box.Min), PointOf(box.Max)
	stretch := Matrix{A: math.Abs(m.A), B: math.Abs(m.B), C: math.Abs(m.C), D: math.Abs(m.D)}
	return m.Apply(low.Add(high).Mul(0.5)), stretch.ApplyVector(high.Sub(low).Mul(0.5).Add(Point{margin, margin}))
}

// Inverse reports false if m is not finite, or is flat as far as float32 can tell.
func (m *Matrix) Inverse() (Matrix, bool) {
	const lostInRounding = 1.0 / (1 << 24)
	ad, bc := float64(m.A*m.D), float64(m.B*m.C)
	det := ad - bc
	r := Matrix{A: m.D / det, B: -m.B / det, C: -m.C / det, D: m.A / det}
	offset := r.Apply(Point{-m.TX, -m.TY})
	r.TX, r.TY = offset.X, offset.Y
	return r, math.Abs(det) > (math.Abs(ad)+math.Abs(bc))*lostInRounding && math.Abs(r.TX)+math.Abs(r.TY) <= math.MaxFloat64
}

// CopyFrom is [MatrixOf] in place, for loops: copying a struct that was just written stalls the processor.
func (m *Matrix) CopyFrom(n *affine.Matrix) {
	m.A, m.B, m.C, m.D, m.TX, m.TY = float64(n.A), float64(n.B), float64(n.C), float64(n.D), float64(n.TX), float64(n.TY)
}

// CopyTo rounds m into n, in place likewise.
func (m *Matrix) CopyTo(n *affine.Matrix) {
	n.A, n.B, n.C, n.D, n.TX, n.TY = float32(m.A), float32(m.B), float32(m.C), float32(m.D), float32(m.TX), float32(m.TY)
}
