package store

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// InBulk lets the kernel take the nodes that lie side by side, and passes the ranges of the
// others to singly, all in their order. H is a Handle.
func InBulk[H, R any](s *Store, call kernel.Bulk, nodes []H, records []R, singly func(start, end int)) {
	// After each miss the next try comes later, so nodes in no order pay for few.
	const mostDelay = 32 * kernel.BulkStep
	handles, delay, i := kernel.Recast[Handle](nodes), 0, 0
	for s.kernel == kernel.Vector && len(nodes)-i >= kernel.BulkStep && s.Alive(handles[i]) {
		at := s.c.Slots[handles[i].id]
		lane := at % kernel.BulkStep
		taken := uint8(s.c.Taken[at.Tile()] >> (at & 15 &^ lane))
		if taken&(1<<lane-1) == 0 {
			end := min(len(nodes), i+kernel.MaxSlots)
			if call != kernel.GetWorlds {
				s.moved = slices.Grow(s.moved, end-i)
			}
			job := kernel.BulkJob{Columns: &s.c, Generations: s.generations, Moved: s.moved}
			done := kernel.InBulk(call, &job, at-lane, nodes[i:end], records[i:end])
			if len(job.Moved) > len(s.moved) {
				s.moved = job.Moved
			}
			if done > 0 {
				i, delay = i+done, 0
				continue
			}
		}
		end := min(len(nodes), i+bits.OnesCount8(taken>>lane)+delay/kernel.BulkStep*kernel.BulkStep)
		singly(i, end)
		i, delay = end, min(delay+2, mostDelay)
	}
	singly(i, len(nodes))
}
