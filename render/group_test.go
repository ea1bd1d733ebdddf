package render_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// unfolded returns the vertices of a mesh with those of its Groups in their places, faded as those are.
func unfolded(mesh *render.Mesh, alpha float32) (vertices []render.Vertex) {
	for _, batch := range mesh.Batches {
		if batch.Node != (scenegraph.Node{}) {
			custom := mesh.Customs[batch.Custom]
			vertices = append(vertices, unfolded(custom.Group, alpha*custom.Alpha)...)
		}
		for _, index := range mesh.Indices[batch.Start:batch.End] {
			v := mesh.Vertices[index]
			v.Color.A = uint8(float32(v.Color.A) * alpha)
			vertices = append(vertices, v)
		}
	}
	return vertices
}

func TestGroupsHoldWhatWouldBeDrawnWithoutThem(t *testing.T) {
	nested := 0
	for seed := range uint64(200) {
		random, g := rand.New(rand.NewPCG(seed, 1)), scenegraph.New()
		scene, camera := render.NewScene(g), render.NewCamera(200, 200)
		anywhere := func() affine.Vec { return affine.Vec{X: random.Float32()*200 - 70, Y: random.Float32()*200 - 70} }
		nodes, groups := []scenegraph.Node{g.Root()}, []scenegraph.Node(nil)
		for range 60 {
			n := g.Add(nodes[random.IntN(len(nodes))], affine.Translate(anywhere()).Mul(affine.Rotate(random.Float32())))
			nodes = append(nodes, n)
			if random.IntN(4) == 0 {
				groups = append(groups, n)
			} else {
				g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 30, Y: 30}})
			}
			switch random.IntN(12) {
			case 0:
				scene.SetClip(n, affine.Rect{Max: affine.Vec{X: 100, Y: 100}})
			case 1:
				scene.SetScroll(n, affine.Vec{X: 0.5, Y: 2})
			case 2:
				scene.SetYSort(n, true)
			case 3:
				scene.SetBehindParent(n, true)
			case 4:
				scene.SetGroups(n, 1)
			case 5, 6, 7:
				scene.SetAlpha(n, 0.6)
			}
		}
		if seed%5 == 0 {
			groups = append(groups, g.Root())
		}
		if seed%3 == 0 {
			camera.Only = nodes[1+random.IntN(5)]
			if seed%2 == 0 {
				g.Detach(camera.Only)
			}
		}
		camera.Pan(anywhere())
		camera.Without, camera.Rotation = uint32(random.IntN(2)), float32(random.IntN(2))
		scene.BeginStep()
		g.SetPosition(nodes[1+random.IntN(10)], anywhere())
		scene.SetBlend(0.5)

		var mesh render.Mesh
		var plain scenegraph.Snapshot
		scene.Quads(&mesh, camera)
		g.Snapshot(&plain)
		want, hits := unfolded(&mesh, 1), scene.PickRect(nil, camera, camera.Viewport, nil)
		for _, n := range groups {
			scene.SetContent(n, render.Group{})
		}
		scene.Quads(&mesh, camera)
		got := unfolded(&mesh, 1)
		require.Len(t, got, len(want), "seed %d", seed)
		for i := range want {
			require.Equal(t, []float32{want[i].X, want[i].Y}, []float32{got[i].X, got[i].Y}, "seed %d", seed)
			require.InDelta(t, want[i].Color.A, got[i].Color.A, 2, "seed %d", seed)
		}
		if slices.ContainsFunc(mesh.Customs, func(c render.Custom) bool { return len(c.Group.Customs) > 0 }) {
			nested++
		}
		require.Equal(t, hits, scene.PickRect(nil, camera, camera.Viewport, nil))
		require.Zero(t, testing.AllocsPerRun(2, func() { scene.Quads(&mesh, camera) }))

		g.Restore(&plain)
		scene.Quads(&mesh, camera)
		require.Empty(t, mesh.Customs)
	}
	require.Greater(t, nested, 20)
}

func TestALayerInAGroupOrdersOnlyItsMesh(t *testing.T) {
	g := scenegraph.New()
	scene := render.NewScene(g)
	add := func(parent scenegraph.Node, x float32) scenegraph.Node {
		n := g.Add(parent, affine.Translate(affine.Vec{X: x}))
		g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
		return n
	}
	group := add(g.Root(), 0)
	scene.SetContent(group, render.Group{})
	scene.SetLayer(add(group, 1), 5)
	add(group, 2)
	add(g.Root(), 3)
	g.SetPosition(g.Clone(group, g.Root(), nil), affine.Vec{X: 10})
	var mesh render.Mesh
	scene.Quads(&mesh, render.NewCamera(20, 20))
	var order []float32
	for quad := range slices.Chunk(unfolded(&mesh, 1), 6) {
		order = append(order, quad[0].X)
	}
	require.Equal(t, []float32{2, 1, 3, 12, 11}, order)
}
