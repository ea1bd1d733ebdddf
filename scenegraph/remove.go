package scenegraph

import "github.com/downhill/downhill/internal/slot"

// Remove removes n with all beneath it. A dead n, or one of another graph, is a no-op.
func (g *Graph) Remove(n Node) {
	if !g.Alive(n) {
		return
	}
	id := g.movable("Remove", n)
	// Users hear of the nodes in the order of the links, which must not depend on the last update.
	for at := id; !g.order.Sorted() && at != none; at = g.tree.Next(at, id, true) {
		g.sortChildren(at)
	}
	if g.treeSum.budget > 0 {
		g.sumSubtree(id, withdrawn)
	}
	g.cursors.willUnlink(g, id)
	g.order.Leave(id, g.tree.Parent(id))
	g.version.Advance()
	g.tree.Remove(id, func(removed []slot.ID) {
		for _, w := range g.watchers {
			w.noteRemoved(removed)
		}
		g.cursors.willDie(removed)
		for _, c := range g.columns {
			c.forget(removed)
		}
		for i := 0; g.hadAbsent && i < len(removed); i++ {
			g.hidden.Remove(int(removed[i]))
		}
		g.order.Forget(removed)
		g.store.Vacate(removed)
	})
	for _, c := range g.columns {
		c.reportRemoved()
	}
}
