package store

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// tracker knows which worlds are stale: those of the nodes with the flag Moved, and of all
// beneath them. The topmost such nodes are listed in Store.moved, or lie in one of tiles.
type tracker struct {
	// Reads hand the flag down the subtrees of the first so many of moved, after which it
	// alone tells whether a world is stale. It is −1 once they have stopped.
	flagged      int
	flaggedSlots int
	tiles        dirty.Set
	worldsLost   bool // a rebuild has overwritten them

	work    work
	whole   [1]kernel.Span
	ordered bitset.Set // scratch space for EachMoved
	path    []slot.Slot
}

// work is what Compose has to do, in any order but that the leaves come first.
type work struct {
	leaves []kernel.Leaf
	short  []kernel.Slice // small subtrees, as they came
	spans  []kernel.Span  // the rest, sorted and merged
}

const (
	// fewInTile is the most moved nodes that are composed faster singly than with their tile.
	fewInTile = 4
	// shortSlice is the most slots of a subtree that is not worth merging with others.
	shortSlice = 64
)

func (s *Store) flagsTellAll() bool { return s.stale.flagged == len(s.moved) }

func (t *tracker) loseWorlds() { t.worldsLost, t.flagged = true, -1 }

func (s *Store) forgetStale() {
	t := &s.stale
	s.moved, t.flagged, t.flaggedSlots, t.worldsLost = s.moved[:0], 0, 0, false
	t.tiles.Clear()
}

func (t *tracker) resize(tiles int) {
	t.tiles.Resize(tiles)
	t.ordered.Resize(tiles)
}

// forgetMovedFrom comes before the IDs from limit on cease to exist.
func (s *Store) forgetMovedFrom(limit slot.ID) {
	t := &s.stale
	kept := slices.DeleteFunc(s.moved, func(id slot.ID) bool { return id >= limit })
	s.moved, t.flagged, t.work, t.path = append([]slot.ID(nil), kept...), min(t.flagged, 0), work{}, nil
}

// ReserveMoves makes room to list so many moved nodes.
func (s *Store) ReserveMoves(nodes int) {
	s.moved = slices.Grow(s.moved, max(0, nodes-len(s.moved)))
}

// Fresh reports whether every stored world is right. The store must be described.
func (s *Store) Fresh() bool {
	return len(s.moved) == 0 && s.stale.tiles.Empty() && !s.stale.worldsLost
}

// flagSubtrees goes on handing flags down, and reports whether they now tell all. Each read
// does only a little of it, so that one read after many writes does not pay for them all.
func (s *Store) flagSubtrees() bool {
	const perRead = 16
	t := &s.stale
	if t.flagged < 0 {
		return false
	}
	for _, id := range s.moved[t.flagged:min(len(s.moved), t.flagged+perRead)] {
		if t.flagged++; s.c.Links[id].First == slot.None {
			continue
		}
		// Whatever has joined the subtree since the forest settled is flagged by that edit.
		start, end := s.Tree.Subtree(id)
		kernel.SetAll(s.c.Flags[start:end], kernel.Moved)
		// A chain that moves from its tip upward would have this take quadratic time.
		if t.flaggedSlots += int(end - start); t.flaggedSlots/8 > len(s.c.Flags) {
			t.flagged = -1
			return false
		}
	}
	return s.flagsTellAll()
}

// Guess returns what a few of the moved nodes suggest that Examine would find, and what
// it would have to look at. It reports false if there are so few that guessing does not pay.
func (s *Store) Guess() (crossover.Frame, bool) {
	const samples = 16
	moved := s.moved
	if len(moved) < 4*samples {
		return crossover.Frame{}, false
	}
	var slots, singles float64
	for i := range uint64(samples) {
		// Steps of the golden ratio fall in with no pattern in the scene.
		id := moved[uint64(uint32(i*0x9e3779b9))*uint64(len(moved))>>32]
		at, l := s.c.Slots[id], &s.c.Links[id]
		if l.Family == 0 {
			continue
		}
		switch inTile := s.c.FlagsOf(int(at >> 4)).CountMoved(); {
		case inTile > fewInTile:
			slots += kernel.Lanes / float64(inTile)
		case l.First == slot.None:
			slots, singles = slots+1, singles+1
		case s.c.Flags[s.c.Slots[l.Parent]]&kernel.Moved == 0:
			start, end := s.Tree.Subtree(id)
			slots, singles = slots+float64(min(end-start, shortSlice)+kernel.Lanes/2), singles+1
		}
	}
	scale := float64(len(moved)) / samples
	frame := s.frame(min(int(slots*scale), s.Tiles()*kernel.Lanes), int(singles*scale))
	frame.Marks = frame.Ranges
	return frame, true
}

