package store

import (
	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// batchTiles bounds one call of a kernel, since assembly cannot be preempted.
const batchTiles = kernel.MaxSlots / kernel.Lanes

// batch is the room for the arguments of such a call.
type batch struct {
	slices [64]kernel.Slice
	spans  [32]kernel.Span
}

// inBatches passes ranges on through a buffer, cut so that no batch covers more than limit indices.
func inBatches[R ~struct{ Start, End I }, I ~int32](buffer []R, ranges []dirty.Range, limit int, do func([]R)) {
	count, room := 0, limit
	for _, r := range ranges {
		for r.Start < r.End {
			length := min(r.End-r.Start, room)
			buffer[count] = R{I(r.Start), I(r.Start + length)}
			count, room, r.Start = count+1, room-length, r.Start+length
			if count == len(buffer) || room == 0 {
				do(buffer[:count])
				count, room = 0, limit
			}
		}
	}
	if count > 0 {
		do(buffer[:count])
	}
}
