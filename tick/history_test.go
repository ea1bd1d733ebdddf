package tick_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

func ExampleHistory() {
	g := scenegraph.New()
	ship := g.Add(g.Root(), affine.Identity())
	history := tick.NewHistory(g, 300, 30, func(thrust affine.Vec) {
		g.SetPosition(ship, g.Position(ship).Add(thrust))
	})
	for range 100 {
		history.Step(affine.Vec{X: 1})
	}
	fmt.Println(history.Rewind(25), g.Position(ship))
	fmt.Println(history.Rewind(1000), g.Position(ship))
	// Output:
	// 25 {75 0}
	// 75 {0 0}
}

func TestARewindGivesTheGraphThatWasThere(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		g, depth := scenegraph.New(), 1+random.IntN(20)
		history := tick.NewHistory(g, depth, 1+random.IntN(8), func(input int) {
			if n := g.NodeAt(1 + input%8); g.Alive(n) {
				g.Remove(n)
			} else {
				g.Add(g.Root(), affine.Translate(affine.Vec{X: float32(input)}))
			}
		})
		sums, furthest := []uint64{g.Checksum()}, 0
		for range 300 {
			if random.IntN(10) > 0 {
				history.Step(random.IntN(1000))
				furthest = max(furthest, len(sums))
				sums = append(sums, g.Checksum())
				continue
			}
			asked, now := random.IntN(depth+12)-1, len(sums)-1
			undone := history.Rewind(asked)
			require.LessOrEqual(t, undone, max(asked, 0))
			require.GreaterOrEqual(t, undone, min(asked, now, now-(furthest-depth)), "seed %d", seed)
			sums = sums[:len(sums)-undone]
			require.Equal(t, sums[len(sums)-1], g.Checksum(), "seed %d", seed)
		}
	}
}

func TestAFilledHistoryAllocatesNothing(t *testing.T) {
	g := scenegraph.New()
	history := tick.NewHistory(g, 10, 3, func(x float32) { g.SetRotation(g.Root(), x) })
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 20 {
			history.Step(1)
		}
		history.Rewind(7)
	}))
	assert.PanicsWithValue(t, "tick: NewHistory: depth 5 and every 0 must both be at least 1", func() { tick.NewHistory(g, 5, 0, func(int) {}) })
}

func TestAHistoryKeepsWhatWasEditedBetweenSteps(t *testing.T) {
	g := scenegraph.New()
	scene, names := render.NewScene(g), scenegraph.NewColumn[string](g, scenegraph.LocalValues)
	history := tick.NewHistory(g, 100, 30, func(int) {})
	pictures, freed := scenegraph.NewColumn[*int](g), false
	loop := tick.NewLoop(g)
	var late scenegraph.Node
	for _, edit := range []func(){
		func() {},
		func() { late = g.Add(g.Root(), affine.Identity()) },
		func() { g.SetPosition(late, affine.Vec{X: 1}) },
		func() { names.Set(late, "late") },
		func() { scene.SetAlpha(late, 0.5) },
		func() { pictures.Set(late, new(7)) },
		func() { loop.Set(late, tick.Func(func(scenegraph.Node, float32) {})) },
		func() { loop.Set(late, new(director)) },
		func() { g.SetCleanup(late, "sound", func() { freed = true }) },
	} {
		edit()
		want := g.Checksum()
		for range 3 {
			history.Step(0)
		}
		require.Equal(t, 1, history.Rewind(1))
		require.Equal(t, want, g.Checksum())
		history.Step(0)
	}
	assert.Equal(t, "late", names.Get(late))
	assert.InDelta(t, 0.5, scene.Style(late).Alpha, 0)
	assert.Equal(t, new(7), pictures.Get(late))
	assert.IsType(t, new(director), loop.Get(late))
	assert.False(t, freed)
	history.Rewind(100)
	assert.True(t, freed)
	assert.False(t, g.Alive(late))
}

