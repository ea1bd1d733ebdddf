package main

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/downhill/downhill/affine"
)

// font writes the HUD's few words. For more than that, use Ebitengine's package text.
type font struct {
	face   xfont.Face
	glyphs map[rune]*ebiten.Image
}

func newFont() *font {
	// The font is built in, so neither can fail.
	parsed, _ := opentype.Parse(gomedium.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 15, DPI: 72, Hinting: xfont.HintingFull})
	return &font{face, map[rune]*ebiten.Image{}}
}

func (f *font) width(text string) float32 { return float32(xfont.MeasureString(f.face, text).Round()) }

// draw writes text with the left end of its baseline at a point.
func (f *font) draw(screen *ebiten.Image, text string, at affine.Vec, c color.Color) {
	const cell, originX, originY = 24, 2, 18
	var options ebiten.DrawImageOptions
	options.ColorScale.ScaleWithColor(c)
	options.GeoM.Translate(float64(int(at.X)-originX), float64(int(at.Y)-originY))
	for _, r := range text {
		if f.glyphs[r] == nil {
			picture := image.NewRGBA(image.Rect(0, 0, cell, cell))
			pen := xfont.Drawer{Dst: picture, Src: image.White, Face: f.face, Dot: fixed.P(originX, originY)}
			pen.DrawString(string(r))
			f.glyphs[r] = ebiten.NewImageFromImage(picture)
		}
		screen.DrawImage(f.glyphs[r], &options)
		advance, _ := f.face.GlyphAdvance(r)
		options.GeoM.Translate(float64(advance.Round()), 0)
	}
}
