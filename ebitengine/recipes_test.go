package ebitengine_test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// The page's picture comes from: go test -run Recipe -sheet ../docs/images/recipes.png
var sheetPath = flag.String("sheet", "", "write the recipes' pictures to this PNG file")

func TestTheRecipesOnThePageAreThoseInThisFile(t *testing.T) {
	page, err := os.ReadFile("../docs/recipes.md")
	require.NoError(t, err)
	source, err := os.ReadFile("recipes_test.go")
	require.NoError(t, err)
	unindent := strings.NewReplacer("\t", "")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.GreaterOrEqual(t, len(blocks), len(recipes))
	for _, block := range blocks {
		if !strings.Contains(unindent.Replace(string(source)), unindent.Replace(block[1])) {
			t.Errorf("no test has this:\n%s", block[1])
		}
	}
}

func vec(x, y float32) affine.Vec { return affine.Vec{X: x, Y: y} }

func box(x, y, width, height float32) affine.Rect {
	return affine.Rect{Min: vec(x, y), Max: vec(x+width, y+height)}
}

const recipeSize = 160

var paper = color.RGBA{R: 40, G: 44, B: 64, A: 255}

// trial is what a recipe starts from. Texture 1 is a sheet of four by four tiles of 16 pixels.
type trial struct {
	*testing.T
	*stage
}

var recipes = []func(s trial, g *scenegraph.Graph, scene *render.Scene, renderer *ebitengine.Renderer){
	tileMap, spriteSheet, nameLabels, hitFlash, fadingGroup, scrollingDialog, particles, hitArea, cameraLimits, deviceScale,
}

func TestEachRecipeShowsWhatItPromises(t *testing.T) {
	needScreen(t)
	const columns, pitch = 5, recipeSize + 4
	sheet := image.NewRGBA(image.Rect(0, 0, columns*pitch-4, 2*pitch-4))
	for i, recipe := range recipes {
		s := trial{t, newStage()}
		s.size, s.camera, s.Textures = recipeSize, render.NewCamera(recipeSize, recipeSize), []*ebiten.Image{1: tileSheet()}
		recipe(s, s.g, s.scene, &s.Renderer)
		draw.Draw(sheet, image.Rect(0, 0, recipeSize, recipeSize).Add(image.Pt(i%columns*pitch, i/columns*pitch)), s.picture(paper), image.Point{}, draw.Src)
	}
	if *sheetPath != "" {
		var file bytes.Buffer
		require.NoError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, sheet))
		require.NoError(t, os.WriteFile(*sheetPath, file.Bytes(), 0o644))
	}
}

var grass, water, gold, brick = color.RGBA{110, 190, 90, 255}, color.RGBA{60, 140, 210, 255}, color.RGBA{250, 200, 70, 255}, color.RGBA{220, 80, 70, 255}

// tileSheet has in its first row grass, water, grass with an arrow that points right, and a ball.
// Below are the arrow alone, trimmed, and the same turned clockwise.
func tileSheet() *ebiten.Image {
	inArrow := func(x, y int) bool { // of 12 by 8, with a barb on top only
		return x >= 0 && x < 12 && y >= 0 && y < 8 && (y >= 5 || x >= 5 && x <= y+5)
	}
	return textureOf(64, func(x, y int) color.RGBA {
		switch tile := y/16*4 + x/16; {
		case tile == 2 && inArrow(x-34, y-4), tile == 4 && inArrow(x, y-16), tile == 5 && inArrow(y-16, 23-x):
			return gold
		case tile == 0 || tile == 2:
			return grass
		case tile == 1:
			return water
		case tile == 3 && math.Hypot(float64(x)-55.5, float64(y)-7.5) < 7.5:
			return brick
		}
		return transparent
	})
}

func (s trial) ball(parent scenegraph.Node, at affine.Vec, radius float32) scenegraph.Node {
	n := s.box(parent, affine.Translate(at), square(-radius, -radius, 2*radius))
	s.scene.SetTexture(n, 1)
	s.scene.SetRegion(n, square(48, 0, 16))
	return n
}

