package spatial_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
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
