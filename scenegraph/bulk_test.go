package scenegraph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// inBothWays makes one bulk call on the first graph, and the single calls on the second.
func inBothWays[V any](graphs [2]*scenegraph.Graph, nodes [2][]scenegraph.Node, value func() V,
	bulk func(*scenegraph.Graph, []scenegraph.Node, []V), single func(*scenegraph.Graph, scenegraph.Node, V),
) {
	values := make([]V, len(nodes[0]))
	for i := range values {
		values[i] = value()
		single(graphs[1], nodes[1][i], values[i])
	}
	bulk(graphs[0], nodes[0], values)
}

func TestBulkCallsDoWhatSingleOnesDoInAnyOrder(t *testing.T) {
	type graph = scenegraph.Graph
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 8))
		vec := func() affine.Vec { return affine.Vec{X: r.Float32(), Y: r.Float32()} }
		pose := func() affine.Pose {
			return affine.Pose{Position: vec(), Scale: vec(), Pivot: vec().Mul(float32(r.IntN(int(seed%3*10+1)) / 9)), Rotation: r.Float32(), Skew: r.Float32()}
		}
		graphs := [2]*graph{scenegraph.New(), scenegraph.New()}
		for _, g := range graphs {
			shape, nodes := rand.New(rand.NewPCG(seed, 9)), []scenegraph.Node{g.Root()}
			for len(nodes) < 300+int(seed/29)*9000 {
				nodes = append(nodes, g.Add(nodes[shape.IntN(len(nodes))*int(seed%2)], affine.Identity()))
			}
			for _, n := range nodes[len(nodes)/2:] {
				if shape.IntN(8) == 0 && g.Alive(n) {
					g.Remove(n)
				}
			}
		}
		all := [2][]scenegraph.Node{graphs[0].View(graphs[0].Root()).AppendNodes(nil), graphs[1].View(graphs[1].Root()).AppendNodes(nil)}
		for range 12 {
			var nodes [2][]scenegraph.Node
			for i, oddness := r.IntN(20), 2<<r.IntN(10); i < len(all[0]); i++ {
				pick := i
				if r.IntN(oddness) == 0 {
					pick = r.IntN(len(all[0]))
				}
				nodes[0], nodes[1] = append(nodes[0], all[0][pick]), append(nodes[1], all[1][pick])
			}
			switch r.IntN(6) {
			case 0:
				inBothWays(graphs, nodes, vec, (*graph).SetPositions, (*graph).SetPosition)
			case 1:
				inBothWays(graphs, nodes, r.Float32, (*graph).SetRotations, (*graph).SetRotation)
			case 2:
				inBothWays(graphs, nodes, vec, (*graph).SetScales, (*graph).SetScale)
			case 3:
				inBothWays(graphs, nodes, func() affine.Matrix { return pose().Matrix() }, (*graph).SetLocals, (*graph).SetLocal)
			default:
				inBothWays(graphs, nodes, pose, (*graph).SetPoses, (*graph).SetPose)
			}
			if r.IntN(2) == 0 {
				continue
			}
			worlds := make([]affine.Matrix, len(nodes[0]))
			graphs[0].Worlds(nodes[0], worlds)
			require.True(t, slices.EqualFunc(worlds, nodes[1], func(m affine.Matrix, n scenegraph.Node) bool { return m == graphs[1].World(n) }), seed)
			worlds = graphs[0].View(graphs[0].Root()).AppendWorlds(worlds[:1])[1:]
			require.True(t, slices.EqualFunc(worlds, all[1], func(m affine.Matrix, n scenegraph.Node) bool { return m == graphs[1].World(n) }), seed)
			require.Equal(t, graphs[1].Checksum(), graphs[0].Checksum(), seed)
			require.NoError(t, graphs[0].Validate())
		}
	}
}

func TestBulkCallsStopAtADeadHandleWhoseIndexLives(t *testing.T) {
	g := scenegraph.New()
	var nodes []scenegraph.Node
	for range 100 {
		nodes = append(nodes, g.Add(g.Root(), affine.Identity()))
	}
	g.Remove(nodes[99])
	heir := g.Add(g.Root(), affine.Identity())
	for range 20 {
		nodes = append(nodes, g.Add(g.Root(), affine.Identity()))
	}
	g.Update()
	require.Equal(t, nodes[99].Index(), heir.Index())
	require.Panics(t, func() { g.SetPoses(nodes, slices.Repeat([]affine.Pose{affine.At(affine.Vec{X: 1})}, len(nodes))) })
	require.Equal(t, affine.Vec{X: 1}, g.Position(nodes[98]))
	require.Equal(t, affine.Vec{}, g.Position(heir))
	require.Panics(t, func() { g.Worlds(nodes, make([]affine.Matrix, len(nodes))) })
}
