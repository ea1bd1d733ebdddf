//go:build !purego

package kernel

import (
	"github.com/klauspost/cpuid/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

func detect() []Kernel {
	kernels := []Kernel{Go}
	if cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) {
		kernels = append(kernels, AVX2)
	}
	return kernels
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

func (k Kernel) copyLanes(arrays []Flat, to, from, count slot.Slot) {
	if k == Go {
		copyLanesGo(arrays, to, from, count)
	} else {
		copyLanesAVX2(arrays, to, from, count)
	}
}

func (Kernel) bound(c *Columns, spans []Span) { boundGo(c, spans) }

func (Kernel) setInBulk(*BulkJob, bool) {}

func (Kernel) checksum(c *Columns, span Span) Sum { return checksumGo(c, span) }
