package store

import (
	"slices"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// tracker knows which worlds are stale between two updates: those of the nodes with the flag
// Moved, and of all beneath them. The topmost such nodes are listed in Store.moved.
type tracker struct {
	edited     int  // entries of moved that edits made, perhaps for a node that was listed already
	worldsLost bool // all worlds count as stale
	unlisted   bool // some node has moved that is not listed

	// flagged counts the entries of moved whose descendants already have the flag Moved.
	flagged         int
	flaggingSteps   int
	flaggedBeneath  bool // some node has the flag from an ancestor
	stoppedFlagging bool
}

// Fresh reports whether every stored world is right.
func (s *Store) Fresh() bool { return len(s.moved) == 0 && !s.stale.worldsLost }

// WorldsLost reports whether every world counts as stale.
func (s *Store) WorldsLost() bool { return s.stale.worldsLost }

// LoseWorlds makes every world count as stale.
func (s *Store) LoseWorlds() { s.stale.worldsLost, s.stale.stoppedFlagging = true, true }

func (s *Store) forgetStale() { s.moved, s.stale = s.moved[:0], tracker{} }

// listEdited lists a node that may be listed already. A sweep is cheaper than a long list of
// such, and edits with no update between them must not make it grow for ever.
func (s *Store) listEdited(id slot.ID) bool {
	s.stale.edited++
	if s.stale.edited > editedLimit(s.Tree.Len()) {
		s.LoseWorlds()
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

// forgetMovedFrom comes before the IDs from limit on cease to exist.
func (s *Store) forgetMovedFrom(limit slot.ID) {
	kept := slices.DeleteFunc(s.moved, func(id slot.ID) bool { return id >= limit })
	s.moved, s.stale.flagged, s.path = append([]slot.ID(nil), kept...), 0, nil
}

// ReserveMoves makes room to list so many moved nodes.
func (s *Store) ReserveMoves(nodes int) {
	s.moved = slices.Grow(s.moved, max(0, nodes+editedLimit(nodes)-len(s.moved)))
}

// flagsTellAll reports whether every stale node has the flag Moved itself.
func (s *Store) flagsTellAll() bool {
	return s.stale.flagged == len(s.moved) && !s.stale.stoppedFlagging
}

// flagSubtrees goes on flagging what lies beneath the moved nodes, and reports flagsTellAll. Each
// read does only a little of it, so that one read after many writes does not pay for them all.
func (s *Store) flagSubtrees() bool {
	const perRead = 16
	t := &s.stale
	for last := min(len(s.moved), t.flagged+perRead); t.flagged < last && !t.stoppedFlagging; t.flagged++ {
		if id := s.moved[t.flagged]; s.c.Links[id].First != slot.None {
			// Whatever has joined the subtree since the tree settled is flagged by that edit.
			s.flagBeneath(s.Tree.Subtree(id))
		}
	}
	return s.flagsTellAll()
}

// flagBeneath passes over the subtrees of the flagged nodes that it meets, which are flagged
// already or have their turn. It stops all flagging once that has cost as much as a few sweeps.
func (s *Store) flagBeneath(top, end slot.Slot) {
	const stride = 64
	t := &s.stale
	for at := top + 1; at < end; t.flaggingSteps++ {
		if id := s.c.IDs[at]; id != slot.None && s.c.Flags[at]&kernel.Moved != 0 && end-at > stride {
			_, at = s.Tree.Subtree(id)
			continue
		}
		next := min(at+stride, end)
		kernel.SetAll(s.c.Flags[at:next], kernel.Moved)
		at = next
	}
	t.flaggedBeneath, t.stoppedFlagging = true, t.flaggingSteps > 2*len(s.c.Flags)
}
