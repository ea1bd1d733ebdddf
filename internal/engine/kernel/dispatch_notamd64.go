//go:build purego || !amd64

package kernel

import "github.com/downhill/downhill/internal/slot"

// Only amd64 has assembly for these.

func (k Kernel) composeTwins(c *Columns, spans []Span, distance int) {
	k.composeInTurn(c, spans[0], distance)
}

func (k Kernel) shift(c *Columns, slices []Slice) int { return k.shiftWithoutAssembly(c, slices) }

// setInBulk stops at once.
func (Kernel) setInBulk(*BulkJob, bool) {}

func (k Kernel) outline(t *Table, ids *[Lanes]slot.ID, depths *[Lanes]int32, links []slot.Links) (shallowest, deepest int32) {
	return k.outlineInGo(t, ids, depths, links)
}

func (Kernel) copyLanes(arrays []Flat, to, from, count slot.Slot) {
	copyLanesGo(arrays, to, from, count)
}

func (Kernel) quadsOfRuns(dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	return quadsOfRunsGo(dst, job, runs)
}

func (Kernel) quadsOfSlots(dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	return quadsOfSlotsGo(dst, job, slots)
}

func (k Kernel) listDrawn(dst []Run, job *CullJob, tiles uint32) int {
	return k.listDrawnSingly(dst, job, tiles)
}

func (Kernel) blendOrdinary(job *BlendJob) (moved, unblended uint16) {
	return job.blendNone()
}

func (Kernel) checksum(c *Columns, span Span) Sum { return checksumGo(c, span) }
