package bench_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/scenario"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

func warm(game *scenario.Game) func() {
	for range scenario.WarmUp {
		game.Frame()
	}
	return game.Frame
}

func BenchmarkColliders(b *testing.B) {
	s := scenario.Colliders(1500)
	ns := race(b, warm(s.Start(1)), warm(s.StartWith(1, scenario.NewNaive)))
	report(b, figure{row: "colliders-1500, whole frame: speed-up over the double loop", unit: "x-naive", value: ns[1] / ns[0], goal: atLeast(10)})
}

func BenchmarkCollidersGrowth(b *testing.B) {
	for _, n := range []int{1500, 10_000} {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			ns := race(b, warm(scenario.Colliders(10*n).Start(1)), warm(scenario.Colliders(n).Start(1)))
			report(b, figure{row: "ten times the colliders at the same density: time", of: fmt.Sprint("from ", n), unit: "of-tenth", value: ns[0] / ns[1], goal: atMost(15)})
		})
	}
}

// plaza is bodies as dense as the colliders, of which some move in each frame.
type plaza struct {
	graph *scenegraph.Graph
	nodes []scenegraph.Node
	move  func()
}

// newPlaza lets the same bodies walk on, or else draws others for each frame.
func newPlaza(n, percent int, same bool) *plaza {
	c, rng := &plaza{graph: scenegraph.New()}, rand.New(rand.NewPCG(9, 10))
	side := 40 * float32(math.Sqrt(float64(n)))
	for range n {
		node, size := c.graph.Add(c.graph.Root(), affine.Translate(affine.Vec{X: rng.Float32(), Y: rng.Float32()}.Mul(side))), 8+16*rng.Float32()
		c.graph.SetBounds(node, affine.Rect{Max: affine.Vec{X: size, Y: size}})
		c.nodes = append(c.nodes, node)
	}
	order, steps, frame := rng.Perm(n), make([]affine.Vec, n*percent/100), 0
	for i := range steps {
		steps[i] = affine.Vec{X: rng.Float32() - 0.5, Y: rng.Float32() - 0.5}.Mul(4)
	}
	c.move = func() {
		frame++
		movers, way := order, float32(1-frame/500%2*2)
		if !same {
			movers = order[frame%(100/percent)*len(steps):]
		}
		for i, step := range steps {
			node := c.nodes[movers[i]]
			c.graph.SetPosition(node, c.graph.Position(node).Add(step.Mul(way)))
		}
	}
	return c
}

func (c *plaza) updating() func() []spatial.Pair {
	index := spatial.NewIndex(c.graph)
	for _, n := range c.nodes {
		index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
	}
	return func() []spatial.Pair {
		c.move()
		return index.Pairs()
	}
}

