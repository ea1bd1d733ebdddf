//go:build !purego

package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

//go:noescape
func composeAVX512(c *Columns, slices []Slice) int

//go:noescape
func composeTwinsAVX512(c *Columns, spans []Span, distance int)

//go:noescape
func composeAVX2(c *Columns, slices []Slice) int

//go:noescape
func shiftAVX2(c *Columns, slices []Slice) int

//go:noescape
func boundAVX512(c *Columns, spans []Span)

//go:noescape
func boundAVX2(c *Columns, spans []Span)

//go:noescape
func encloseAVX2(outer, inner []Boxes, spans []Span)

//go:noescape
func overlapAVX2(t *Boxes, r *affine.Rect) uint16

//go:noescape
func setSinglesAVX2(job *BulkJob)

//go:noescape
func setPairsAVX2(job *BulkJob)

// outlineAVX2 returns a negative deepest for a tile that is empty, or spans too many levels.
//
//go:noescape
func outlineAVX2(t *Table, ids *[Lanes]slot.ID, depths *[Lanes]int32, links *slot.Links) (shallowest, deepest int32)

//go:noescape
func copyLanesAVX2(arrays []Flat, to, from, count slot.Slot)

//go:noescape
func checksumAVX2(job *ChecksumJob, spans []Span)
