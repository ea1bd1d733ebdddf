package dirty_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dirty"
)

func Example() {
	// Where each node's subtree ends, in pre-order.
	ends := []int{8, 4, 3, 4, 5, 8, 7, 8}
	var stale dirty.Set
	stale.Resize(len(ends))
	stale.Mark(6)
	stale.Mark(2)
	stale.Mark(1)
	ranges, summary := stale.Merge(func(i int) int { return ends[i] })
	fmt.Printf("%v %+v\n", ranges, summary)
	// Output: [{1 4} {6 7}] {Stale:4 Ranges:2}
}

func runs(stale []bool) (ranges []dirty.Range, sum dirty.Summary) {
	ranges = []dirty.Range{}
	for i, is := range stale {
		if !is {
			continue
		}
		sum.Stale++
		if i == 0 || !stale[i-1] {
			ranges = append(ranges, dirty.Range{Start: i})
		}
		ranges[len(ranges)-1].End = i + 1
	}
	sum.Ranges = len(ranges)
	return ranges, sum
}

func TestMergeEqualsMarkingEveryIndexOfEachSubtree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var set dirty.Set
	for range 300 {
		size := 1 + r.IntN(5000)
		ends := make([]int, size)
		for i := size - 1; i >= 0; i-- {
			ends[i] = i + 1
			for ends[i] < size && r.IntN(3) == 0 {
				ends[i] = ends[ends[i]]
			}
		}
		set.Clear()
		set.Resize(size)
		require.True(t, set.Empty())
		marked, stale := make([]bool, size), make([]bool, size)
		for range r.IntN(1 << r.IntN(13)) {
			i := r.IntN(size)
			set.Mark(i)
			marked[i] = true
			for end := ends[i]; i < end; i++ {
				stale[i] = true
			}
		}
		check := func(stale []bool, reach func(int) int) {
			wantRanges, want := runs(stale)
			ranges, sum := set.Merge(reach)
			require.Equal(t, wantRanges, append([]dirty.Range{}, ranges...))
			require.Equal(t, want, sum)
		}
		check(stale, func(i int) int { return ends[i] })
		more := dirty.Range{Start: r.IntN(size)}
		more.End = more.Start + r.IntN(size+1-more.Start)
		set.MarkRange(more)
		for i := more.Start; i < more.End; i++ {
			marked[i] = true
		}
		check(marked, nil)
	}
}
