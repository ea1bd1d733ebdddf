package ebitengine

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// glyph is one of a label's, with the place that it last had in an atlas.
type glyph struct {
	text.LazyGlyph
	atlas   *ebiten.Image
	region  affine.Rect // with a clear pixel all round, for the filter to fade into
	colored bool
}

// glyphAtlas holds copies of Ebitengine's glyph images, so that one call can draw many.
type glyphAtlas struct {
	image   *ebiten.Image
	regions map[*ebiten.Image]image.Rectangle
	next    image.Point // on the lowest shelf
	bottom  int         // of that shelf
	started int64       // the tick
}

// place copies a glyph into the atlas unless it is there, and reports false if there is no room.
func (a *glyphAtlas) place(g *glyph) bool {
	picture := g.Image()
	region, known := a.regions[picture]
	if !known {
		size := g.ImageBounds.Inset(-1).Size()
		if a.image != nil && a.next.X+size.X > a.image.Bounds().Dx() {
			a.next = image.Pt(0, a.bottom)
		}
		region = image.Rectangle{Min: a.next, Max: a.next.Add(size)}
		if a.image == nil || !region.In(a.image.Bounds()) {
			return false
		}
		if picture != nil {
			var options ebiten.DrawImageOptions
			options.GeoM.Translate(float64(region.Min.X+1), float64(region.Min.Y+1))
			a.image.DrawImage(picture, &options)
		}
		a.regions[picture], a.next.X, a.bottom = region, region.Max.X, max(a.bottom, region.Max.Y)
	}
	g.atlas, g.region, g.colored = a.image, Rect(region), g.Colored()
	return true
}

// restart empties the atlas, and makes it larger if it was filled within one tick or is too small for a glyph.
func (a *glyphAtlas) restart(g *glyph) {
	const largest = 4096
	side := 512
	if a.image != nil {
		side = a.image.Bounds().Dx()
		if a.started == ebiten.Tick() {
			side = min(2*side, largest)
		}
		a.image.Deallocate()
	}
	for size := g.ImageBounds.Inset(-1).Size(); side < min(max(size.X, size.Y), largest); {
		side *= 2
	}
	*a = glyphAtlas{
		image:   ebiten.NewImageWithOptions(image.Rect(0, 0, side, side), &ebiten.NewImageOptions{Unmanaged: true}),
		regions: map[*ebiten.Image]image.Rectangle{}, started: ebiten.Tick(),
	}
}

// labelsAtStart returns how many of the batches, from the first on, are labels that one call can draw.
func labelsAtStart(mesh *render.Mesh, batches []render.Batch) int {
	for i := range batches {
		b := &batches[i]
		if !isCustom(b) || b.Clip != batches[0].Clip || b.BlendMode != batches[0].BlendMode {
			return i
		}
		if _, ok := mesh.Customs[b.Custom].Content.(*labelContent); !ok {
			return i
		}
	}
	return len(batches)
}

func (r *Renderer) drawLabels(to *target, batches []render.Batch) {
	var material Material
	flush := func() { r.flush(to, r.glyphs.image, &material, 0) }
	view := Rect(to.image.Bounds())
	for i := range batches {
		item := &to.mesh.Customs[batches[i].Custom]
		label := item.Content.(*labelContent)
		filter := ebiten.FilterLinear
		if label.scalable == nil {
			filter = ebiten.FilterPixelated
		}
		if filter != material.Filter {
			flush()
			material.Filter = filter
		}
		setting, toScreen := label.seenThrough(item.Matrix)
		if setting == nil {
			continue
		}
		tinted, plain := premultiplied(item.Tint, item.Alpha), premultiplied(noTint, item.Alpha)
		for j := range setting.glyphs {
			g := &setting.glyphs[j]
			box := Rect(g.ImageBounds.Inset(-1))
			if !toScreen.ApplyRect(box).Overlaps(view) {
				continue
			}
			if (g.atlas == nil || g.atlas != r.glyphs.image) && !r.glyphs.place(g) {
				flush()
				r.glyphs.restart(g)
				if !r.glyphs.place(g) {
					continue // No texture can hold it.
				}
			}
			c := tinted
			if g.colored {
				c = plain
			}
			r.triangles.addQuad(&toScreen, box, g.region, c)
		}
	}
	flush()
}

// seenThrough returns the glyphs that suit a node's matrix to the screen, and their own matrix.
// There are none if the node is scaled flat.
func (l *labelContent) seenThrough(m affine.Matrix) (*typesetting, affine.Matrix) {
	onScreen := float64(max(affine.Vec{X: m.A, Y: m.B}.Len(), affine.Vec{X: m.C, Y: m.D}.Len()))
	if !(onScreen > 0) {
		return nil, m
	}
	setting := l.typeset(l.rasterScale(onScreen))
	shrink := float32(1 / setting.scale)
	m.A, m.B, m.C, m.D = m.A*shrink, m.B*shrink, m.C*shrink, m.D*shrink
	if m.B == 0 && m.C == 0 { // Upright text is sharpest on whole pixels.
		m.TX, m.TY = float32(math.Floor(float64(m.TX)+0.5)), float32(math.Floor(float64(m.TY)+0.5))
	}
	return setting, m
}

var noTint = render.Tint{R: 1, G: 1, B: 1}

// premultiplied returns the colour that a node's vertices would have.
func premultiplied(tint render.Tint, alpha float32) color.RGBA {
	unit := func(share float32) float32 { return min(max(share, 0), 1) }
	channel := func(share float32) uint8 { return uint8(float32(255*unit(share)*unit(alpha)) + 0.5) }
	return color.RGBA{R: channel(tint.R), G: channel(tint.G), B: channel(tint.B), A: channel(1)}
}
