package svg

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/value"
)

// frame is how an element sets up coordinates for what it holds, its transform aside.
type frame struct {
	inner    wide.Matrix // applied before the transform
	corner   wide.Point  // a shift after the transform: the root's place in the window
	viewport value.Size  // what percentages refer to inside
	outer    value.Size  // what the transform's percentages refer to
}

var whole = value.Length{Fraction: 1}

func (b *builder) frame(p *part, s *style.Style, at site) frame {
	f := frame{inner: wide.Identity(), viewport: at.viewport, outer: at.viewport}
	r := ruler{at.viewport, s.Font()}
	switch {
	case s.Display == style.Contents:
	case p.tag == tagUse:
		shift := r.point(s.X, s.Y)
		f.inner = wide.Translate(shift.X, shift.Y)
	case p.source == 0:
		box := b.rootBox(s, r)
		f.corner, f.outer = wide.Point{X: box.X, Y: box.Y}, box.Size
		b.plan.corner, b.plan.size = f.corner.Round(), wide.Point{X: box.W, Y: box.H}.Round()
		f.inner, f.viewport = view(s, f.outer)
		// A page of its own is clipped whatever its overflow.
		p.clipTo(f.outer, f.inner)
	case p.tag == tagSVG, p.tag == tagSymbol:
		width, height := s.FrameWidth.Or(whole), s.FrameHeight.Or(whole)
		if p.source == at.scope {
			use := b.stack[at.depth]
			width, height = use.FrameWidth.Or(width), use.FrameHeight.Or(height)
		}
		corner, size := r.point(s.FrameX, s.FrameY), r.size(width, height)
		f.inner, f.viewport = view(s, value.Size{W: size.X, H: size.Y})
		if !s.Overflows {
			p.clipTo(value.Size{W: size.X, H: size.Y}, f.inner)
		}
		f.inner = wide.Translate(corner.X, corner.Y).Mul(f.inner)
	}
	return f
}

// clipTo notes a viewport as it is seen from inside, through m.
func (p *part) clipTo(viewport value.Size, m wide.Matrix) {
	p.clips = true
	p.shape = outline.Box(wide.Point{X: -m.TX / m.A, Y: -m.TY / m.D}, wide.Point{X: viewport.W / m.A, Y: viewport.H / m.D})
}

// view returns the transform into a viewport, and the viewport's size as seen from inside.
func view(s *style.Style, viewport value.Size) (wide.Matrix, value.Size) {
	if s.ViewBox.Empty() {
		return wide.Identity(), viewport
	}
	return s.ViewBox.Into(viewport, s.Fit), s.ViewBox.Size
}

// local returns an element's whole local transform.
func (b *builder) local(p *part, s *style.Style, f frame, content extent) affine.Matrix {
	m := f.inner
	if s.Display != style.Contents && (s.Transform != nil || s.Translate != nil || s.Rotate != nil || s.Scale != nil) {
		m = b.transform(p, s, f, content).Mul(m)
	}
	m.TX, m.TY = m.TX+f.corner.X, m.TY+f.corner.Y
	local := m.Round()
	box := p.shape.Bounds
	for _, x := range [...]float32{local.A, local.B, local.C, local.D, local.TX, local.TY, box.Min.X, box.Min.Y, box.Max.X, box.Max.Y} {
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			b.log.Warnf(b.tree.Offset(p.source), "<%s> has numbers too large for float32", tagNames[p.tag])
			break
		}
	}
	return local
}

func (b *builder) transform(p *part, s *style.Style, f frame, content extent) wide.Matrix {
	box := value.ViewBox{Size: f.outer}
	var origin value.Origin
	if p.source != 0 && s.Box != style.ViewBox {
		box = b.ownBox(p, s, content)
	}
	if s.Origin != nil {
		origin = *s.Origin
	}
	m, exact := value.Compose([]*value.Transform{s.Translate, s.Rotate, s.Scale, s.Transform}, origin, box, s.Font())
	if !exact {
		b.log.Warnf(b.tree.Offset(p.source), "the transform of <%s> is not exact: its perspective is left out", tagNames[p.tag])
	}
	return m
}

// ownBox returns the box for transform-box: fill-box or stroke-box.
func (b *builder) ownBox(p *part, s *style.Style, content extent) value.ViewBox {
	if content.partial {
		b.log.Warnf(b.tree.Offset(p.source), "the transform of <%s> is not exact: its transform-box needs the size of text or of an image", tagNames[p.tag])
	}
	var margin float64
	// A stroke that does not scale would make the box depend on the transform.
	if s.Box == style.StrokeBox && !s.NonScalingStroke {
		if p.stroke.Present {
			margin = float64(p.stroke.Width / 2)
		}
		if p.tag.isGroup() || margin > 0 && p.tag >= tagLine {
			b.log.Warnf(b.tree.Offset(p.source), "the transform of <%s> is not exact: its stroke-box is an estimate", tagNames[p.tag])
		}
	}
	box := content.box
	if box.Empty() {
		box = p.shape.Bounds
	}
	size := box.Size()
	return value.ViewBox{
		X: float64(box.Min.X) - margin, Y: float64(box.Min.Y) - margin,
		Size: value.Size{W: float64(size.X) + (margin + margin), H: float64(size.Y) + (margin + margin)},
	}
}
