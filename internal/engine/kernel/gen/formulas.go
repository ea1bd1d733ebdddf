package main

import (
	"github.com/downhill/downhill/internal/base/trig"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// dot returns a·b + c·d.
func dot(a, b, c, d Vec) Vec { return a.Mul(b).Add(c.Mul(d)) }

// cross returns a·b − c·d.
func cross(a, b, c, d Vec) Vec { return a.Mul(b).Sub(c.Mul(d)) }

// lerp returns a + (b − a)·t.
func lerp(a, b, t Vec) Vec { return b.Sub(a).Mul(t).Add(a) }

// horner evaluates a polynomial, whose highest coefficient comes first.
func horner(x Vec, coefficients ...float32) Vec {
	sum := Float(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = x.Mul(sum).Add(Float(c))
	}
	return sum
}

// sincos is affine.Sincos.
func sincos(angle Vec) (sin, cos Vec) {
	rounded := angle.Mul(Float(trig.TwoOverPi)).Add(Float(trig.Rounder))
	quarters, r := rounded.Sub(Float(trig.Rounder)), angle
	for _, part := range []float32{trig.QuarterHigh, trig.QuarterMid, trig.QuarterLow} {
		r = r.Sub(quarters.Mul(Float(part)))
	}
	// In this order a NaN stays.
	r = Float(-1).Max(Float(1).Min(r))
	z := r.Mul(r)
	s := z.Mul(r).Mul(horner(z, trig.Sin7, trig.Sin5, trig.Sin3)).Add(r)
	c := horner(z, trig.Cos8, trig.Cos6, trig.Cos4, trig.Cos2, 1)

	odd, sinSign := rounded.HasBit(0), rounded.Shr(1).Shl(31)
	return Select(odd, c, s).Xor(sinSign), Select(odd, s, c).Xor(sinSign.Xor(rounded.Shl(31)))
}

// linearPart is A, B, C and D of affine.Pose.Matrix, given the columns of a pose.
func linearPart(pose func(column int) Vec) [4]Vec {
	sin, cos := sincos(pose(colRotation))
	return turnedPart(sin, cos, pose)
}

// turnedPart is linearPart for a rotation that is given by its sine and cosine.
func turnedPart(sin, cos Vec, pose func(column int) Vec) [4]Vec {
	scaleX, scaleY, skew := pose(colScaleX), pose(colScaleY), pose(colSkew)
	a, b := cos.Mul(scaleX), sin.Mul(scaleX)
	return [4]Vec{a, b, cross(a, skew, sin, scaleY), dot(b, skew, cos, scaleY)}
}

// apply is affine.Matrix.Apply, given the columns of a matrix.
func apply(m func(column int) Vec, x, y Vec) (placed [2]Vec) {
	for row := range placed {
		placed[row] = dot(x, m(colA+row), y, m(colC+row)).Add(m(colTX + row))
	}
	return placed
}

// lessPivot returns a row of the offset of a node with a pivot, given the columns of its local and its pivot.
func lessPivot(local, pivot func(column int) Vec, row int) Vec {
	return local(colTX + row).Sub(dot(local(colA+row), pivot(colX), local(colC+row), pivot(colY)))
}

// loader returns what loads the columns of a tile, given an address in its first.
func loader(first Ptr) func(column int) Vec {
	return func(number int) Vec { return column(first, number).Load() }
}

// splatter returns what loads each column's number into all lanes, given its address in the first.
func splatter(first Ptr) func(column int) Vec {
	return func(number int) Vec { return column(first, number).Splat() }
}

func loadAll(load func(column int) Vec) (m [matrixColumns]Vec) {
	for number := range m {
		m[number] = load(number)
	}
	return m
}

// storeWhere stores the lanes of a mask, and writes the others back as they are.
func storeWhere(mask, v Vec, to Ptr) { to.Store(Select(mask, v, to.Load())) }
