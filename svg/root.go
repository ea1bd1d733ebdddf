package svg

import (
	"math"

	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/value"
)

// rootBox lays out the outermost <svg> as a browser does with a page of its own: as a
// block that is replaced by a picture, alone in the window.
func (b *builder) rootBox(s *style.Style, r ruler) value.ViewBox {
	if s.Vertical {
		b.log.Warnf(b.tree.Offset(0), "the vertical writing-mode of the outermost <svg> is ignored")
	}
	if s.Absolute && (s.Anchored || s.Direction == style.RightToLeft) {
		b.log.Warnf(b.tree.Offset(0), "the position of the outermost <svg> is ignored: downhill places it only from the top left")
	}
	// Percentages refer to the width on every side.
	margin := func(e style.Extent) float64 { return snapToLayout(e.Resolve(r.whole.W, r.font)) }
	margins := s.Margins[s.Direction]
	x, room := margin(margins.Start), r.whole.W-margin(margins.Start)-margin(margins.End)
	size := rootSize(s, r, max(room, 0))
	if margins.Start.Auto && !s.Absolute {
		spare := max(room-size.W, 0)
		x = spare
		if margins.End.Auto {
			x = snapToLayout(spare / 2)
		}
	}
	if s.Direction == style.RightToLeft {
		x = r.whole.W - x - size.W
	}
	return value.ViewBox{X: x, Y: margin(s.MarginTop), Size: size}
}

// snapToLayout rounds toward zero to the 64ths of a pixel in which browsers lay out.
func snapToLayout(x float64) float64 { return float64(math.Trunc(float64(float32(x))*64) / 64) }

// roundToLayout rounds to the nearest 64th, as Chromium does with a natural size.
func roundToLayout(x float64) float64 { return float64(math.Round(x*64) / 64) }

// rootAxis is what the style says of the root's width, or of its height.
type rootAxis struct {
	// given is the size unless it is automatic. It then goes by natural, the size that
	// the attribute gives, if hasNatural, or by the other axis.
	given, natural        float64
	automatic, hasNatural bool
	percentage            bool // given depends on the window
	least, most           float64
}

func newRootAxis(attribute, property, least, most style.Extent, window float64, font value.Font) rootAxis {
	resolve := func(l value.Length) float64 { return snapToLayout(max(l.Resolve(window, font), 0)) }
	natural := attribute.Or(whole)
	given := property.Or(natural)
	if property.Reverted || given.Negative() {
		given = whole
	}
	return rootAxis{
		given: resolve(given), automatic: property.Auto, percentage: !property.Auto && given.Fraction != 0,
		natural: max(natural.Resolve(0, font), 0), hasNatural: natural.Fraction == 0 || natural.WithFont(font).Px != 0,
		least: resolve(least.Length), most: resolve(most.Or(value.Length{Px: math.Inf(1)})),
	}
}

func (a rootAxis) clamp(size float64) float64 { return max(a.least, min(size, a.most)) }

// alone returns the size where nothing ties it to the other axis.
func (a rootAxis) alone(standard float64) float64 {
	switch {
	case !a.automatic:
		return a.clamp(a.given)
	case a.hasNatural:
		return a.clamp(roundToLayout(a.natural))
	}
	return a.clamp(standard)
}

// rootSize returns the root's size, where room is the width that its margins leave.
func rootSize(s *style.Style, r ruler, room float64) value.Size {
	w := newRootAxis(s.FrameWidth, s.Width, s.MinWidth, s.MaxWidth, r.whole.W, r.font)
	h := newRootAxis(s.FrameHeight, s.Height, s.MinHeight, s.MaxHeight, r.whole.H, r.font)
	shape := s.ViewBox
	if w.hasNatural && h.hasNatural && w.natural > 0 && h.natural > 0 {
		shape.Size = value.Size{W: w.natural, H: h.natural}
	}
	size := value.Size{W: w.alone(300), H: h.alone(150)}
	if !shape.Empty() {
		size = keepShape(size, shape.Size, w, h, room)
	}
	if h.percentage {
		// In Chromium the limits on such a height reach only a width that follows it.
		size.H = h.given
	}
	return size
}

// keepShape lets the automatic sides of size follow a shape, as far as their limits allow.
func keepShape(size, shape value.Size, w, h rootAxis, room float64) value.Size {
	widthFor := func(height float64) float64 { return snapToLayout(height * shape.W / shape.H) }
	heightFor := func(width float64) float64 { return snapToLayout(width * shape.H / shape.W) }
	if w.automatic && !w.hasNatural {
		size.W = w.clamp(room)
		if h.hasNatural {
			size.W = w.clamp(widthFor(roundToLayout(h.natural)))
		}
	}
	// Where both are automatic, this order lets a limit on either side reach the other.
	if h.automatic {
		size.H = h.clamp(heightFor(size.W))
	}
	if w.automatic {
		size.W = w.clamp(widthFor(size.H))
	}
	return size
}
