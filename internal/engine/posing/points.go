package posing

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Points returns the same memory as pairs of numbers.
func Points(numbers []float32) []affine.Vec {
	return unsafe.Slice((*affine.Vec)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)/2)
}

// Numbers returns the same memory as floats.
func Numbers(matrices []Matrices) []float32 {
	const each = int(unsafe.Sizeof(Matrices{}) / unsafe.Sizeof(float32(0)))
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(matrices))), each*len(matrices))
}

// Box returns the box around some points, with no −0. It is empty if there are none, or one is NaN.
func (k Kernel) Box(points []affine.Vec) (box affine.Rect) {
	if k.vector && len(points) >= Lanes/2 {
		if boxVector(&box, points) != 0 {
			return kernel.NoBox()
		}
	} else {
		box = kernel.NoBox()
		for _, p := range points {
			// Branches that are seldom taken beat min and max, which look out for NaN and −0 in every step.
			if !box.Contains(p) {
				box.Min.X, box.Min.Y, box.Max.X, box.Max.Y = min(box.Min.X, p.X), min(box.Min.Y, p.Y), max(box.Max.X, p.X), max(box.Max.Y, p.Y)
			}
		}
		if box.Empty() {
			return kernel.NoBox()
		}
	}
	return affine.Rect{Min: withoutMinusZero(box.Min), Max: withoutMinusZero(box.Max)}
}

func withoutMinusZero(v affine.Vec) affine.Vec { return affine.Vec{X: v.X + 0, Y: v.Y + 0} }
