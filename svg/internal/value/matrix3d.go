package value

import (
	"math"

	"github.com/downhill/downhill/internal/system/wide"
)

// matrix3D is an affine transform of space: a row for each of x, y and z, which ends in its offset.
type matrix3D [3][4]float64

func in3D(m wide.Matrix) matrix3D {
	return matrix3D{{m.A, m.C, 0, m.TX}, {m.B, m.D, 0, m.TY}, {2: 1}}
}

// flatten returns what m does to the plane, seen along the z axis.
func (m *matrix3D) flatten() wide.Matrix {
	return wide.Matrix{A: m[0][0], B: m[1][0], C: m[0][1], D: m[1][1], TX: m[0][3], TY: m[1][3]}
}

// leavesPlane reports whether m gives some point of the plane a depth.
func (m *matrix3D) leavesPlane() bool { return m[2][0] != 0 || m[2][1] != 0 || m[2][3] != 0 }

func translate3D(x, y, z float64) matrix3D { return matrix3D{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}} }

func scale3D(x, y, z float64) matrix3D { return matrix3D{{0: x}, {1: y}, {2: z}} }

// rotate3D returns a turn about an axis of any length. An axis of none turns nothing.
func rotate3D(axis [3]float64, degrees float64) matrix3D {
	length := math.Sqrt(float64(axis[0]*axis[0]) + float64(axis[1]*axis[1]) + float64(axis[2]*axis[2]))
	if length == 0 {
		return in3D(wide.Identity())
	}
	sin, cos := sincos(degrees)
	var m matrix3D
	for i := range axis {
		j, k := (i+1)%3, (i+2)%3
		a, b, c := axis[i]/length, axis[j]/length, axis[k]/length
		// This form of the diagonal is exact for a turn about x, y or z.
		m[i][i] = float64(a*a) + float64(cos*(1-float64(a*a)))
		m[i][j] = float64(a*b*(1-cos)) - float64(c*sin)
		m[j][i] = float64(a*b*(1-cos)) + float64(c*sin)
	}
	return m
}

// mul makes m the transform that applies n first, and what m was after it.
func (m *matrix3D) mul(n *matrix3D) {
	for i, row := range m {
		for j := range row {
			m[i][j] = float64(row[0]*n[0][j]) + float64(row[1]*n[1][j]) + float64(row[2]*n[2][j])
		}
		m[i][3] += row[3]
	}
}
