package scenegraph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func TestWorldSettersAndConversionsAgreeWithTheModel(t *testing.T) {
	p := newPlayer(t, rand.New(rand.NewPCG(1, 8)).IntN, 200)
	checked := 0
	for range 1500 {
		p.edit()
		g, a, b := p.g, p.pick(), p.pick()
		if !wellConditioned(g.World(b.handle)) || b.parent != nil && !wellConditioned(g.World(b.parent.handle)) {
			continue
		}
		checked++
		var want mat.Dense
		require.NoError(t, want.Solve(b.world(), a.world()))
		got, ok := g.Relative(a.handle, b.handle)
		require.True(t, ok)
		requireNear(t, &want, got)

		target, before := p.pose(), g.Pose(b.handle)
		require.NoError(t, g.SetWorldPosition(b.handle, target.Position))
		require.Less(t, g.WorldPosition(b.handle).Sub(target.Position).Len(), float32(1e-3))
		before.Position = g.Position(b.handle)
		require.Equal(t, before, g.Pose(b.handle))

		require.NoError(t, g.SetWorld(b.handle, target.Matrix()))
		requireNear(t, dense(target.Matrix()), g.World(b.handle))
		b.pose, b.raw = nil, g.Local(b.handle)
	}
	assert.Greater(t, checked, 500)
}

func TestConvertPointIsExactFarFromTheOrigin(t *testing.T) {
	g := scenegraph.New()
	ship := g.Add(g.Root(), at(1e7, 0))
	p, ok := g.ConvertPoint(vec(0, 0), g.Add(ship, at(0.3, 0)), g.Add(ship, at(0.1, 0)))
	require.True(t, ok)
	assertVec(t, p, 0.2, 0)
}

func TestADetachedSubtreeReadsAsIfItHadNoParent(t *testing.T) {
	g := scenegraph.New()
	g.SetPosition(g.Root(), vec(100, 0))
	n := g.Add(g.Root(), at(1, 0))
	child := g.Add(n, at(2, 0))
	g.SetBounds(child, rect(0, 0, 1, 1))
	g.Detach(n)
	assert.Equal(t, at(3, 0), g.World(child))
	assert.Zero(t, g.Parent(n))
	assert.Zero(t, g.NextSibling(g.Root()))
	assert.Zero(t, g.PrevSibling(n))
	assert.Empty(t, slices.Collect(g.DrawOrder()))
	_, ok := g.SubtreeBounds(g.Root())
	assert.False(t, ok)

	require.NoError(t, g.Reparent(n, g.Root()))
	box, _ := g.SubtreeBounds(g.Root())
	assert.Equal(t, rect(103, 0, 104, 1), box)
}

func TestTiesKeepTheirPlaceThroughManyInsertions(t *testing.T) {
	g := scenegraph.New()
	want := addChildren(g, g.Root(), 3)
	g.SetZ(want[0], 5)
	for i := range 400 {
		want = slices.Insert(want, 2+i/2, g.AddAfter(want[1+i/2], at(0, 0)))
	}
	assert.Equal(t, want[0], g.LastChild(g.Root()))
	for i, n := range want {
		g.SetZ(n, float32(-i))
	}
	assert.Equal(t, want[len(want)-1], g.FirstChild(g.Root()))
	for _, n := range want {
		g.SetZ(n, 1)
	}
	assert.Equal(t, want, slices.Collect(g.Children(g.Root())))
	require.NoError(t, g.Validate())
}

func TestAGridKnowsItsCells(t *testing.T) {
	g := scenegraph.New()
	grid := scenegraph.NewGrid(g, g.Add(g.Root(), at(100, 0)), 3, 2, vec(16, 8))
	corner := grid.At(2, 1)
	column, row, ok := grid.Locate(corner)
	assert.Equal(t, []int{2, 1, 2}, []int{column, row, grid.Rows()})
	assert.True(t, ok)
	assert.Equal(t, vec(32, 8), g.Position(corner))
	assert.Equal(t, vec(132, 8), grid.WorldPosition(g, 2, 1))
	assert.Equal(t, [4]scenegraph.Node{grid.At(1, 1), {}, grid.At(2, 0), {}}, grid.Neighbours(corner))

	g.Remove(corner)
	stranger := g.Add(g.Root(), at(0, 0))
	_, ok = grid.Block.Offset(stranger)
	assert.False(t, ok, "it has the corner's index, but is another node")
	g.RemoveBlock(grid.Block)
	assert.True(t, g.Alive(stranger))
	assert.Equal(t, 2, g.Len())
}

