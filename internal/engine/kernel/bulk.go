package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// BulkJob is a bulk setter that keeps pace with the slots: as long as the next handles are
// live, and are exactly the nodes of the next half of a tile, it sets those at once.
type BulkJob struct {
	Columns     *Columns
	Generations []uint32 // by ID
	// Target begins with the first column to set, and has Width columns for each tile.
	Target Flat
	// It stops at a node that lacks one of the flags Need, and gives the others Set.
	Need, Set Flags
	// Moved gets the IDs of the nodes that were not Moved before. It needs room for all.
	Moved []slot.ID

	handles, values unsafe.Pointer
	left            int
	at              slot.Slot
}

// BulkStep is the number of slots that a [BulkJob] sets at once.
const BulkStep = 8

// SetInBulk starts at a slot that is a multiple of BulkStep, and returns how many nodes it
// set, and how long Moved has become. H must be an ID and a generation, 32 bits each. The caller sets the nodes at which
// it stops one by one, as it does all with a kernel that lacks this loop.
func SetInBulk[H any, V float32 | affine.Vec](k Kernel, job BulkJob, at slot.Slot, handles []H, values []V) (set, listed int) {
	if len(handles) < BulkStep {
		return 0, 0
	}
	if unsafe.Sizeof(handles[0]) != 8 || len(values) != len(handles) || cap(job.Moved)-len(job.Moved) < len(handles) {
		panic("kernel: SetInBulk: the slices do not fit together")
	}
	job.handles, job.values, job.left, job.at = unsafe.Pointer(&handles[0]), unsafe.Pointer(&values[0]), len(handles), at
	k.setInBulk(&job, unsafe.Sizeof(values[0]) == 8)
	return len(handles) - job.left, len(job.Moved)
}

// FirstOffsetColumn is the place of TX in a tile of matrices.
const FirstOffsetColumn = int(unsafe.Offsetof(Matrices{}.TX) / unsafe.Sizeof(Column{}))

// SetsInBulk reports whether k has the loop of [SetInBulk].
func (k Kernel) SetsInBulk() bool { return false }
