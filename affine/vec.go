package affine

import "math"

// Vec is a point or a displacement.
type Vec struct{ X, Y float32 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Mul returns v scaled by k.
func (v Vec) Mul(k float32) Vec { return Vec{float32(v.X * k), float32(v.Y * k)} }

// Dot returns the dot product of v and w.
func (v Vec) Dot(w Vec) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) }

// Len returns the length of v. The squares neither overflow nor vanish.
func (v Vec) Len() float32 { return float32(math.Sqrt(product(v.X, v.X) + product(v.Y, v.Y))) }

// Angle returns the direction of v in radians from +x toward +y, from −π to π.
// The zero Vec has angle 0.
func (v Vec) Angle() float32 { return float32(atan2(float64(v.Y), float64(v.X))) }

// Cross returns v.X·w.Y − v.Y·w.X, which is positive if the shorter turn from v to w is a positive one.
func (v Vec) Cross(w Vec) float32 { return float32(v.X*w.Y) - float32(v.Y*w.X) }

// Distance returns how far w is from v.
func (v Vec) Distance(w Vec) float32 { return w.Sub(v).Len() }

// Normalize returns the vector of length 1 in v's direction. The zero Vec stays as it is.
func (v Vec) Normalize() Vec {
	length := math.Sqrt(product(v.X, v.X) + product(v.Y, v.Y))
	if length == 0 {
		return v
	}
	return Vec{float32(float64(v.X) / length), float32(float64(v.Y) / length)}
}

// Rotate returns v turned by an angle in radians, from +x toward +y.
func (v Vec) Rotate(radians float32) Vec { return Rotate(radians).ApplyVector(v) }

// Lerp returns the point that lies the share t of the way from v to w: exactly v at 0, and
// exactly w at 1. Beyond those it goes on along the line.
func (v Vec) Lerp(w Vec, t float32) Vec { return Vec{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t)} }

func lerp(a, b, t float32) float32 {
	if t == 1 {
		return b
	}
	return a + float32((b-a)*t)
}

// product is exact: two float32 significands fit in one float64.
func product(a, b float32) float64 { return float64(float64(a) * float64(b)) }
