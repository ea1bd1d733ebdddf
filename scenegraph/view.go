package scenegraph

import (
	"iter"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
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
func (v View) Len() int {
	top := v.refresh("View.Len")
	return v.graph.store.SubtreeLen(top)
}

// All yields each node with its world. The body may edit, as in [Graph.Descendants].
func (v View) All() iter.Seq2[Node, affine.Matrix] {
	return func(yield func(Node, affine.Matrix) bool) { v.each(yield) }
}

func (v View) each(yield func(Node, affine.Matrix) bool) {
	g, top := v.graph, v.refresh("View.All")
	g.walk(top, func(n Node, _ int) Step {
		if yield(n, g.world(n.id())) {
			return Descend
		}
		return Stop
	})
}

// AppendWorlds appends the worlds to dst, and returns the longer slice.
func (v View) AppendWorlds(dst []affine.Matrix) []affine.Matrix {
	top := v.refresh("View.AppendWorlds")
	return v.graph.store.AppendWorlds(dst, top)
}

// AppendNodes appends the nodes, in the order of their worlds, and returns the
// longer slice.
func (v View) AppendNodes(dst []Node) []Node {
	g, top := v.graph, v.refresh("View.AppendNodes")
	start, end := g.tree.Subtree(top)
	for _, id := range g.tree.IDs[start:end] {
		if id != none {
			dst = append(dst, Node(g.store.Handle(id)))
		}
	}
	return dst
}

// refresh updates the graph, and returns the ID of the top node.
func (v View) refresh(call string) slot.ID {
	if v.graph == nil {
		panic("scenegraph: " + call + ": the View was not made by Graph.View")
	}
	top := v.graph.live(call, v.top)
	v.graph.refresh()
	return top
}
