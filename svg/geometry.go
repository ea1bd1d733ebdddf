package svg

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/value"
)

// ruler resolves an element's lengths.
type ruler struct {
	whole value.Size
	font  value.Font
}

func (r ruler) point(x, y value.Length) wide.Point {
	return wide.Point{X: x.Resolve(r.whole.W, r.font), Y: y.Resolve(r.whole.H, r.font)}
}

func (r ruler) size(width, height value.Length) wide.Point {
	p := r.point(width, height)
	return wide.Point{X: max(p.X, 0), Y: max(p.Y, 0)}
}

// radii lets a radius that is not given take the other's value.
func (r ruler) radii(rx, ry style.Extent) wide.Point {
	p := r.size(rx.Length, ry.Length)
	if !rx.Known {
		p.X = p.Y
	}
	if !ry.Known {
		p.Y = p.X
	}
	return p
}

// measure gives a shape its outline and bounds.
func measure(p *part, s *style.Style, viewport value.Size) extent {
	r := ruler{viewport, s.Font()}
	switch p.tag {
	case tagRect:
		p.shape = outline.Rect(r.point(s.X, s.Y), r.size(s.Width.Length, s.Height.Length), r.radii(s.RX, s.RY))
	case tagCircle:
		radius := max(s.R.Resolve(viewport.Diagonal(), r.font), 0)
		p.shape = outline.Ellipse(r.point(s.CX, s.CY), wide.Point{X: radius, Y: radius})
	case tagEllipse:
		p.shape = outline.Ellipse(r.point(s.CX, s.CY), r.radii(s.RX, s.RY))
	case tagLine:
		p.shape = outline.Line(r.point(s.X1, s.Y1), r.point(s.X2, s.Y2))
	case tagPolyline:
		p.shape = orEmpty(s.Points)
	case tagPolygon:
		p.shape = orEmpty(s.Points).Closed()
	case tagPath:
		p.shape = orEmpty(s.Path)
	default:
		if p.tag == tagText || p.tag == tagImage && (!s.Width.Known || !s.Height.Known) {
			return extent{box: noExtent.box, partial: true}
		}
		p.shape = outline.Box(r.point(s.X, s.Y), r.size(s.Width.Length, s.Height.Length))
	}
	p.bounded = true
	// A path that only moves draws nothing, yet takes room.
	if moves := p.tag >= tagPolyline && p.shape.Bounds != (affine.Rect{}); p.tag.isShape() && !p.shape.Drawn() && !moves {
		return noExtent
	}
	return extent{box: p.shape.Bounds}
}

func orEmpty(s *outline.Shape) outline.Shape {
	if s == nil {
		return outline.Shape{}
	}
	return *s
}

// extent is the room that elements take, which transform-box: fill-box refers to.
type extent struct {
	box     affine.Rect
	partial bool // something of unknown size is missing from box
}

var noExtent = extent{box: affine.Rect{Min: affine.Vec{X: 1, Y: 1}}}

func (e extent) union(f extent) extent { return extent{e.box.Union(f.box), e.partial || f.partial} }

func (e extent) through(m affine.Matrix) extent {
	if !e.box.Empty() {
		e.box = m.ApplyRect(e.box)
	}
	return e
}
