package paint

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// painted returns a picture of a square texture on a quad of its own size.
func painted(t *testing.T, texture *image.RGBA, background color.Color, style func(*render.Scene, scenegraph.Node)) *image.RGBA {
	t.Helper()
	g := scenegraph.New()
	scene, n := render.NewScene(g), g.Add(g.Root(), affine.Identity())
	box := affine.Rect{Max: affine.Vec{X: float32(texture.Rect.Dx()), Y: float32(texture.Rect.Dy())}}
	g.SetBounds(n, box)
	scene.SetRegion(n, box)
	style(scene, n)
	picture, err := Scene(t.Context(), scene, box, 1, func(uint32) (*image.RGBA, error) { return texture, nil }, background)
	require.NoError(t, err)
	return picture
}

func TestAQuadAtItsOwnSizeCopiesEachPixelOnce(t *testing.T) {
	texture := image.NewRGBA(image.Rect(0, 0, 8, 8))
	for i := range 64 {
		texture.SetRGBA(i%8, i/8, color.RGBA{uint8(i), uint8(100 - i), 7, 100}) // Half clear, so that a pixel painted twice shows.
	}
	assert.Equal(t, texture.Pix, painted(t, texture, color.Transparent, func(*render.Scene, scenegraph.Node) {}).Pix)
}

func TestBlendModesAndTintsMixAsDefined(t *testing.T) {
	texture := image.NewRGBA(image.Rect(0, 0, 1, 1))
	texture.SetRGBA(0, 0, color.RGBA{102, 102, 0, 102})
	for mode, want := range map[render.BlendMode]color.RGBA{
		render.BlendNormal:   {222, 120, 120, 255},
		render.BlendAdd:      {255, 200, 200, 255},
		render.BlendMultiply: {200, 120, 120, 255},
		render.BlendScreen:   {222, 200, 200, 255},
		render.BlendErase:    {120, 120, 120, 153},
	} {
		picture := painted(t, texture, color.Gray{200}, func(scene *render.Scene, n scenegraph.Node) {
			scene.SetBlendMode(n, mode)
			scene.SetTint(n, render.Tint{R: 1})
		})
		assert.Equal(t, want, picture.RGBAAt(0, 0), mode)
	}
}
