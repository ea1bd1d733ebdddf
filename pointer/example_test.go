package pointer_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// A panel can be dragged, and has a button that closes it.
func Example() {
	g := scenegraph.New()
	scene, camera := render.NewScene(g), render.NewCamera(640, 480)
	panel := g.Add(g.Root(), affine.Translate(affine.Vec{X: 100, Y: 100}))
	g.SetBounds(panel, affine.Rect{Max: affine.Vec{X: 200, Y: 100}})
	button := g.Add(panel, affine.Translate(affine.Vec{X: 180}))
	g.SetBounds(button, affine.Rect{Max: affine.Vec{X: 20, Y: 20}})

	router := pointer.NewRouter(g, scene)
	router.On(panel, pointer.Drag, pointer.MoveNode)
	router.On(button, pointer.Enter|pointer.Leave, func(e *pointer.Event) { fmt.Println(e.Kind, "at", e.Local) })
	router.On(button, pointer.Click, func(*pointer.Event) {
		fmt.Println("closed at", g.Position(panel))
		g.Remove(panel)
	})

	// A window library gives one of these in each frame.
	for _, mouse := range []pointer.State{
		{At: affine.Vec{X: 110, Y: 110}, Buttons: pointer.Primary},
		{At: affine.Vec{X: 160, Y: 130}, Buttons: pointer.Primary},
		{At: affine.Vec{X: 160, Y: 130}},
		{At: affine.Vec{X: 340, Y: 125}, Buttons: pointer.Primary},
		{At: affine.Vec{X: 340, Y: 125}},
	} {
		router.Update([]pointer.State{mouse}, camera)
	}
	// Output:
	// enter at {10 5}
	// closed at {150 120}
}
