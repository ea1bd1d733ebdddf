//go:build !purego

package kernel

import "github.com/downhill/downhill/affine"

//go:noescape
func composeAVX512(c *Columns, spans []Span) int

//go:noescape
func composeTwinsAVX512(c *Columns, spans []Span, distance int)

//go:noescape
func composeAVX2(c *Columns, spans []Span) int

//go:noescape
func boundAVX512(c *Columns, spans []Span)

//go:noescape
func boundAVX2(c *Columns, spans []Span)

//go:noescape
func encloseAVX2(outer, inner []Boxes, spans []Span)

//go:noescape
func overlapAVX2(t *Boxes, r *affine.Rect) uint16

//go:noescape
func followRotationsAVX512(f *Follower)

//go:noescape
func followPositionsAVX512(f *Follower)

//go:noescape
func outlineAVX512(t *Table, depths *[Lanes]int32) (shallowest, deepest int32)