func (s trial) shows(want color.RGBA, x, y int) {
	s.Helper()
	got := s.picture(paper).RGBAAt(x, y)
	assert.True(s, near(want, got), "at (%d, %d) is %v, not %v", x, y, got, want)
}

func (s trial) hasTextIn(area image.Rectangle) bool {
	return len(colorsOf(s.picture(paper).SubImage(area).(*image.RGBA))) > 10
}

// island stands for what a user's loader returns.
func island() (level struct {
	Width int
	Data  []uint32
}) {
	level.Width, level.Data = 20, make([]uint32, 400)
	for i := range level.Data {
		level.Data[i] = 1 + min(1, uint32(math.Hypot(float64(i%20)-9.5, float64(i/20)-9.5)/9))
	}
	level.Data[126], level.Data[127], level.Data[128] = 3, 3|render.FlipHorizontal, 3|render.FlipHorizontal|render.FlipDiagonal
	return level
}

func tileMap(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	level := island()
	tiles := make([]render.Tile, 16) // The sheet has four in a row. In a cell, they count from 1.
	for i := range tiles {
		tiles[i].Region = box(float32(i%4*16), float32(i/4*16), 16, 16)
	}
	set, err := render.NewTileset(vec(16, 16), tiles)
	if err != nil {
		panic(err)
	}
	layer := &render.TileLayer{Tileset: set, Columns: level.Width, Cells: level.Data}
	ground := g.Add(g.Root(), affine.Identity())
	g.SetBounds(ground, layer.Bounds())
	scene.SetTexture(ground, 1)
	scene.SetContent(ground, layer)

	s.shows(water, 5, 5)
	s.shows(gold, 6*16+7, 6*16+4)
	s.shows(gold, 7*16+8, 6*16+4)
	s.shows(grass, 7*16+7, 6*16+4)
}

// frame is an entry of a packer's file.
type frame struct {
	At, Size affine.Vec // in the sheet; Size is before turning
	Offset   affine.Vec // of what is left after trimming, from the sprite's origin
	Turned   bool       // clockwise, in the sheet
}

func (f *frame) Emit(_ scenegraph.Node, out *render.Emitter) {
	size, place := f.Size, affine.Translate(f.Offset)
	if f.Turned {
		size, place = vec(size.Y, size.X), affine.Matrix{B: -1, C: 1, TX: f.Offset.X, TY: f.Offset.Y + size.Y}
	}
	out.SetTransform(place)
	out.Quad(affine.Rect{Max: size}, affine.Rect{Min: f.At, Max: f.At.Add(size)})
}

func spriteSheet(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	frames := []frame{{At: vec(0, 16), Size: vec(12, 8), Offset: vec(2, 4)}, {At: vec(16, 16), Size: vec(12, 8), Offset: vec(2, 4), Turned: true}}
	for step := range frames {
		sprite := g.Add(g.Root(), affine.Translate(vec(40, float32(80*step))).Mul(affine.Scale(vec(5, 5))))
		scene.SetTexture(sprite, 1)
		g.SetBounds(sprite, box(0, 0, 16, 16)) // the size before trimming
		scene.SetContent(sprite, &frames[step%len(frames)])
	}
	picture := s.picture(paper)
	s.shows(gold, 60, 55)
	assert.Equal(s, picture.Pix[:len(picture.Pix)/2], picture.Pix[len(picture.Pix)/2:])
}

func nameLabels(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	face := faceOf(14)
	for i, name := range []string{"Ada", "Grace", "Edsger"} {
		hero := s.ball(g.Root(), vec(float32(35+45*i), float32(50+40*i)), 16)
		g.SetScale(hero, vec(float32(1-i%2*2), 1))
		tag := g.Add(hero, affine.Translate(vec(0, -18)))
		g.SetInherit(tag, scenegraph.InheritPosition) // It does not turn or mirror with the hero.
		scene.SetLayer(tag, 1)                        // All names lie on top, and take one draw call.
		ebitengine.SetLabel(scene, tag, ebitengine.Label{
			Text: name, Face: face, Layout: text.LayoutOptions{PrimaryAlign: text.AlignCenter, SecondaryAlign: text.AlignEnd},
		})
	}
	assert.True(s, s.hasTextIn(image.Rect(60, 56, 100, 72)))
	assert.Equal(s, 2, s.Calls)
}

