package store

import (
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// work is what ComposeStale has to do, in any order.
type work struct {
	leaves int            // that Examine has composed
	short  []kernel.Slice // small subtrees, as they came
	spans  []kernel.Span  // the rest, sorted and merged
}

const (
	// fewInTile is the most moved nodes that are composed faster singly than with their tile.
	fewInTile = 4
	// shortSlice is the most slots of a subtree that is not worth merging with others.
	shortSlice = 64
)

// Guess returns what a few of the moved nodes suggest that Examine would find, and as
// Marks the nodes that it would look up. It reports false if guessing does not pay.
func (s *Store) Guess() (crossover.Frame, bool) {
	const mostSamples, leastSamples, perSample = 16, 4, 6
	const inOrder, turnedLeaf, subtree = 0.5, 4, 2.5 // what such a node costs, in marks
	moved := s.moved
	samples := min(mostSamples, len(moved)/perSample)
	// A short list can rival the sweep only in a small graph.
	if samples < leastSamples || len(moved) < min(64, s.Tiles()/4) || s.stale.worldsLost {
		return crossover.Frame{}, false
	}
	var slots, ranges, marks float64
	scale, all := float64(len(moved))/float64(samples), s.Tiles()*kernel.Lanes
	for i := uint64(0); i < uint64(samples) && int(slots*scale) < all; i++ {
		// Steps of the golden ratio fall in with no pattern in the scene.
		sample := uint64(uint32(i*0x9e3779b9)) * uint64(len(moved)-1) >> 32
		id := moved[sample]
		at, l := s.c.Slots[id], &s.c.Links[id]
		if l.Family == 0 {
			continue
		}
		// Once reads have flagged a node's subtree, the flags of its tile say nothing of the list.
		inTile := 1.0
		if l.First == slot.None || int(sample) >= s.stale.flagged {
			inTile = float64(s.c.FlagsOf(int(at >> 4)).CountMoved())
		}
		switch {
		case inTile > fewInTile && s.c.Slots[moved[sample+1]]>>4 == at>>4:
			slots, marks = slots+kernel.Lanes/inTile, marks+inOrder
		case l.First == slot.None && s.c.Flags[at]&kernel.Turned == 0:
			slots, ranges, marks = slots+1, ranges+1, marks+1
		case inTile > fewInTile: // shifted leaves drop out of the count, so the others share the tile
			slots, marks = slots+2*kernel.Lanes/inTile, marks+1
		case l.First == slot.None:
			slots, ranges, marks = slots+1, ranges+1, marks+turnedLeaf
		case s.c.Flags[s.c.Slots[l.Parent]]&kernel.Moved == 0:
			start, end := s.Tree.Subtree(id)
			slots, ranges, marks = slots+float64(min(end-start, shortSlice)+kernel.Lanes/2), ranges+1, marks+subtree
		default:
			marks++
		}
	}
	frame := s.frame(min(int(slots*scale), all), int(ranges*scale))
	frame.Marks = int(marks * scale)
	return frame, true
}

func (s *Store) allTiles() []kernel.Span {
	s.stale.whole[0] = kernel.Span{End: s.Tiles()}
	return s.stale.whole[:]
}

// WholeFrame returns the frame in which everything is stale. The forest must be settled.
func (s *Store) WholeFrame() crossover.Frame {
	return s.frame(s.Tiles()*kernel.Lanes, 1)
}

func (s *Store) frame(stale, ranges int) crossover.Frame {
	return crossover.Frame{Slots: s.Tiles() * kernel.Lanes, Stale: stale, Ranges: ranges}
}

// Examine works out what ComposeStale is to do, and returns how much that is. It composes
// lone leaves as it meets them, which is as cheap as listing them; each counts as a range of
// one slot. The forest must be settled.
func (s *Store) Examine() crossover.Frame {
	t := &s.stale
	if t.work = (work{short: t.work.short[:0]}); t.worldsLost {
		t.work.spans = s.allTiles()
		return s.WholeFrame()
	}
	others := s.composeShiftedLeaves()
	slots, links, flags := s.c.Slots, s.c.Links, s.c.Flags
	shortSlots, crowded := 0, -1
	for _, id := range others {
		at := slots[id]
		tile := int(at >> 4)
		if tile == crowded {
			continue
		}
		l := &links[id]
		parent := slots[l.Parent]
		switch {
		case l.Family == 0 || flags[at]&kernel.Moved == 0:
		case s.c.FlagsOf(tile).CountMoved() > fewInTile || l.Parent == slot.None:
			t.tiles.Mark(tile)
			crowded = tile
		case flags[parent]&kernel.Moved != 0:
		case l.First == slot.None:
			s.c.ComposeLeaf(at, parent)
			if t.work.leaves++; s.c.LocalBoxes != nil {
				s.boxes.stale.Mark(tile)
			}
		default:
			if _, end := s.Tree.Subtree(id); end-at <= shortSlice {
				t.work.short, shortSlots = append(t.work.short, kernel.Slice{Start: at, End: end}), shortSlots+int(end-at)+kernel.Lanes/2
			} else {
				t.tiles.Mark(tile)
			}
		}
	}
	var merged dirty.Summary
	if !t.tiles.Empty() {
		t.work.spans, merged = t.tiles.Merge(s.reach)
	}
	return s.frame(t.work.leaves+shortSlots+merged.Stale*kernel.Lanes, t.work.leaves+len(t.work.short)+merged.Ranges)
}

// composeShiftedLeaves deals with the moved leaves of which only the position has changed, and
// returns the other nodes. It overwrites the list. A leaf beneath a stale node gets a wrong
// world, and the right one with that node's subtree.
func (s *Store) composeShiftedLeaves() (others []slot.ID) {
	for i := 0; s.c.LocalBoxes != nil && i < len(s.moved); i++ {
		if id := s.moved[i]; s.c.Links[id].Family == 1 {
			s.boxes.stale.Mark(int(s.c.Slots[id] >> 4))
		}
	}
	others, s.stale.work.leaves = s.c.ShiftLeaves(s.moved)
	return others
}

// reach returns the tile after the last that is stale because of this one.
func (s *Store) reach(tile int) int {
	// Only the last node and its ancestors have subtrees that may go on. The topmost reaches furthest.
	open, shallowest := slot.None, int32(slot.GapDepth)
	for at := (tile+1)*kernel.Lanes - 1; at >= tile*kernel.Lanes; at-- {
		if s.c.Depths[at] < shallowest {
			shallowest = s.c.Depths[at]
			if s.c.Flags[at]&kernel.Moved != 0 {
				open = s.c.IDs[at]
			}
		}
	}
	if open == slot.None {
		return tile + 1
	}
	_, end := s.Tree.Subtree(open)
	// The subtree may end just after the gaps with which a tile begins.
	tile, lane := kernel.Locate(end)
	if lane != 0 && s.c.Taken[tile]&(1<<lane-1) != 0 {
		return tile + 1
	}
	return tile
}
