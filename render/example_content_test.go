package render_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// fence has a post every 100 units.
type fence struct{}

func (fence) Emit(_ scenegraph.Node, out *render.Emitter) {
	seen := out.View().Intersect(out.Bounds())
	for x := float32(int(seen.Min.X/100) * 100); x < seen.Max.X; x += 100 {
		out.Quad(affine.Rect{Min: affine.Vec{X: x}, Max: affine.Vec{X: x + 10, Y: 40}}, out.Region())
	}
}

func ExampleContent() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	n := g.Add(g.Root(), affine.Identity())
	g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 1e6, Y: 40}})
	scene.SetContent(n, fence{})

	camera := render.NewCamera(800, 600)
	camera.Pan(affine.Vec{X: -5000})
	var mesh render.Mesh
	scene.Quads(&mesh, camera)
	fmt.Println(len(mesh.Vertices)/4, "posts")
	fmt.Println(len(scene.Pick(nil, camera, affine.Vec{X: 105, Y: 20}, nil)), "hit on a post")
	fmt.Println(len(scene.Pick(nil, camera, affine.Vec{X: 150, Y: 20}, nil)), "between two")
	// Output:
	// 8 posts
	// 1 hit on a post
	// 0 between two
}

func ExampleTileLayer() {
	size := affine.Vec{X: 16, Y: 16}
	grass, wave := affine.Rect{Max: size}, affine.Rect{Min: affine.Vec{X: 16}, Max: affine.Vec{X: 32, Y: 16}}
	set, err := render.NewTileset(size, []render.Tile{
		{Region: grass},
		{Region: wave, Frames: []render.Frame{{Tile: 2, Duration: 0.5}, {Tile: 1, Duration: 0.5}}},
	})
	if err != nil {
		panic(err)
	}
	layer := &render.TileLayer{Tileset: set, Columns: 2, Cells: []uint32{1, 0, 2, 1 | render.FlipHorizontal}}

	g := scenegraph.New()
	scene := render.NewScene(g)
	ground := g.Add(g.Root(), affine.Identity())
	g.SetBounds(ground, layer.Bounds())
	scene.SetContent(ground, layer)

	var list render.List
	scene.Draw(&list, render.NewCamera(800, 600))
	for _, item := range list.Items {
		fmt.Println(item.Bounds.Min, "shows u from", item.Region.Min.X, "to", item.Region.Max.X)
	}
	// Output:
	// {0 0} shows u from 0 to 16
	// {0 16} shows u from 16 to 32
	// {16 16} shows u from 16 to 0
}
