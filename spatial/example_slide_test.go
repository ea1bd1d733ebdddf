package spatial_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

func ExampleIndex_Slide() {
	const heroes, walls spatial.Layers = 1, 2
	g := scenegraph.New()
	index := spatial.NewIndex(g)
	hero, wall := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Translate(affine.Vec{X: 20}))
	index.Set(wall, spatial.Filter{Layer: walls, Mask: heroes})
	index.SetShape(wall, spatial.Box(affine.Rect{Min: affine.Vec{Y: -100}, Max: affine.Vec{X: 1, Y: 100}}))

	index.Set(hero, spatial.Filter{Layer: heroes, Mask: walls})
	index.SetShape(hero, spatial.Circle(affine.Vec{}, 8))
	step := index.Slide(hero, affine.Vec{X: 50, Y: 30}, walls)
	g.SetPosition(hero, g.Position(hero).Add(step))

	fmt.Printf("%.1f\n", g.Position(hero))
	// Output: {12.0 30.0}
}

// The hero jumps through a ledge from below, and lands on it.
func ExampleIndex_Slide_ledges() {
	const heroes, walls spatial.Layers = 1, 2
	const gravity, dt = 900, 1.0 / 60
	g := scenegraph.New()
	index, ledges := spatial.NewIndex(g), tick.NewTag(tick.NewLoop(g))
	hero, ledge := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Translate(affine.Vec{Y: -40}))
	index.Set(hero, spatial.Filter{Layer: heroes, Mask: walls})
	index.SetShape(hero, spatial.Circle(affine.Vec{}, 8))
	index.Set(ledge, spatial.Filter{Layer: walls, Mask: heroes})
	index.SetShape(ledge, spatial.Box(affine.Rect{Min: affine.Vec{X: -50}, Max: affine.Vec{X: 50, Y: 4}}))
	ledges.Add(ledge)

	fall, standing := float32(-400), false
	for !standing {
		fall += gravity * dt
		standing = false
		step := index.Slide(hero, affine.Vec{Y: fall * dt}, walls, func(hit spatial.Impact) spatial.Response {
			ground := hit.Normal.Y < -0.7
			switch {
			case ledges.Has(hit.Node) && (!ground || hit.Depth > 0.1): // from below, or still inside it
				return spatial.Through
			case ground:
				standing, fall = true, 0
				return spatial.Stop
			}
			return spatial.Along
		})
		g.SetPosition(hero, g.Position(hero).Add(step))
	}
	fmt.Printf("%.1f\n", g.Position(hero))
	// Output: {0.0 -48.0}
}
