// Package radix sorts 64-bit keys in linear time. A key holds a rank in its high half, and
// what decides between equal ranks, such as the item's place, in its low half.
package radix

import (
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
)

// Ordinal maps a float to an integer with the same order: NaN first, and −0 as 0.
func Ordinal(x float32) uint32 {
	if x != x {
		return 0
	}
	bits := math.Float32bits(x + 0)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// Sorter sorts keys. The zero Sorter is ready.
type Sorter struct {
	keys, spare []uint64
	starts      []int32
}

const (
	// FewKeys is the most that are sorted by insertion alone.
	FewKeys = 24
	// manyKeys is where the buckets of one pass no longer fit the cache.
	manyKeys = 1 << 15
)

// Buffer returns room for n keys.
func (k *Sorter) Buffer(n int) []uint64 {
	k.keys = grow.Scratch(k.keys, n)
	return k.keys
}

// Sort puts keys in order, and returns them.
func (k *Sorter) Sort(keys []uint64) []uint64 {
	if len(keys) <= FewKeys {
		return insertionSort(keys)
	}
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, key := range keys {
		least, most = min(least, uint32(key>>32)), max(most, uint32(key>>32))
	}
	k.spare = grow.Scratch(k.spare, len(keys))
	width, size := bits.Len32(most-least), bits.Len(uint(len(keys)))
	// Ranks that are spread evenly need one pass, by their top bits.
	if digit := min(width, size+1); len(keys) < manyKeys && k.count(keys, least, width-digit, digit) <= FewKeys {
		k.deal(k.spare, keys, least, width-digit, digit)
		copy(keys, insertionSort(k.spare))
		return keys
	}
	passes := (width + min(size, 11) - 1) / min(size, 11)
	from, to := keys, k.spare
	for pass := range passes {
		digit := (width + passes - 1) / passes
		k.count(from, least, pass*digit, digit)
		k.deal(to, from, least, pass*digit, digit)
		from, to = to, from
	}
	copy(keys, from)
	sortTies(keys)
	return keys
}

// count finds where each value of a digit of the ranks starts, and returns the most keys that share one.
func (k *Sorter) count(keys []uint64, least uint32, shift, digit int) (largest int) {
	k.starts = grow.Scratch(k.starts, 1<<digit)
	starts, mask := k.starts, uint32(1)<<digit-1
	clear(starts)
	for _, key := range keys {
		starts[(uint32(key>>32)-least)>>(shift&31)&mask]++
	}
	var sum, most int32
	for i, n := range starts {
		starts[i], sum, most = sum, sum+n, max(most, n)
	}
	return int(most)
}

func (k *Sorter) deal(to, from []uint64, least uint32, shift, digit int) {
	starts, mask := k.starts, uint32(1)<<digit-1
	for _, key := range from {
		at := &starts[(uint32(key>>32)-least)>>(shift&31)&mask]
		to[*at] = key
		*at++
	}
}

// sortTies completes the order of keys whose ranks ascend.
func sortTies(keys []uint64) {
	for i := 1; i < len(keys); i++ {
		if keys[i] >= keys[i-1] {
			continue
		}
		start, rank := i-1, keys[i]>>32
		for start > 0 && keys[start-1]>>32 == rank {
			start--
		}
		for i < len(keys) && keys[i]>>32 == rank {
			i++
		}
		slices.Sort(keys[start:i])
	}
}

func insertionSort(keys []uint64) []uint64 {
	for i, key := range keys {
		for ; i > 0 && keys[i-1] > key; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = key
	}
	return keys
}
