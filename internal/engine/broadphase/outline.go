// Package broadphase holds the loops that place many bodies, and find those near each other. Each
// loop is specified in plain Go, and has a vector form that gives the same outlines.
package broadphase

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Outline is where a body lies in the world. A circle is its center, its radius and [CircleMark].
// Any other body is the upright box around it, from its Min to its Max.
type Outline struct{ X, Y, U, V float32 }

// CircleMark is the bits of a NaN.
const CircleMark = 0x7fc00000

// Slack is the share of a sum's terms that covers its rounding.
const Slack = 1.0 / (1 << 22)

// Nowhere returns the outline of a body that takes no part.
func Nowhere() Outline {
	far := math.Float32frombits(0x7f800000)
	return Outline{far, far, -far, -far}
}

// IsCircle reports whether o is one.
func (o Outline) IsCircle() bool { return o.V != o.V }

// Absent reports whether o is [Nowhere].
func (o Outline) Absent() bool { return o.Y > o.V }

// Equals is ==, but that a circle equals itself.
func (o Outline) Equals(p Outline) bool {
	return o.X == p.X && o.Y == p.Y && o.U == p.U && math.Float32bits(o.V) == math.Float32bits(p.V)
}

// Box returns a box that holds the body, however its sides round.
func (o Outline) Box() affine.Rect {
	if o.IsCircle() {
		reach := o.U + float32((o.U+abs(o.X)+abs(o.Y))*Slack)
		o = Outline{o.X - reach, o.Y - reach, o.X + reach, o.Y + reach}
	}
	return affine.Rect{Min: affine.Vec{X: o.X, Y: o.Y}, Max: affine.Vec{X: o.U, Y: o.V}}
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// Overlap is 1 if two boxes that are not empty share a point. It has no branch,
// because none could be predicted.
func Overlap(a, b *affine.Rect) int {
	return Bit(a.Min.X <= b.Max.X) & Bit(b.Min.X <= a.Max.X) & Bit(a.Min.Y <= b.Max.Y) & Bit(b.Min.Y <= a.Max.Y)
}

// Bit is 1 for true.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
