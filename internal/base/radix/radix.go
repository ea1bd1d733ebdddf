// Package radix sorts stably by a 32-bit rank, in linear time. A key holds the rank in its
// high half, and the item's place in its low half.
package radix

import (
	"math"
	"slices"
)

// Ordinal maps a float to an integer with the same order: NaN first, and −0 as 0.
func Ordinal(x float32) uint32 {
	if x != x {
		return 0
	}
	bits := math.Float32bits(x + 0)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// Sorter sorts keys whose low halves already ascend.
type Sorter struct {
	keys, spare []uint64
	counts      *[passes][1 << digitBits]uint32
}

const (
	digitBits = 11
	passes    = 3
	// FewKeys is where the passes over the counts cost less than comparisons do.
	FewKeys = 256
)

// Buffer returns room for n keys.
func (k *Sorter) Buffer(n int) []uint64 {
	k.keys = slices.Grow(k.keys[:0], n)[:n]
	return k.keys
}

// Sort returns the keys in order, in their own memory or the sorter's. It takes linear
// time, and has no branch to mispredict.
func (k *Sorter) Sort(keys []uint64) []uint64 {
	if len(keys) < FewKeys {
		slices.Sort(keys)
		return keys
	}
	if k.counts == nil {
		k.counts = new([passes][1 << digitBits]uint32)
	}
	const mask = 1<<digitBits - 1
	counts := k.counts
	clear(counts[:])
	for _, key := range keys {
		counts[0][key>>32&mask]++
		counts[1][key>>(32+digitBits)&mask]++
		counts[2][key>>(32+2*digitBits)]++
	}
	k.spare = slices.Grow(k.spare[:0], cap(k.keys))
	spare := k.spare[:len(keys)]
	for pass := range counts {
		next, shift := &counts[pass], uint(32+pass*digitBits)&63
		if int(next[keys[0]>>shift&mask]) == len(keys) {
			continue
		}
		var sum uint32
		for digit, n := range next {
			next[digit], sum = sum, sum+n
		}
		for _, key := range keys {
			at := &next[key>>shift&mask]
			spare[*at] = key
			*at++
		}
		keys, spare = spare, keys
	}
	return keys
}
