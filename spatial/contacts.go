package spatial

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
)

// Phase says how a contact has changed.
type Phase uint8

const (
	// Enter is a pair that did not meet at the last [Index.Contacts].
	Enter Phase = iota
	// Stay is a pair that met then too.
	Stay
	// Exit is a pair that met then, and no longer does. Its nodes may be dead.
	Exit
)

// String returns "enter", "stay" or "exit".
func (p Phase) String() string {
	if p > Exit {
		return fmt.Sprintf("Phase(%d)", p)
	}
	return [...]string{"enter", "stay", "exit"}[p]
}

// Contact is a pair with its phase.
type Contact struct {
	Pair
	Phase Phase
	// Overlap is set if one of the two has a [Shape], and the phase is not Exit.
	Overlap
}

type contactBook struct {
	ranked []rankedPair // those of lastPairs whose nodes live
	stayed []bool       // by place in lastPairs
	answer []Contact
}

type rankedPair struct {
	key   uint64
	place int
}

// Contacts compares [Index.Pairs] with what it was at the last call. The exits come
// first, as they stood then; the pairs that enter or stay follow in their order. Each
// Enter gets one Exit, whether its bodies part, change their filters or are removed.
// The slice is valid until the next call, whatever you edit or ask meanwhile.
func (x *Index) Contacts() []Contact {
	x.updateCandidates("Contacts")
	c, last, candidates := &x.contacts, x.lastPairs, x.pairs.candidates
	ranked := x.rankLast()
	c.stayed, c.answer = grow.Scratch(c.stayed, len(last)), grow.Scratch(c.answer, len(last)+len(candidates))
	clear(c.stayed)
	// The exits go before the others, once it is known how many they are.
	start, end := len(last), len(last)
	for i := range candidates {
		now := &candidates[i]
		if !now.touching {
			continue
		}
		key, contact := x.key(now.Pair), &c.answer[end]
		for len(ranked) > 0 && ranked[0].key < key {
			ranked = ranked[1:]
		}
		contact.Pair, contact.Phase, contact.Overlap = now.Pair, Enter, now.overlap
		if len(ranked) > 0 && ranked[0].key == key {
			contact.Phase, c.stayed[ranked[0].place], ranked = Stay, true, ranked[1:]
		}
		end++
	}
	for i, stayed := range slices.Backward(c.stayed) {
		if !stayed {
			start--
			c.answer[start] = Contact{Pair: last[i], Phase: Exit}
		}
	}
	x.lastPairs = x.pairs.touching(last)
	return c.answer[start:end:end]
}

// rankLast puts the last pairs in the order of today's tree.
func (x *Index) rankLast() []rankedPair {
	c := &x.contacts
	ranked, sorted := grow.Scratch(c.ranked, len(x.lastPairs))[:0], true
	var previous uint64
	for place, pair := range x.lastPairs {
		if !x.graph.Alive(pair.A) || !x.graph.Alive(pair.B) {
			continue
		}
		key := x.key(pair)
		ranked, sorted, previous = append(ranked, rankedPair{key, place}), sorted && previous < key, key
	}
	if !sorted {
		slices.SortFunc(ranked, func(a, b rankedPair) int { return cmp.Compare(a.key, b.key) })
	}
	c.ranked = ranked
	return ranked
}
