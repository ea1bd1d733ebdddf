package scenegraph_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// These are faults that users have reported against other scene graphs.

const degree = math.Pi / 180

func vec(x, y float32) affine.Vec   { return affine.Vec{X: x, Y: y} }
func at(x, y float32) affine.Matrix { return affine.Translate(vec(x, y)) }

func rect(x0, y0, x1, y1 float32) affine.Rect { return affine.Rect{Min: vec(x0, y0), Max: vec(x1, y1)} }

func addPosed(g *scenegraph.Graph, parent scenegraph.Node, position affine.Vec, degrees float32, scale affine.Vec) scenegraph.Node {
	n := g.Add(parent, affine.Identity())
	g.SetPose(n, affine.Pose{Position: position, Rotation: degrees * degree, Scale: scale})
	return n
}

func addChildren(g *scenegraph.Graph, parent scenegraph.Node, count int) (nodes []scenegraph.Node) {
	for i := range count {
		nodes = append(nodes, g.Add(parent, at(float32(i), 1)))
	}
	return nodes
}

func assertMatrix(t *testing.T, got affine.Matrix, want ...float32) {
	t.Helper()
	assert.InDeltaSlice(t, want, []float32{got.A, got.B, got.C, got.D, got.TX, got.TY}, 1e-4)
}

func assertVec(t *testing.T, got affine.Vec, x, y float32) {
	t.Helper()
	assert.InDeltaSlice(t, []float32{x, y}, []float32{got.X, got.Y}, 1e-4)
}

func TestReadBeforeUpdateIsFresh(t *testing.T) {
	g := scenegraph.New()
	parent := g.Add(g.Root(), affine.Identity())
	child := g.Add(parent, at(10, 0))
	g.Update()
	g.SetPosition(parent, vec(100, 0))
	g.SetRotation(parent, 90*degree)
	assertVec(t, g.WorldPosition(child), 100, 10)
}

func TestReparentOutAndBack(t *testing.T) {
	g := scenegraph.New()
	parent := g.Add(g.Root(), at(50, 50))
	child := g.Add(parent, at(50, 50))
	g.Update()
	require.NoError(t, g.Reparent(child, g.Root()))
	assertVec(t, g.WorldPosition(child), 50, 50)
	require.NoError(t, g.Reparent(child, parent))
	assertVec(t, g.WorldPosition(child), 100, 100)
	g.Update()
	assertVec(t, g.WorldPosition(child), 100, 100)
}

func TestRotationAndScaleReachTheChild(t *testing.T) {
	g := scenegraph.New()
	child := g.Add(addPosed(g, g.Root(), vec(100, 50), 90, vec(2, 2)), at(10, 0))
	assertVec(t, g.WorldPosition(child), 100, 70)
	require.NoError(t, g.SetWorldPosition(child, vec(80, 50)))
	assertVec(t, g.Position(child), 0, 10)
}

func TestKeepWorldKeepsShear(t *testing.T) {
	g := scenegraph.New()
	child := addPosed(g, addPosed(g, g.Root(), vec(0, 0), 0, vec(2, 1)), vec(10, 0), 45, vec(1, 1))
	assertMatrix(t, g.World(child), 1.414214, 0.707107, -1.414214, 0.707107, 20, 0)
	require.NoError(t, g.ReparentKeepWorld(child, addPosed(g, g.Root(), vec(5, 5), 90, vec(1, 1))))
	assertMatrix(t, g.Local(child), 0.707107, -1.414214, 0.707107, 1.414214, -5, -15)
}

func TestAMirrorStaysAMirror(t *testing.T) {
	g := scenegraph.New()
	child := g.Add(addPosed(g, g.Root(), vec(100, 0), 0, vec(-1, 1)), at(10, 0))
	require.NoError(t, g.ReparentKeepWorld(child, g.Root()))
	assertMatrix(t, g.Local(child), -1, 0, 0, 1, 90, 0)
	assert.Equal(t, vec(-1, 1), g.Scale(child))
	assert.Zero(t, g.Rotation(child))
}

