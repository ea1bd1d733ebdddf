package model

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Transform is a place in a parent. Skew turns the y axis beyond Rotation; both are in radians.
type Transform struct{ X, Y, Rotation, Skew, ScaleX, ScaleY float64 }

func readTransform(v value) Transform {
	t := Transform{X: v.Get("x").Number(0), Y: v.Get("y").Number(0), ScaleX: v.Get("scX").Number(1), ScaleY: v.Get("scY").Number(1)}
	if rotate, skew := v.Get("rotate"), v.Get("skew"); rotate.Or(skew).Exists() {
		t.Rotation, t.Skew = wrap(readAngle(rotate)), wrap(readAngle(skew))
	} else {
		t.Rotation = wrap(readAngle(v.Get("skY")))
		t.Skew = wrap(readAngle(v.Get("skX"))) - t.Rotation
	}
	return t
}

// Matrix returns the matrix that t stands for.
func (t Transform) Matrix() affine.Matrix {
	sinX, cosX := affine.Sincos(float32(t.Rotation))
	sinY, cosY := affine.Sincos(float32(t.Rotation + t.Skew))
	x, y := float32(t.ScaleX), float32(t.ScaleY)
	return affine.Matrix{A: x * cosX, B: x * sinX, C: -y * sinY, D: y * cosY, TX: float32(t.X), TY: float32(t.Y)}
}

// readAngle and wrap round as the runtime does, since that decides which way a turn of exactly 180° goes.
func readAngle(degrees value) float64 {
	const perDegree = float64(math.Pi) / 180
	return float64(degrees.Number(0) * perDegree)
}

// wrap returns the same direction as an angle from −π to π.
func wrap(radians float64) float64 {
	radians = math.Mod(radians+math.Pi, 2*math.Pi)
	if radians > 0 {
		return radians - math.Pi
	}
	return radians + math.Pi
}
