package convert_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"
	"gonum.org/v1/gonum/mat"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/affine/convert"
)

var sheared = affine.Matrix{A: 2, B: 3, C: 5, D: 7, TX: 11, TY: 13}

func TestRoundTripsAreExact(t *testing.T) {
	m := affine.Matrix{A: 0.1, B: -1e-40, C: 3e38, D: 1.0 / 3, TX: float32(math.Inf(-1)), TY: 6}
	assert.Equal(t, m, convert.FromF32(convert.ToF32(m)))
	assert.Equal(t, m, convert.FromF64(convert.ToF64(m)))
	for _, d := range []mat.Matrix{convert.ToDense(m), convert.ToDense(m).Slice(0, 2, 0, 3)} {
		back, err := convert.FromDense(d)
		require.NoError(t, err)
		assert.Equal(t, m, back)
	}
}

func TestGonumMovesAPointAsApplyDoes(t *testing.T) {
	want := sheared.Apply(affine.Vec{X: 1, Y: -2})
	var got mat.VecDense
	got.MulVec(convert.ToDense(sheared), mat.NewVecDense(3, []float64{1, -2, 1}))
	assert.Equal(t, []float64{float64(want.X), float64(want.Y), 1}, got.RawVector().Data)

	gl, point := convert.ToColumnMajor(sheared), [4]float32{1, -2, 9, 1}
	var moved [4]float32
	for i, v := range gl {
		moved[i%4] += v * point[i/4]
	}
	assert.Equal(t, [4]float32{want.X, want.Y, 9, 1}, moved)
}

func TestGonumsInverseComesBack(t *testing.T) {
	var inverse mat.Dense
	require.NoError(t, inverse.Inverse(convert.ToDense(sheared)))
	m, err := convert.FromDense(&inverse)
	require.NoError(t, err)
	assert.InDelta(t, 0, m.Apply(sheared.Apply(affine.Vec{X: 1, Y: 2})).Sub(affine.Vec{X: 1, Y: 2}).Len(), 1e-4)
}

func TestImageDrawPutsAPixelWhereApplyDoes(t *testing.T) {
	turn := affine.Matrix{B: 1, C: -1, TX: 6, TY: 1}
	src, dst := image.NewGray(image.Rect(0, 0, 4, 4)), image.NewGray(image.Rect(0, 0, 8, 8))
	src.SetGray(3, 1, color.Gray{Y: 255})
	draw.NearestNeighbor.Transform(dst, convert.ToF64(turn), src, src.Bounds(), draw.Src, nil)
	at := turn.Apply(affine.Vec{X: 3.5, Y: 1.5})
	assert.Equal(t, color.Gray{Y: 255}, dst.GrayAt(int(at.X), int(at.Y)))
}

func TestFromDenseRefusesWhatIsNotAffine(t *testing.T) {
	_, err := convert.FromDense(mat.NewDense(3, 2, nil))
	assert.ErrorContains(t, err, "is 3×2")
	_, err = convert.FromDense(convert.ToDense(sheared).T())
	assert.ErrorContains(t, err, "bottom row is [11 13 1]")
	_, err = convert.FromDense(mat.NewDense(3, 3, []float64{1, 0, 0, 0, 1, 0, math.NaN(), 0, 1}))
	assert.ErrorContains(t, err, "bottom row is [NaN 0 1]")
}
