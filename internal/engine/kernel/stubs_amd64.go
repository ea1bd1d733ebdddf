//go:build !purego

package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

//go:noescape
func encloseAVX2(outer, inner []Boxes, spans []Span)

//go:noescape
func overlapAVX2(t *Boxes, r *affine.Rect) uint16

//go:noescape
func copyLanesAVX2(arrays []Flat, to, from, count slot.Slot)
