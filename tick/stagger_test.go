package tick_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func (s *stage) addClock(parent scenegraph.Node) (scenegraph.Node, *clock) {
	n, c := s.g.Add(parent, affine.Identity()), new(clock)
	s.Set(n, c)
	return n, c
}

func TestAScaleOrAMoveUnderAStaggerNeitherMakesNorLosesTime(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		for when := range 20 {
			s := newStage()
			crowd := s.g.Add(s.g.Root(), affine.Identity())
			bee, beeTime := s.addClock(crowd)
			wing, wingTime := s.addClock(bee)
			s.SetStagger(crowd, 8)
			if leaves {
				s.SetTimeScale(bee, 1)
			}
			for frame := range 100 {
				switch {
				case frame == when && leaves:
					require.NoError(t, s.g.Reparent(wing, s.g.Root()))
				case frame == when:
					s.SetTimeScale(bee, 1)
				case frame == 90:
					s.SetStagger(crowd, 1)
				}
				s.Tick(1)
			}
			assert.Equal(t, []float32{100, 100}, []float32{beeTime.total, wingTime.total}, "edited at tick %d", when)
		}
	}
}

// Scales are powers of two, so every sum is exact.
func TestNestedStaggersGiveEachBehaviorTheTimeOfAPlainWalk(t *testing.T) {
	for seed := range uint64(400) {
		r, s := rand.New(rand.NewPCG(seed, 4)), newStage()
		g, nodes, want := s.g, []scenegraph.Node{s.g.Root()}, map[scenegraph.Node]float32{}
		pick := func() scenegraph.Node {
			if n := nodes[r.IntN(len(nodes))]; g.Alive(n) {
				return n
			}
			return g.Root()
		}
		var walk func(n scenegraph.Node, dt float32)
		walk = func(n scenegraph.Node, dt float32) {
			if !s.Paused(n) {
				dt *= s.TimeScale(n)
				want[n] += dt
				for child := range g.Children(n) {
					walk(child, dt)
				}
			}
		}
		for range 80 {
			for range r.IntN(4) {
				switch n, kind := pick(), r.IntN(16); {
				case kind < 3 && g.Len() < 12:
					nodes = append(nodes, g.Add(n, affine.Identity()))
				case kind < 5 && s.Get(n) == nil:
					s.Set(n, new(clock))
					want[n] = 0
				case kind < 8:
					s.SetStagger(n, 1+r.IntN(4))
				case kind < 10:
					s.SetTimeScale(n, []float32{0, 0.5, 1, 2}[r.IntN(4)])
				case kind == 10:
					s.SetPaused(n, r.IntN(3) == 0)
				case kind == 11:
					g.Compact()
				case n == g.Root():
				case kind == 12 && r.IntN(2) == 0:
					g.Remove(n)
				default:
					_ = g.Reparent(n, pick())
				}
			}
			dt := float32(1 + r.IntN(3))
			s.Tick(dt)
			walk(g.Root(), dt)
		}
		for _, n := range nodes {
			if g.Alive(n) {
				s.SetPaused(n, false)
				s.SetTimeScale(n, 1)
				s.SetStagger(n, 1)
			}
		}
		s.Tick(0)
		for _, n := range nodes {
			if g.Alive(n) && s.Get(n) != nil {
				require.Equal(t, want[n], s.Get(n).(*clock).total, "seed %d, node %v", seed, n)
			}
		}
	}
}
