package value

import (
	"math"

	"github.com/downhill/downhill/internal/system/wide"
)

func matrixOf(n []float64) wide.Matrix {
	return wide.Matrix{A: n[0], B: n[1], C: n[2], D: n[3], TX: n[4], TY: n[5]}
}

func scale(x, y float64) wide.Matrix { return wide.Matrix{A: x, D: y} }

// Rotate returns a turn from +x toward +y. Multiples of 90 degrees are exact.
func Rotate(degrees float64) wide.Matrix {
	sin, cos := sincos(degrees)
	return wide.Matrix{A: cos, B: sin, C: -sin, D: cos}
}

func skew(xDegrees, yDegrees float64) wide.Matrix {
	return wide.Matrix{A: 1, B: tan(yDegrees), C: tan(xDegrees), D: 1}
}

// about returns m as it acts with its origin at (x, y).
func about(m wide.Matrix, x, y float64) wide.Matrix {
	return wide.Translate(x, y).Mul(m).Mul(wide.Translate(-x, -y))
}

// sincos sums the Taylor series, since math.Sincos differs between architectures.
func sincos(degrees float64) (sin, cos float64) {
	degrees = math.Mod(degrees, 360)
	quarters := math.Round(degrees / 90)
	x := (degrees - float64(quarters*90)) * (math.Pi / 180)
	sin, cos = 1, 1
	for n := 18.0; n > 0; n -= 2 {
		sin = 1 - float64(x*x*sin/(n*(n+1)))
		cos = 1 - float64(x*x*cos/(n*(n-1)))
	}
	sin = float64(sin * x)
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

func tan(degrees float64) float64 {
	sin, cos := sincos(degrees)
	if cos == 0 {
		// What a browser gets, whose π/2 is rounded.
		const cosOfRoundedRightAngle = 6.123233995736766e-17
		cos = cosOfRoundedRightAngle
	}
	return sin / cos
}
