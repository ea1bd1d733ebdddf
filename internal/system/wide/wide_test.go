package wide_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

func TestMatricesComposeAsThoseOfAffineDo(t *testing.T) {
	m, n, p := affine.Matrix{A: 1, B: 2, C: 3, D: 4, TX: 5, TY: 6}, affine.Matrix{A: -2, B: 7, C: 1, D: 3, TX: 9, TY: -4}, affine.Vec{X: 3, Y: -8}
	product := wide.MatrixOf(m).Mul(wide.MatrixOf(n))
	assert.Equal(t, m.Mul(n), product.Round())
	assert.Equal(t, m.Mul(n).Apply(p), product.Apply(wide.PointOf(p)).Round())
}

func TestRoundingGivesNoNegativeZero(t *testing.T) {
	assert.Zero(t, math.Float32bits(wide.Round(-1e-60)))
}
