package render_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	names := scenegraph.NewColumn[string](g)
	add := func(name string, x, y float32) {
		n := g.Add(g.Root(), affine.Translate(affine.Vec{X: x, Y: y}))
		g.SetBounds(n, affine.Rect{Min: affine.Vec{X: -20, Y: -60}, Max: affine.Vec{X: 20}})
		names.Set(n, name)
	}
	add("knight", 100, 120)
	add("tree", 110, 100)
	add("castle", 5000, 100)
	scene.SetYSort(g.Root(), true)

	camera := render.NewCamera(800, 600)
	camera.Pan(affine.Vec{X: 50})
	var list render.List
	scene.Draw(&list, camera)
	for _, item := range list.Items {
		fmt.Println("draw the", names.Get(item.Node), "at", item.Matrix.Offset())
	}
	for _, hit := range scene.Pick(nil, camera, affine.Vec{X: 155, Y: 90}, nil) {
		fmt.Println("hit the", names.Get(hit.Node), "at", hit.Local)
	}
	// Output:
	// draw the tree at {160 100}
	// draw the knight at {150 120}
	// hit the knight at {5 -30}
	// hit the tree at {-5 -10}
}

func ExampleScene_Quads() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	sprite := g.Add(g.Root(), affine.Translate(affine.Vec{X: 10, Y: 20}))
	g.SetBounds(sprite, affine.Rect{Max: affine.Vec{X: 16, Y: 8}})
	scene.SetAlpha(g.Root(), 0.5)

	var mesh render.Mesh
	scene.Quads(&mesh, render.NewCamera(800, 600))
	for _, vertex := range mesh.Vertices {
		fmt.Println(vertex)
	}
	fmt.Println(mesh.Indices)
	// Output:
	// {10 20 0 0 {128 128 128 128}}
	// {26 20 1 0 {128 128 128 128}}
	// {26 28 1 1 {128 128 128 128}}
	// {10 28 0 1 {128 128 128 128}}
	// [0 1 2 0 2 3]
}

func ExampleScene_BeginStep() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	ship := g.Add(g.Root(), affine.Identity())

	scene.BeginStep()
	g.SetPosition(ship, affine.Vec{X: 10})

	scene.SetBlend(0.25)
	fmt.Println(scene.ScreenMatrix(render.NewCamera(800, 600), ship).Offset())
	// Output: {2.5 0}
}

// A HUD stays where it is, hills pass slowly, and a minimap shows neither.
func ExampleScene_SetScreenSpace() {
	const scenery = 1
	g := scenegraph.New()
	scene := render.NewScene(g)
	add := func(x float32) scenegraph.Node {
		n := g.Add(g.Root(), affine.Translate(affine.Vec{X: x}))
		g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 50, Y: 50}})
		return n
	}
	hills, _, button := add(300), add(300), add(10)
	scene.SetScroll(hills, affine.Vec{X: 0.5, Y: 1})
	scene.SetScreenSpace(button, true)
	scene.SetGroups(hills, scenery)
	scene.SetGroups(button, scenery)

	camera := render.NewCamera(800, 600)
	camera.Center.X += 200
	minimap := camera
	minimap.Without = scenery
	var list render.List
	for _, camera := range []render.Camera{camera, minimap} {
		scene.Draw(&list, camera)
		var places []float32
		for _, item := range list.Items {
			places = append(places, item.Matrix.TX)
		}
		fmt.Println(places)
	}
	// Output:
	// [200 100 10]
	// [100]
}

func ExampleInstances() {
	g := scenegraph.New()
	scene := render.NewScene(g)
	var sprite scenegraph.Node
	for range 1000 {
		sprite = g.Add(g.Root(), affine.Identity())
		g.SetBounds(sprite, affine.Rect{Max: affine.Vec{X: 16, Y: 16}})
	}
	buffer, camera := render.NewInstances(scene), render.NewCamera(800, 600)
	var gpu []byte
	upload := func() (bytes int) {
		buffer.Update(camera)
		// A real buffer that grows must keep what it holds, or be filled from all of Records.
		gpu = append(gpu, make([]byte, max(0, len(buffer.Records)*render.InstanceSize-len(gpu)))...)
		for _, r := range buffer.Changed {
			bytes += copy(gpu[r.Start*render.InstanceSize:], buffer.Bytes(r))
		}
		return bytes
	}
	upload()

	g.SetPosition(sprite, affine.Vec{X: 5})
	fmt.Println("a sprite moves:", upload(), "bytes")
	camera.Pan(affine.Vec{X: 50})
	fmt.Println("the camera moves:", upload(), "bytes, and", len(buffer.Batches), "draw call with the view", buffer.Batches[0].View.Offset())
	// Output:
	// a sprite moves: 64 bytes
	// the camera moves: 0 bytes, and 1 draw call with the view {50 0}
}
