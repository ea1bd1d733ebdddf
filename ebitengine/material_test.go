package ebitengine_test

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/render"
)

var (
	transparent, white = color.RGBA{}, color.RGBA{255, 255, 255, 255}
	red, green, blue   = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	filters            = []ebiten.Filter{ebiten.FilterNearest, ebiten.FilterLinear, ebiten.FilterPixelated}
)

func textureOf(side int, at func(x, y int) color.RGBA) *ebiten.Image {
	pixels := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		pixels.SetRGBA(i%side, i/side, at(i%side, i/side))
	}
	return ebiten.NewImageFromImage(pixels)
}

// greenInRed is an atlas of three tiles by three, of which the middle one is green.
func greenInRed() *ebiten.Image {
	return textureOf(48, func(x, y int) color.RGBA {
		if x/16 == 1 && y/16 == 1 {
			return green
		}
		return red
	})
}

func colorsOf(picture *image.RGBA) map[color.RGBA]int {
	counts := map[color.RGBA]int{}
	for i := range picture.Rect.Dx() * picture.Rect.Dy() {
		counts[picture.RGBAAt(picture.Rect.Min.X+i%picture.Rect.Dx(), picture.Rect.Min.Y+i/picture.Rect.Dx())]++
	}
	return counts
}

func TestNoNeighbourInTheAtlasShows(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.size, s.Textures = 201, []*ebiten.Image{greenInRed()}
	s.camera.Viewport, s.camera.Center = square(0, 0, 201), vec(150, 150)
	floor := s.g.Add(s.g.Root(), affine.Identity())
	s.scene.SetYSort(floor, true)
	s.scene.SetClip(floor, square(8, 8, 300))
	for i := range 400 {
		s.scene.SetRegion(s.box(floor, affine.Translate(vec(float32(i/20*16), float32(i%20*16))), square(0, 0, 16)), square(16, 16, 16))
	}
	for _, filter := range filters {
		s.Materials = []ebitengine.Material{{Filter: filter}}
		for _, view := range [][2]float32{{3, 0}, {1, 0}, {0.75, 0}, {1.37, 0}, {2.5, 0.6}} {
			s.camera.Zoom, s.camera.Rotation = view[0], view[1]
			assert.Equal(t, map[color.RGBA]int{green: 201 * 201}, colorsOf(s.picture(transparent)), "filter %v, zoom and rotation %v", filter, view)
		}
	}
}

func TestNoNeighbourShowsInTheMipmapsOfATileSheet(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.Textures, s.Materials = []*ebiten.Image{greenInRed()}, []ebitengine.Material{{Filter: ebiten.FilterLinear, Mipmaps: true}}
	set, err := render.NewTileset(vec(16, 16), []render.Tile{{Region: square(16, 16, 16)}})
	require.NoError(t, err)
	layer := &render.TileLayer{Tileset: set, Columns: 100, Cells: slices.Repeat([]uint32{1, 1 | render.FlipDiagonal, 1 | render.FlipVertical}, 3400)}
	s.scene.SetContent(s.box(s.g.Root(), affine.Identity(), layer.Bounds()), layer)
	for _, view := range [][2]float32{{0.5, 0}, {0.49, 0}, {0.4, 0}, {0.3, 0.6}, {0.24, 0}, {0.2, 0.3}, {0.1, 0}, {0.07, 0}} {
		s.camera.Center, s.camera.Zoom, s.camera.Rotation = vec(803, 801), view[0], view[1]
		for c := range colorsOf(s.picture(transparent)) {
			require.True(t, near(green, c), "%v at the zoom and rotation %v", c, view)
		}
	}
}

func TestARegionLargerThanItsImageShowsNoOtherImage(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.Textures = []*ebiten.Image{greenInRed().SubImage(image.Rect(16, 16, 32, 32)).(*ebiten.Image)}
	n := s.box(s.g.Root(), affine.Identity(), square(0, 0, size))
	for _, region := range []affine.Rect{square(0, 0, 48), square(-300, -300, 900), square(40, 0, 4), square(16, 16, 0)} {
		s.scene.SetRegion(n, region)
		for _, material := range []ebitengine.Material{{}, {Filter: ebiten.FilterLinear}, {Filter: ebiten.FilterLinear, Mipmaps: true}} {
			s.Materials = []ebitengine.Material{material}
			assert.Equal(t, map[color.RGBA]int{green: size * size}, colorsOf(s.picture(transparent)), "%v, %+v", region, material)
		}
	}
}

