package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// SetPositions is [Graph.SetPosition] for each node in turn. The bulk calls are
// fastest when the nodes come in tree order. They panic if the slices differ in
// length, and at the first dead node, having dealt with those before it.
func (g *Graph) SetPositions(nodes []Node, positions []affine.Vec) {
	checkLengths("SetPositions", len(nodes), len(positions))
	for i := 0; i < len(nodes); {
		at, count := g.run("SetPositions", nodes[i:])
		if count == 1 {
			g.SetPosition(nodes[i], positions[i])
		} else {
			g.store.SetPositions(at, positions[i:i+count])
			count += follow(g, at, nodes[i+count:], positions[i+count:])
		}
		i += count
	}
}

// SetRotations is [Graph.SetRotation] for each node in turn.
func (g *Graph) SetRotations(nodes []Node, rotations []float32) {
	checkLengths("SetRotations", len(nodes), len(rotations))
	for i := 0; i < len(nodes); {
		at, count := g.run("SetRotations", nodes[i:])
		if count == 1 {
			g.SetRotation(nodes[i], rotations[i])
		} else {
			g.store.SetRotations(at, rotations[i:i+count])
			count += follow(g, at, nodes[i+count:], rotations[i+count:])
		}
		i += count
	}
}

// SetLocals is [Graph.SetLocal] for each node in turn.
func (g *Graph) SetLocals(nodes []Node, locals []affine.Matrix) {
	checkLengths("SetLocals", len(nodes), len(locals))
	for i := 0; i < len(nodes); {
		at, count := g.run("SetLocals", nodes[i:])
		g.store.SetLocals(at, locals[i:i+count])
		i += count
	}
}

// Worlds updates the graph, and stores each node's world in worlds.
func (g *Graph) Worlds(nodes []Node, worlds []affine.Matrix) {
	checkLengths("Worlds", len(nodes), len(worlds))
	g.refresh()
	for i, n := range nodes {
		tile, lane := kernel.Locate(g.slot("Worlds", n))
		g.store.World[tile].CopyTo(&worlds[i], lane)
	}
}

// run returns the slot of the first node, and how many of the nodes lie from there on
// side by side in its tile. Those need no look-up of their own.
func (g *Graph) run(call string, nodes []Node) (at slot.Slot, count int) {
	at = g.slot(call, nodes[0])
	ids, generations := g.store.IDs[at:at|(kernel.Lanes-1)+1], g.handles.generations
	nodes = nodes[:min(len(nodes), len(ids))]
	ids = ids[:len(nodes)]
	for i, n := range nodes {
		if ids[i] != n.id || generations[n.id] != n.generation {
			return at, i
		}
	}
	return at, len(nodes)
}

// follow lets the kernel set the tiles after that of at, and returns how many nodes it took.
func follow[V float32 | affine.Vec](g *Graph, at slot.Slot, nodes []Node, values []V) int {
	start := int(at/kernel.Lanes) + 1
	set, end := kernel.Follow(g.store.Kernel, &g.store.Columns, start, g.handles.generations, nodes, values)
	for tile := start; tile < end; tile++ {
		g.store.Mark(tile)
	}
	return set
}

func checkLengths(call string, nodes, values int) {
	if nodes != values {
		panic(fmt.Sprintf("scenegraph: %s: %d nodes, but %d values", call, nodes, values))
	}
}
