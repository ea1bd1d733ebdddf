package render

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// wide is a matrix in float64. The conversions around its products keep the compiler
// from fusing them, which would change the last bit on arm64.
type wide struct{ a, b, c, d, tx, ty float64 }

type point struct{ x, y float64 }

func widen(m affine.Matrix) (w wide) {
	w.set(&m)
	return w
}

// The methods work in place, because copying a struct that was just written stalls the processor.

func (m *wide) set(n *affine.Matrix) {
	m.a, m.b, m.c, m.d, m.tx, m.ty = float64(n.A), float64(n.B), float64(n.C), float64(n.D), float64(n.TX), float64(n.TY)
}

func (m *wide) narrow(n *affine.Matrix) {
	n.A, n.B, n.C, n.D, n.TX, n.TY = float32(m.a), float32(m.b), float32(m.c), float32(m.d), float32(m.tx), float32(m.ty)
}

// under takes m out of parent's space, as kernel.Inherit does with a local matrix.
func (m *wide) under(parent *wide, flags kernel.Flags) {
	if flags&kernel.OwnLinear == 0 {
		m.a, m.b = float64(parent.a*m.a)+float64(parent.c*m.b), float64(parent.b*m.a)+float64(parent.d*m.b)
		m.c, m.d = float64(parent.a*m.c)+float64(parent.c*m.d), float64(parent.b*m.c)+float64(parent.d*m.d)
	}
	if flags&kernel.OwnOffset == 0 {
		offset := parent.apply(point{m.tx, m.ty})
		m.tx, m.ty = offset.x, offset.y
	}
}

func (m *wide) apply(p point) point {
	return point{float64(m.a*p.x) + float64(m.c*p.y) + m.tx, float64(m.b*p.x) + float64(m.d*p.y) + m.ty}
}

// inverse reports false if m is not finite, or is flat as far as float32 can tell.
func (m *wide) inverse() (wide, bool) {
	const lostInRounding = 1.0 / (1 << 24)
	ad, bc := float64(m.a*m.d), float64(m.b*m.c)
	det := ad - bc
	r := wide{a: m.d / det, b: -m.b / det, c: -m.c / det, d: m.a / det}
	offset := r.apply(point{-m.tx, -m.ty})
	r.tx, r.ty = offset.x, offset.y
	return r, math.Abs(det) > (math.Abs(ad)+math.Abs(bc))*lostInRounding && math.Abs(r.tx)+math.Abs(r.ty) <= math.MaxFloat64
}

func corners(r affine.Rect) [4]point {
	x0, y0, x1, y1 := float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y)
	return [4]point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}
}

// applyBox returns the middle and half the size of the upright box around a box that is wider by a margin.
func (m *wide) applyBox(box affine.Rect, margin float64) (center, half point) {
	x0, y0, x1, y1 := float64(box.Min.X), float64(box.Min.Y), float64(box.Max.X), float64(box.Max.Y)
	stretch := wide{a: math.Abs(m.a), b: math.Abs(m.b), c: math.Abs(m.c), d: math.Abs(m.d)}
	return m.apply(point{(x0 + x1) / 2, (y0 + y1) / 2}), stretch.apply(point{float64((x1-x0)/2) + margin, float64((y1-y0)/2) + margin})
}

func boxAround(center, half point, margin float64) affine.Rect {
	return affine.Rect{
		Min: affine.Vec{X: float32(center.x - half.x - margin), Y: float32(center.y - half.y - margin)},
		Max: affine.Vec{X: float32(center.x + half.x + margin), Y: float32(center.y + half.y + margin)},
	}
}