func TestAReplayHasTheHandlesAndTheInputsThatItHad(t *testing.T) {
	g := scenegraph.New()
	var nodes []scenegraph.Node
	history := tick.NewHistory(g, 20, 8, func(keys []float32) {
		g.Remove(g.Add(g.Root(), affine.Identity()))
		g.Add(g.Root(), affine.Translate(affine.Vec{X: keys[0]}))
	})
	keys := make([]float32, 1)
	play := func(steps int) {
		for range steps {
			keys[0] = float32(len(nodes))
			history.Step(keys)
			nodes = append(nodes, g.LastChild(g.Root()))
		}
	}
	var abandoned []scenegraph.Node
	for _, back := range []int{2, 1, 4, 9} {
		play(5)
		require.Equal(t, back, history.Rewind(back))
		nodes, abandoned = nodes[:len(nodes)-back], append(abandoned, nodes[len(nodes)-back:]...)
		play(1)
		require.Equal(t, nodes, slices.Collect(g.Children(g.Root())))
		require.False(t, slices.ContainsFunc(abandoned, g.Alive))
		for i, n := range nodes {
			require.Equal(t, affine.Vec{X: float32(i)}, g.Position(n))
		}
	}
}

func TestARefusedRewindChangesNothing(t *testing.T) {
	g := scenegraph.New()
	history := tick.NewHistory(g, 20, 4, func(int) { g.Add(g.Root(), affine.Identity()) })
	for range 10 {
		history.Step(0)
	}
	assert.Panics(t, func() { g.Descendants(g.Root())(func(scenegraph.Node) bool { return history.Rewind(5) > 0 }) })
	assert.Equal(t, 1, history.Rewind(1))
	assert.Equal(t, 9, g.Len())
}

// chaser has nothing that peers could compare.
type chaser struct {
	prey  *int
	glow  int `downhill:"local"`
	trail map[string][]*int
}

func (*chaser) Tick(scenegraph.Node, float32) {}

func TestAHistoryKeepsEditsThatNoChecksumCovers(t *testing.T) {
	type match struct{ score, zoom int }
	g, prey := scenegraph.New(), new(int)
	state, boxed, hunter := match{}, 0, &chaser{trail: map[string][]*int{"west": {nil}}}
	loop, bags, scene := tick.NewLoop(g), scenegraph.NewColumn[[]any](g), render.NewScene(g)
	loop.Set(g.Root(), hunter)
	bags.Set(g.Root(), []any{nil})
	first, second := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Identity())
	scene.SetSort(g.Root(), func(a, b scenegraph.Node) int { return a.Index() - b.Index() })
	g.SetBounds(first, affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
	g.SetBounds(second, affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
	scenegraph.Attach(g, scenegraph.System[match]{
		Snapshot: func(into *match) { *into = state },
		Restore:  func(from *match) { state = *from },
		Checksum: func(d *scenegraph.Digest) { d.AddValue(g.Root(), state.score) },
	})
	history := tick.NewHistory(g, 100, 30, func(int) {})
	keep := func(edit func()) {
		history.Step(0)
		edit()
		history.Step(0)
		history.Step(0)
		history.Rewind(1)
	}
	keep(func() { state.zoom = 2 })
	keep(func() { hunter.prey = prey })
	keep(func() { hunter.glow = 3 })
	keep(func() { hunter.trail["west"][0] = prey })
	keep(func() { bags.Get(g.Root())[0] = prey })
	keep(func() { loop.SetPaused(first, true) })
	keep(func() { scene.SetSort(g.Root(), func(a, b scenegraph.Node) int { return b.Index() - a.Index() }) })
	scenegraph.Attach(g, scenegraph.System[*int]{
		Snapshot: func(into **int) {
			*into = cmp.Or(*into, new(int))
			**into = boxed
		},
		Restore: func(from **int) { boxed = **from },
	})
	keep(func() { boxed = 4 })

	assert.Equal(t, []int{2, 3, 4}, []int{state.zoom, hunter.glow, boxed})
	assert.Equal(t, []any{prey, prey, prey}, []any{hunter.prey, hunter.trail["west"][0], bags.Get(g.Root())[0]})
	assert.True(t, loop.Paused(first))
	var list render.List
	scene.Draw(&list, render.NewCamera(10, 10))
	assert.Equal(t, second, list.Items[0].Node)
}

func TestASystemOfOnesOwnCostsAHistoryNoSnapshots(t *testing.T) {
	g, scores := scenegraph.New(), []int{0}
	scenegraph.Attach(g, scenegraph.System[[]int]{
		Snapshot: func(into *[]int) { *into = slices.Clone(scores) },
		Restore:  func(from *[]int) { copy(scores, *from) },
	})
	played := 0
	history := tick.NewHistory(g, 100, 30, func(int) { scores[0]++; played++ })
	for range 10 {
		history.Step(0)
	}
	history.Rewind(1)
	assert.Equal(t, []int{9, 10 + 9}, []int{scores[0], played}, "it replays from the first step")
}
