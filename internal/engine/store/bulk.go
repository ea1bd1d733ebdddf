package store

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Field is a part of the pose that can be set in bulk.
type Field uint8

// The fields. Rotations takes float32, and the others affine.Vec.
const (
	Positions Field = iota
	Rotations
	Scales
)

// bulkBatch bounds one call of the kernel, since assembly cannot be preempted.
const bulkBatch = 8192

// StartsBulk reports whether SetInBulk may start at a slot.
func (s *Store) StartsBulk(at slot.Slot) bool {
	return s.kernel.SetsInBulk() && (at&(kernel.BulkStep-1) == 0 || s.c.IDs[at-1] == slot.None)
}

// SetInBulk sets a field of as many of the first nodes as lie side by side from a slot on,
// and returns their number, which may be 0. H is a Handle.
func SetInBulk[H any, V float32 | affine.Vec](s *Store, field Field, at slot.Slot, nodes []H, values []V) int {
	if len(nodes) < kernel.BulkStep || field != Positions && s.c.Poses == nil {
		return 0
	}
	count := min(len(nodes), bulkBatch)
	s.moved = slices.Grow(s.moved, count)
	job := kernel.BulkJob{Columns: &s.c, Generations: s.generations, Moved: s.moved}
	if field == Positions {
		job.Target, job.Set = s.c.Local.Flat(), kernel.Moved
		job.Target.Columns = job.Target.Columns[kernel.FirstOffsetColumn:]
	} else {
		job.Target, job.Need, job.Set = s.c.Poses.Flat(), kernel.Posed, kernel.Moved|kernel.Turned
		job.Target.Columns = job.Target.Columns[field-Rotations:]
	}
	count, listed := kernel.SetInBulk(s.kernel, job, at&^(kernel.BulkStep-1), nodes[:count], values[:count])
	s.moved = s.moved[:listed]
	return count
}