func TestPartialInheritance(t *testing.T) {
	g := scenegraph.New()
	turret := g.Add(addPosed(g, g.Root(), vec(100, 0), 90, vec(2, 2)), at(10, 0))
	g.SetInherit(turret, scenegraph.InheritPosition)
	assertMatrix(t, g.World(turret), 1, 0, 0, 1, 100, 20)
	g.SetInherit(turret, scenegraph.InheritNothing)
	assertMatrix(t, g.World(turret), 1, 0, 0, 1, 10, 0)
}

func TestZeroScaleFailsAndChangesNothing(t *testing.T) {
	g := scenegraph.New()
	flat := addPosed(g, addPosed(g, g.Root(), vec(1, 2), 33, vec(1.1, 3)), vec(0, 0), 17, vec(0, 1))
	// Beneath it, rounding can leave a determinant that is not quite zero.
	parents := []scenegraph.Node{flat}
	for i := range 30 {
		parents = append(parents, addPosed(g, parents[i], vec(1, 1), float32(7*i), vec(1.3, 0.9)))
	}
	n := g.Add(g.Root(), at(3, 4))
	before := saved(t, g)
	for _, parent := range parents {
		_, ok := g.ToLocal(parent, vec(1, 1))
		assert.False(t, ok)
		_, ok = g.ConvertPoint(vec(1, 1), n, parent)
		assert.False(t, ok)
		require.ErrorIs(t, g.ReparentKeepWorld(n, parent), scenegraph.ErrSingular)
	}
	require.ErrorIs(t, g.SetWorldPosition(parents[1], vec(1, 1)), scenegraph.ErrSingular)
	require.ErrorIs(t, g.SetWorld(parents[1], at(1, 1)), scenegraph.ErrSingular)
	assert.Equal(t, before, saved(t, g))

	p, ok := g.ToLocal(addPosed(g, g.Root(), vec(0, 0), 0, vec(1e-4, 1e-4)), vec(1e-4, 2e-4))
	require.True(t, ok)
	assertVec(t, p, 1, 2)
	for _, m := range []affine.Matrix{{C: -1, D: 1.732051, TX: 5, TY: 6}, {A: 0.707107, C: -0.707107}} {
		g.SetLocal(n, m)
		assertMatrix(t, g.Pose(n).Matrix(), m.A, m.B, m.C, m.D, m.TX, m.TY)
	}
}

func TestWorkFollowsChange(t *testing.T) {
	g := scenegraph.New()
	houses := addChildren(g, g.Root(), 1000)
	for _, house := range houses {
		addChildren(g, house, 99)
	}
	g.Update()
	assert.Zero(t, g.Update().Composed)
	for _, house := range houses {
		g.SetPosition(house, vec(1, 2))
		if stats := g.Update(); stats.Composed < 100 || stats.Composed > 150 || stats.Strategy != scenegraph.Incremental {
			t.Fatalf("moving %v: %+v", house, stats)
		}
	}
	for _, house := range houses[:600] {
		g.Remove(house)
		require.Zero(t, g.Update().Composed)
	}
	g.Add(houses[800], at(0, 0))
	assert.LessOrEqual(t, g.Update().Composed, 16)
}

func TestReparentUnderOwnChildLeavesGraphUnchanged(t *testing.T) {
	g := scenegraph.New()
	n := g.Add(g.Root(), at(1, 0))
	child := g.Add(n, at(1, 0))
	grandchild := g.Add(child, at(1, 0))
	before := saved(t, g)
	for _, parent := range []scenegraph.Node{n, child, grandchild} {
		require.ErrorIs(t, g.Reparent(n, parent), scenegraph.ErrCycle)
		require.ErrorIs(t, g.ReparentKeepWorld(n, parent), scenegraph.ErrCycle)
	}
	require.ErrorIs(t, g.MoveAfter(n, grandchild), scenegraph.ErrCycle)
	assert.Equal(t, before, saved(t, g))
}

