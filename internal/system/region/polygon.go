package region

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// Polygon is closed: its last point leads to its first.
type Polygon []wide.Point

// Region is what a fill or a stroke covers.
type Region struct {
	Polygons []Polygon
	EvenOdd  bool
}

// transform moves r in place, and empties it if a number is not finite.
func (r *Region) transform(m wide.Matrix) {
	for _, corners := range r.Polygons {
		for i, p := range corners {
			corners[i] = m.Apply(p)
			if sum := corners[i].X + corners[i].Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
				r.Polygons = nil
				return
			}
		}
	}
}

// Contains reports whether r covers a point.
func (r *Region) Contains(at affine.Vec) bool {
	p, winding := wide.PointOf(at), 0
	for _, corners := range r.Polygons {
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			switch side := b.Sub(a).Cross(p.Sub(a)); {
			case a.Y <= p.Y && p.Y < b.Y && side > 0:
				winding++
			case b.Y <= p.Y && p.Y < a.Y && side < 0:
				winding--
			}
		}
	}
	if r.EvenOdd {
		return winding%2 != 0
	}
	return winding != 0
}
