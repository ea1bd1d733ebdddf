package affine

import "math"

// Pose is a transform in the terms that people edit. It stands for
//
//	Translate(Position)·Rotate·Scale·Shear·Translate(−Pivot)
//
// so the point Pivot of a node lands on Position in its parent.
type Pose struct {
	Position, Scale, Pivot Vec
	// Rotation is in radians, from +x toward +y.
	Rotation float32
	// Skew shears by x += Skew·y: it is the tangent of SVG's skewX angle.
	Skew float32
}

// At returns the pose at position with scale 1, which the zero Pose lacks.
func At(position Vec) Pose { return Pose{Position: position, Scale: Vec{1, 1}} }

// Matrix returns the transform that p stands for. Without a pivot, its offset is
// exactly Position.
func (p Pose) Matrix() (m Matrix) {
	sin, cos := Sincos(p.Rotation)
	m.A, m.B, m.TX, m.TY = float32(cos*p.Scale.X), float32(sin*p.Scale.X), p.Position.X, p.Position.Y
	m.C = float32(m.A*p.Skew) - float32(sin*p.Scale.Y)
	m.D = float32(m.B*p.Skew) + float32(cos*p.Scale.Y)
	if math.Float32bits(p.Pivot.X)|math.Float32bits(p.Pivot.Y) != 0 {
		m.TX -= float32(m.A*p.Pivot.X) + float32(m.C*p.Pivot.Y)
		m.TY -= float32(m.B*p.Pivot.X) + float32(m.D*p.Pivot.Y)
	}
	return m
}

// Lerp returns the pose that lies the share t of the way from p to q: exactly p at 0, and
// exactly q at 1. The rotation takes the shorter way, and every other field a straight one.
func (p Pose) Lerp(q Pose, t float32) Pose {
	if t == 1 {
		return q
	}
	turn := float64(q.Rotation) - float64(p.Rotation)
	turn -= float64(2 * math.Pi * math.RoundToEven(turn/(2*math.Pi)))
	return Pose{
		Position: p.Position.Lerp(q.Position, t), Scale: p.Scale.Lerp(q.Scale, t), Pivot: p.Pivot.Lerp(q.Pivot, t),
		Rotation: p.Rotation + float32(turn*float64(t)), Skew: lerp(p.Skew, q.Skew, t),
	}
}

// Pose returns a pose without a pivot that composes back to m. Any matrix has
// one, a flat one too. A mirror negates the axis that leaves the smaller
// |Rotation|, x on a tie.
func (m Matrix) Pose() Pose {
	squared := product(m.A, m.A) + product(m.B, m.B)
	skew := (product(m.A, m.C) + product(m.B, m.D)) / squared
	if squared == 0 || math.Abs(skew) > math.MaxFloat32 {
		return m.poseFromYAxis()
	}
	det := product(m.A, m.D) - product(m.B, m.C)
	x, y, scaleX := float64(m.A), float64(m.B), math.Sqrt(squared)
	if det < 0 && m.A <= 0 {
		x, y, scaleX = -x, -y, -scaleX
	}
	return Pose{
		Position: m.Offset(),
		Scale:    Vec{float32(scaleX), float32(det/scaleX) + 0},
		Rotation: float32(atan2(y, x)),
		Skew:     float32(skew) + 0,
	}
}

// poseFromYAxis serves a matrix whose x axis is too short to have a direction.
func (m Matrix) poseFromYAxis() Pose {
	x, y, scaleY := float64(m.D), -float64(m.C), Vec{m.C, m.D}.Len()
	if m.D < 0 {
		x, y, scaleY = -x, -y, -scaleY
	}
	return Pose{Position: m.Offset(), Scale: Vec{0, scaleY}, Rotation: float32(atan2(y, x))}
}
