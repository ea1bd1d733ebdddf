package tick_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// A turret shoots at the nearest rock until none is left.
func Example() {
	const rocks, bullets spatial.Layers = 1, 2
	g := scenegraph.New()
	loop, index := tick.NewLoop(g), spatial.NewIndex(g)
	targets := tick.NewTag(loop)

	spawn := func(at, velocity affine.Vec, radius float32, f spatial.Filter) scenegraph.Node {
		n := g.Add(g.Root(), affine.Translate(at))
		g.SetBounds(n, affine.Rect{Min: affine.Vec{X: -radius, Y: -radius}, Max: affine.Vec{X: radius, Y: radius}})
		index.Set(n, f)
		loop.Set(n, tick.Func(func(n scenegraph.Node, dt float32) {
			g.SetPosition(n, g.Position(n).Add(velocity.Mul(dt)))
			if g.Position(n).Len() > 500 {
				g.Remove(n)
			}
		}))
		return n
	}
	for _, at := range []affine.Vec{{X: 200}, {Y: -300}, {X: -300, Y: 300}} {
		targets.Add(spawn(at, at.Mul(-0.1), 10, spatial.Filter{Layer: rocks, Mask: bullets}))
	}

	var reload float32
	var seen []spatial.Hit
	loop.Set(g.Add(g.Root(), affine.Identity()), tick.Func(func(turret scenegraph.Node, dt float32) {
		at := g.WorldPosition(turret)
		seen = index.Nearest(seen[:0], at, 1, rocks)
		reload -= dt
		if reload <= 0 && len(seen) > 0 {
			aim := g.WorldPosition(seen[0].Node).Sub(at)
			spawn(at, aim.Mul(400/aim.Len()), 2, spatial.Filter{Layer: bullets, Mask: rocks})
			reload = 1
		}
	}))

	for frame := 1; targets.Len() > 0; frame++ {
		loop.Tick(1.0 / 64)
		for _, c := range index.Contacts() {
			if c.Phase == spatial.Enter {
				g.Remove(c.A)
				g.Remove(c.B)
				fmt.Printf("frame %d: a hit, %d left\n", frame, targets.Len())
			}
		}
		g.Update() // Draw after this.
	}
	// Output:
	// frame 30: a hit, 2 left
	// frame 104: a hit, 1 left
	// frame 176: a hit, 0 left
}
