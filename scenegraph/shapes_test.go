package scenegraph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

// Long spans are cut into batches, shares and twins, which small graphs never are.
// Validate checks each stored world against its parent's, bit for bit.
func TestLargeShapesAreRightInEveryEngine(t *testing.T) {
	list := append(shapes.All(), shapes.SingleChain)
	if testing.Short() {
		list = []shapes.Shape{shapes.Chains}
	}
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		for _, shape := range list {
			r := rand.New(rand.NewPCG(1, 11))
			g, nodes := shape.Scene(9500).BuildPosed(options...)
			for round := range 3 {
				for range 6 {
					pick := func() scenegraph.Node { return nodes[r.IntN(len(nodes))] }
					g.SetPivot(pick(), vec(1, 2))
					g.SetBounds(pick(), rect(0, 0, 1, 1))
					g.SetInherit(pick(), scenegraph.Inherit(round))
					addChildren(g, pick(), r.IntN(40))
				}
				g.SetRotation(g.Root(), r.Float32())
				require.Equal(t, g.Len()+1, g.Update().Composed, shape)
				require.NoError(t, g.Validate(), shape)
			}
		}
	})
}

func TestAViewYieldsFreshWorldsWhileItsBodyEdits(t *testing.T) {
	g := scenegraph.New()
	parent := g.Add(g.Root(), at(0, 0))
	children := addChildren(g, parent, 4)
	var xs []float32
	for n, world := range g.View(parent).All() {
		xs = append(xs, world.TX)
		if n == children[2] {
			break
		}
		g.SetPosition(parent, vec(100, 0))
		g.Remove(children[1])
	}
	assert.Equal(t, []float32{0, 100, 102}, xs)
}

func TestALongLoopOverChildrenSurvivesTheLossOfTheNext(t *testing.T) {
	g := scenegraph.New()
	children := addChildren(g, g.Root(), 40)
	var visited []scenegraph.Node
	for n := range g.Children(g.Root()) {
		visited = append(visited, n)
		g.Remove(g.NextSibling(n))
	}
	assert.Equal(t, slices.DeleteFunc(children, func(n scenegraph.Node) bool { return !g.Alive(n) }), visited)
	assert.Len(t, visited, 20)
	assert.Equal(t, visited[18], g.PrevSibling(visited[19]))
}

func TestAClosedColumnLeavesTheOthersWorking(t *testing.T) {
	g := scenegraph.New()
	closed, open := scenegraph.NewColumn[int](g), scenegraph.NewColumn[int](g)
	closed.Close()
	n := addChildren(g, g.Root(), 1000)[999]
	open.Set(n, 1)
	g.Remove(n)
	assert.Zero(t, open.Get(g.Add(g.Root(), at(0, 0))))
}
