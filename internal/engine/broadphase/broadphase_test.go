package broadphase_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

type scene struct {
	*rand.Rand
	columns *kernel.Columns
	bodies  []broadphase.Body
	side    float32
}

func (s *scene) number(scale float32) float32 {
	if s.IntN(60) == 0 {
		return []float32{0, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()), 3e38, 1e-30, 1e9}[s.IntN(7)]
	}
	return (2*s.Float32() - 1) * scale
}

func (s *scene) vec(scale float32) affine.Vec {
	return affine.Vec{X: s.number(scale), Y: s.number(scale)}
}

func eachScene(test func(s *scene, k kernel.Kernel)) {
	for seed := range 36 {
		s, g := &scene{Rand: rand.New(rand.NewPCG(uint64(seed), 3))}, scenegraph.New()
		count := []int{5, 40, 600}[seed%3]
		s.side = []float32{1, 10, 60}[seed/3%3] * float32(math.Sqrt(float64(count)))
		for range count {
			at := s.vec(s.side)
			n := g.Add(g.Root(), affine.Matrix{A: s.number(1), B: s.number(1), C: s.number(1), D: s.number(1), TX: at.X, TY: at.Y})
			low := s.vec(5)
			high := low.Add(s.vec(5)).Add(affine.Vec{X: 5, Y: 5})
			b := broadphase.Body{ID: store.Handle(n).ID(), Kind: broadphase.Kind(s.IntN(3)), Layer: 1 << s.IntN(20)}
			switch {
			case s.IntN(20) == 0:
				b = broadphase.Body{}
			case seed%4 == 0 || b.Kind == broadphase.Circle:
				b.Kind, b.Numbers = broadphase.Circle, [4]float32{low.X, low.Y, 6 * s.Float32()}
			case b.Kind == broadphase.Box:
				b.Numbers = [4]float32{low.X, low.Y, high.X, high.Y}
			case seed%4 != 1:
				g.SetBounds(n, affine.Rect{Min: low, Max: high})
			}
			s.bodies = append(s.bodies, b)
		}
		g.Update()
		s.columns = store.Of(g).Columns()
		for _, k := range kernel.Available() {
			test(s, k)
		}
	}
}

func (s *scene) place(k kernel.Kernel) []broadphase.Outline {
	outlines := make([]broadphase.Outline, len(s.bodies))
	broadphase.Place(k, outlines, s.bodies, s.columns)
	return outlines
}

func TestEveryKernelPlacesAsTheSpecification(t *testing.T) {
	eachScene(func(s *scene, k kernel.Kernel) {
		for i, got := range s.place(k) {
			if want := s.bodies[i].Outline(s.columns); !got.Equals(want) {
				require.Equal(t, want, got, "%v: %+v", k, s.bodies[i])
			}
		}
	})
}

func touch(a, b broadphase.Outline) bool {
	if a.IsCircle() && b.IsCircle() {
		return math.Hypot(float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y)) <= float64(a.U)+float64(b.U)
	}
	return a.Box().Overlaps(b.Box())
}

func TestStripsMissNoPairAndNoBody(t *testing.T) {
	eachScene(func(s *scene, k kernel.Kernel) {
		outlines, strips := s.place(k), new(broadphase.Strips)
		// A layout for too few, or in too small a box, makes strips share cells.
		strips.Layout = broadphase.NewLayout(12, ^uint32(1), len(outlines)>>s.IntN(4), affine.Rect{Max: s.vec(3 * s.side)})
		strips.Begin(len(outlines))
		strips.Admit(k, outlines, s.bodies, 0)
		strips.Sort(k)
		var admitted []int32
		for i, o := range outlines {
			if !o.Absent() && !slices.Contains(strips.Refused.Rows[:strips.Refused.Count], int32(i)) {
				admitted = append(admitted, int32(i))
			}
		}
		require.Len(t, admitted, strips.Admitted)

		found := map[[2]int32]bool{}
		require.True(t, new(broadphase.Sweep).Run(k, strips, outlines, func(a, b []int32) bool {
			for i := range a {
				found[[2]int32{min(a[i], b[i]), max(a[i], b[i])}] = true
			}
			return true
		}))
		for n, i := range admitted {
			box := outlines[i].Box()
			near, searched := strips.Search(nil, &box, math.MaxUint32, outlines, s.bodies)
			slices.Sort(near)
			require.Len(t, slices.Compact(slices.Clone(near)), len(near), "a body comes twice")
			for _, j := range admitted[n+1:] {
				if touch(outlines[i], outlines[j]) && (!found[[2]int32{i, j}] || searched && !slices.Contains(near, j)) {
					t.Fatalf("%v: %v and %v were missed", k, outlines[i], outlines[j])
				}
			}
		}
	})
}
