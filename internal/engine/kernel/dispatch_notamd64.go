//go:build purego || !amd64

package kernel

import "github.com/downhill/downhill/internal/slot"

// Only amd64 has assembly for these.

func (k Kernel) composeTwins(c *Columns, spans []Span, distance int) {
	k.composeInTurn(c, spans[0], distance)
}

// setInBulk stops at once.
func (Kernel) setInBulk(*BulkJob, bool) {}

func (k Kernel) outline(t *Table, ids *[Lanes]slot.ID, depths *[Lanes]int32, links []slot.Links) (shallowest, deepest int32) {
	return k.outlineInGo(t, ids, depths, links)
}

func (Kernel) copyLanes(arrays []Flat, to, from, count slot.Slot) {
	copyLanesGo(arrays, to, from, count)
}

func (Kernel) quads(dst []Quad, job *QuadJob, runs []Run) int { return quadsGo(dst, job, runs) }

func (Kernel) checksum(c *Columns, span Span) Sum { return checksumGo(c, span) }
