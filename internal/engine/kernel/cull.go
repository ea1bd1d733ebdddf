package kernel

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// CullJob is up to sixteen neighbouring tiles, and a region that is not empty.
type CullJob struct {
	First  slot.Tile
	Boxes  []Boxes // from that tile on
	Flags  []Flags
	Region *affine.Rect
}

// AppendDrawn appends a run for each of some tiles, given as bits, that has nodes which are not
// detached and whose boxes share a point with the region.
func (k Kernel) AppendDrawn(runs []Run, job *CullJob, tiles uint16) []Run {
	if tiles == 0 {
		return runs
	}
	if last := bits.Len16(tiles); last > len(job.Boxes) || last*Lanes > len(job.Flags) {
		panic("kernel: a tile lies outside the columns")
	}
	runs = slices.Grow(runs, Lanes)
	room := runs[len(runs):][:Lanes]
	if k == Vector {
		return runs[:len(runs)+listDrawnVector(room, job, int(tiles))]
	}
	return runs[:len(runs)+listDrawnGo(room, job, uint32(tiles))]
}

func listDrawnGo(dst []Run, job *CullJob, tiles uint32) (n int) {
	for ; tiles != 0; tiles &= tiles - 1 {
		i := bits.TrailingZeros32(tiles)
		lanes := Go.Overlap(&job.Boxes[i], job.Region)
		if flags := (*TileFlags)(job.Flags[i*Lanes:]); flags.Any(Detached) {
			lanes &^= flags.With(Detached)
		}
		if lanes != 0 {
			dst[n] = Run{job.First + slot.Tile(i), lanes}
			n++
		}
	}
	return n
}
