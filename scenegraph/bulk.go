package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
)

// SetPositions is [Graph.SetPosition] for each node in turn. The bulk calls are fastest when the
// nodes come in tree order with none left out, as [View.AppendNodes] lists them. They panic if the
// slices differ in length, and at the first dead node, having dealt with those before it.
func (g *Graph) SetPositions(nodes []Node, positions []affine.Vec) {
	checkLengths("SetPositions", len(nodes), len(positions))
	store.InBulk(&g.store, kernel.SetPositions, nodes, positions, func(start, end int) {
		for i := start; i < end; i++ {
			g.live("SetPositions", nodes[i])
			g.SetPosition(nodes[i], positions[i])
		}
	})
}

// SetRotations is [Graph.SetRotation] for each node in turn.
func (g *Graph) SetRotations(nodes []Node, rotations []float32) {
	checkLengths("SetRotations", len(nodes), len(rotations))
	store.InBulk(&g.store, kernel.SetRotations, nodes, rotations, func(start, end int) {
		for i := start; i < end; i++ {
			g.live("SetRotations", nodes[i])
			g.SetRotation(nodes[i], rotations[i])
		}
	})
}

// SetScales is [Graph.SetScale] for each node in turn.
func (g *Graph) SetScales(nodes []Node, scales []affine.Vec) {
	checkLengths("SetScales", len(nodes), len(scales))
	store.InBulk(&g.store, kernel.SetScales, nodes, scales, func(start, end int) {
		for i := start; i < end; i++ {
			g.store.SetScale(g.live("SetScales", nodes[i]), scales[i])
		}
	})
}

// SetPoses is [Graph.SetPose] for each node in turn.
func (g *Graph) SetPoses(nodes []Node, poses []affine.Pose) {
	checkLengths("SetPoses", len(nodes), len(poses))
	store.InBulk(&g.store, kernel.SetPoses, nodes, poses, func(start, end int) {
		for i := start; i < end; i++ {
			g.store.SetPose(g.live("SetPoses", nodes[i]), &poses[i])
		}
	})
}

// SetLocals is [Graph.SetLocal] for each node in turn.
func (g *Graph) SetLocals(nodes []Node, locals []affine.Matrix) {
	checkLengths("SetLocals", len(nodes), len(locals))
	store.InBulk(&g.store, kernel.SetLocals, nodes, locals, func(start, end int) {
		for i := start; i < end; i++ {
			g.store.SetLocal(g.live("SetLocals", nodes[i]), &locals[i])
		}
	})
}

// Worlds updates the graph, and stores each node's world in worlds.
func (g *Graph) Worlds(nodes []Node, worlds []affine.Matrix) {
	checkLengths("Worlds", len(nodes), len(worlds))
	g.refresh()
	store.InBulk(&g.store, kernel.GetWorlds, nodes, worlds, func(start, end int) {
		for i := start; i < end; i++ {
			g.store.ReadWorld("Worlds", store.Handle(nodes[i]), &worlds[i])
		}
	})
}

func checkLengths(call string, nodes, values int) {
	if nodes != values {
		panic(fmt.Sprintf("scenegraph: %s: %d nodes, but %d values", call, nodes, values))
	}
}
