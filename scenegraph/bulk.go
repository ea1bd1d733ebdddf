package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
)

// SetPositions is [Graph.SetPosition] for each node in turn. The bulk calls are
// fastest when the nodes come in tree order. They panic if the slices differ in
// length, and at the first dead node, having dealt with those before it.
//
//go:noinline
func (g *Graph) SetPositions(nodes []Node, positions []affine.Vec) {
	setEach(g, "SetPositions", store.Positions, nodes, positions, (*Graph).SetPosition)
}

// SetRotations is [Graph.SetRotation] for each node in turn.
//
//go:noinline
func (g *Graph) SetRotations(nodes []Node, rotations []float32) {
	setEach(g, "SetRotations", store.Rotations, nodes, rotations, (*Graph).SetRotation)
}

// SetScales is [Graph.SetScale] for each node in turn.
//
//go:noinline
func (g *Graph) SetScales(nodes []Node, scales []affine.Vec) {
	setEach(g, "SetScales", store.Scales, nodes, scales, (*Graph).SetScale)
}

// setEach lets the kernel take the nodes that lie side by side, and sets the others singly.
// Its callers are not inlined, because their arguments would then escape to the heap.
func setEach[V float32 | affine.Vec](g *Graph, call string, field store.Field, nodes []Node, values []V, set func(*Graph, Node, V)) {
	checkLengths(call, len(nodes), len(values))
	for i := 0; i < len(nodes); {
		if at := g.slot(call, nodes[i]); g.store.StartsBulk(at) {
			if count := store.SetInBulk(&g.store, field, at, nodes[i:], values[i:]); count > 0 {
				i += count
				continue
			}
		}
		set(g, nodes[i], values[i])
		i++
	}
}

// SetPoses is [Graph.SetPose] for each node in turn.
func (g *Graph) SetPoses(nodes []Node, poses []affine.Pose) {
	checkLengths("SetPoses", len(nodes), len(poses))
	for i, n := range nodes {
		g.store.SetPose(g.live("SetPoses", n), &poses[i])
	}
}

// SetLocals is [Graph.SetLocal] for each node in turn.
func (g *Graph) SetLocals(nodes []Node, locals []affine.Matrix) {
	checkLengths("SetLocals", len(nodes), len(locals))
	for i, n := range nodes {
		g.store.SetLocal(g.live("SetLocals", n), &locals[i])
	}
}

// Worlds updates the graph, and stores each node's world in worlds.
func (g *Graph) Worlds(nodes []Node, worlds []affine.Matrix) {
	checkLengths("Worlds", len(nodes), len(worlds))
	g.refresh()
	view := store.ViewOf(g)
	for i, n := range nodes {
		view.ReadWorld(&worlds[i], g.slot("Worlds", n))
	}
}

func checkLengths(call string, nodes, values int) {
	if nodes != values {
		panic(fmt.Sprintf("scenegraph: %s: %d nodes, but %d values", call, nodes, values))
	}
}
