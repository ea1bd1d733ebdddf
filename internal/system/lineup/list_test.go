package lineup_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

func TestListKeepsOrderPlacesAndFewHoles(t *testing.T) {
	const size = 600
	g := scenegraph.New()
	block := g.AddBlock(g.Root(), make([]affine.Matrix, size))
	for seed := range 8 {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		var list lineup.List[int]
		var sorter lineup.Sorter[int]
		places, listed := make([]int32, g.IndexLimit()), make([]bool, size)
		for range 100 {
			start, arrivals := rng.IntN(size), 0
			for _, offset := range rng.Perm(1 + rng.IntN(size>>rng.IntN(8))) {
				i := (start + offset*(1+seed%2*6)) % size
				if rng.IntN(3) == 0 {
					continue
				}
				listed[i] = !listed[i]
				if listed[i] {
					list.Arrivals = append(list.Arrivals, lineup.Entry[int]{Value: i, Node: block.Node(i)})
					arrivals++
				} else {
					list.Drop(places[block.Node(i).Index()])
				}
			}
			list.Settle(g, places, &sorter)
			var want, got []int
			for i := range size {
				if listed[i] {
					want = append(want, i)
				}
			}
			for place, e := range list.Entries {
				if !e.Hole() {
					got = append(got, e.Value)
					require.True(t, int(places[e.Node.Index()]) == place && e.Node == block.Node(e.Value))
				}
			}
			require.True(t, slices.Equal(want, got))
			require.LessOrEqual(t, len(list.Entries), len(want)*5/4+2*arrivals)
		}
	}
}

func TestGrowthInSeveralPlacesKeepsOrderAndMovesFewEntries(t *testing.T) {
	const size = 3000
	g, rng := scenegraph.New(), rand.New(rand.NewPCG(1, 1))
	groups := g.AddBlock(g.Root(), make([]affine.Matrix, 4))
	var list lineup.List[struct{}]
	var sorter lineup.Sorter[struct{}]
	places, before, moves := make([]int32, size+10), make([]int32, size+10), 0
	for g.Len() < size {
		for range 1 + rng.IntN(2) {
			list.Arrivals = append(list.Arrivals, lineup.Entry[struct{}]{Node: g.Add(groups.Node(rng.IntN(4)), affine.Identity())})
		}
		list.Settle(g, places, &sorter)
		for i := range g.IndexLimit() {
			if places[i] != before[i] {
				before[i], moves = places[i], moves+1
			}
		}
	}
	require.Less(t, moves, 200*size)
	listed := slices.DeleteFunc(list.Entries, func(e lineup.Entry[struct{}]) bool { return e.Hole() })
	require.Len(t, listed, g.Len()-groups.Len)
	require.True(t, slices.IsSortedFunc(listed, func(a, b lineup.Entry[struct{}]) int { return g.Compare(a.Node, b.Node) }))
}

func TestAnEditMovesFewEntries(t *testing.T) {
	g := scenegraph.New()
	early := g.Add(g.Root(), affine.Identity())
	block := g.AddBlock(g.Root(), make([]affine.Matrix, 10_000))
	var list lineup.List[struct{}]
	var sorter lineup.Sorter[struct{}]
	places := make([]int32, 11_000)
	for i := range block.Len {
		list.Arrivals = append(list.Arrivals, lineup.Entry[struct{}]{Node: block.Node(i)})
	}
	list.Settle(g, places, &sorter)
	shifts := 0
	for range 500 {
		before := places[block.Node(5000).Index()]
		list.Arrivals = append(list.Arrivals, lineup.Entry[struct{}]{Node: g.Add(early, affine.Identity())})
		list.Settle(g, places, &sorter)
		if places[block.Node(5000).Index()] != before {
			shifts++
		}
	}
	require.LessOrEqual(t, shifts, 2)
}
