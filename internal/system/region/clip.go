package region

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// Clip cuts r to a box as m places it.
func (r *Region) Clip(box affine.Rect, m affine.Matrix) {
	for _, e := range edgesOf(box, wide.MatrixOf(m)) {
		r.cut(e)
	}
}

// edge keeps the points p for which normal·p is at least offset.
type edge struct {
	normal wide.Point
	offset float64
}

func (e edge) depth(p wide.Point) float64 { return e.normal.Dot(p) - e.offset }

// edgesOf returns the four sides of a box as m places it.
func edgesOf(box affine.Rect, m wide.Matrix) []edge {
	corners := wide.Corners(box)
	for i, p := range corners {
		corners[i] = m.Apply(p)
	}
	area := corners[1].Sub(corners[0]).Cross(corners[3].Sub(corners[0]))
	if !(math.Abs(area) > 0) {
		return []edge{{offset: 1}} // which keeps nothing
	}
	edges := make([]edge, len(corners))
	for i, p := range corners {
		normal := corners[(i+1)%4].Sub(p).Perp().Mul(math.Copysign(1, area))
		edges[i] = edge{normal, normal.Dot(p)}
	}
	return edges
}

// cut takes off what lies beyond e. Winding numbers on the near side stay as they were.
func (r *Region) cut(e edge) {
	beyond := func(p wide.Point) bool { return !(e.depth(p) >= 0) }
	for n, corners := range r.Polygons {
		if !slices.ContainsFunc(corners, beyond) {
			continue
		}
		kept := make(Polygon, 0, len(corners)+2)
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			depthA, depthB := e.depth(a), e.depth(b)
			if depthA >= 0 {
				kept = append(kept, a)
			}
			if (depthA >= 0) != (depthB >= 0) {
				kept = append(kept, a.Lerp(b, depthA/(depthA-depthB)))
			}
		}
		r.Polygons[n] = kept
	}
}
