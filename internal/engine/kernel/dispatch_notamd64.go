//go:build purego || !amd64

package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Only amd64 has assembly for these.

// setInBulk stops at once.
func (Kernel) setInBulk(*BulkJob, bool) {}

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

func detect() []Kernel                                    { return []Kernel{Go} }
func (Kernel) bound(c *Columns, spans []Span)             { boundGo(c, spans) }
func (Kernel) enclose(outer, inner []Boxes, spans []Span) { encloseGo(outer, inner, spans) }
func (Kernel) overlap(t *Boxes, r *affine.Rect) uint16    { return overlapGo(t, r) }
