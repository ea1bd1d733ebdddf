package scenegraph_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// A lone leaf that has not turned gets only new offsets, so frames here mostly just move.
func TestMovingWithoutTurningGivesTheBitsOfASweep(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 14))
		graphs := [2]*scenegraph.Graph{
			scenegraph.New(scenegraph.WithWorkers(1+int(seed%2)), scenegraph.WithLockstep(seed)),
			scenegraph.New(scenegraph.WithStrategy(scenegraph.Full), scenegraph.WithLockstep(seed)),
		}
		both := func(edit func(g *scenegraph.Graph)) {
			edit(graphs[0])
			edit(graphs[1])
		}
		point := func() affine.Vec { return affine.Vec{X: r.Float32(), Y: -r.Float32()} }
		nodes := []scenegraph.Node{graphs[0].Root()}
		add := func(parent scenegraph.Node) {
			local := affine.Pose{Position: point(), Rotation: r.Float32(), Scale: affine.Vec{X: 1, Y: 1.01}}.Matrix()
			graphs[1].Add(parent, local)
			nodes = append(nodes, graphs[0].Add(parent, local))
		}
		for i := range 1500 {
			add(nodes[min(1, i%(10+int(seed)*9))*(len(nodes)-1-r.IntN(min(len(nodes), 1+int(seed%3))))])
		}
		for range 40 {
			for range 1 + r.IntN(1<<r.IntN(10)) {
				n, to := nodes[r.IntN(len(nodes))], point()
				both(func(g *scenegraph.Graph) { g.SetPosition(n, to) })
			}
			for range r.IntN(3) {
				n, other, to := nodes[1+r.IntN(len(nodes)-1)], nodes[r.IntN(len(nodes))], point()
				switch r.IntN(6) {
				case 0:
					both(func(g *scenegraph.Graph) { g.SetRotation(n, to.X) })
				case 1:
					both(func(g *scenegraph.Graph) { g.SetPivot(n, to) })
				case 2:
					both(func(g *scenegraph.Graph) { _ = g.Reparent(n, other) }) // A cycle changes nothing.
				case 3:
					both(func(g *scenegraph.Graph) { g.SetInherit(n, scenegraph.Inherit(seed%3)) })
				case 4:
					add(n)
				default:
					graphs[0].WorldPosition(n)
				}
			}
			both(func(g *scenegraph.Graph) { g.Update() })
			for _, n := range nodes {
				if got, want := graphs[0].World(n), graphs[1].World(n); got != want {
					require.Equal(t, want, got, "seed %d", seed)
				}
			}
		}
	}
}
