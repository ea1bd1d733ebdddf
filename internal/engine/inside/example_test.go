package inside_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/inside"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	g := scenegraph.New()
	g.Add(g.Root(), affine.Translate(affine.Vec{X: 3}))
	g.Update()
	fmt.Println(inside.Store(g).World[0].TX[:2])
	// Output: [0 3]
}
