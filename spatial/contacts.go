package spatial

import (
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
	sorted []Pair  // lastPairs in today's order
	places []int32 // where each of those is in lastPairs
	exits  []int32
	spare  []Pair
	answer []Contact
}

// Contacts compares [Index.Pairs] with what it was at the last call. The exits come
// first, as they stood then; the pairs that enter or stay follow in their order. Each
// Enter gets one Exit, whether its bodies part, change their filters or are removed.
// The slice is valid until the next call, whatever you edit or ask meanwhile.
func (x *Index) Contacts() []Contact {
	x.updateCandidates("Contacts")
	c, last, candidates := &x.contacts, x.lastPairs, x.pairs.candidates
	sorted := last
	if x.reordered {
		sorted = x.sortLast()
	}
	// The exits go before the others, once it is known how many they are.
	c.answer, c.exits = grow.Scratch(c.answer, len(last)+len(candidates)), c.exits[:0]
	current, pairs, count, next := c.answer[len(last):], grow.Scratch(c.spare, len(candidates)), 0, 0
	for i := range candidates {
		now := &candidates[i]
		if !now.touching {
			continue
		}
		phase := Enter
		for ; next < len(sorted); next++ {
			if sorted[next] == now.Pair {
				phase, next = Stay, next+1
				break
			}
			if x.keyIfAlive(sorted[next]) > x.key(now.Pair) {
				break
			}
			c.exits = append(c.exits, int32(next))
		}
		contact := &current[count]
		contact.Pair, contact.Phase, contact.Overlap, pairs[count] = now.Pair, phase, now.overlap, now.Pair
		count++
	}
	for ; next < len(sorted); next++ {
		c.exits = append(c.exits, int32(next))
	}
	answer := c.answer[len(last)-len(c.exits) : len(last)+count : len(last)+count]
	x.writeExits(answer)
	x.lastPairs, c.spare, x.reordered = pairs[:count], last, false
	return answer
}

func (x *Index) writeExits(answer []Contact) {
	c := &x.contacts
	if x.reordered {
		for i, at := range c.exits {
			c.exits[i] = c.places[at]
		}
		slices.Sort(c.exits)
	}
	for i, place := range c.exits {
		answer[i] = Contact{Pair: x.lastPairs[place], Phase: Exit}
	}
}

// keyIfAlive is 0, and so before all others, for a pair with a dead node.
func (x *Index) keyIfAlive(p Pair) uint64 {
	if !x.graph.Alive(p.A) || !x.graph.Alive(p.B) {
		return 0
	}
	return x.key(p)
}

// sortLast returns the last pairs as today's tree would order them.
func (x *Index) sortLast() []Pair {
	c, last := &x.contacts, x.lastPairs
	c.sorted, c.places, x.keys = grow.Scratch(c.sorted, len(last)), grow.Scratch(c.places, len(last)), grow.Scratch(x.keys, len(last))
	// They are sorted by their second nodes, and then, with those places for ties, by their first.
	for i, pair := range last {
		x.keys[i] = x.keyIfAlive(pair)<<32 | uint64(i)
	}
	for i, key := range x.sorter.Sort(x.keys) {
		c.places[i] = int32(uint32(key))
		x.keys[i] = x.keyIfAlive(last[c.places[i]])>>32<<32 | uint64(i)
	}
	for i, key := range x.sorter.Sort(x.keys) {
		x.keys[i] = key>>32<<32 | uint64(c.places[uint32(key)])
	}
	for i, key := range x.keys {
		pair := last[uint32(key)]
		if x.graph.Alive(pair.A) && x.rank(pair.A) != uint32(key>>32) {
			pair = Pair{pair.B, pair.A}
		}
		c.sorted[i], c.places[i] = pair, int32(uint32(key))
	}
	return c.sorted
}
