package draw

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// CullJob is up to sixteen neighbouring tiles, and a region that is not empty.
type CullJob struct {
	First  slot.Tile
	Boxes  []kernel.Boxes // from that tile on
	Flags  []kernel.Flags
	Region *affine.Rect
}

// appendDrawn appends a run for each of some tiles, given as bits, that has nodes which are not
// detached and whose boxes share a point with the region.
func appendDrawn(k kernel.Kernel, runs []Run, job *CullJob, tiles uint16) []Run {
	if tiles == 0 {
		return runs
	}
	if last := bits.Len16(tiles); last > len(job.Boxes) || last*kernel.Lanes > len(job.Flags) {
		panic("kernel: a tile lies outside the columns")
	}
	runs = slices.Grow(runs, kernel.Lanes)
	room := runs[len(runs):][:kernel.Lanes]
	if k == kernel.Vector {
		return runs[:len(runs)+listDrawnVector(room, job, int(tiles))]
	}
	return runs[:len(runs)+listDrawnGo(room, job, uint32(tiles))]
}

func listDrawnGo(dst []Run, job *CullJob, tiles uint32) (n int) {
	for ; tiles != 0; tiles &= tiles - 1 {
		i := bits.TrailingZeros32(tiles)
		lanes := kernel.Go.Overlap(&job.Boxes[i], job.Region)
		if flags := (*kernel.TileFlags)(job.Flags[i*kernel.Lanes:]); flags.Any(kernel.Detached) {
			lanes &^= flags.With(kernel.Detached)
		}
		if lanes != 0 {
			dst[n] = Run{job.First + slot.Tile(i), lanes}
			n++
		}
	}
	return n
}
