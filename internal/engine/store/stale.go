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
	flaggingSteps   int  // above 0 once some node has the flag from an ancestor
	flagByLinks     bool // whole ranges of slots no longer serve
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

// ParentEdits counts how often nodes have left their parents, but for restores.
func (s *Store) ParentEdits() uint64 { return s.parentEdits }

// Reparented makes the worlds of a subtree stale.
func (s *Store) Reparented(id slot.ID) {
	s.parentEdits++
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

// flagSubtrees goes on flagging what lies beneath the moved nodes, and reports whether every stale
// node now has the flag Moved itself.
func (s *Store) flagSubtrees() bool {
	return !s.stale.stoppedFlagging && (s.stale.flagged == len(s.moved) || s.flagSome())
}

// flagSome does only a little, so that one read after many writes does not pay for them all.
func (s *Store) flagSome() bool {
	const perRead = 8
	t := &s.stale
	for last := min(len(s.moved), t.flagged+perRead); t.flagged < last && !t.stoppedFlagging; t.flagged++ {
		if id := s.moved[t.flagged]; s.c.Links[id].First != slot.None {
			s.flagBeneath(id)
		}
	}
	return t.flagged == len(s.moved) && !t.stoppedFlagging
}

// flagBeneath flags a subtree as one range of slots: whatever has joined it since the tree settled
// was flagged by that edit. Once a read has cleared flags, or ranges have overlapped as those of a
// chain do, it follows the links and passes over what is flagged. Once that too has cost about a
// sweep, flagging stops.
func (s *Store) flagBeneath(top slot.ID) {
	t := &s.stale
	if !t.flagByLinks {
		start, end := s.Tree.Subtree(top)
		kernel.SetAll(s.c.Flags[start:end], kernel.Moved)
		t.flaggingSteps += int(end-start)/8 + 1
		t.flagByLinks = t.flaggingSteps > len(s.c.Flags)
		return
	}
	for id := s.c.Links[top].First; id != slot.None; t.flaggingSteps++ {
		flags := &s.c.Flags[s.c.Slots[id]]
		id = s.Tree.Next(id, top, *flags&kernel.Moved == 0)
		*flags |= kernel.Moved
	}
	t.stoppedFlagging = t.flaggingSteps/4 > len(s.c.Flags)
}
