package scenegraph_test

import (
	"fmt"
	"math"
	"os"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	g := scenegraph.New()
	shoulder := g.Add(g.Root(), affine.Translate(affine.Vec{X: 100, Y: 50}))
	elbow := g.Add(shoulder, affine.Translate(affine.Vec{X: 20}))
	hand := g.Add(elbow, affine.Translate(affine.Vec{X: 10}))

	g.SetRotation(elbow, math.Pi/2)
	g.Update()
	fmt.Println(g.WorldPosition(hand))
	// Output: {120 60}
}

func ExampleWatcher() {
	g := scenegraph.New()
	names := scenegraph.NewColumn[string](g)
	cart := g.Add(g.Root(), affine.Identity())
	names.Set(cart, "cart")
	names.Set(g.Add(cart, affine.Identity()), "wheel")
	names.Set(g.Add(g.Root(), affine.Identity()), "tree")

	watcher := scenegraph.NewWatcher(g)
	defer watcher.Close()
	fmt.Println(len(watcher.Changes().Added), "to upload at first")

	g.SetPosition(cart, affine.Vec{X: 5})
	for _, n := range watcher.Changes().Moved {
		fmt.Println(names.Get(n), "moved to", g.WorldPosition(n))
	}
	// Output:
	// 4 to upload at first
	// cart moved to {5 0}
	// wheel moved to {5 0}
}

func ExampleGraph_Clone() {
	g := scenegraph.New()
	names := scenegraph.NewColumn[string](g)
	prefab := g.Add(g.Root(), affine.Identity())
	names.Set(prefab, "tank")
	names.Set(g.Add(prefab, affine.Translate(affine.Vec{Y: 3})), "turret")
	g.Detach(prefab)

	tank := g.Clone(prefab, g.Root(), func(original, clone scenegraph.Node) {
		names.Set(clone, names.Get(original))
	})
	g.SetPosition(tank, affine.Vec{X: 40})
	if err := scenegraph.Dump(os.Stdout, g, g.Root(), names.Get); err != nil {
		fmt.Println(err)
	}
	// Output:
	// 0 at (0, 0) → world (0, 0)
	//   3 "tank" at (40, 0) → world (40, 0)
	//     4 "turret" at (0, 3) → world (40, 3)
}
