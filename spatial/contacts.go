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
	ranked  []rankedPair // those of lastPairs that still have ranks
	stayed  []bool       // by place in lastPairs
	current []Phase      // by place in the new pairs
	answer  []Contact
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
	x.checkOpen("Contacts")
	pairs, c := x.Pairs(), &x.contacts
	ranked := x.rankLast()
	c.stayed, c.current = grow.Scratch(c.stayed, len(x.lastPairs)), grow.Scratch(c.current, len(pairs))
	clear(c.stayed)
	stays := 0
	for i, pair := range pairs {
		key := x.key(pair)
		for len(ranked) > 0 && ranked[0].key < key {
			ranked = ranked[1:]
		}
		c.current[i] = Enter
		if len(ranked) > 0 && ranked[0].key == key {
			c.current[i], c.stayed[ranked[0].place], ranked = Stay, true, ranked[1:]
			stays++
		}
	}

	answer := grow.Scratch(c.answer, len(x.lastPairs)-stays+len(pairs))[:0]
	for i, pair := range x.lastPairs {
		if !c.stayed[i] {
			answer = append(answer, Contact{Pair: pair, Phase: Exit})
		}
	}
	for i, pair := range pairs {
		answer = append(answer, Contact{Pair: pair, Phase: c.current[i]})
		if a, b := int32(pair.A.Index()), int32(pair.B.Index()); len(x.solids) > 0 && (x.bodies[a].shaped || x.bodies[b].shaped) {
			answer[len(answer)-1].Overlap, _ = x.overlapOf(a, b)
		}
	}
	c.answer, x.lastPairs = answer, grow.Scratch(x.lastPairs, len(pairs))
	copy(x.lastPairs, pairs)
	return answer
}

// rankLast puts the last pairs in the order of today's tree.
func (x *Index) rankLast() []rankedPair {
	c := &x.contacts
	ranked, sorted := grow.Scratch(c.ranked, len(x.lastPairs))[:0], true
	var previous uint64
	for place, pair := range x.lastPairs {
		if !x.filed(pair.A) || !x.filed(pair.B) {
			continue
		}
		key := min(x.key(pair), x.key(Pair{pair.B, pair.A}))
		ranked, sorted, previous = append(ranked, rankedPair{key, place}), sorted && previous < key, key
	}
	if !sorted {
		slices.SortFunc(ranked, func(a, b rankedPair) int { return cmp.Compare(a.key, b.key) })
	}
	c.ranked = ranked
	return ranked
}
