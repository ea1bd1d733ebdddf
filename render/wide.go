package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/system/wide"
)

// under takes m out of parent's space, as kernel.Inherit does with a local matrix.
func under(m, parent *wide.Matrix, flags kernel.Flags) {
	if flags&kernel.OwnLinear == 0 {
		x, y := parent.ApplyVector(wide.Pt(m.A, m.B)), parent.ApplyVector(wide.Pt(m.C, m.D))
		m.A, m.B, m.C, m.D = x.X, x.Y, y.X, y.Y
	}
	if flags&kernel.OwnOffset == 0 {
		offset := parent.Apply(wide.Pt(m.TX, m.TY))
		m.TX, m.TY = offset.X, offset.Y
	}
}

func boxAround(center, half wide.Point, margin float64) affine.Rect {
	return affine.Rect{
		Min: affine.Vec{X: float32(center.X - half.X - margin), Y: float32(center.Y - half.Y - margin)},
		Max: affine.Vec{X: float32(center.X + half.X + margin), Y: float32(center.Y + half.Y + margin)},
	}
}
