package affine

import (
	"math"

	"github.com/downhill/downhill/internal/base/trig"
)

// Sincos returns the sine and cosine of an angle. Unlike package math, it gives
// the same bits on every architecture and in the vector kernels. It is within
// 2e-7 of the truth up to ±10,000 radians. Beyond that it loses accuracy, but
// stays within [−1, 1] and close to the unit circle. An infinite angle gives NaN.
func Sincos(radians float32) (sin, cos float32) {
	rounded := float32(radians*trig.TwoOverPi) + trig.Rounder
	quarters := rounded - trig.Rounder
	r := radians - float32(quarters*trig.QuarterHigh) - float32(quarters*trig.QuarterMid) - float32(quarters*trig.QuarterLow)
	// Only a huge angle leaves this much, and the polynomials must not run away.
	if r > 1 {
		r = 1
	}
	if r < -1 {
		r = -1
	}
	z := float32(r * r)
	s := float32(z*trig.Sin7) + trig.Sin5
	s = float32(z*s) + trig.Sin3
	s = float32(float32(z*r)*s) + r
	c := float32(z*trig.Cos8) + trig.Cos6
	c = float32(z*c) + trig.Cos4
	c = float32(z*c) + trig.Cos2
	c = float32(z*c) + 1

	// The quadrant is unpredictable, so bit masks stand in for branches.
	const signBit = 1 << 31
	quadrant := math.Float32bits(rounded)
	sBits, cBits := math.Float32bits(s), math.Float32bits(c)
	swap := (sBits ^ cBits) & -(quadrant & 1)
	return math.Float32frombits(sBits ^ swap ^ quadrant<<30&signBit),
		math.Float32frombits(cBits ^ swap ^ (quadrant+1)<<30&signBit)
}

// atan2 is math.Atan2 from exactly rounded operations alone, good to 1e-12. It
// ignores the sign of a zero.
func atan2(y, x float64) float64 {
	var angle float64
	switch ax, ay := math.Abs(x), math.Abs(y); {
	case ax == 0 && ay == 0:
		return 0
	case ay > ax:
		angle = math.Pi/2 - atanUnit(ax/ay)
	default:
		angle = atanUnit(ay / ax)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atanUnit halves the angle twice, after which Taylor's series is quick.
func atanUnit(t float64) float64 {
	t /= 1 + math.Sqrt(1+float64(t*t))
	t /= 1 + math.Sqrt(1+float64(t*t))
	squared, sum := float64(t*t), 0.0
	for odd := 15.0; odd > 0; odd -= 2 {
		sum = 1/odd - float64(squared*sum)
	}
	return float64(4 * t * sum)
}
