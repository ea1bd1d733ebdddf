package posing

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Local makes a bone's matrix in its parent's space from its channels.
type Local struct {
	X, Y, Rotation, ScaleX, ScaleY *Row
	Skew                           *Row // nil if it is always 0
	Matrix                         *Matrices
	Heading                        *Directions // of Matrix; nil if nothing needs it
}

// Locals carries out the jobs.
func (k Kernel) Locals(jobs []Local) {
	if k.vector {
		localsVector(jobs)
		return
	}
	for i := range jobs {
		j := &jobs[i]
		for lane := range min(k.Figures, Lanes) {
			sin, cos := affine.Sincos(j.Rotation[lane])
			m, scaleX, scaleY := j.Matrix, j.ScaleX[lane], j.ScaleY[lane]
			m.A[lane], m.B[lane], m.TX[lane], m.TY[lane] = cos*scaleX, sin*scaleX, j.X[lane], j.Y[lane]
			if j.Heading != nil {
				j.Heading.set(lane, affine.Vec{X: cos, Y: sin}.Mul(signOf(scaleX)))
			}
			if j.Skew != nil {
				sin, cos = affine.Sincos(j.Rotation[lane] + j.Skew[lane])
			}
			m.C[lane], m.D[lane] = 0-float32(sin*scaleY), cos*scaleY
		}
	}
}

// Product names three matrices of which World = Parent·Local.
type Product struct{ World, Parent, Local *Matrices }

// Compose computes each World, in order.
func (k Kernel) Compose(jobs []Product) {
	if k.vector {
		composeVector(jobs)
		return
	}
	for _, j := range jobs {
		w, p, l := j.World, j.Parent, j.Local
		for i := range min(k.Figures, Lanes) {
			a, b, c, d := p.A[i], p.B[i], p.C[i], p.D[i]
			w.A[i], w.B[i] = dot(a, l.A[i], c, l.B[i]), dot(b, l.A[i], d, l.B[i])
			w.C[i], w.D[i] = dot(a, l.C[i], c, l.D[i]), dot(b, l.C[i], d, l.D[i])
			w.TX[i], w.TY[i] = dot(a, l.TX[i], c, l.TY[i])+p.TX[i], dot(b, l.TX[i], d, l.TY[i])+p.TY[i]
		}
	}
}

// Compensate computes A, B, C and D of each Local, and leaves those under a flat Parent alone.
func (k Kernel) Compensate(jobs []Product) {
	if k.vector {
		compensateVector(jobs)
		return
	}
	for _, j := range jobs {
		w, p, l := j.World, j.Parent, j.Local
		for i := range min(k.Figures, Lanes) {
			if det := p.determinant(i); det < 0 || det > 0 {
				inverse := 1 / det
				a, b, c, d := p.A[i]*inverse, p.B[i]*inverse, p.C[i]*inverse, p.D[i]*inverse
				l.A[i], l.B[i] = cross(d, w.A[i], c, w.B[i]), cross(a, w.B[i], b, w.A[i])
				l.C[i], l.D[i] = cross(d, w.C[i], c, w.D[i]), cross(a, w.D[i], b, w.C[i])
			}
		}
	}
}

// Unscaled places a bone that keeps its own size.
type Unscaled struct {
	Bone *Frame
	// Parent moves the bone's origin, and Turner turns its axes.
	Parent, Turner *Frame
	Local          *Matrices
	Heading        *Directions // of Local
	// Mirror multiplies the y axis under a mirrored Turner, which also reverses the bone's rotation.
	Mirror float32
}

// PlaceUnscaled carries out the job.
func (k Kernel) PlaceUnscaled(j *Unscaled) {
	if k.vector {
		placeUnscaledVector(j)
		return
	}
	for i := range min(k.Figures, Lanes) {
		w, p, l := j.Bone, j.Parent, j.Local
		w.TX[i], w.TY[i] = dot(p.A[i], l.TX[i], p.C[i], l.TY[i])+p.TX[i], dot(p.B[i], l.TX[i], p.D[i], l.TY[i])+p.TY[i]
		turn, own, mirror := j.Turner.Heading.get(i), j.Heading.get(i), float32(1)
		if j.Turner.determinant(i) < 0 {
			turn, mirror = turnedBack(turnedBack(turn, own), own), j.Mirror
		}
		w.Heading.set(i, turned(own, turn))
		w.setAxes(i, turned(l.xAxis(i), turn), turned(l.yAxis(i), turn).Mul(mirror))
	}
}

