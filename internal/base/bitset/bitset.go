// Package bitset is a set of small integers whose members can be listed in time
// close to their number, however large the range.
package bitset

import (
	"iter"
	"math"
	"math/bits"

	"github.com/downhill/downhill/internal/base/grow"
)

// Set is a set of plain integers.
type Set = Of[int]

// Of holds integers from 0 to its size. The zero value has size 0.
type Of[T ~int | ~int32] struct {
	words []uint64
	used  []uint64 // one bit for each word that is not zero
}

// Resize sets the size, and drops the members beyond it.
func (s *Of[T]) Resize(size int) {
	for i := s.Next(T(size)); i >= 0; i = s.Next(i) {
		s.Remove(i)
	}
	s.words = grow.Exactly(s.words, (size+63)/64)
	s.used = grow.Exactly(s.used, (len(s.words)+63)/64)
}

// Add makes i a member.
func (s *Of[T]) Add(i T) {
	s.words[uint(i)>>6] |= 1 << (uint(i) & 63)
	s.used[uint(i)>>12] |= 1 << (uint(i) >> 6 & 63)
}

// AddRange makes members of the integers from start up to, and without, end.
func (s *Of[T]) AddRange(start, end T) {
	for i := uint(start); i < uint(end); i = i | 63 + 1 {
		s.words[i>>6] |= math.MaxUint64 >> (64 - min(uint(end)-i, 64)) << (i & 63)
		s.used[i>>12] |= 1 << (i >> 6 & 63)
	}
}

// Remove makes sure that i is no member.
func (s *Of[T]) Remove(i T) {
	word := &s.words[uint(i)>>6]
	*word &^= 1 << (uint(i) & 63)
	if *word == 0 {
		s.used[uint(i)>>12] &^= 1 << (uint(i) >> 6 & 63)
	}
}

// RemoveRange makes sure that none from start up to, and without, end is a member.
func (s *Of[T]) RemoveRange(start, end T) {
	for i := s.Next(start); i >= 0 && i < end; i = s.Next(i | 63 + 1) {
		w, doomed := i>>6, uint64(math.MaxUint64)<<(uint(i)&63)
		if w == end>>6 {
			doomed &^= math.MaxUint64 << (uint(end) & 63)
		}
		s.words[w] &^= doomed
		if s.words[w] == 0 {
			s.used[w>>6] &^= 1 << (uint(w) & 63)
		}
	}
}

// Has reports whether i is a member. It may lie beyond the size.
func (s *Of[T]) Has(i T) bool {
	w := uint(i) >> 6
	return w < uint(len(s.words)) && s.words[w]>>(uint(i)&63)&1 != 0
}

// Next returns the least member from i on, or −1.
func (s *Of[T]) Next(i T) T {
	w := int(i) >> 6
	if w >= len(s.words) {
		return -1
	}
	if rest := s.words[w] >> (uint(i) & 63); rest != 0 {
		return i + T(bits.TrailingZeros64(rest))
	}
	w++
	for u, skip := w>>6, uint(w)&63; u < len(s.used); u, skip = u+1, 0 {
		if rest := s.used[u] >> skip << skip; rest != 0 {
			w = u<<6 + bits.TrailingZeros64(rest)
			return T(w<<6 + bits.TrailingZeros64(s.words[w]))
		}
	}
	return -1
}

// TakeNext removes up to count of the least members, of which there is one and none below i, all
// from one group of 64. It returns the group's first integer, and a bit for each that it took.
func (s *Of[T]) TakeNext(i, count int) (first int, taken uint64) {
	w := int(s.Next(T(i))) >> 6
	taken = s.words[w]
	left := taken
	for ; left != 0 && count > 0; count-- {
		left &= left - 1
	}
	s.words[w] = left
	if left == 0 {
		s.used[w>>6] &^= 1 << (uint(w) & 63)
	}
	return w << 6, taken &^ left
}

// Run returns the least integer, from i on, with which count members follow one another.
// All from limit on count as members, and i must not lie beyond it. It looks at 64 at a time.
func (s *Of[T]) Run(i, count, limit int) int {
	start := i // of the members that reach up to the word at hand
	for w := i >> 6; w<<6 < limit; w++ {
		word := s.words[w]
		if w == i>>6 {
			word &= math.MaxUint64 << (uint(i) & 63)
			start = w << 6
		}
		if w == limit>>6 {
			word |= math.MaxUint64 << (uint(limit) & 63)
		}
		if w<<6+bits.TrailingZeros64(^word)-start >= count {
			return start
		}
		// A bit stays if it begins a run of the length reached so far.
		begins := word
		for length := 1; length < count && begins != 0; length *= 2 {
			begins &= begins >> min(length, count-length)
		}
		if begins != 0 {
			return w<<6 + bits.TrailingZeros64(begins)
		}
		if word != math.MaxUint64 {
			start = w<<6 + 64 - bits.LeadingZeros64(^word)
		}
	}
	return start
}

// Words yields, in order, each group of 64 that has members: its first integer,
// and a bit for each member.
func (s *Of[T]) Words() iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for u, used := range s.used {
			for ; used != 0; used &= used - 1 {
				w := u<<6 + bits.TrailingZeros64(used)
				if !yield(w<<6, s.words[w]) {
					return
				}
			}
		}
	}
}

// Clear removes every member.
func (s *Of[T]) Clear() {
	for u, used := range s.used {
		for ; used != 0; used &= used - 1 {
			s.words[u<<6+bits.TrailingZeros64(used)] = 0
		}
		s.used[u] = 0
	}
}

// CopyTo makes other a copy of s.
func (s *Of[T]) CopyTo(other *Of[T]) {
	grow.Copy(&other.words, s.words)
	grow.Copy(&other.used, s.used)
}

// Overwrite gives s the members of a set that is no larger, and keeps its size.
func (s *Of[T]) Overwrite(from *Of[T]) {
	grow.Overwrite(s.words, from.words, len(s.words))
	grow.Overwrite(s.used, from.used, len(s.used))
}
