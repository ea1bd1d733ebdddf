package render

import "github.com/downhill/downhill/affine"

// polygon is a convex shape that boxes cut down, by Sutherland and Hodgman's method.
// It may be as thin as a line or a point.
type polygon struct{ points, spare []point }

func (p *polygon) setBox(box affine.Rect) {
	points := corners(box)
	p.points = append(p.points[:0], points[:]...)
}

func (p *polygon) setTriangle(points [3]point) { p.points = append(p.points[:0], points[:]...) }

// box returns the upright box around the polygon.
func (p *polygon) box() affine.Rect {
	box := nowhere
	for _, at := range p.points {
		corner := affine.Vec{X: float32(at.x), Y: float32(at.y)}
		box = box.Union(affine.Rect{Min: corner, Max: corner})
	}
	return box
}

func (p *polygon) transform(m wide) {
	for i, at := range p.points {
		p.points[i] = m.apply(at)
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
		if from.x >= least {
			kept = append(kept, point{from.y, -from.x})
		}
		if from.x < least && to.x > least || from.x > least && to.x < least {
			kept = append(kept, point{from.y + float64((to.y-from.y)*((least-from.x)/(to.x-from.x))), -least})
		}
	}
	p.points, p.spare = kept, p.points
}
