package ebitengine

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Label is text that a node shows, see [SetLabel].
type Label struct {
	Text string
	// Face gives the size in the node's own units. A [text.GoTextFace] is rasterized at the size
	// that it has on the screen, up to 512 pixels, and so stays sharp. Any other is scaled as a picture.
	Face text.Face
	// Layout aligns the text to the node's origin. A LineSpacing of 0 is the face's own.
	Layout text.LayoutOptions
}

// SetLabel makes a label n's content, and sets n's bounds to the box around it. The text is
// white, so n's tint is its colour. It is sorted, clipped, faded and picked as a sprite is, and
// labels that follow each other in the order are drawn by one call.
//
// Setting the label that n has already costs next to nothing. Clones and snapshots carry a
// label, and files do not. SetLabel panics if there is no face.
func SetLabel(scene *render.Scene, n scenegraph.Node, label Label) {
	if label.Face == nil {
		panic("ebitengine: SetLabel: the label has no Face")
	}
	content, isLabel := scene.Content(n).(*labelContent)
	if isLabel && content.given == label && !content.faceChanged() {
		return
	}
	content = newLabelContent(label)
	scene.SetContent(n, content)
	scene.Graph().SetBounds(n, content.bounds())
}

// labelContent always shows the same, so that snapshots can share it.
type labelContent struct {
	given    Label
	scalable *text.GoTextFace // a copy of the face, if it is one
	spacing  float64
	settings []typesetting // for the last few scales, the latest last
}

// typesetting is a label's glyphs, at so many pixels to a unit of its node.
type typesetting struct {
	scale  float64
	glyphs []glyph
}

func newLabelContent(label Label) *labelContent {
	l := &labelContent{given: label, spacing: label.Layout.LineSpacing}
	if face, ok := label.Face.(*text.GoTextFace); ok {
		own := *face
		l.scalable = &own
	}
	if m := label.Face.Metrics(); l.spacing == 0 {
		l.spacing = m.HAscent + m.HDescent + m.HLineGap
	}
	return l
}

func (l *labelContent) faceChanged() bool {
	face, ok := l.given.Face.(*text.GoTextFace)
	return ok && (face.Source != l.scalable.Source || face.Size != l.scalable.Size || face.Direction != l.scalable.Direction)
}

func (*labelContent) Emit(_ scenegraph.Node, out *render.Emitter) { out.Custom() }

// bounds returns the box around the glyphs' pictures, or an empty one.
func (l *labelContent) bounds() affine.Rect {
	const fewestPixels = 8 // A face may be smaller than a unit, in a world that is measured in tiles.
	scale := 1.0
	if l.scalable != nil && l.scalable.Size > 0 {
		scale = max(1, fewestPixels/l.scalable.Size)
	}
	var box image.Rectangle
	for _, g := range l.typeset(scale).glyphs {
		box = box.Union(g.ImageBounds.Inset(-1)) // At another scale they are rounded differently.
	}
	pixels, shrink := Rect(box), float32(1/scale)
	return affine.Rect{Min: pixels.Min.Mul(shrink), Max: pixels.Max.Mul(shrink)}
}

// rasterScale returns the scale at which to rasterize for one on the screen. Ebitengine keeps
// glyphs for every size that it has seen, so a smooth zoom is rounded to 32 sizes for each doubling.
func (l *labelContent) rasterScale(onScreen float64) float64 {
	const smallest, largest, steps = 4, 512, 32
	if l.scalable == nil || !(l.scalable.Size > 0) {
		return 1
	}
	size := min(max(onScreen*l.scalable.Size, smallest), largest)
	if quarters := math.Round(4 * onScreen); math.Abs(quarters/4*l.scalable.Size-size) < 1e-3 {
		return quarters / 4 // as on dense screens
	}
	fraction, exponent := math.Frexp(size)
	return math.Ldexp(math.Round(fraction*2*steps)/(2*steps), exponent) / l.scalable.Size
}

func (l *labelContent) typeset(scale float64) *typesetting {
	const kept = 4 // for several cameras, and clones of other sizes
	for i := range l.settings {
		if l.settings[i].scale == scale {
			return &l.settings[i]
		}
	}
	face, layout := l.given.Face, l.given.Layout
	if l.scalable != nil {
		scaled := *l.scalable
		scaled.Size *= scale
		face = &scaled
	}
	layout.LineSpacing = l.spacing * scale
	setting := typesetting{scale: scale}
	for _, g := range text.AppendLazyGlyphs(nil, l.given.Text, face, &layout) {
		if !g.ImageBounds.Empty() {
			setting.glyphs = append(setting.glyphs, glyph{LazyGlyph: g})
		}
	}
	l.settings = append(slices.Delete(l.settings, 0, len(l.settings)/kept), setting)
	return &l.settings[len(l.settings)-1]
}
