package affine_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
)

func TestVectorsAgreeWithComplexNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 20))
	random := func() (affine.Vec, complex128) {
		v := affine.Vec{X: float32(r.NormFloat64()), Y: float32(r.NormFloat64())}
		return v, complex(float64(v.X), float64(v.Y))
	}
	length := func(z complex128) float64 { return math.Hypot(real(z), imag(z)) }
	near := func(want complex128, got affine.Vec) {
		require.InDelta(t, 0, length(want-complex(float64(got.X), float64(got.Y))), 1e-5)
	}
	for range 1000 {
		v, a := random()
		w, b := random()
		sin, cos := math.Sincos(real(b))
		near(a*complex(cos, sin), v.Rotate(w.X))
		near(a/complex(length(a), 0), v.Normalize())
		near(a+(b-a)*1.25, v.Lerp(w, 1.25))
		require.InDelta(t, imag(complex(real(a), -imag(a))*b), v.Cross(w), 1e-5)
		require.InDelta(t, length(a-b), v.Distance(w), 1e-5)
		require.Equal(t, [2]affine.Vec{v, w}, [2]affine.Vec{v.Lerp(w, 0), v.Lerp(w, 1)})
	}
}

func TestNormalizeTakesAnyLength(t *testing.T) {
	assert.Zero(t, affine.Vec{}.Normalize())
	assert.Equal(t, affine.Vec{X: -1}, affine.Vec{X: -math.SmallestNonzeroFloat32}.Normalize())
	assert.Equal(t, affine.Vec{X: 0.6, Y: 0.8}, affine.Vec{X: 3 << 125, Y: 4 << 125}.Normalize())
}

func TestPosesBlendTheShorterWayAndEndExactly(t *testing.T) {
	p := affine.Pose{Position: affine.Vec{X: 2}, Scale: affine.Vec{X: 1, Y: -1}, Rotation: 3, Skew: 1}
	q := affine.Pose{Position: affine.Vec{Y: 4}, Scale: affine.Vec{X: 3, Y: 1}, Pivot: affine.Vec{X: 8}, Rotation: -3 - 4*math.Pi}
	assert.Equal(t, p, p.Lerp(q, 0))
	assert.Equal(t, q, p.Lerp(q, 1))
	half := p.Lerp(q, 0.5)
	assert.InDelta(t, math.Pi, half.Rotation, 1e-5)
	half.Rotation = 0
	assert.Equal(t, affine.Pose{Position: affine.Vec{X: 1, Y: 2}, Scale: affine.Vec{X: 2}, Pivot: affine.Vec{X: 4}, Skew: 0.5}, half)
}
