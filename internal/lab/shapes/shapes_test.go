package shapes_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
)

func Example() {
	w := shapes.Nested.Workload(8, shapes.Packed, 0.5)
	fmt.Println("parents:", w.Parents)
	fmt.Println("moved:", w.Moved(0))
	// Output:
	// parents: [-1 0 -1 2 3 3 3 -1 7]
	// moved: [2]
}

func TestShapesHaveTheirStatedForm(t *testing.T) {
	const n = 26400 // whole groups, chains and rigs
	for shape, want := range map[shapes.Shape]struct{ tops, leaves, depth int }{
		shapes.Wide:        {1, n - 1, 2},
		shapes.Nested:      {n / 11, n / 11 * 10, 2},
		shapes.Chains:      {n / 100, n / 100, 100},
		shapes.Rigs:        {n / 24, n / 24 * 4, 9},
		shapes.SingleChain: {1, 1, n},
	} {
		scene := shape.Scene(n)
		depth, inner, tops := make([]int, n), map[int32]bool{}, 0
		for i, p := range scene.Parents {
			depth[i] = 1
			if p == shapes.Root {
				tops++
			} else {
				depth[i], inner[p] = depth[p]+1, true
			}
		}
		assert.Equal(t, want.tops, tops, shape)
		assert.Equal(t, want.leaves, n-len(inner), shape)
		assert.Equal(t, want.depth, slices.Max(depth), shape)
	}
}

func TestScenesRepeat(t *testing.T) {
	first, second := shapes.Random.Scene(500), shapes.Random.Scene(500)
	assert.Equal(t, first, second)
	assert.NotEqual(t, first.Poses[0], first.Poses[1])
}

func TestGroupsMakeTheFractionStale(t *testing.T) {
	for _, shape := range shapes.All() {
		for _, c := range []struct {
			packing       shapes.Packing
			fraction      float64
			groups, stale int
		}{
			{shapes.Packed, 0.0001, 1, 1},
			{shapes.Packed, 0.4, 1, 400},
			{shapes.Packed, 1, 1, 1000},
			{shapes.Clustered, 0.01, 10, 10},
			{shapes.Clustered, 0.4, 32, 400},
			{shapes.Clustered, 1, 32, 1000},
		} {
			w := shape.Workload(1000, c.packing, c.fraction)
			require.Equal(t, 1000+c.groups, w.Len())
			require.Len(t, w.Moved(7), c.groups)
			stale, beneath := map[int32]bool{}, 0
			for _, i := range w.Moved(7) {
				stale[i] = true
			}
			for i, p := range w.Parents {
				require.Less(t, int(p), i)
				if stale[p] {
					stale[int32(i)] = true
					beneath++
				}
			}
			assert.Equal(t, c.stale, beneath, "%v %v", shape, c)
		}
	}
}

func TestScatterDrawsLeavesFirstAndAfresh(t *testing.T) {
	for _, shape := range shapes.All() {
		for _, moved := range []int{1, 7, 300, 1000} {
			w := shape.Workload(1000, shapes.Scattered, float64(moved)/1000)
			inner := map[int32]bool{}
			for _, p := range w.Parents {
				inner[p] = true
			}
			delete(inner, shapes.Root)
			for frame := range 50 {
				nodes := slices.Compact(slices.Sorted(slices.Values(w.Moved(frame))))
				require.Len(t, nodes, moved)
				leaves := slices.DeleteFunc(nodes, func(i int32) bool { return inner[i] })
				require.Len(t, leaves, min(moved, 1000-len(inner)))
			}
			assert.NotEqual(t, w.Moved(0), w.Moved(1))
		}
	}
}

func TestParseNamesTheChoices(t *testing.T) {
	shape, err := shapes.Parse("rigs")
	require.NoError(t, err)
	assert.Equal(t, shapes.Rigs, shape)
	_, err = shapes.Parse("round")
	assert.EqualError(t, err, `no shape is called "round": choose one of [wide nested chains random rigs]`)
}

func TestScriptFollowsTheMovesPastTheirPeriod(t *testing.T) {
	w := shapes.Rigs.Workload(1000, shapes.Scattered, 0.07)
	handles := make([]int32, w.Len())
	for i := range handles {
		handles[i] = int32(i)
	}
	script := shapes.NewScript(w.Moves, handles)
	for frame := range w.Period() + 3 {
		require.Equal(t, w.Moved(frame), script.Next())
	}
}
