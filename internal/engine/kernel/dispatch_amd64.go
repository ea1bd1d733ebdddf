//go:build !purego

package kernel

import (
	"github.com/klauspost/cpuid/v2"

	"github.com/downhill/downhill/affine"
)

func detect() []Kernel {
	kernels := []Kernel{Go}
	if cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) {
		kernels = append(kernels, AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512CD, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) {
			kernels = append(kernels, AVX512)
		}
	}
	return kernels
}

func (k Kernel) compose(c *Columns, spans []Span) int {
	switch k {
	case AVX512:
		return composeAVX512(c, spans)
	case AVX2:
		return composeAVX2(c, spans)
	default:
		return composeGo(c, spans)
	}
}

func (k Kernel) composeTwins(c *Columns, spans []Span, distance int) {
	if k == AVX512 {
		composeTwinsAVX512(c, spans, distance)
	} else {
		k.composeInTurn(c, spans[0], distance)
	}
}

func (k Kernel) bound(c *Columns, spans []Span) {
	switch k {
	case AVX512:
		boundAVX512(c, spans)
	case AVX2:
		boundAVX2(c, spans)
	default:
		boundGo(c, spans)
	}
}

func (k Kernel) enclose(outer, inner []Boxes, spans []Span) {
	if k == Go {
		encloseGo(outer, inner, spans)
	} else {
		encloseAVX2(outer, inner, spans)
	}
}

func (k Kernel) overlap(t *Boxes, r *affine.Rect) uint16 {
	if k == Go {
		return overlapGo(t, r)
	}
	return overlapAVX2(t, r)
}

func followTiles(f *Follower, rotations bool) {
	if rotations {
		followRotationsAVX512(f)
	} else {
		followPositionsAVX512(f)
	}
}

func (k Kernel) outline(t *Table, depths *[Lanes]int32) (shallowest, deepest int32) {
	if k == AVX512 {
		return outlineAVX512(t, depths)
	}
	return outlineGo(t, depths)
}
