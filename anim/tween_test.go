package anim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
)

func TestEasesFollowTheirFormulas(t *testing.T) {
	bounce := func(x float64) float64 {
		for _, piece := range [][3]float64{{1, 0, 0}, {2, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {3, 2.625, 0.984375}} {
			if x < piece[0]/2.75 {
				return (2.75*x-piece[1])*(2.75*x-piece[1]) + piece[2]
			}
		}
		return 1
	}
	for curve, formula := range map[anim.Curve]func(float64) float64{
		anim.Quad:    func(x float64) float64 { return x * x },
		anim.Cubic:   func(x float64) float64 { return x * x * x },
		anim.Quart:   func(x float64) float64 { return math.Pow(x, 4) },
		anim.Quint:   func(x float64) float64 { return math.Pow(x, 5) },
		anim.Sine:    func(x float64) float64 { return 1 - math.Cos(x*math.Pi/2) },
		anim.Expo:    func(x float64) float64 { return math.Exp2(10*x - 10) },
		anim.Circ:    func(x float64) float64 { return 1 - math.Sqrt(1-x*x) },
		anim.Back:    func(x float64) float64 { return 2.70158*x*x*x - 1.70158*x*x },
		anim.Elastic: func(x float64) float64 { return -math.Exp2(10*x-10) * math.Sin((10*x-10.75)*2*math.Pi/3) },
		anim.Bounce:  func(x float64) float64 { return 1 - bounce(1-x) },
	} {
		twoSided, differs := map[anim.Curve]func(float64) float64{
			anim.Back:    func(x float64) float64 { return x * x * ((1.70158*1.525+1)*x - 1.70158*1.525) },
			anim.Elastic: func(x float64) float64 { return -math.Exp2(10*x-10) * math.Sin((10*x-11.125)*2*math.Pi/4.5) },
		}[curve]
		if !differs {
			twoSided = formula
		}
		for x := 1.0 / 64; x < 1; x += 1.0 / 64 {
			assert.InDelta(t, formula(x), anim.In(curve).At(float32(x)), 1e-6, "curve %d at %v", curve, x)
			assert.InDelta(t, 1-formula(1-x), anim.Out(curve).At(float32(x)), 1e-6)
			assert.InDelta(t, twoSided(x)/2, anim.InOut(curve).At(float32(x/2)), 1e-6)
			assert.InDelta(t, 1-twoSided(x)/2, anim.InOut(curve).At(float32(1-x/2)), 1e-6)
		}
		assert.Equal(t, []float32{0, 0, 1, 1}, []float32{anim.In(curve).At(-1), anim.In(curve).At(0), anim.Out(curve).At(1), anim.Out(curve).At(2)})
	}
}

func TestBezierPassesThroughItsCurve(t *testing.T) {
	for _, c := range [][4]float32{{0.25, 0.1, 0.25, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}, {0, 1.5, 0, -0.5}, {1, 0, 1, 0}} {
		for s := 1.0 / 32; s < 0.95; s += 1.0 / 16 {
			at := func(first, second float32) float64 { return 3*s*(1-s)*((1-s)*float64(first)+s*float64(second)) + s*s*s }
			assert.InDelta(t, at(c[1], c[3]), anim.Bezier(c[0], c[1], c[2], c[3]).At(float32(at(c[0], c[2]))), 1e-4, "%v at %v", c, s)
		}
	}
}

func TestPolylineMayJump(t *testing.T) {
	ease := anim.Polyline(affine.Vec{X: 0.5, Y: 0.25}, affine.Vec{X: 0.5, Y: 2})
	assert.Equal(t, []float32{0.125, 2, 1.5}, []float32{ease.At(0.25), ease.At(0.5), ease.At(0.75)})
	assert.Equal(t, float32(0.25), anim.Polyline().At(0.25))
}

func TestTweensEndAlikeWhateverTheSteps(t *testing.T) {
	for _, steps := range [][]float32{{2.5}, {1, 1, 0.5}, {0.75, 0, 0.125, 1.5, 0.125}} {
		s := newStage(t)
		n := s.nodeAt(s.g.Root(), 4, 0)
		run := s.Start(anim.Sequence(
			anim.Together(anim.MoveTo(n, affine.Vec{X: 8}, 1, anim.In(anim.Back)), anim.Sequence(anim.Signal(n, "a"), anim.RotateTo(n, 7, 0.5, anim.Ease{}))),
			anim.Wait(1), anim.Signal(n, "b"), anim.ScaleTo(n, affine.Vec{X: -1, Y: 2}, 0, anim.Ease{}),
			anim.Together(anim.MoveTo(n, affine.Vec{Y: 4}, 1, anim.Ease{}), anim.FadeTo(n, 0, 2, anim.Ease{}), anim.TintTo(n, render.Tint{R: 1}, 1, anim.Ease{})),
		))
		assert.Equal(t, "ab", s.heard(steps...))
		assert.Equal(t, affine.Pose{Position: affine.Vec{X: 4, Y: 2}, Rotation: 7, Scale: affine.Vec{X: -1, Y: 2}}, s.g.Pose(n))
		assert.Equal(t, float32(0.75), s.scene.Style(n).Alpha)
		assert.Equal(t, render.Tint{R: 1, G: 0.5, B: 0.5}, s.scene.Style(n).Tint)
		assert.True(t, s.Running(run))
		s.Advance(1.5)
		assert.False(t, s.Running(run))
		assert.Zero(t, s.scene.Style(n).Alpha)
	}
}

func TestRemovingOrCancellingEndsATween(t *testing.T) {
	s := newStage(t)
	gone, kept := s.nodeAt(s.g.Root(), 0, 0), s.nodeAt(s.g.Root(), 0, 0)
	move := anim.MoveTo(gone, affine.Vec{X: 8}, 1, anim.Ease{})
	alone := s.Start(move)
	both := s.Start(anim.Sequence(move, anim.Signal(gone, "lost"), anim.MoveTo(kept, affine.Vec{X: 8}, 1, anim.Ease{}), anim.Wait(5)))
	s.g.Remove(gone)
	heir := s.nodeAt(s.g.Root(), 0, 0)
	assert.False(t, s.Running(alone))
	assert.Empty(t, s.heard(1.5))
	s.Cancel(both)
	s.Cancel(alone)
	assert.False(t, s.Running(both))
	assert.Empty(t, s.heard(1))
	assert.Equal(t, float32(4), s.g.Position(kept).X)
	assert.Zero(t, s.g.Position(heir))
	assert.PanicsWithValue(t, "anim: Start: node "+gone.String()+" is dead", func() { s.Start(move) })
	assert.PanicsWithValue(t, "anim: Start: a number is NaN or infinite", func() { s.Start(anim.Wait(nan)) })
}