func TestRemovalInALoop(t *testing.T) {
	for _, count := range []int{6, 60} {
		g := scenegraph.New()
		visit := func(body func(nodes []scenegraph.Node, i int)) (nodes, visited []scenegraph.Node) {
			parent := g.Add(g.Root(), affine.Identity())
			nodes = addChildren(g, parent, count)
			for n := range g.Children(parent) {
				visited = append(visited, n)
				body(nodes, slices.Index(nodes, n))
			}
			return nodes, visited
		}
		nodes, visited := visit(func(nodes []scenegraph.Node, i int) { g.Remove(nodes[i]) })
		assert.Equal(t, nodes, visited)
		nodes, visited = visit(func(nodes []scenegraph.Node, i int) {
			if i == 1 {
				g.Remove(nodes[3])
				g.Add(g.Parent(nodes[0]), affine.Identity())
			}
		})
		assert.Equal(t, slices.Delete(nodes, 3, 4), visited)
	}
}

func TestAReusedIndexIsAnotherNode(t *testing.T) {
	g := scenegraph.New()
	names := scenegraph.NewColumn[string](g)
	old := g.Add(g.Root(), affine.Identity())
	names.Set(old, "old")
	g.Remove(old)
	fresh := g.Add(g.Root(), affine.Identity())
	assert.Equal(t, old.Index(), fresh.Index())
	assert.NotEqual(t, old, fresh)
	assert.False(t, g.Alive(old))
	assert.Empty(t, names.Get(fresh))
}

func TestGroupingCanBeUndoneBitForBit(t *testing.T) {
	g := scenegraph.New()
	page := addPosed(g, g.Root(), vec(3, 4), 20, vec(1.5, 0.7))
	a, b := addPosed(g, page, vec(1, 2), 400, vec(-1, 1)), g.Add(page, at(1, 1))
	c, d := g.Add(page, affine.Matrix{A: 1, B: 0.3, C: 0.7, D: 2, TX: 5}), g.Add(page, at(2, 2))
	group := g.Add(g.Root(), affine.Rotate(1))
	g.Detach(group)
	before, worlds := saved(t, g), []affine.Matrix{g.World(a), g.World(c)}

	var undo []func()
	require.NoError(t, g.MoveAfter(group, c))
	for _, n := range []scenegraph.Node{a, c} {
		next, posed, pose, local := g.NextSibling(n), g.HasPose(n), g.Pose(n), g.Local(n)
		undo = append(undo, func() {
			require.NoError(t, g.MoveBefore(n, next))
			g.SetLocal(n, local)
			if posed {
				g.SetPose(n, pose)
			}
		})
		require.NoError(t, g.ReparentKeepWorld(n, group))
	}
	assert.Equal(t, []scenegraph.Node{page, b, group, a, c, d}, slices.Collect(g.DrawOrder()))
	requireNear(t, dense(worlds[0]), g.World(a))
	requireNear(t, dense(worlds[1]), g.World(c))

	for _, step := range slices.Backward(undo) {
		step()
	}
	g.Detach(group)
	assert.Equal(t, before, saved(t, g))
	assert.Equal(t, worlds[0], g.World(a))
	assert.Equal(t, worlds[1], g.World(c))
}

func TestUngroupingAfterARemoval(t *testing.T) {
	g := scenegraph.New()
	top := addChildren(g, g.Root(), 3)
	group := top[1]
	inner := addChildren(g, group, 2)
	g.Remove(inner[0])
	for child := range g.Children(group) {
		require.NoError(t, g.ReparentKeepWorld(child, g.Root()))
		require.NoError(t, g.MoveBefore(child, group))
	}
	g.Remove(group)
	assert.Equal(t, []scenegraph.Node{top[0], inner[1], top[2]}, slices.Collect(g.Children(g.Root())))
}
