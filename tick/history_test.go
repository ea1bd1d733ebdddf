package tick_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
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
