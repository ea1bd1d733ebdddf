package store

import (
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// These calls are the steps of an update, and need a settled tree.

// Slots returns how many slots a sweep passes over.
func (s *Store) Slots() int { return int(s.Tiles().First()) }

// Estimate fills in what a sample of the moved nodes suggests that FindStale would find, and
// the work of finding it. It reports false, and does nothing, if they are too few to be worth it.
func (s *Store) Estimate(f *crossover.Frame) bool {
	const mostSamples, leastSamples, perSample, leastMoved = 16, 4, 12, 24
	// A large subtree is too rare to scale up. FindStale finds it soon enough.
	const largestSubtree = 64
	moved := s.moved
	samples := min(mostSamples, max(leastSamples, len(moved)/perSample))
	// A short list can rival the sweep only in a small graph.
	if len(moved) < min(64, max(leastMoved, int(s.Tiles())/4)) {
		return false
	}
	for i := range uint32(samples) {
		// Steps of the golden ratio fall in with no pattern in the scene.
		sample := uint64(i*0x9e3779b9) * uint64(len(moved)-1) >> 32
		id := moved[sample]
		at, l := s.c.Slots[id], &s.c.Links[id]
		if dirty.Follows(&s.Tree, s.c.Slots[moved[sample+1]], at) {
			f.Neighbors, f.Stale = f.Neighbors+1, f.Stale+1
			continue
		}
		f.Marks++
		switch {
		case l.Family == 0 || s.c.Flags[s.c.Slots[l.Parent]]&kernel.Moved != 0:
		case l.First == slot.None:
			f.Stale, f.Ranges, f.Leaves = f.Stale+1, f.Ranges+1, f.Leaves+1
			if s.boxes != nil || s.c.Flags[at]&kernel.Turned != 0 {
				f.Turned++
			}
		default:
			start, end := s.Tree.Subtree(id)
			f.Stale, f.Ranges = f.Stale+int(min(end-start, largestSubtree)), f.Ranges+1
		}
	}
	// In a small graph, or for a list far from rivalling the sweep, looking would cost more than it gains.
	const leastSlots, mostSlotsForEach = 512, 32
	f.Shallow = f.Slots >= leastSlots && f.Slots/mostSlotsForEach <= len(moved) &&
		s.c.Shallow(kernel.Slots(kernel.Span{End: s.Tiles()}))
	scale := float64(len(moved)) / float64(samples)
	for _, count := range [...]*int{&f.Stale, &f.Ranges, &f.Leaves, &f.Turned, &f.Marks, &f.Neighbors} {
		*count = int(min(float64(*count)*scale, float64(f.Slots)))
	}
	return true
}

// FindStale turns the list of moved nodes into stale ranges and leaves, and fills in how many they are.
func (s *Store) FindStale(f *crossover.Frame) {
	c := &s.changes
	sum := c.stale.Find(&s.Tree, s.moved)
	c.found, f.Leaves = true, len(c.stale.Leaves)
	f.Stale, f.Ranges = sum.Stale+f.Leaves, sum.Ranges+f.Leaves
}

// Recompute composes what FindStale found, each node once, and returns their number. The leaves
// come last, when their parents are final and those that lay in a range are no longer Moved.
func (s *Store) Recompute() (composed int) {
	if s.stale.worldsLost {
		return s.Sweep(1)
	}
	stale := &s.changes.stale
	end := slot.Slot(-1)
	inBatches(s.batch.slices[:], stale.Ranges, kernel.MaxSlots, func(slices []kernel.Slice) {
		// The rest of a range that was cut may have turned parents, and a read that stored worlds has
		// cleared the marks of those that turned.
		wasCut := slices[0].Start == end
		end = slices[len(slices)-1].End
		if wasCut || s.stale.flagByLinks {
			composed += s.kernel.Compose(&s.c, slices)
		} else {
			composed += s.kernel.ComposeSubtrees(&s.c, slices)
		}
	})
	return composed + s.c.ComposeLeaves(stale.Leaves)
}