func hitFlash(s trial, g *scenegraph.Graph, scene *render.Scene, renderer *ebitengine.Renderer) {
	s.ball(g.Root(), vec(45, 80), 30)
	enemy := s.ball(g.Root(), vec(115, 80), 30)
	flash, err := ebiten.NewShader([]byte(`//kage:unit pixels
		package main
		var Amount float
		func Fragment(dst vec4, src vec2, color vec4) vec4 {
			c := imageSrc0At(src) * color
			return mix(c, vec4(c.a), Amount)
		}`))
	if err != nil {
		panic(err)
	}
	renderer.SetTexture(2, renderer.Textures[1])
	renderer.Materials = []ebitengine.Material{2: {Shader: flash, Uniforms: map[string]any{"Amount": 0.8}}}
	scene.SetTexture(enemy, 2) // and 1 again, a few steps later

	s.shows(brick, 45, 80)
	s.shows(color.RGBA{248, 220, 218, 255}, 115, 80)
	s.shows(paper, 88, 53)
}

func fadingGroup(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	ghost := g.Add(g.Root(), affine.Translate(vec(80, 80)))
	s.ball(ghost, vec(0, 20), 40)
	s.scene.SetTint(s.ball(ghost, vec(0, -25), 28), render.Tint{R: 1})
	scene.SetContent(ghost, render.Group{}) // the parent of the parts, or of a figure
	scene.SetAlpha(ghost, 0.5)

	s.shows(color.RGBA{130, 22, 32, 255}, 80, 40)
	s.shows(color.RGBA{130, 22, 32, 255}, 80, 72)
}

func scrollingDialog(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	router, face, story := pointer.NewRouter(g, scene), faceOf(13), "The path led down\nthe hill, past the mill\nand the pond, to\nwhere the old map\nended. Nobody had\ngone further, or none\nhad come back to\ndraw it.\n\nThe end."
	dialog := s.ball(g.Root(), vec(8, 20), 0)
	g.SetBounds(dialog, box(0, 0, 144, 120))
	scene.SetContent(dialog, render.NineSlice{Left: 7, Top: 7, Right: 7, Bottom: 7}) // of its region
	window := g.Add(dialog, affine.Translate(vec(10, 10)))
	scene.SetClip(window, box(0, 0, 124, 100))
	page := g.Add(window, affine.Identity())
	ebitengine.SetLabel(scene, page, ebitengine.Label{Text: story, Face: face})
	router.On(dialog, pointer.Wheel, func(e *pointer.Event) {
		words, _ := g.Bounds(page)
		g.SetPosition(page, vec(0, min(0, max(g.Position(page).Y+20*e.Delta.Y, 100-words.Max.Y))))
	})

	scroll := func(notches float32) float32 {
		router.Update([]pointer.State{{At: vec(80, 80), Wheel: vec(0, notches)}}, s.camera)
		return g.Position(page).Y
	}
	assert.InDelta(s, -50, scroll(-100), 5)
	assert.Zero(s, scroll(100))
	assert.InDelta(s, -20, scroll(-1), 0)
	assert.True(s, s.hasTextIn(image.Rect(18, 30, 140, 50)))
	assert.False(s, s.hasTextIn(image.Rect(18, 0, 140, 30)))
}

type sparks struct{ render.Pieces }

func (s *sparks) Emit(_ scenegraph.Node, out *render.Emitter) {
	if out.Drawing() { // They are not picked.
		out.Quads(&s.Pieces)
	}
}

