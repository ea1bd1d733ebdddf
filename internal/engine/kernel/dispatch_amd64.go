//go:build !purego

package kernel

import (
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

func detect() []Kernel {
	kernels := []Kernel{Go}
	if cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT) {
		kernels = append(kernels, AVX2)
		if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512CD, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) && keepsMasks(darwinRelease()) {
			kernels = append(kernels, AVX512)
		}
	}
	return kernels
}

func (k Kernel) compose(c *Columns, slices []Slice) int {
	switch k {
	case AVX512:
		return composeAVX512(c, slices)
	case AVX2:
		return composeAVX2(c, slices)
	default:
		return composeGo(c, slices)
	}
}

func (k Kernel) shift(c *Columns, slices []Slice) int {
	if k == AVX2 {
		return shiftAVX2(c, slices)
	}
	return k.shiftWithoutAssembly(c, slices)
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

func (k Kernel) setInBulk(job *BulkJob, pairs bool) {
	switch {
	case k == Go:
	case pairs:
		setPairsAVX2(job)
	default:
		setSinglesAVX2(job)
	}
}

func (k Kernel) outline(t *Table, ids *[Lanes]slot.ID, depths *[Lanes]int32, links []slot.Links) (shallowest, deepest int32) {
	if k != Go {
		if shallowest, deepest = outlineAVX2(t, ids, depths, &links[0]); deepest >= 0 {
			return shallowest, deepest
		}
	}
	return k.outlineInGo(t, ids, depths, links)
}

func (k Kernel) copyLanes(arrays []Flat, to, from, count slot.Slot) {
	if k == Go {
		copyLanesGo(arrays, to, from, count)
	} else {
		copyLanesAVX2(arrays, to, from, count)
	}
}

func (k Kernel) checksum(c *Columns, span Span) (sum Sum) {
	if k == Go {
		return checksumGo(c, span)
	}
	orBlank := func(a Flat) (start unsafe.Pointer, size int) {
		if a.Columns == nil {
			return unsafe.Pointer(&noBoundsTile), 0
		}
		return unsafe.Pointer(&a.Columns[0]), a.Width * int(unsafe.Sizeof(Column{}))
	}
	job := ChecksumJob{Columns: c}
	job.Poses, job.PoseSize = orBlank(c.Poses.Flat())
	job.Pivots, job.PivotSize = orBlank(c.Pivots.Flat())
	job.Boxes, job.BoxSize = orBlank(c.LocalBoxes.Flat())
	checksumAVX2(&job, []Span{span})
	for lane := range job.Sums[0] {
		sum = sum.Add(Sum{job.Sums[0][lane], job.Sums[1][lane]})
	}
	return sum
}
