package bench_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

func BenchmarkHeap(b *testing.B) {
	for _, shape := range append(shapes.All(), shapes.SingleChain) {
		b.Run(fmt.Sprintf("shape=%v/n=%d", shape, million), func(b *testing.B) {
			scene := shape.Scene(million)
			before := liveHeap()
			var g *scenegraph.Graph
			for b.Loop() {
				g, _ = scene.Build()
			}
			report(b, figure{row: "live heap at 1M: bytes a node", of: shape.String(), unit: "B/node", value: (liveHeap() - before) / million, goal: atMost(128)})
			runtime.KeepAlive(g)
			runtime.KeepAlive(scene)
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, shape := range append(shapes.All(), shapes.SingleChain) {
		b.Run(fmt.Sprintf("shape=%v/n=%d", shape, million), func(b *testing.B) {
			// A shape's first nodes are the same shape, so one scene serves both sizes.
			parents, nodes := shape.Scene(million).Parents, make([]scenegraph.Node, million+1)
			ratio := growth(b, million, func(n int) func() {
				return func() {
					g := scenegraph.New()
					nodes[0] = g.Root()
					for i, parent := range parents[:n] {
						nodes[i+1] = g.Add(nodes[parent+1], affine.Identity())
					}
					g.Update()
				}
			})
			report(b, figure{row: "building 1M: time over building 100k", of: shape.String(), unit: "of-tenth", value: ratio, goal: atMost(20)})
		})
	}
}
