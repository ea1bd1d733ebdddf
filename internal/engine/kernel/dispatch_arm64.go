//go:build !purego

package kernel

import "github.com/downhill/downhill/affine"

// Go requires NEON of every arm64 processor.
func detect() []Kernel { return []Kernel{Go, NEON} }

func (k Kernel) compose(c *Columns, slices []Slice) int {
	if k == NEON {
		return composeNEON(c, slices)
	}
	return composeGo(c, slices)
}

func (k Kernel) bound(c *Columns, spans []Span) {
	if k == NEON {
		boundNEON(c, spans)
	} else {
		boundGo(c, spans)
	}
}

func (k Kernel) enclose(outer, inner []Boxes, spans []Span) {
	if k == NEON {
		encloseNEON(outer, inner, spans)
	} else {
		encloseGo(outer, inner, spans)
	}
}

func (Kernel) overlap(t *Boxes, r *affine.Rect) uint16 { return overlapGo(t, r) }

//go:noescape
func composeNEON(c *Columns, slices []Slice) int

//go:noescape
func boundNEON(c *Columns, spans []Span)

//go:noescape
func encloseNEON(outer, inner []Boxes, spans []Span)