func TestStreamingBlocksReusesTheirIndices(t *testing.T) {
	g, r := scenegraph.New(), rand.New(rand.NewPCG(1, 9))
	var blocks [8]scenegraph.Block
	var bullets [20]scenegraph.Node
	for range 1000 {
		block, bullet := &blocks[r.IntN(len(blocks))], &bullets[r.IntN(len(bullets))]
		old := *block
		g.RemoveBlock(old)
		g.Remove(*bullet)
		*bullet = g.Add(g.Root(), at(0, 0))
		*block = g.AddBlock(g.Root(), make([]affine.Matrix, 64+r.IntN(64)))
		require.False(t, g.Alive(old.First))
		g.Update()
	}
	assert.Less(t, g.IndexLimit(), 2*len(blocks)*128)
	require.NoError(t, g.Validate())
}

func TestColumnPointersSurviveGrowth(t *testing.T) {
	g := scenegraph.New()
	column := scenegraph.NewColumn[int](g)
	ref := column.Ref(g.Root())
	addChildren(g, g.Root(), 20_000)
	g.Update()
	*ref = 7
	assert.Equal(t, 7, column.Get(g.Root()))
}

func TestBulkCallsEqualSingleOnes(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		bulk := newPlayer(t, rand.New(rand.NewPCG(1, 10)).IntN, 900, append(options, scenegraph.WithLockstep(1))...)
		single := newPlayer(t, rand.New(rand.NewPCG(1, 10)).IntN, 900, append(options, scenegraph.WithLockstep(1))...)
		r := rand.New(rand.NewPCG(2, 10))
		for round := range 5 + 5*rounds(5) {
			for _, p := range []*player{bulk, single} {
				for range 3 {
					p.adopt(p.g.Add(p.pick().handle, at(1, 1)), at(1, 1))
				}
				addChildren(p.g, p.g.Root(), 40)
				p.g.SetPivot(p.pick().handle, vec(1, 1))
				for _, n := range addChildren(p.g, p.g.Root(), round%2*50) {
					p.g.SetPivot(n, vec(1, 2))
				}
				p.g.Remove(p.g.Add(p.g.Root(), at(0, 0)))
			}
			nodes := bulk.g.View(bulk.g.Root()).AppendNodes(nil)
			nodes = nodes[r.IntN(len(nodes)):]
			for range r.IntN(1 << r.IntN(8)) {
				nodes[r.IntN(len(nodes))] = nodes[r.IntN(len(nodes))]
			}
			var positions []affine.Vec
			var rotations []float32
			var locals []affine.Matrix
			for i, n := range nodes {
				positions, rotations = append(positions, vec(r.Float32(), r.Float32())), append(rotations, r.Float32())
				locals = append(locals, affine.Rotate(r.Float32()).Mul(at(1, 2)))
				switch round % 5 {
				case 0, 1:
					single.g.SetPosition(n, positions[i])
				case 2, 3:
					single.g.SetRotation(n, rotations[i])
				default:
					single.g.SetLocal(n, locals[i])
				}
			}
			switch round % 5 {
			case 0, 1:
				bulk.g.SetPositions(nodes, positions)
			case 2, 3:
				bulk.g.SetRotations(nodes, rotations)
			default:
				bulk.g.SetLocals(nodes, locals)
			}
			bulk.g.Worlds(nodes, locals)
			require.NoError(t, bulk.g.Validate())
			for i, n := range nodes {
				equal(t, "world", single.g.World(n), locals[i])
			}
			require.Equal(t, saved(t, single.g), saved(t, bulk.g))
		}
	})
}

func TestBulkCallsStopAtAHandleWhoseIndexWasReused(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		for _, shuffled := range []bool{false, true} {
			g := scenegraph.New(options...)
			for i, n := range addChildren(g, g.Root(), 200) {
				g.SetRotation(n, 1)
				if shuffled && i%2 == 0 {
					g.MoveToBack(n)
				}
			}
			nodes := slices.Collect(g.Children(g.Root()))
			g.Remove(nodes[90])
			heir := g.AddAfter(nodes[89], at(5, 5))
			g.SetRotation(heir, 1)
			g.Update()
			require.Equal(t, nodes[90].Index(), heir.Index())
			assert.Contains(t, panicText(func() { g.SetPositions(nodes, make([]affine.Vec, 200)) }), "SetPositions")
			assert.Contains(t, panicText(func() { g.SetRotations(nodes, make([]float32, 200)) }), "SetRotations")
			g.Update()
			assert.Equal(t, affine.Identity(), g.World(nodes[89]))
			assert.Equal(t, affine.Pose{Position: vec(5, 5), Scale: vec(1, 1), Rotation: 1}, g.Pose(heir))
		}
	})
}
