package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Hit is a body, and how far away it begins: 0 from inside it.
type Hit struct {
	Node     scenegraph.Node
	Distance float32
}

// Nearest appends the k bodies on a layer of mask that are nearest to p, or
// all if there are fewer, and returns the longer slice. The nearest comes first, and
// ties go by tree order. A p that is not finite finds nothing.
func (x *Index) Nearest(dst []Hit, p affine.Vec, k int, mask Layers) []Hit {
	x.catchUp("Nearest")
	// The first radius goes by the grid or the strips, whichever holds more of those sought.
	count, cell, among := x.grid.countOn(mask), x.grid.cell, x.grid.count
	inStrips := x.countInStrips(mask)
	if inStrips > count {
		cell, among = 2.5*float64(x.strips.Size), x.strips.count
	}
	count += inStrips
	k = min(k, count)
	if k <= 0 || !finite(p) {
		return dst
	}
	// The rarer the layers, the further away their nearest body is.
	for radius := cell * math.Sqrt(float64(k)*float64(among)/float64(count)); ; {
		// With more cells than bodies in reach, it is quicker to look at every body.
		if span := 2 * radius / cell; span*span > 2*float64(count) {
			radius = math.Inf(1)
		}
		r := around(p, radius)
		x.keepNearest(x.search(&r, Filter{Mask: mask}), p, k)
		switch {
		case len(x.keys) < k && radius < math.Inf(1):
			radius *= 2
		case len(x.keys) == k && float64(keyDistance(x.keys[k-1])) > radius:
			radius = float64(keyDistance(x.keys[k-1]))
		default:
			return x.appendHits(dst)
		}
	}
}

// countInStrips returns at least the number of bodies there that are on a layer of mask.
func (x *Index) countInStrips(mask Layers) (count int) {
	mask &= Layers(x.strips.Layers)
	if mask == Layers(x.strips.Layers) {
		return x.strips.count * bit(mask != 0)
	}
	for ; mask != 0; mask &= mask - 1 {
		count += x.onLayer[bits.TrailingZeros32(uint32(mask))]
	}
	return min(count, x.strips.count)
}

// keepNearest leaves the k nearest of the found bodies in keys, in order.
func (x *Index) keepNearest(found []int32, p affine.Vec, k int) {
	keys, worst := x.keys[:0], uint64(math.MaxUint64)
	for _, i := range found {
		key := x.hitKey(i, x.distance(p, i))
		if key > worst {
			continue
		}
		keys = append(keys, key)
		if len(keys) == 2*k {
			slices.Sort(keys)
			keys, worst = keys[:k], keys[k-1]
		}
	}
	slices.Sort(keys)
	x.keys = keys[:min(k, len(keys))]
}

// hitKey sorts by distance and then by rank: floats from +0 up sort as their bits do.
func (x *Index) hitKey(i int32, distance float32) uint64 {
	return uint64(math.Float32bits(distance)&^(1<<31))<<32 | uint64(x.rank(x.bodies[i].node))
}

func keyDistance(key uint64) float32 { return math.Float32frombits(uint32(key >> 32)) }

func (x *Index) appendHits(dst []Hit) []Hit {
	for _, key := range x.keys {
		dst = append(dst, Hit{x.nodeAt(uint32(key)), keyDistance(key)})
	}
	return dst
}
