package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// BulkJob is what the bulk calls work on.
type BulkJob struct {
	Columns     *Columns
	Generations []uint32 // by ID
	// Moved gets the IDs of the nodes that were not Moved before. It needs room for all.
	Moved []slot.ID
}

// BulkStep is the number of slots that a bulk call deals with at once.
const BulkStep = 8

// Bulk is a call that moves a record for each node into the columns, or out of them.
type Bulk uint8

// The bulk calls, and the types of their records.
const (
	SetPositions Bulk = iota // affine.Vec
	SetRotations             // float32
	SetScales                // affine.Vec
	SetPoses                 // affine.Pose
	SetLocals                // affine.Matrix
	GetWorlds                // affine.Matrix
)

// InBulk runs a call in the vector kernel, from a slot on that is a multiple of BulkStep. It goes
// on while the next handles are live and are exactly the nodes of the next slots, and returns the
// number that it has dealt with. H is an ID and a generation. The caller deals with the others singly.
// GetWorlds may also overwrite the next few records.
func InBulk[H, R any](call Bulk, job *BulkJob, at slot.Slot, handles []H, records []R) int {
	ids := Recast[[2]uint32](handles)
	switch {
	case len(records) != len(handles) || call != GetWorlds && cap(job.Moved)-len(job.Moved) < len(handles):
		panic("kernel: InBulk: the slices do not fit together")
	case call == SetPositions:
		return setPositionsVector(job, ids, Recast[affine.Vec](records), int(at))
	case call == SetLocals:
		return setLocalsVector(job, ids, Recast[affine.Matrix](records), int(at))
	case call == GetWorlds:
		return getWorldsVector(job, ids, Recast[affine.Matrix](records), int(at))
	case job.Columns.Poses == nil:
		return 0
	case call == SetRotations:
		return setRotationsVector(job, ids, Recast[float32](records), int(at))
	case call == SetScales:
		return setScalesVector(job, ids, Recast[affine.Vec](records), int(at))
	}
	return setPosesVector(job, ids, Recast[affine.Pose](records), int(at))
}

// Recast returns the same memory with another type of the same size.
func Recast[To, From any](s []From) []To {
	if unsafe.Sizeof(s[0]) != unsafe.Sizeof(*new(To)) {
		panic("kernel: a record has the wrong size")
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// ListWorlds fills worlds with those of the nodes from a slot on, of which there must be as many.
func (k Kernel) ListWorlds(worlds []affine.Matrix, c *Columns, at slot.Slot) {
	for len(worlds) > 0 {
		if k == Vector && at%BulkStep == 0 && len(worlds) >= BulkStep {
			done, next := listWorldsVector(c, worlds[:min(len(worlds), MaxSlots)], int(at))
			worlds, at = worlds[done:], slot.Slot(next)
			continue
		}
		if c.IDs[at] != slot.None {
			c.World[at>>4].CopyTo(&worlds[0], int(at))
			worlds = worlds[1:]
		}
		at++
	}
}