// Unturned places a bone that takes its parent's scale, and turns against its rotation.
//
// A parent with a negative x scale is rotated half a turn from its Heading. If its matrix is a
// Product, and so does not tell, it is taken to have the rotation that is nearer to 0.
type Unturned struct {
	Bone, Parent *Frame
	ParentScaleX *Row
	Local        *Matrices
	Product      bool
}

// PlaceUnturned carries out the job.
func (k Kernel) PlaceUnturned(j *Unturned) {
	if k.vector {
		placeUnturnedVector(j)
		return
	}
	for i := range min(k.Figures, Lanes) {
		turn, m := j.Parent.Heading.get(i), j.Local.Get(i)
		if j.ParentScaleX[i] < 0 && (!j.Product || turn.X < 0) {
			turn = turn.Mul(-1)
		}
		x, y := turnedBack(j.Local.xAxis(i), turn), turnedBack(j.Local.yAxis(i), turn)
		m.A, m.B, m.C, m.D = x.X, x.Y, y.X, y.Y
		j.Bone.Set(i, j.Parent.Get(i).Mul(m))
	}
}

// Face sets a frame's Heading from its x axis, or from its y axis if that has no length.
func (k Kernel) Face(f *Frame) {
	if k.vector {
		faceVector(f)
		return
	}
	for i := range min(k.Figures, Lanes) {
		axis := f.xAxis(i)
		if !(axis.Dot(axis) > 0) {
			axis = affine.Vec{X: f.D[i], Y: 0 - f.C[i]}
		}
		f.Heading.set(i, unit(axis))
	}
}

func (d *Directions) get(lane int) affine.Vec    { return affine.Vec{X: d.X[lane], Y: d.Y[lane]} }
func (d *Directions) set(lane int, v affine.Vec) { d.X[lane], d.Y[lane] = v.X, v.Y }

func (m *Matrices) xAxis(lane int) affine.Vec  { return affine.Vec{X: m.A[lane], Y: m.B[lane]} }
func (m *Matrices) yAxis(lane int) affine.Vec  { return affine.Vec{X: m.C[lane], Y: m.D[lane]} }
func (m *Matrices) origin(lane int) affine.Vec { return affine.Vec{X: m.TX[lane], Y: m.TY[lane]} }

func (m *Matrices) setAxes(lane int, x, y affine.Vec) {
	m.A[lane], m.B[lane], m.C[lane], m.D[lane] = x.X, x.Y, y.X, y.Y
}

func (m *Matrices) determinant(i int) float32 { return cross(m.A[i], m.D[i], m.B[i], m.C[i]) }

// The conversions keep the compiler from fusing, which would change the last bit on arm64.
func dot(a, b, c, d float32) float32   { return float32(a*b) + float32(c*d) }
func cross(a, b, c, d float32) float32 { return float32(a*b) - float32(c*d) }

// turned returns v turned by the angle of a unit vector.
func turned(v, by affine.Vec) affine.Vec {
	return affine.Vec{X: cross(v.X, by.X, v.Y, by.Y), Y: dot(v.X, by.Y, v.Y, by.X)}
}

func turnedBack(v, by affine.Vec) affine.Vec {
	return affine.Vec{X: dot(v.X, by.X, v.Y, by.Y), Y: cross(v.Y, by.X, v.X, by.Y)}
}

func signOf(x float32) float32 {
	if x < 0 {
		return -1
	}
	return 1
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// unit returns the direction of v, or that of the x axis if it has none.
func unit(v affine.Vec) affine.Vec {
	if squared := v.Dot(v); squared > 0 {
		return v.Mul(1 / sqrt(squared))
	}
	return affine.Vec{X: 1}
}
