package ebitengine_test

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	picture := ebiten.NewImage(32, 16)
	renderer := ebitengine.Renderer{Textures: []*ebiten.Image{1: picture}}

	sprite := g.Add(g.Root(), affine.Translate(affine.Vec{X: 100, Y: 50}))
	g.SetBounds(sprite, ebitengine.Rect(picture.Bounds()))
	scene.SetTexture(sprite, 1)
	scene.SetRegion(sprite, ebitengine.Rect(picture.Bounds()))

	screen := ebiten.NewImage(640, 480) // A game's Draw is given one.
	renderer.Draw(screen, scene, render.NewCamera(640, 480))
	fmt.Println(g.WorldBounds(sprite))
	// Output: {{100 50} {132 66}} true
}
