package main

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// arithmetic emits the operations on vectors V of one instruction set, so that the
// long formulas are written once.
type arithmetic[V any] interface {
	constant(bits uint32) V
	add(a, b V) V
	sub(a, b V) V
	mul(a, b V) V
	and(a, b V) V
	xor(a, b V) V
	shiftLeft(a V, n int) V
	// clamp keeps a NaN.
	clamp(a, lo, hi V) V
	swapWhereSigned(sign, a, b V) (first, second V)
}

// toSignBit returns the shift that brings a flag to the top of 32 bits.
func toSignBit(flag kernel.Flags) int { return 32 - bits.Len8(flag) }

// posedOverTurned is the shift that brings the one flag onto the other.
var posedOverTurned = toSignBit(kernel.Turned) - toSignBit(kernel.Posed)

// sincos is affine.Sincos, step by step.
func sincos[V any](x arithmetic[V], angle V) (sin, cos V) {
	number := func(value float32) V { return x.constant(math.Float32bits(value)) }
	rounded := x.add(x.mul(angle, number(trig.TwoOverPi)), number(trig.Rounder))
	quarters, r := x.sub(rounded, number(trig.Rounder)), angle
	for _, part := range []float32{trig.QuarterHigh, trig.QuarterMid, trig.QuarterLow} {
		r = x.sub(r, x.mul(quarters, number(part)))
	}
	r = x.clamp(r, number(-1), number(1))
	z := x.mul(r, r)
	horner := func(coefficients ...float32) V {
		sum := number(coefficients[0])
		for _, c := range coefficients[1:] {
			sum = x.add(x.mul(z, sum), number(c))
		}
		return sum
	}
	s := x.add(x.mul(x.mul(z, r), horner(trig.Sin7, trig.Sin5, trig.Sin3)), r)
	c := horner(trig.Cos8, trig.Cos6, trig.Cos4, trig.Cos2, 1)

	odd, sinSign := x.shiftLeft(rounded, 31), x.and(x.shiftLeft(rounded, 30), x.constant(signBit))
	sin, cos = x.swapWhereSigned(odd, s, c)
	return x.xor(sin, sinSign), x.xor(cos, x.xor(sinSign, odd))
}

// linearPart is A, B, C and D of affine.Pose.Matrix.
func linearPart[V any](x arithmetic[V], pose func(column int) V) [4]V {
	sin, cos := sincos(x, pose(colRotation))
	return turnedPart(x, sin, cos, pose)
}

// turnedPart is linearPart for a rotation that is given by its sine and cosine.
func turnedPart[V any](x arithmetic[V], sin, cos V, pose func(column int) V) [4]V {
	a, b := x.mul(cos, pose(colScaleX)), x.mul(sin, pose(colScaleX))
	return [4]V{
		a, b,
		x.sub(x.mul(a, pose(colSkew)), x.mul(sin, pose(colScaleY))),
		x.add(x.mul(b, pose(colSkew)), x.mul(cos, pose(colScaleY))),
	}
}
