//go:build !purego

package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/internal/slot"
)

// The loops of drawing have no form for AVX-512, and use that for AVX2.

func (k Kernel) quadsOfRuns(dst []Quad, job *QuadJob, runs []Run) (n, done int) {
	if k == Go {
		return quadsOfRunsGo(dst, job, runs)
	}
	bytes, done := quadsOfRunsAVX2(dst, job, runs)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

func (k Kernel) quadsOfSlots(dst []Quad, job *QuadJob, slots []slot.Slot) (n, done int) {
	if k == Go {
		return quadsOfSlotsGo(dst, job, slots)
	}
	bytes, done := quadsOfSlotsAVX2(dst, job, slots)
	return bytes / int(unsafe.Sizeof(Quad{})), done
}

func (k Kernel) listDrawn(dst []Run, job *CullJob, tiles uint32) int {
	if k == Go {
		return k.listDrawnSingly(dst, job, tiles)
	}
	return listDrawnAVX2(dst, job, tiles)
}

func (k Kernel) blendOrdinary(job *BlendJob) (moved, unblended uint16) {
	if k == Go {
		return job.blendNone()
	}
	return blendAVX2(job)
}

//go:noescape
func quadsOfRunsAVX2(dst []Quad, job *QuadJob, runs []Run) (bytes, done int)

//go:noescape
func quadsOfSlotsAVX2(dst []Quad, job *QuadJob, slots []slot.Slot) (bytes, done int)

// blendAVX2 takes every lane as keeping its pivot and its flags. It leaves those that turn, unless they
// are posed and keep the signs of their scale, or suit blendSmallTurn.
//
//go:noescape
func blendAVX2(job *BlendJob) (moved, unblended uint16)

//go:noescape
func listDrawnAVX2(dst []Run, job *CullJob, tiles uint32) int