func particles(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	var places []affine.Vec
	var colors []color.RGBA
	for i := range 400 {
		fade := uint8(255 - i/2)
		places, colors = append(places, vec(float32(i)/6, 0).Rotate(2.4*float32(i))), append(colors, color.RGBA{fade, fade, fade, fade})
	}
	fountain := s.ball(g.Root(), vec(80, 80), 0)
	g.SetBounds(fountain, box(-70, -70, 140, 140)) // as far as they can fly
	scene.SetBlendMode(fountain, render.BlendAdd)
	scene.SetContent(fountain, &sparks{render.Pieces{
		Count: len(places), Positions: places, Colors: colors, // premultiplied
		Bounds: []affine.Rect{box(-3, -3, 6, 6)}, Regions: []affine.Rect{box(48, 0, 16, 16)}, // one for all
	}})

	s.shows(white, 80, 80)
	assert.Equal(s, 1, s.Calls)
	assert.Empty(s, scene.Pick(nil, s.camera, vec(80, 80), nil))
	assert.Zero(s, s.steadyAllocations(func() {}))
}

type unseen struct{}

func (unseen) Emit(_ scenegraph.Node, out *render.Emitter) {
	if !out.Drawing() {
		out.Quad(out.Bounds(), affine.Rect{})
	}
}

func hitArea(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	router, button := pointer.NewRouter(g, scene), s.ball(g.Root(), vec(80, 80), 8)
	router.On(button, pointer.Press, func(e *pointer.Event) { s.box(g.Root(), affine.Translate(e.World), square(-2, -2, 4)) })
	area := g.Add(button, affine.Identity()) // Its events bubble to the button.
	g.SetBounds(area, box(-24, -24, 48, 48))
	scene.SetContent(area, unseen{})

	for i := range 400 { // Each press that the button hears leaves a dot.
		at := vec(float32(4+i%20*8), float32(4+i/20*8))
		router.Update([]pointer.State{{At: at, Buttons: pointer.Primary}, {At: at}}, s.camera)
	}
	s.shows(white, 60, 60)
	s.shows(paper, 64, 64)
	s.shows(paper, 52, 60)
}

func cameraLimits(s trial, g *scenegraph.Graph, scene *render.Scene, renderer *ebitengine.Renderer) {
	tileMap(s, g, scene, renderer)
	hero, level, camera := s.ball(g.Root(), vec(290, 60), 8), square(0, 0, 320), s.camera
	scene.Follow(&camera, hero)
	half, middle := camera.Viewport.Size().Mul(0.5/camera.Zoom), level.Center()
	hold := func(at, low, high, middle float32) float32 { return min(max(at, min(low, middle)), max(high, middle)) }
	camera.Center.X = hold(camera.Center.X, level.Min.X+half.X, level.Max.X-half.X, middle.X)
	camera.Center.Y = hold(camera.Center.Y, level.Min.Y+half.Y, level.Max.Y-half.Y, middle.Y)

	s.camera = camera
	s.shows(brick, 130, 60)
	assert.Zero(s, colorsOf(s.picture(paper))[paper])
}

type game struct {
	graph  *scenegraph.Graph
	camera render.Camera
	hud    scenegraph.Node
}

func (g *game) Layout(width, height int) (int, int) {
	return g.resize(width, height, ebiten.Monitor().DeviceScaleFactor())
}

func (g *game) resize(width, height int, scale float64) (int, int) {
	width, height = int(math.Ceil(float64(width)*scale)), int(math.Ceil(float64(height)*scale))
	g.camera.Viewport, g.camera.Zoom = box(0, 0, float32(width), float32(height)), float32(scale)
	g.graph.SetScale(g.hud, vec(float32(scale), float32(scale))) // It is in screen space, which has no zoom.
	return width, height
}

func deviceScale(s trial, g *scenegraph.Graph, scene *render.Scene, _ *ebitengine.Renderer) {
	s.ball(g.Root(), vec(0, 10), 16)
	window := &game{graph: g, hud: g.Add(g.Root(), affine.Identity())}
	scene.SetScreenSpace(window.hud, true)
	s.label(window.hud, vec(6, 4), "Score: 42", faceOf(14))
	inTick(func() { window.Layout(80, 80) })
	assert.Equal(s, square(0, 0, 80), window.camera.Viewport)
	window.resize(80, 80, 2)
	s.camera = window.camera
	s.shows(brick, 105, 100)
	assert.True(s, s.hasTextIn(image.Rect(100, 10, 140, 40)))
}
