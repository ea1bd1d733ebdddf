package svg

import (
	"image/color"
	"math"

	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/svg/internal/style"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// Paint is what a fill or a stroke is made of. The zero Paint is "none".
type Paint struct {
	// Color includes fill-opacity or stroke-opacity. For a gradient it is the mean of
	// the stops, and for a pattern the fallback colour, if there is one.
	Color color.NRGBA
	// Present tells a transparent paint, which a pointer still hits, from none.
	Present bool
}

// Fill is the paint inside a shape.
type Fill struct {
	Paint
	// EvenOdd is true for fill-rule: evenodd, and false for nonzero.
	EvenOdd bool
}

// Stroke is the paint along a shape's outline.
type Stroke struct {
	Paint
	// Width is in the element's own coordinates.
	Width      float32
	MiterLimit float32
	Cap        Cap
	Join       Join
}

// Cap is the shape of a stroke's ends.
type Cap region.Cap

// The values of stroke-linecap.
const (
	ButtCap   = Cap(region.ButtCap)
	RoundCap  = Cap(region.RoundCap)
	SquareCap = Cap(region.SquareCap)
)

// Join is the shape of a stroke's corners.
type Join region.Join

// The values of stroke-linejoin.
const (
	MiterJoin = Join(region.MiterJoin)
	RoundJoin = Join(region.RoundJoin)
	BevelJoin = Join(region.BevelJoin)
)

// features is a set of the things that [Element.Omitted] names.
type features uint16

const (
	usesText features = 1 << iota
	usesImage
	usesForeignObject
	usesGradient
	usesPattern
	usesClipPath
	usesMask
	usesFilter
	usesMarker
	usesDashes
	usesPaintOrder
	usesVectorEffect
	usesBlending
)

var featureNames = []string{
	"text", "image", "foreignObject", "gradient", "pattern", "clip-path", "mask", "filter", "marker",
	"stroke-dasharray", "paint-order", "vector-effect", "mix-blend-mode",
}

func (f features) when(used bool) features {
	if used {
		return f
	}
	return 0
}

func (b *builder) paint(p *part, s *style.Style, viewport value.Size) error {
	p.opacity = float32(s.Opacity)
	p.hidden = s.Hidden && !p.tag.isGroup()
	p.omitted = usesClipPath.when(s.Clipped) | usesMask.when(s.Masked) | usesFilter.when(s.Filtered) | usesBlending.when(s.Blended) |
		usesText.when(p.tag == tagText) | usesImage.when(p.tag == tagImage) | usesForeignObject.when(p.tag == tagForeignObject)
	if !p.tag.isShape() {
		return nil
	}
	fill, err := b.paintOf(p, s, s.Fill, s.FillOpacity)
	if err != nil {
		return err
	}
	p.fill = Fill{fill, s.EvenOdd}
	if width := wide.Round(s.StrokeWidth.Resolve(viewport.Diagonal(), s.Font())); width > 0 {
		stroke, err := b.paintOf(p, s, s.Stroke, s.StrokeOpacity)
		if err != nil {
			return err
		}
		p.stroke = Stroke{stroke, width, float32(s.MiterLimit), Cap(s.Cap), Join(s.Join)}
	}
	stroked := p.stroke.Present
	p.omitted |= usesMarker.when(s.Markers != [3]bool{} && p.tag >= tagLine) | usesDashes.when(stroked && s.Dashed) |
		usesVectorEffect.when(stroked && s.NonScalingStroke) | usesPaintOrder.when(stroked && s.StrokeFirst && p.fill.Present)
	return nil
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(float64(c.A) * opacity))
	return c
}

func (b *builder) paintOf(p *part, s *style.Style, paint style.Paint, opacity float64) (Paint, error) {
	switch b.tree.Name(paint.Server) {
	case "linearGradient", "radialGradient":
		p.omitted |= usesGradient
		mean, err := b.gradientColor(paint.Server, 0)
		return Paint{faded(mean, opacity), true}, err
	case "pattern":
		p.omitted |= usesPattern
	}
	return Paint{faded(s.Plain(paint), opacity), paint.Present}, nil
}

// gradientColor returns the mean of a gradient's stops, which may be those of another that it links to.
func (b *builder) gradientColor(gradient xmltree.ID, links int) (color.NRGBA, error) {
	const maxLinks = 32
	mean, known := b.gradients[gradient]
	if known || links == maxLinks {
		return mean, nil
	}
	var own, stop style.Style
	if err := b.styles.Compute(&own, style.Initial(), gradient, 0); err != nil {
		return mean, err
	}
	var red, green, blue, alpha, stops int64
	for child := range b.tree.Children(gradient) {
		if b.tree.Name(child) != "stop" {
			continue
		}
		if err := b.styles.Compute(&stop, &own, child, 0); err != nil {
			return mean, err
		}
		c := faded(stop.Plain(stop.StopColor), stop.StopOpacity)
		weight := int64(c.A)
		red, green, blue = red+weight*int64(c.R), green+weight*int64(c.G), blue+weight*int64(c.B)
		alpha += weight
		stops++
	}
	var err error
	b.gradients[gradient] = mean
	if alpha > 0 {
		mean = color.NRGBA{R: uint8(red / alpha), G: uint8(green / alpha), B: uint8(blue / alpha), A: uint8(alpha / stops)}
	} else if stops == 0 && own.Href.Target != xmltree.NoID {
		mean, err = b.gradientColor(own.Href.Target, links+1)
	}
	b.gradients[gradient] = mean
	return mean, err
}
