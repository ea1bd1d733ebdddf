package ebitengine_test

import (
	"image/color"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func TestADrawerWithTheOptionsItIsGivenLooksLikeASprite(t *testing.T) {
	needScreen(t)
	for _, turn := range []float32{0, 0.5} {
		s := newStage()
		s.Textures = []*ebiten.Image{1: greenInRed()}
		s.camera.Viewport = square(4, 4, 56)
		window := s.g.Add(s.g.Root(), affine.Translate(vec(32, 32)).Mul(affine.Rotate(turn)))
		s.scene.SetClip(window, square(-20, -20, 40))
		s.scene.SetAlpha(window, 0.5)
		n := s.box(window, affine.Rotate(-turn).Mul(affine.Translate(vec(-40, -40))).Mul(affine.Scale(vec(2, 2))), square(0, 0, 48))
		s.scene.SetTexture(n, 1)
		s.scene.SetRegion(n, square(0, 0, 48))
		s.scene.SetBlendMode(n, render.BlendAdd)
		s.box(s.g.Root(), affine.Identity(), square(30, 30, 4))
		want := s.picture(blue)
		s.scene.SetContent(n, ebitengine.DrawFunc(func(dst *ebiten.Image, drawn scenegraph.Node, options ebiten.DrawImageOptions) {
			dst.DrawImage(s.Textures[s.scene.Style(drawn).Texture], &options)
		}))
		requireSame(t, want, s.picture(blue))
		assert.Zero(t, s.steadyAllocations(func() {}))
	}
}

func TestADrawerMayUseTheRendererAgain(t *testing.T) {
	needScreen(t)
	s, inner := newStage(), newStage()
	inner.scene.SetTint(inner.box(inner.g.Root(), affine.Identity(), square(0, 0, 40)), render.Tint{G: 1})
	s.scene.SetContent(s.box(s.g.Root(), affine.Identity(), square(0, 0, 40)), ebitengine.DrawFunc(
		func(dst *ebiten.Image, _ scenegraph.Node, _ ebiten.DrawImageOptions) {
			s.Draw(dst, inner.scene, inner.camera)
		}))
	s.box(s.g.Root(), affine.Identity(), square(0, 0, 10))
	assert.Equal(t, map[color.RGBA]int{white: 100, green: 1500, transparent: size*size - 1600}, colorsOf(s.picture(transparent)))
}

type noDrawer struct{}

func (noDrawer) Emit(_ scenegraph.Node, out *render.Emitter) { out.Custom() }

func TestACustomBatchThatNobodyDrawsIsRefused(t *testing.T) {
	s := newStage()
	n := s.box(s.g.Root(), affine.Identity(), square(0, 0, 40))
	s.scene.SetContent(n, noDrawer{})
	assert.PanicsWithValue(t, "ebitengine: node "+n.String()+" asks for a custom batch, but its content, a ebitengine_test.noDrawer, is no Drawer",
		func() { s.Draw(ebiten.NewImage(size, size), s.scene, s.camera) })
}

// group adds a Group with a red box, and a green one that covers a part of it.
func (s *stage) group(parent scenegraph.Node, at affine.Vec) scenegraph.Node {
	n := s.g.Add(parent, affine.Translate(at))
	s.scene.SetContent(n, render.Group{})
	s.scene.SetTint(s.box(n, affine.Identity(), square(0, 0, 20)), render.Tint{R: 1})
	s.scene.SetTint(s.box(n, affine.Identity(), square(10, 10, 20)), render.Tint{G: 1})
	return n
}

func TestAGroupFadesAsAWholeAlsoInsideAnother(t *testing.T) {
	needScreen(t)
	s := newStage()
	outer := s.group(s.g.Root(), vec(0, 0))
	inner := s.group(outer, vec(25, 25))
	s.scene.SetScreenSpace(outer, true)
	s.camera.Pan(vec(500, 0))
	s.scene.SetAlpha(inner, 0.5)
	for _, alpha := range []float32{1, 0.5, 0.1, 0} {
		s.scene.SetAlpha(outer, alpha)
		picture := s.picture(transparent)
		for at, want := range map[int][3]float32{5: {1, 0, 1}, 15: {0, 1, 1}, 27: {0.5, 0.5, 1}, 32: {0.5, 0, 0.5}, 40: {0, 0.5, 0.5}} {
			faded := color.RGBA{R: uint8(255 * alpha * want[0]), G: uint8(255 * alpha * want[1]), A: uint8(255 * alpha * want[2])}
			assert.True(t, near(faded, picture.RGBAAt(at, at)), "with alpha %v, at %d is %v, not %v", alpha, at, picture.RGBAAt(at, at), faded)
		}
	}
	hits := s.scene.Pick(nil, s.camera, vec(5, 5), nil)
	require.Len(t, hits, 1)
	assert.Equal(t, s.g.FirstChild(outer), hits[0].Node)
}

func TestAGroupTakesAShaderAsAWhole(t *testing.T) {
	needScreen(t)
	shadow, err := ebiten.NewShader([]byte(`//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, color vec4) vec4 {
	own := imageSrc0At(src)
	return (own + (1-own.a)*vec4(0, 0, 1, 1)*imageSrc0At(src-4).a) * color
}`))
	require.NoError(t, err)
	s := newStage()
	s.Materials = []ebitengine.Material{1: {Shader: shadow}}
	n := s.group(s.g.Root(), vec(7, 7))
	s.g.SetBounds(n, square(0, 0, 34)) // room for the shadow
	s.scene.SetTexture(n, 1)
	picture := s.picture(transparent)
	assert.Equal(t, []color.RGBA{red, green, blue, transparent},
		[]color.RGBA{picture.RGBAAt(8, 8), picture.RGBAAt(28, 28), picture.RGBAAt(39, 39), picture.RGBAAt(42, 42)})
	assert.Zero(t, s.steadyAllocations(func() {}))
}

func TestADetachedPrefabIsDrawnToAnImageOfItsOwn(t *testing.T) {
	needScreen(t)
	s := newStage()
	s.box(s.g.Root(), affine.Identity(), square(-500, -500, 1000))
	prefab := s.box(s.g.Root(), affine.Translate(vec(300, 0)), square(0, 0, 10))
	s.scene.SetTint(prefab, render.Tint{G: 1})
	s.g.Detach(prefab)
	s.camera.Only = prefab
	s.camera.Fit(square(300, 0, 10), 2)
	assert.Equal(t, map[color.RGBA]int{green: 60 * 60, transparent: size*size - 60*60}, colorsOf(s.picture(transparent)))
}
