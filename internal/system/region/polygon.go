package region

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// Point is in float64, since a shape may be far larger than the picture. The
// conversions keep the compiler from fusing, so every architecture paints alike.
type Point struct{ X, Y float64 }

func widen(v affine.Vec) Point { return Point{float64(v.X), float64(v.Y)} }

func (p Point) add(q Point) Point     { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) sub(q Point) Point     { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }
func (p Point) dot(q Point) float64   { return float64(p.X*q.X) + float64(p.Y*q.Y) }
func (p Point) cross(q Point) float64 { return p.turned().dot(q) }
func (p Point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p Point) unit() Point           { return p.times(1 / p.length()) }

// turned returns p after a quarter turn from +x toward +y.
func (p Point) turned() Point { return Point{-p.Y, p.X} }

func (p Point) toward(q Point, t float64) Point { return p.add(q.sub(p).times(t)) }

func (p Point) through(m affine.Matrix) Point {
	x, y := Point{float64(m.A), float64(m.B)}, Point{float64(m.C), float64(m.D)}
	return x.times(p.X).add(y.times(p.Y)).add(widen(m.Offset()))
}

// Polygon is closed: its last point leads to its first.
type Polygon []Point

// Region is what a fill or a stroke covers.
type Region struct {
	Polygons []Polygon
	EvenOdd  bool
}

// transform moves r in place, and empties it if a number is not finite.
func (r *Region) transform(m affine.Matrix) {
	for _, corners := range r.Polygons {
		for i, p := range corners {
			corners[i] = p.through(m)
			if sum := corners[i].X + corners[i].Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
				r.Polygons = nil
				return
			}
		}
	}
}

// Contains reports whether r covers a point.
func (r *Region) Contains(at affine.Vec) bool {
	p, winding := widen(at), 0
	for _, corners := range r.Polygons {
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			switch side := b.sub(a).cross(p.sub(a)); {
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
