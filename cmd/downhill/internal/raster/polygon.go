package raster

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
)

// point is in float64, since a shape may be far larger than the picture. The
// conversions keep the compiler from fusing, so every architecture paints alike.
type point struct{ x, y float64 }

func widen(v affine.Vec) point { return point{float64(v.X), float64(v.Y)} }

func (p point) add(q point) point     { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point     { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{float64(p.x * k), float64(p.y * k)} }
func (p point) dot(q point) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p point) cross(q point) float64 { return p.turned().dot(q) }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p point) unit() point           { return p.times(1 / p.length()) }

// turned returns p after a quarter turn from +x toward +y.
func (p point) turned() point { return point{-p.y, p.x} }

func (p point) toward(q point, t float64) point { return p.add(q.sub(p).times(t)) }

func (p point) through(m affine.Matrix) point {
	x, y := point{float64(m.A), float64(m.B)}, point{float64(m.C), float64(m.D)}
	return x.times(p.x).add(y.times(p.y)).add(widen(m.Offset()))
}

// polygon is closed: its last point leads to its first.
type polygon []point

// region is what a fill or a stroke covers.
type region struct {
	polygons []polygon
	evenOdd  bool
}

// transform moves r in place, and empties it if a number is not finite.
func (r *region) transform(m affine.Matrix) {
	for _, corners := range r.polygons {
		for i, p := range corners {
			corners[i] = p.through(m)
			if sum := corners[i].x + corners[i].y; math.IsNaN(sum) || math.IsInf(sum, 0) {
				r.polygons = nil
				return
			}
		}
	}
}

func (r *region) contains(p point) bool {
	winding := 0
	for _, corners := range r.polygons {
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			switch side := b.sub(a).cross(p.sub(a)); {
			case a.y <= p.y && p.y < b.y && side > 0:
				winding++
			case b.y <= p.y && p.y < a.y && side < 0:
				winding--
			}
		}
	}
	if r.evenOdd {
		return winding%2 != 0
	}
	return winding != 0
}

// edge keeps the points p for which normal·p is at least offset.
type edge struct {
	normal point
	offset float64
}

func (e edge) depth(p point) float64 { return e.normal.dot(p) - e.offset }

// edgesOf returns the four sides of a box as m places it.
func edgesOf(box affine.Rect, m affine.Matrix) []edge {
	corners := [4]point{widen(box.Min), {float64(box.Max.X), float64(box.Min.Y)}, widen(box.Max), {float64(box.Min.X), float64(box.Max.Y)}}
	for i, p := range corners {
		corners[i] = p.through(m)
	}
	area := corners[1].sub(corners[0]).cross(corners[3].sub(corners[0]))
	if !(math.Abs(area) > 0) {
		return []edge{{offset: 1}} // which keeps nothing
	}
	edges := make([]edge, len(corners))
	for i, p := range corners {
		normal := corners[(i+1)%4].sub(p).turned().times(math.Copysign(1, area))
		edges[i] = edge{normal, normal.dot(p)}
	}
	return edges
}

// clip cuts off what lies beyond e. Winding numbers on the near side stay as they were.
func (r *region) clip(e edge) {
	beyond := func(p point) bool { return !(e.depth(p) >= 0) }
	for n, corners := range r.polygons {
		if !slices.ContainsFunc(corners, beyond) {
			continue
		}
		kept := make(polygon, 0, len(corners)+2)
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			depthA, depthB := e.depth(a), e.depth(b)
			if depthA >= 0 {
				kept = append(kept, a)
			}
			if (depthA >= 0) != (depthB >= 0) {
				kept = append(kept, a.toward(b, depthA/(depthA-depthB)))
			}
		}
		r.polygons[n] = kept
	}
}
