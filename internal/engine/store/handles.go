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
	generation uint32 `downhill:"local"` // odd in every handle that a store gives out
}

// NewHandle returns the handle with the given parts.
func NewHandle(id slot.ID, generation uint32) Handle { return Handle{uint32(id), generation} }

// ID returns the node that h names if it is alive.
func (h Handle) ID() slot.ID { return slot.ID(h.id) }

// Generation tells h from the other handles with its ID.
func (h Handle) Generation() uint32 { return h.generation }

// Index returns the number by which users know h's ID: 0 for the root.
func (h Handle) Index() int { return int(h.ID() - Root) }

// String returns the index and the generation, such as "12v907".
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
	return fmt.Sprintf("scenegraph: %s: node %v is dead, or of another graph", d.Call, d.Handle)
}

// retired is the generation of a dead ID that is never used again. That of any other is 0.
const retired = math.MaxUint32 - 1

// handles gives out IDs. The lowest free one goes first, which keeps them dense,
// lets freed blocks be found again, and depends on no history that a file would
// have to hold.
type handles struct {
	free bitset.Set
	counts
	clock Clock
}

// Clock says which generation new nodes get. All get the same, until a node that has it dies. It
// starts anywhere and wraps around, so graphs, and the futures of one, have different handles.
type Clock struct {
	First, Now uint32
	// Spent is how many IDs were in use when Now last came round to First. They are not used again.
	Spent uint32
}

// NewClock returns a clock that starts where a seed says.
func NewClock(seed uint32) Clock { return Clock{First: seed | 1, Now: seed | 1} }

// Later returns whichever of the two has run longer.
func (c Clock) Later(other Clock) Clock {
	if other.Now-c.First > c.Now-c.First {
		return other
	}
	return c
}

// Clock returns the state of the clock, which is no part of a [Snapshot].
func (s *Store) Clock() Clock { return s.handles.clock }

// SetClock sets the clock.
func (s *Store) SetClock(c Clock) { s.handles.clock = c }

// Generation returns the generation that a new node would get. A restore that makes handles
// dead changes it, so it can mark other things that must not outlast one.
func (s *Store) Generation() uint32 { return s.handles.clock.Now }

// NewGeneration makes new handles differ from all that were given out.
func (s *Store) NewGeneration() {
	h := &s.handles
	h.clock.Now += 2
	if h.clock.Now != h.clock.First {
		return
	}
	for id := h.free.Next(0); id >= 0; id = h.free.Next(id + 1) {
		s.generations[id] = retired
	}
	h.free.Clear()
	h.freeCount, h.clock.Spent = 0, uint32(h.limit)
}

type counts struct {
	freeCount  int
	lowestFree int // no free ID lies below it
	limit      int // IDs from here on are unused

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

// IDLimitAfter returns what IDLimit will be once so many more IDs are taken.
func (s *Store) IDLimitAfter(count int) int {
	return s.handles.limit + max(0, count-s.handles.freeCount)
}

// NextRun returns the first of count neighbouring IDs that are free or unused.
func (s *Store) NextRun(count int) slot.ID {
	h, from := &s.handles, s.handles.limit
	if h.freeCount > 0 {
		from = h.free.Next(h.lowestFree)
	}
	if count >= h.searchedFor {
		from = max(from, h.searchedTo-count)
	}
	h.searchedFor, h.searchedTo = count, h.free.Run(from, count, h.limit)
	return slot.ID(h.searchedTo)
}

// Take makes a free ID, or the first unused one, live.
func (s *Store) Take(id slot.ID) Handle {
	if h := &s.handles; int(id) == h.limit {
		h.limit++
	} else {
		h.free.Remove(int(id))
		h.freeCount--
	}
	s.generations[id] = s.handles.clock.Now
	return Handle{uint32(id), s.handles.clock.Now}
}

// TakeLowest takes the ID that a new node should have, for which there is room.
func (s *Store) TakeLowest() Handle {
	h, id := &s.handles, s.handles.limit
	if h.freeCount > 0 {
		id = h.free.Next(h.lowestFree)
		h.free.Remove(id)
		h.lowestFree, h.freeCount = id, h.freeCount-1
	} else {
		h.limit++
	}
	s.generations[id] = h.clock.Now
	return Handle{uint32(id), h.clock.Now}
}

// TakeNext appends the IDs of so many new nodes, for which there is room.
func (s *Store) TakeNext(ids []slot.ID, count int) []slot.ID {
	h := &s.handles
	for count > 0 && h.freeCount > 0 {
		first, taken := h.free.TakeNext(h.lowestFree, count)
		h.lowestFree, h.freeCount, count = first, h.freeCount-bits.OnesCount64(taken), count-bits.OnesCount64(taken)
		for ; taken != 0; taken &= taken - 1 {
			id := first + bits.TrailingZeros64(taken)
			s.generations[id] = h.clock.Now
			ids = append(ids, slot.ID(id))
		}
	}
	for ; count > 0; count-- {
		ids = append(ids, s.Take(slot.ID(h.limit)).ID())
	}
	return ids
}

func (s *Store) free(id slot.ID) {
	h := &s.handles
	s.generations[id] = 0
	h.free.Add(int(id))
	h.freeCount++
	h.lowestFree, h.searchedTo = min(h.lowestFree, int(id)), min(h.searchedTo, int(id))
}

// DropFreeTail turns the highest free IDs into unused ones.
func (s *Store) DropFreeTail() {
	for h := &s.handles; h.free.Has(h.limit - 1); {
		h.limit--
		h.free.Remove(h.limit)
		h.freeCount--
	}
}

// Generations returns the generation of each ID from the root's on. The slice must not be changed.
func (s *Store) Generations() []uint32 { return s.generations[Root:s.handles.limit] }

// SetGenerations gives an empty store, which has room for them, the handles that
// Generations told of. It returns how many are alive.
func (s *Store) SetGenerations(byID []uint32) (alive int) {
	s.handles.limit += copy(s.generations[Root:], byID)
	for index, generation := range byID {
		if generation%2 == 1 {
			alive++
		} else if generation != retired {
			s.free(Root + slot.ID(index))
		}
	}
	return alive
}
