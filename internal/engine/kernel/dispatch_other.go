//go:build purego || !(amd64 || arm64)

package kernel

import "github.com/downhill/downhill/affine"

func detect() []Kernel { return []Kernel{Go} }

func (Kernel) compose(c *Columns, slices []Slice) int     { return composeGo(c, slices) }
func (Kernel) bound(c *Columns, spans []Span)             { boundGo(c, spans) }
func (Kernel) enclose(outer, inner []Boxes, spans []Span) { encloseGo(outer, inner, spans) }
func (Kernel) overlap(t *Boxes, r *affine.Rect) uint16    { return overlapGo(t, r) }
