package radix_test

import (
	"fmt"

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