// rebuilding builds a hash in each frame, by the quickest way: a counting sort by
// cell, so that a row of cells is one slice, and another to order the pairs. It is
// spared a lot: it knows the largest size and the arena, and has no filters.
func (c *plaza) rebuilding() func() []spatial.Pair {
	const cell, bias = 32, 64 // which keeps the cells of stray bodies positive
	type entry struct {
		box  affine.Rect
		body int32
	}
	n, side := len(c.nodes), 1
	for side*cell < 40*int(math.Sqrt(float64(n))) {
		side *= 2
	}
	wrap := side*side - 1
	cellOf := func(box *affine.Rect) int { return (int(box.Min.Y/cell+bias)*side + int(box.Min.X/cell+bias)) & wrap }
	boxes, entries, starts := make([]affine.Rect, n), make([]entry, n), make([]int32, wrap+2)
	found, ordered, firsts, pairs := make([][2]int32, 2*n), make([][2]int32, 2*n), make([]int32, n), []spatial.Pair{}
	accumulate := func(counts []int32) {
		for i := 1; i < len(counts); i++ {
			counts[i] += counts[i-1]
		}
	}
	return func() []spatial.Pair {
		c.move()
		c.graph.Update()
		clear(starts)
		for i, n := range c.nodes {
			boxes[i], _ = c.graph.WorldBounds(n)
			starts[cellOf(&boxes[i])]++
		}
		accumulate(starts)
		for i := range boxes {
			at := &starts[cellOf(&boxes[i])]
			*at--
			entries[*at] = entry{boxes[i], int32(i)}
		}

		count := 0
		test := func(a *entry, others []entry) {
			for i := range others {
				b := &others[i]
				found[count] = [2]int32{min(a.body, b.body), max(a.body, b.body)}
				count += one(a.box.Min.X <= b.box.Max.X) & one(b.box.Min.X <= a.box.Max.X) & one(a.box.Min.Y <= b.box.Max.Y) & one(b.box.Min.Y <= a.box.Max.Y)
			}
		}
		span := func(a *entry, from int32, endCell int) {
			test(a, entries[from:starts[min(endCell, wrap+1)]])
			if endCell > wrap+1 {
				test(a, entries[:starts[endCell&wrap]])
			}
		}
		for i := range entries {
			at := cellOf(&entries[i].box)
			below := (at + side - 1) & wrap
			span(&entries[i], int32(i+1), at+2)
			span(&entries[i], starts[below], below+3)
		}

		clear(firsts)
		for _, pair := range found[:count] {
			firsts[pair[0]]++
		}
		accumulate(firsts)
		for _, pair := range found[:count] {
			firsts[pair[0]]--
			ordered[firsts[pair[0]]] = pair
		}
		pairs = pairs[:0]
		for i, pair := range ordered[:count] {
			pairs = append(pairs, spatial.Pair{A: c.nodes[pair[0]], B: c.nodes[pair[1]]})
			for ; i > 0 && ordered[i-1][0] == pair[0] && ordered[i-1][1] > pair[1]; i-- {
				ordered[i-1], ordered[i], pairs[i-1], pairs[i] = pair, ordered[i-1], pairs[i], pairs[i-1]
			}
		}
		return pairs
	}
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

func BenchmarkStillBodies(b *testing.B) {
	for _, movers := range []string{"same", "fresh"} {
		b.Run("n=100000/movers="+movers, func(b *testing.B) {
			ours, theirs := newPlaza(standard, 1, movers == "same").updating(), newPlaza(standard, 1, movers == "same").rebuilding()
			for range 200 {
				ours()
			}
			ns := race(b, func() { ours() }, func() { theirs() })
			report(b, figure{row: "pairs of 100,000 bodies, 1% moving: speed-up over a rebuilt hash", of: movers + " movers", unit: "x-rebuild", value: ns[1] / ns[0], goal: atLeast(10)})
		})
	}
}

func BenchmarkMovingShare(b *testing.B) {
	for _, percent := range []int{5, 15, 30, 100} {
		b.Run(fmt.Sprintf("n=20000/moving=%d", percent), func(b *testing.B) {
			ours, theirs := newPlaza(20_000, percent, true).updating(), newPlaza(20_000, percent, true).rebuilding()
			for range 50 {
				ours()
			}
			ns := race(b, func() { ours() }, func() { theirs() })
			report(b, figure{row: "pairs of 20,000 bodies: speed-up over a rebuilt hash", of: fmt.Sprint(percent, "% moving"), unit: "x-rebuild", value: ns[1] / ns[0], goal: atLeast(1)})
		})
	}
}

func TestARebuiltHashFindsTheSamePairs(t *testing.T) {
	for _, same := range []bool{true, false} {
		ours, theirs := newPlaza(2600, 1, same).updating(), newPlaza(2600, 1, same).rebuilding()
		for range 30 {
			pairs := ours()
			require.NotEmpty(t, pairs)
			require.Equal(t, indices(theirs()), indices(pairs))
		}
	}
}

// indices lets pairs of two graphs be compared, whose nodes are never equal.
func indices(pairs []spatial.Pair) [][2]int {
	found := make([][2]int, len(pairs))
	for i, pair := range pairs {
		found[i] = [2]int{pair.A.Index(), pair.B.Index()}
	}
	return found
}

func BenchmarkPaused(b *testing.B) {
	paused := func(n int) func() {
		g := scenegraph.New()
		loop, top := tick.NewLoop(g), g.Add(g.Root(), affine.Identity())
		for range n {
			loop.Set(g.Add(top, affine.Identity()), new(plain))
		}
		loop.SetTimeScale(top, 0)
		loop.Tick(frameTime)
		return func() { loop.Tick(frameTime) }
	}
	ns := race(b, paused(standard), paused(10))
	report(b, figure{row: "a tick past 100,000 stopped behaviours: time over 10", unit: "of-ten", value: ns[0] / ns[1], goal: atMost(1.5)})
}