func (s *Store) allTiles() []kernel.Span {
	s.stale.whole[0] = kernel.Span{End: s.Tiles()}
	return s.stale.whole[:]
}

// WholeFrame returns the frame in which everything is stale.
func (s *Store) WholeFrame() crossover.Frame { return s.frame(s.Tiles()*kernel.Lanes, 1) }

func (s *Store) frame(stale, ranges int) crossover.Frame {
	return crossover.Frame{Slots: s.Tiles() * kernel.Lanes, Stale: stale, Ranges: ranges, Levels: s.MeanLevels()}
}

// Examine works out what ComposeStale is to do, and returns how much that is. A lone leaf
// counts as a range of one slot. The store must be described.
func (s *Store) Examine() crossover.Frame {
	if s.stale.worldsLost {
		w := &s.stale.work
		w.leaves, w.short, w.spans = w.leaves[:0], w.short[:0], s.allTiles()
		return s.WholeFrame()
	}
	t, slots, links, flags := &s.stale, s.c.Slots, s.c.Links, s.c.Flags
	leaves, short, shortSlots, crowded := t.work.leaves[:0], t.work.short[:0], 0, -1
	for _, id := range s.moved {
		at := slots[id]
		tile := int(at >> 4)
		if tile == crowded {
			continue
		}
		l := &links[id]
		parent := slots[l.Parent]
		switch {
		case l.Family == 0:
		case s.c.FlagsOf(tile).CountMoved() > fewInTile || l.Parent == slot.None:
			t.tiles.Mark(tile)
			crowded = tile
		case flags[parent]&kernel.Moved != 0:
		case l.First == slot.None:
			leaves = append(leaves, kernel.Leaf{At: at, Parent: parent})
		default:
			if _, end := s.Tree.Subtree(id); end-at <= shortSlice {
				short, shortSlots = append(short, kernel.Slice{Start: at, End: end}), shortSlots+int(end-at)+kernel.Lanes/2
			} else {
				t.tiles.Mark(tile)
			}
		}
	}
	var merged dirty.Summary
	if t.work = (work{leaves: leaves, short: short}); !t.tiles.Empty() {
		t.work.spans, merged = t.tiles.Merge(s.reach)
	}
	return s.frame(len(leaves)+shortSlots+merged.Stale*kernel.Lanes, len(leaves)+len(short)+merged.Ranges)
}

// reach returns the tile after the last that is stale because of this one.
func (s *Store) reach(tile int) int {
	open := s.c.FlagsOf(tile).With(kernel.Moved) & s.c.Tables[tile].Spine
	if open == 0 {
		return tile + 1
	}
	_, end := s.Tree.Subtree(s.c.IDs[tile*kernel.Lanes+bits.TrailingZeros16(open)])
	// The subtree may end just after the gaps with which a tile begins.
	tile, lane := kernel.Locate(end)
	if lane != 0 && s.c.Tables[tile].Live&(1<<lane-1) != 0 {
		return tile + 1
	}
	return tile
}

// EachMoved calls visit with the IDs in the slots of the stale subtrees, in order and with
// their gaps. It reports false if it has stopped because they are more than limit. The
// store must be described.
func (s *Store) EachMoved(limit int, visit func([]slot.ID)) bool {
	t := &s.stale
	if len(s.moved) > limit {
		return false
	}
	defer t.ordered.Clear()
	for _, id := range s.moved {
		if s.c.Links[id].Family > 0 {
			t.ordered.Add(int(s.c.Slots[id] >> 4))
		}
	}
	spans, _ := t.tiles.Merge(nil)
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			t.ordered.Add(tile)
		}
	}
	var from, to slot.Slot // neighbouring subtrees are visited as one
	for tile := t.ordered.Next(0); tile >= 0; tile = t.ordered.Next(max(tile+1, int(to>>4))) {
		for moved := s.c.FlagsOf(tile).With(kernel.Moved) & s.c.Tables[tile].Live; moved != 0; moved &= moved - 1 {
			start := slot.Slot(tile*kernel.Lanes + bits.TrailingZeros16(moved))
			if start < to {
				continue
			}
			if start > to {
				visit(s.c.IDs[from:to])
				from = start
			}
			if to = start + 1; s.c.Depths[to] > s.c.Depths[start] {
				to = s.Tree.Seek(to, int(s.c.Depths[start]))
			}
			if limit -= int(to - start); limit < 0 {
				return false
			}
		}
	}
	visit(s.c.IDs[from:to])
	return true
}
