package kernel

import "github.com/downhill/downhill/internal/slot"

// Streams is the number of pieces of a long slice that the vector kernel composes side by side.
// In one piece, each child would wait for its parent.
const Streams = 3

const (
	// longSlice is the least number of slots that is worth cutting.
	longSlice = 768
	// cutReach is how far a cut may move to find a shallow node.
	cutReach = 52
	// mostAncestors is how many are worth composing twice for one cut.
	mostAncestors = 32
)

// composeLong composes a long slice as streams if that pays, and otherwise reports false.
func composeLong(c *Columns, s Slice) (composed int, ok bool) {
	if mostlySiblings(c.Depths[s.Start:s.End]) {
		return 0, false
	}
	var streams [Streams]Slice
	var ancestors [(Streams - 1) * mostAncestors]Slice
	top := len(ancestors)
	for i := Streams - 1; i > 0; i-- {
		cut := shallowest(c.Depths, s.Start+(s.End-s.Start)/slot.Slot(i+1)*slot.Slot(i))
		if c.IDs[cut] == slot.None {
			return 0, false
		}
		// What follows a cut depends on what precedes it only through the ancestors of its first node.
		for id := c.Links[c.IDs[cut]].Parent; id != slot.None && c.Slots[id] >= s.Start; id = c.Links[id].Parent {
			if top == 0 {
				return 0, false
			}
			top--
			ancestors[top] = Slice{c.Slots[id], c.Slots[id] + 1}
		}
		streams[i], s.End = Slice{cut, s.End}, cut
	}
	streams[0] = s
	composeVector(c, ancestors[top:])
	composed = composeStreamsVector(c, &streams)
	rest := streams[:0]
	for _, s := range streams {
		if s.Start < s.End {
			rest = append(rest, s)
		}
	}
	return composed + composeVector(c, rest), true
}

// mostlySiblings judges from a few places whether most vectors hold the children of one node.
func mostlySiblings(depths []int32) bool {
	const samples = 8
	level := 0
	for i := range samples {
		at := depths[len(depths)/samples*i+i:][:BulkStep]
		first, same := int32(slot.GapDepth), true
		for _, depth := range at {
			if first == slot.GapDepth {
				first = depth
			}
			same = same && (depth == first || depth == slot.GapDepth)
		}
		if same {
			level++
		}
	}
	return level > samples/2
}

func shallowest(depths []int32, near slot.Slot) slot.Slot {
	best := near
	for at := near - cutReach; at < near+cutReach; at++ {
		if depths[at] < depths[best] {
			best = at
		}
	}
	return best
}