func TestInsideARegionTheFiltersAreThoseOfDrawImage(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.Textures = []*ebiten.Image{textureOf(16, func(x, y int) color.RGBA { return color.RGBA{uint8(x * x * 37), uint8(y * 91), uint8(x * y * 13), 255} })}
	s.scene.SetRegion(s.box(s.g.Root(), affine.Identity(), square(-8, -8, 86)), square(0, 0, 16))
	for _, filter := range filters {
		s.Materials = []ebitengine.Material{{Filter: filter}}
		options := ebiten.DrawImageOptions{Filter: filter}
		options.GeoM.Scale(86.0/16, 86.0/16)
		options.GeoM.Translate(-8, -8)
		got, want := s.picture(transparent), paint(size, transparent, func(screen *ebiten.Image) { screen.DrawImage(s.Textures[0], &options) })
		for i := range size * size {
			x, y := i%size, i/size
			between := filter == ebiten.FilterNearest && (x%43 == 13 || y%43 == 13) // Those centres lie between two texels.
			require.True(t, between || near(want.RGBAAt(x, y), got.RGBAAt(x, y)), "filter %v at (%d, %d)", filter, x, y)
		}
	}
}

// stripes is half white. The middle of each eight columns, which a plain filter reads at an eighth of the size, is black.
func stripes() *ebiten.Image {
	return textureOf(64, func(x, _ int) color.RGBA {
		if x%8 < 2 || x%8 >= 6 {
			return white
		}
		return color.RGBA{A: 255}
	})
}

func TestMipmapsSmoothWhatIsSmallBesideWhatIsNot(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.Textures = []*ebiten.Image{stripes()}
	for _, bounds := range []affine.Rect{square(0, 0, 8), square(0, 20, 64), square(10, 0, 8)} {
		s.scene.SetRegion(s.box(s.g.Root(), affine.Identity(), bounds), square(0, 0, 64))
	}
	s.Materials = []ebitengine.Material{{Filter: ebiten.FilterLinear}}
	assert.Zero(t, s.picture(transparent).RGBAAt(4, 4).R)
	for _, filter := range filters {
		s.Materials = []ebitengine.Material{{Filter: filter, Mipmaps: true}}
		picture := s.picture(transparent)
		assert.InDelta(t, 128, picture.RGBAAt(4, 4).R, 8)
		assert.InDelta(t, 128, picture.RGBAAt(14, 4).R, 8)
		assert.Equal(t, []uint8{255, 0}, []uint8{picture.RGBAAt(1, 30).R, picture.RGBAAt(2, 30).R})
	}
}

func TestAnImageRepeatsWithAndWithoutMipmaps(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.Textures = []*ebiten.Image{greenInRed().SubImage(image.Rect(16, 16, 48, 48)).(*ebiten.Image), stripes()}
	s.Materials = []ebitengine.Material{{Repeat: true}, {Repeat: true, Mipmaps: true}}
	n := s.box(s.g.Root(), affine.Identity(), square(0, 0, size))
	s.scene.SetRegion(n, square(16-64, 16, 128))
	picture := s.picture(transparent)
	assert.Equal(t, map[color.RGBA]int{green: size * size / 4, red: size * size * 3 / 4}, colorsOf(picture))
	assert.Equal(t, []color.RGBA{green, red, green}, []color.RGBA{picture.RGBAAt(7, 7), picture.RGBAAt(8, 7), picture.RGBAAt(48, 16)})

	s.scene.SetTexture(n, 1)
	s.scene.SetRegion(n, square(0, 0, 8*size))
	for c := range colorsOf(s.picture(transparent)) {
		assert.True(t, near(color.RGBA{128, 128, 128, 255}, c), "%v", c)
	}
}

func TestAShaderGetsTheTextureTheColourTheRegionAndItsUniforms(t *testing.T) {
	needScreen(t)
	shader, err := ebiten.NewShader([]byte(`//kage:unit pixels
package main
var Blue float
func Fragment(dst vec4, src vec2, color vec4, toCorners vec4) vec4 {
	across := -toCorners.x / (toCorners.z - toCorners.x)
	return vec4(across, imageSrc0At(src).g*color.g, Blue*imageSrc1At(src).r, 1)
}`))
	require.NoError(t, err)
	s := newStage()
	s.Textures = []*ebiten.Image{1: greenInRed()}
	s.Materials = []ebitengine.Material{1: {
		Shader: shader, Uniforms: map[string]any{"Blue": 0.25}, Images: [3]*ebiten.Image{textureOf(48, func(int, int) color.RGBA { return red })},
	}}
	n := s.box(s.g.Root(), affine.Identity(), square(0, 0, size))
	s.scene.SetTexture(n, 1)
	s.scene.SetRegion(n, square(16, 16, 16))
	s.scene.SetAlpha(n, 0.5)
	got := s.picture(transparent).RGBAAt(48, 9)
	assert.True(t, near(color.RGBA{193, 128, 64, 255}, got), "%v", got)
}
