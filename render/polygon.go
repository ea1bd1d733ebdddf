package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// polygon is a convex shape that boxes cut down, by Sutherland and Hodgman's method.
// It may be as thin as a line or a point.
type polygon struct{ points, spare []wide.Point }

func (p *polygon) setBox(box affine.Rect) {
	points := wide.Corners(box)
	p.points = append(p.points[:0], points[:]...)
}

func (p *polygon) setTriangle(points [3]wide.Point) { p.points = append(p.points[:0], points[:]...) }

// box returns the upright box around the polygon.
func (p *polygon) box() affine.Rect {
	box := nowhere
	for _, at := range p.points {
		corner := affine.Vec{X: float32(at.X), Y: float32(at.Y)}
		box = box.Union(affine.Rect{Min: corner, Max: corner})
	}
	return box
}

func (p *polygon) transform(m wide.Matrix) {
	for i, at := range p.points {
		p.points[i] = m.Apply(at)
	}
}

// cut keeps what lies in box, and reports whether anything does.
func (p *polygon) cut(box affine.Rect) bool {
	for _, least := range [...]float32{box.Min.X, box.Min.Y, -box.Max.X, -box.Max.Y} {
		p.cutAndTurn(float64(least))
	}
	return len(p.points) > 0
}

// cutAndTurn keeps the part with x ≥ least, and turns it by a quarter to face the next side.
func (p *polygon) cutAndTurn(least float64) {
	kept := p.spare[:0]
	for i, from := range p.points {
		to := p.points[(i+1)%len(p.points)]
		if from.X >= least {
			kept = append(kept, wide.Pt(from.Y, -from.X))
		}
		if from.X < least && to.X > least || from.X > least && to.X < least {
			kept = append(kept, wide.Pt(from.Y+float64((to.Y-from.Y)*((least-from.X)/(to.X-from.X))), -least))
		}
	}
	p.points, p.spare = kept, p.points
}
