package store

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// Handle names one life of an ID. A scenegraph.Node converts to it, and back, at no cost.
type Handle struct {
	id         uint32 // a slot.ID, as it indexes an array unchecked
	generation uint32 // odd in every handle that a store gives out
}

// NewHandle returns the handle with the given parts.
func NewHandle(id slot.ID, generation uint32) Handle { return Handle{uint32(id), generation} }

// ID returns the node that h names if it is alive.
func (h Handle) ID() slot.ID { return slot.ID(h.id) }

// Generation tells h from the other handles with its ID.
func (h Handle) Generation() uint32 { return h.generation }

// Index returns the number by which users know h's ID: 0 for the root.
func (h Handle) Index() int { return int(h.ID() - Root) }

// String returns the index and how often it was used before, such as "12v0".
func (h Handle) String() string {
	if h == (Handle{}) {
		return "none"
	}
	return fmt.Sprintf("%dv%d", h.Index(), h.generation/2)
}

// StoredHandle is a Handle as files hold it.
type StoredHandle struct{ ID, Generation uint32 }

// Stored returns h as files hold it.
func (h Handle) Stored() StoredHandle { return StoredHandle{h.id, h.generation} }

// Handle returns the handle that was stored, or the zero Handle if no store gives out such a one.
func (s StoredHandle) Handle() Handle {
	if slot.ID(s.ID) <= slot.None || s.Generation%2 == 0 {
		return Handle{}
	}
	return Handle{s.ID, s.Generation}
}

// DeadError is the value of the panic about a handle that is not alive. As a type, unlike
// a formatted string, it leaves the check cheap enough to inline.
type DeadError struct {
	Call   string
	Handle Handle
}

func (d DeadError) Error() string {
	if d.Handle == (Handle{}) {
		return "scenegraph: " + d.Call + ": the zero Node is no node"
	}
	return fmt.Sprintf("scenegraph: %s: node %v is dead", d.Call, d.Handle)
}

// retired is the generation of an ID that is never used again, because its next
// would wrap around.
const retired = math.MaxUint32 - 1

// handles gives out IDs. The lowest free one goes first, which keeps them dense,
// lets freed blocks be found again, and depends on no history that a file would
// have to hold.
type handles struct {
	free bitset.Set
	counts
}

type counts struct {
	freeCount  int
	lowestFree int    // no free ID lies below it
	limit      int    // IDs from here on are unused
	floor      uint32 // no dead handle with an unused ID has a later generation

	// No run of searchedFor free or unused IDs lies wholly below searchedTo, so that one
	// block after another does not search the same holes.
	searchedFor, searchedTo int
}

func (s *Store) resizeHandles(ids int) {
	s.generations, s.lastID = grow.Exactly(s.generations, ids+1), uint32(ids)
	s.handles.free.Resize(ids)
	// The zero Handle must not match.
	s.generations[slot.None] = retired
}

// Alive reports whether h's node is there.
func (s *Store) Alive(h Handle) bool {
	return s.lives[min(h.id, s.lastID)] == h.generation
}

// Handle returns the handle of a live ID.
func (s *Store) Handle(id slot.ID) Handle { return Handle{uint32(id), s.generations[id]} }

// HandleAt returns the handle of the node in a slot. That of a gap has the ID none.
func (s *Store) HandleAt(at slot.Slot) Handle {
	id := uint32(s.c.IDs[at])
	return Handle{id, s.lives[id]}
}

// HandleOrNone is Handle for an ID that may be none, or dead.
func (s *Store) HandleOrNone(id slot.ID) Handle {
	if uint(id) >= uint(len(s.generations)) || s.generations[id]%2 == 0 {
		return Handle{}
	}
	return s.Handle(id)
}

// IDLimit returns a number above every live ID.
func (s *Store) IDLimit() int { return s.handles.limit }

// FreeIDs returns how many IDs below IDLimit can be used again.
func (s *Store) FreeIDs() int { return s.handles.freeCount }

// NextID returns the ID that a new node should take.
func (s *Store) NextID() slot.ID {
	h := &s.handles
	if h.freeCount == 0 {
		return slot.ID(h.limit)
	}
	h.lowestFree = h.free.Next(h.lowestFree)
	return slot.ID(h.lowestFree)
}

// NextRun returns the first of count neighbouring IDs that are free or unused.
func (s *Store) NextRun(count int) slot.ID {
	h, from := &s.handles, int(s.NextID())
	if count >= h.searchedFor {
		from = max(from, h.searchedTo-count)
	}
	h.searchedFor, h.searchedTo = count, h.free.Run(from, count, h.limit)
	return slot.ID(h.searchedTo)
}

// NextGeneration returns a generation that the free or unused id never had.
func (s *Store) NextGeneration(id slot.ID) uint32 {
	if int(id) >= s.handles.limit {
		return s.handles.floor + 1
	}
	return s.generations[id] + 1
}

// Take makes a free ID, or the first unused one, live.
func (s *Store) Take(id slot.ID, generation uint32) Handle {
	if h := &s.handles; int(id) == h.limit {
		h.limit++
	} else {
		h.free.Remove(int(id))
		h.freeCount--
	}
	s.generations[id] = generation
	return Handle{uint32(id), generation}
}

// TakeNext appends the IDs of so many new nodes, for which there is room.
func (s *Store) TakeNext(ids []slot.ID, count int) []slot.ID {
	h := &s.handles
	for count > 0 && h.freeCount > 0 {
		first, taken := h.free.TakeNext(h.lowestFree, count)
		h.lowestFree, h.freeCount, count = first, h.freeCount-bits.OnesCount64(taken), count-bits.OnesCount64(taken)
		for ; taken != 0; taken &= taken - 1 {
			id := first + bits.TrailingZeros64(taken)
			s.generations[id]++
			ids = append(ids, slot.ID(id))
		}
	}
	for ; count > 0; count-- {
		ids = append(ids, s.Take(slot.ID(h.limit), h.floor+1).ID())
	}
	return ids
}

func (s *Store) release(id slot.ID) {
	if s.generations[id]++; s.generations[id] != retired {
		h := &s.handles
		h.free.Add(int(id))
		h.freeCount++
		h.lowestFree, h.searchedTo = min(h.lowestFree, int(id)), min(h.searchedTo, int(id))
	}
}

// DropFreeTail turns the highest free IDs into unused ones.
func (s *Store) DropFreeTail() {
	for h := &s.handles; h.free.Has(h.limit - 1); {
		h.limit--
		h.free.Remove(h.limit)
		h.freeCount--
		h.floor = max(h.floor, s.generations[h.limit])
		s.generations[h.limit] = 0
	}
}

// Generations returns the state of the handles: the last generation of any unused ID, and
// that of each ID from the root's on. The slice must not be changed.
func (s *Store) Generations() (floor uint32, byID []uint32) {
	return s.handles.floor, s.generations[Root:s.handles.limit]
}

// SetGenerations gives an empty store, which has room for them, the handles that
// Generations told of. It returns how many are alive.
func (s *Store) SetGenerations(floor uint32, byID []uint32) (alive int, err error) {
	if s.handles.floor = floor; floor%2 != 0 || floor >= retired {
		return 0, fmt.Errorf("%d is no generation for unused handles", floor)
	}
	for index, generation := range byID {
		switch id := Root + slot.ID(index); {
		case generation > retired:
			return 0, fmt.Errorf("index %d has the impossible generation %d", index, generation)
		case generation%2 == 1:
			s.Take(id, generation)
			alive++
		default:
			s.release(s.Take(id, generation-1).ID())
		}
	}
	return alive, nil
}
