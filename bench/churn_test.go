package bench_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

const editsPerFrame = 100

// churn returns a frame that removes random leaves of a nested scene, adds as
// many to random groups, and updates.
func churn[Node any](nodes []Node, add func(Node, affine.Matrix) Node, remove func(Node), update func()) func() {
	var groups, leaves []Node
	for i, n := range nodes {
		if i%shapes.GroupSize == 0 {
			groups = append(groups, n)
		} else {
			leaves = append(leaves, n)
		}
	}
	rng := rand.NewPCG(3, 4)
	below := func(n int) int { return int(rng.Uint64() >> 32 * uint64(n) >> 32) }
	local := affine.Translate(affine.Vec{X: 1, Y: 2})
	return func() {
		for range editsPerFrame {
			i, last := below(len(leaves)), len(leaves)-1
			remove(leaves[i])
			leaves[i], leaves = leaves[last], leaves[:last]
		}
		for range editsPerFrame {
			leaves = append(leaves, add(groups[below(len(groups))], local))
		}
		update()
	}
}

func churnOfGraph(g *scenegraph.Graph, nodes []scenegraph.Node) func() {
	return churn(nodes, g.Add, g.Remove, func() { g.Update() })
}

func churnOfTree(tree *bench.Pointer, scene shapes.Scene) func() {
	return churn(tree.Load(scene), tree.Add, tree.Remove, tree.Update)
}

func BenchmarkChurn(b *testing.B) {
	for _, c := range []struct {
		n               int
		scalar, pointer goal
	}{{standard, atLeast(4), atLeast(0.5)}, {million, atLeast(20), atLeast(1)}} {
		b.Run(fmt.Sprintf("shape=nested/n=%d", c.n), func(b *testing.B) {
			scene := shapes.Nested.Scene(c.n)
			frames := []func(){churnOfGraph(scene.Build()), churnOfTree(bench.NewPointer(), scene), churnOfTree(bench.NewPointerQueue(), scene)}
			for _, frame := range frames {
				for range 300 {
					frame()
				}
			}
			ns := race(b, append(frames, bench.NewScalar(scene).Sweep)...)

			times := make([]float64, 0, 2000)
			allocs := allocations(cap(times), func() {
				start := time.Now()
				frames[0]()
				times = append(times, float64(time.Since(start)))
			})
			const what = "100 removals, 100 additions and `Update`: "
			of := abbreviate(c.n)
			report(b, figure{row: what + "µs", of: of, value: ns[0] / 1000})
			report(b, figure{row: what + "speed-up over Scalar's sweep", of: of, unit: "x-scalar", value: ns[3] / ns[0], goal: c.scalar})
			report(b, figure{row: what + "speed-up over Pointer", of: of, unit: "x-pointer", value: ns[1] / ns[0], goal: c.pointer})
			report(b, figure{row: what + "speed-up over PointerQueue", of: of, unit: "x-queue", value: ns[2] / ns[0]})
			report(b, figure{row: what + "p99 over median", of: of, unit: "p99/median", value: stopwatch.Quantile(times, 0.99) / stopwatch.Quantile(times, 0.5), goal: atMost(5)})
			report(b, figure{row: what + "allocations", of: of, unit: "allocs/frame", value: allocs, goal: atMost(0)})
		})
	}
}

// rebuilt returns a new graph with the same tree as g.
func rebuilt(g *scenegraph.Graph) *scenegraph.Graph {
	fresh := scenegraph.New()
	var copyChildren func(from, to scenegraph.Node)
	copyChildren = func(from, to scenegraph.Node) {
		for child := range g.Children(from) {
			copyChildren(child, fresh.Add(to, g.Local(child)))
		}
	}
	copyChildren(g.Root(), fresh.Root())
	fresh.Update()
	return fresh
}

func BenchmarkAged(b *testing.B) {
	for _, n := range []int{standard, million} {
		b.Run(fmt.Sprintf("shape=nested/n=%d", n), func(b *testing.B) {
			empty := liveHeap()
			g, nodes := shapes.Nested.Scene(n).Build()
			young := liveHeap() - empty - float64(8*cap(nodes))
			frame := churnOfGraph(g, nodes)
			before := liveHeap()
			for range 10_000 {
				frame()
			}
			grown := liveHeap() - before
			runtime.KeepAlive(frame)
			ns := race(b, sweepOf(g), sweepOf(rebuilt(g)))
			const what = "after 10,000 frames of churn: "
			report(b, figure{row: what + "sweep over a fresh build's", of: abbreviate(n), unit: "of-fresh", value: ns[0] / ns[1], goal: atMost(1.3)})
			report(b, figure{row: what + "heap over that before them", of: abbreviate(n), unit: "of-young-heap", value: 1 + grown/young, goal: atMost(1.01)})
		})
	}
}

func BenchmarkRemoveSiblings(b *testing.B) {
	const siblings = 50_000
	for _, order := range []struct {
		name    string
		arrange func([]scenegraph.Node)
	}{
		{"forward", func([]scenegraph.Node) {}},
		{"backward", slices.Reverse[[]scenegraph.Node]},
		{"random", func(nodes []scenegraph.Node) {
			rand.New(rand.NewPCG(5, 6)).Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		}},
	} {
		for _, read := range []string{"world", "update"} {
			b.Run(fmt.Sprintf("n=%d/order=%s/read=%s", siblings, order.name, read), func(b *testing.B) {
				ratio := growth(b, siblings, func(n int) func() {
					g, nodes := shapes.Wide.Scene(n + 1).Build()
					order.arrange(nodes[1:])
					return func() { removeAndRead(g, nodes[0], nodes[1:], read == "update") }
				})
				report(b, figure{row: "removing 50,000 siblings, with a read after each: time over 5,000", of: order.name + "/" + read, unit: "of-tenth", value: ratio, goal: atMost(20)})
			})
		}
	}
}

// removeAndRead reads the world of the first remaining child after each removal.
func removeAndRead(g *scenegraph.Graph, parent scenegraph.Node, children []scenegraph.Node, update bool) {
	for _, n := range children {
		g.Remove(n)
		if update {
			g.Update()
		}
		for first := range g.Children(parent) {
			g.World(first)
			break
		}
	}
}

func TestChurnLeavesTheSameTreeInGraphAndPointer(t *testing.T) {
	scene, tree := shapes.Nested.Scene(550), bench.NewPointer()
	g, nodes := scene.Build()
	for _, frame := range []func(){churnOfGraph(g, nodes), churnOfTree(tree, scene)} {
		for range 10 {
			frame()
		}
	}
	require.Equal(t, 550, g.Len())
	require.NoError(t, g.Validate())
	var compare func(g *scenegraph.Graph, n scenegraph.Node, p *bench.PointerNode)
	compare = func(g *scenegraph.Graph, n scenegraph.Node, p *bench.PointerNode) {
		require.NotNil(t, p)
		requireNear(t, g.World(n), *p.World())
		twin := p.FirstChild()
		for child := range g.Children(n) {
			compare(g, child, twin)
			twin = twin.NextSibling()
		}
		require.Nil(t, twin)
	}
	for _, g := range []*scenegraph.Graph{g, rebuilt(g)} {
		compare(g, g.Root(), tree.Root())
	}
}
