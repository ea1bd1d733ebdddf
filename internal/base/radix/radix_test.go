package radix_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/base/radix"
)

func Example() {
	heights := []float32{2, -1, 2, 0.5}
	var sorter radix.Sorter
	keys := sorter.Buffer(len(heights))
	for place, height := range heights {
		keys[place] = uint64(radix.Ordinal(height))<<32 | uint64(place)
	}
	for _, key := range sorter.Sort(keys) {
		fmt.Print(uint32(key), ";")
	}
	// Output: 1;3;0;2;
}

func TestSortAgreesWithTheStandardOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var sorter radix.Sorter
	for range 400 {
		keys, ranks, base := make([]uint64, r.IntN(1<<r.IntN(17))), uint64(1)<<r.IntN(33), r.Uint64()
		for i := range keys {
			keys[i] = (base+r.Uint64N(ranks)>>r.IntN(2))<<32 | r.Uint64N(100)
		}
		want := slices.Sorted(slices.Values(keys))
		require.True(t, slices.Equal(want, sorter.Sort(keys)))
	}
}
