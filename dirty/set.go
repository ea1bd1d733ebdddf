// Package dirty finds which parts of a flat pre-order array are stale.
//
// Marking in a [Set] takes a few instructions and no search. The marks are sorted, extended
// over their subtrees and merged only when the ranges are asked for. An index may
// stand for one slot or for a fixed number of neighbouring slots.
//
// [Subtrees] is how every scenegraph.Graph gets from its list of moved nodes to its stale
// ranges. It is low-level, and may change.
package dirty

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/internal/base/bitset"
)

// Range is the indices from Start up to, and without, End.
type Range = struct{ Start, End int }

// Summary says how much is stale, and how it is packed.
type Summary struct {
	// Stale is the number of stale indices.
	Stale int
	// Ranges is the number of unbroken runs that they form.
	Ranges int
}

// Set is a set of stale indices. The zero Set has size 0. It allocates only
// to hold more ranges than ever before.
type Set struct {
	marks  bitset.Set
	ranges []Range
	size   int
	marked bool
}

// Resize sets the number of indices. Marks beyond it are dropped.
func (s *Set) Resize(size int) {
	s.size = size
	s.marks.Resize(size)
	s.ranges = make([]Range, 0, size/32+1)
}

// Mark makes index i stale.
func (s *Set) Mark(i int) {
	s.marked = true
	s.marks.Add(i)
}

// MarkRange makes the indices of a range stale.
func (s *Set) MarkRange(r Range) {
	s.marked = true
	s.marks.AddRange(r.Start, r.End)
}

// Empty reports whether nothing is marked.
func (s *Set) Empty() bool { return !s.marked }

// Merge returns the stale ranges in order, none touching another, and their
// summary. The slice is valid until the next Merge.
//
// A mark at i makes the indices from i up to reach(i) stale: reach returns the end
// of the subtree there, or i to drop the mark. It is not asked about a mark that
// an earlier range covers, except at that range's last index, where a subtree of
// its own may begin. A nil reach stands for i+1.
func (s *Set) Merge(reach func(i int) (end int)) ([]Range, Summary) {
	if !s.marked {
		return nil, Summary{}
	}
	ranges, stale, covered := s.ranges[:0], 0, -1
	for first, word := range s.marks.Words() {
		for word != 0 {
			i := first + bits.TrailingZeros64(word)
			var end int
			switch {
			case reach == nil:
				end = i + bits.TrailingZeros64(^(word >> (i - first)))
				word &= math.MaxUint64 << (end - first)
			case i+1 < covered:
				word &= math.MaxUint64 << (covered - 1 - first)
			default:
				end, word = min(reach(i), s.size), word&(word-1)
			}
			switch {
			case end <= max(i, covered):
				continue
			case i <= covered:
				ranges[len(ranges)-1].End = end
			default:
				ranges = append(ranges, Range{i, end})
			}
			stale += end - max(i, covered)
			covered = end
		}
	}
	s.ranges = ranges
	return ranges, Summary{Stale: stale, Ranges: len(ranges)}
}

// Clear makes everything fresh.
func (s *Set) Clear() {
	if s.marked {
		s.marks.Clear()
		s.marked = false
	}
}
