package store

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// tracker knows which worlds are stale: those of the nodes with the flag Moved, and of all
// beneath them. The topmost such nodes are listed in Store.moved.
type tracker struct {
	// Reads hand the flag down the subtrees of the first so many of moved, after which it
	// alone tells whether a world is stale. It is −1 once they have stopped.
	flagged      int
	flaggedSlots int
	edited       int  // of moved, those that edits listed, perhaps not for the first time
	worldsLost   bool // all count as stale
	unlisted     bool // some node has moved that is not listed

	tiles   dirty.Set // those with which Examine found a span to begin
	work    work
	whole   [1]kernel.Span
	ordered bitset.Set // scratch space for EachMoved
	path    []slot.Slot
}

func (s *Store) flagsTellAll() bool { return s.stale.flagged == len(s.moved) }

func (t *tracker) loseWorlds() { t.worldsLost, t.flagged = true, -1 }

func (s *Store) forgetStale() {
	t := &s.stale
	s.moved, t.flagged, t.flaggedSlots, t.edited, t.worldsLost, t.unlisted = s.moved[:0], 0, 0, 0, false, false
	t.tiles.Clear()
}

// listEdited lists a node that may be listed already. A sweep is cheaper than a long list of
// such, and edits with no update between them must not make it grow for ever.
func (s *Store) listEdited(id slot.ID) bool {
	if s.stale.edited++; s.stale.edited > editedLimit(s.Tree.Len()) {
		s.stale.loseWorlds()
		return false
	}
	s.moved = append(s.moved, id)
	return true
}

func editedLimit(nodes int) int { return nodes/8 + 64 }

func (s *Store) listNew(id slot.ID) {
	if s.stale.worldsLost {
		return
	}
	if parent := s.c.Links[id].Parent; parent == slot.None || s.c.Flags[s.c.Slots[parent]]&kernel.Moved == 0 {
		s.listEdited(id)
	}
}

// Reparented makes the worlds of a subtree stale.
func (s *Store) Reparented(id slot.ID) {
	at := s.c.Slots[id]
	// The flag may have come from an ancestor that it has left.
	if s.c.Flags[at]&kernel.Moved != 0 && !s.listEdited(id) {
		s.stale.unlisted = true
	}
	s.touch(id, at, 0, kernel.Turned)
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
	s.moved = slices.Grow(s.moved, max(0, nodes+editedLimit(nodes)-len(s.moved)))
}

// Fresh reports whether every stored world is right.
func (s *Store) Fresh() bool { return len(s.moved) == 0 && !s.stale.worldsLost }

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

// EachMoved calls visit with the IDs in the slots of the stale subtrees, in order and with
// their gaps. It reports false if it has stopped because they are more than limit. The
// forest must be settled.
func (s *Store) EachMoved(limit int, visit func([]slot.ID)) bool {
	t := &s.stale
	if len(s.moved)-t.edited > limit || t.unlisted {
		return false
	}
	defer t.ordered.Clear()
	for _, id := range s.moved {
		if s.c.Links[id].Family > 0 {
			t.ordered.Add(int(s.c.Slots[id] >> 4))
		}
	}
	var from, to slot.Slot // neighbouring subtrees are visited as one
	for tile := t.ordered.Next(0); tile >= 0; tile = t.ordered.Next(max(tile+1, int(to>>4))) {
		for moved := s.c.FlagsOf(tile).With(kernel.Moved) & s.c.Taken[tile]; moved != 0; moved &= moved - 1 {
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
