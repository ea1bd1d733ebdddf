package scenegraph

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// View is the worlds of one subtree in tree order, its top node first. It holds no
// data: each call updates the graph and reads what is there then.
type View struct {
	graph *Graph
	top   Node
}

// View returns the view of n's subtree, which is valid as long as n lives.
func (g *Graph) View(n Node) View {
	g.live("View", n)
	return View{g, n}
}

// Len returns the number of nodes in the subtree.
func (v View) Len() (count int) {
	v.eachTile("View.Len", func(_ int, lanes uint16) { count += bits.OnesCount16(lanes) })
	return count
}

// All yields each node with its world. The body may edit, as in [Graph.Descendants].
func (v View) All() iter.Seq2[Node, affine.Matrix] {
	return func(yield func(Node, affine.Matrix) bool) { v.each(yield) }
}

func (v View) each(yield func(Node, affine.Matrix) bool) {
	g := v.graph
	top := g.live("View.All", v.top)
	g.refresh()
	g.walk(top, func(n Node, _ int) Step {
		if yield(n, g.world(n.id)) {
			return Descend
		}
		return Stop
	})
}

// AppendWorlds appends the worlds to dst, and returns the longer slice.
func (v View) AppendWorlds(dst []affine.Matrix) []affine.Matrix {
	v.eachTile("View.AppendWorlds", func(tile int, lanes uint16) {
		worlds, i, count := &v.graph.store.World[tile], len(dst), bits.OnesCount16(lanes)
		dst = slices.Grow(dst, count)[:i+count]
		for out := dst; lanes != 0; lanes, i = lanes&(lanes-1), i+1 {
			worlds.CopyTo(&out[i], bits.TrailingZeros16(lanes))
		}
	})
	return dst
}

// AppendNodes appends the nodes, in the order of their worlds, and returns the
// longer slice.
func (v View) AppendNodes(dst []Node) []Node {
	v.eachTile("View.AppendNodes", func(tile int, lanes uint16) {
		for ; lanes != 0; lanes &= lanes - 1 {
			dst = append(dst, v.graph.node(v.graph.store.IDs[tile*kernel.Lanes+bits.TrailingZeros16(lanes)]))
		}
	})
	return dst
}

func (v View) eachTile(call string, visit func(tile int, lanes uint16)) {
	g := v.graph
	top := g.live(call, v.top)
	g.refresh()
	start, end := g.tree.Subtree(top)
	first, firstLane := kernel.Locate(start)
	last, lastLane := kernel.Locate(end - 1)
	for tile := first; tile <= last; tile++ {
		lanes := g.store.Tables[tile].Live
		if tile == first {
			lanes &= 0xffff << firstLane
		}
		if tile == last {
			lanes &= 0xffff >> (kernel.Lanes - 1 - lastLane)
		}
		visit(tile, lanes)
	}
}
