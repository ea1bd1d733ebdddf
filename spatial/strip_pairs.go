package spatial

import (
	"math/bits"

	"github.com/downhill/downhill/internal/base/grow"
)

// lookAhead is how many of the entries after it each is compared with, whatever their cells.
const lookAhead = 4

const (
	// Two spots are near if their difference, with nearBias added, has none of farBits.
	nearBias = cellSteps<<acrossBits | cellSteps
	farBits  = ^spot((2*cellSteps-1)<<acrossBits | (2*cellSteps - 1))
	// crowded marks an entry that has more neighbours than lookAhead.
	crowded = 1 << lookAhead
)

func areNear(a, b spot) bool { return (b-a+nearBias)&farBits == 0 }

// markNear sets a bit in near for each of the next entries that is near, and crowded if the one after
// those lies in the same cell or the next. Cells go by wrap.
func markNear(near []uint32, spots []spot, wrap uint32) {
	for i := range near {
		next := (*[lookAhead + 2]spot)(spots[i:])
		a := next[0]
		near[i] = uint32(bit(areNear(a, next[1])) | bit(areNear(a, next[2]))<<1 | bit(areNear(a, next[3]))<<2 | bit(areNear(a, next[4]))<<3 |
			bit((next[5]>>spotShift-a>>spotShift)&wrap < 2)<<lookAhead)
	}
}

// sweepStrips appends the keys of the candidates among the bodies in the strips, some of them twice. If
// they lie so densely that the grid's classes might spare much of the work, it moves them all there.
func (x *Index) sweepStrips(keys []uint64) []uint64 {
	s := &x.strips
	s.swept = true
	total, tests, first := len(s.rows), 0, len(keys)
	var pairs neighbours
	consider := func(a, b int) {
		if pairs.count == len(pairs.rows) {
			keys = x.keepCandidates(keys, &pairs)
		}
		pairs.rows[pairs.count] = [2]int32{s.rows[a], s.rows[b]}
		pairs.count++
	}
	s.near = grow.Scratch(s.near, nearBatch)
	for start := 0; start < total; start += nearBatch {
		near := s.near[:min(nearBatch, total-start)]
		markNear(near, s.spots[start:], s.cells-1)
		for _, marked := range keepMarked(near) {
			a := start + int(marked>>(lookAhead+1))
			for ahead := marked % crowded; ahead != 0; ahead &= ahead - 1 {
				if b := a + 1 + bits.TrailingZeros32(ahead); b < total {
					consider(a, b)
				}
			}
			if marked&crowded == 0 {
				continue
			}
			end := int(s.starts[min(s.spots[a]>>spotShift&(s.cells-1)+2, s.cells)])
			for b := a + 1 + lookAhead; b < end; b++ {
				if tests++; areNear(s.spots[a], s.spots[b]) {
					consider(a, b)
				}
			}
			if x.planner.tooDense(tests, pairs.seen, len(keys)-first, total) {
				x.emptyStrips()
				return keys[:first]
			}
		}
	}
	// The last cell borders on the first.
	for a := int(s.starts[s.cells-1]); a < total; a++ {
		for b := range int(s.starts[1]) {
			if areNear(s.spots[a], s.spots[b]) {
				consider(a, b)
			}
		}
	}
	keys = x.keepCandidates(keys, &pairs)
	x.planner.noteSweep(tests, pairs.seen)
	return keys
}

const nearBatch = 512

// keepMarked drops the zeros, with no branch, and puts the place of each other mark above it.
func keepMarked(near []uint32) []uint32 {
	count := 0
	for i, marks := range near {
		near[count] = uint32(i)<<(lookAhead+1) | marks
		count += bit(marks != 0)
	}
	return near[:count]
}

// neighbours collects pairs of rows, so that the cache misses of many overlap.
type neighbours struct {
	rows        [256][2]int32
	count, seen int
}

// keepCandidates empties pairs, and appends the keys of those that are candidates.
func (x *Index) keepCandidates(keys []uint64, pairs *neighbours) []uint64 {
	outlines, kept := x.outlines, 0
	for _, pair := range pairs.rows[:pairs.count] {
		pairs.rows[uint8(kept)] = pair
		if a, b := outlines[pair[0]], outlines[pair[1]]; a.isCircle() && b.isCircle() {
			kept += bit(circlesTouch(a, b))
		} else {
			kept += overlap(new(a.box()), new(b.box()))
		}
	}
	for _, pair := range pairs.rows[:kept] {
		a, b := &x.bodies[pair[0]], &x.bodies[pair[1]]
		if a != b && a.filter.meets(b.filter) && x.inStrips(pair[0]) && x.inStrips(pair[1]) {
			keys = append(keys, x.key(Pair{a.node, b.node}))
		}
	}
	pairs.count, pairs.seen = 0, pairs.seen+pairs.count
	return keys
}

func (x *Index) emptyStrips() {
	for i := range int32(len(x.bodies)) {
		if x.inStrips(i) {
			x.fileInGrid(i, x.outlines[i].box())
		}
	}
	x.strips.count = 0
	x.retuneGrid()
}
