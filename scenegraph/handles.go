package scenegraph

import (
	"math"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// retired is the generation of an ID that is never used again, because its next
// would wrap around.
const retired = math.MaxUint32 - 1

// handles gives out IDs. The lowest free one goes first, which keeps them dense,
// lets freed blocks be found again, and depends on no history that a file would
// have to hold.
type handles struct {
	generations []uint32 // by ID: odd while it lives, even otherwise
	free        bitset.Set
	freeCount   int
	lowestFree  int    // no free ID lies below it
	limit       int    // IDs from here on are unused
	floor       uint32 // no dead handle with an unused ID has a later generation

	// No run of searchedFor free or unused IDs lies wholly below searchedTo, so that one
	// block after another does not search the same holes.
	searchedFor, searchedTo int
}

func (h *handles) resize(size int) {
	h.generations = slot.ResizedZero(h.generations, size)
	h.free.Resize(size)
	// The zero Node must not match.
	h.generations[layout.None] = retired
}

// lowest returns the ID that a new node should take.
func (h *handles) lowest() int {
	if h.freeCount == 0 {
		return h.limit
	}
	h.lowestFree = h.free.Next(h.lowestFree)
	return h.lowestFree
}

// lowestRun returns the first of count neighbouring IDs that are free or unused.
func (h *handles) lowestRun(count int) int {
	from := h.lowest()
	if count >= h.searchedFor {
		from = max(from, h.searchedTo-count)
	}
	start := h.free.Run(from, count, h.limit)
	h.searchedFor, h.searchedTo = count, start
	return start
}

// nextGeneration returns a generation that the free or unused id never had.
func (h *handles) nextGeneration(id int) uint32 {
	if id >= h.limit {
		return h.floor + 1
	}
	return h.generations[id] + 1
}

// take makes a free ID, or the first unused one, live.
func (h *handles) take(id int, generation uint32) Node {
	if id == h.limit {
		h.limit++
	} else {
		h.free.Remove(id)
		h.freeCount--
	}
	h.generations[id] = generation
	return Node{layout.ID(id), generation}
}

func (h *handles) release(id layout.ID) {
	if h.generations[id]++; h.generations[id] != retired {
		h.free.Add(int(id))
		h.freeCount++
		h.lowestFree, h.searchedTo = min(h.lowestFree, int(id)), min(h.searchedTo, int(id))
	}
}

// dropFreeTail turns the highest free IDs into unused ones.
func (h *handles) dropFreeTail() {
	for h.free.Has(h.limit - 1) {
		h.limit--
		h.free.Remove(h.limit)
		h.freeCount--
		h.floor = max(h.floor, h.generations[h.limit])
		h.generations[h.limit] = 0
	}
}
