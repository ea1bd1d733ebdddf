package scenegraph

import (
	"iter"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// SetZ sets n's rank among its siblings: a higher z comes later, and so is drawn
// in front. Ties keep their place, whatever z they had in between. The default is
// 0, and a NaN comes before every number.
func (g *Graph) SetZ(n Node, z float32) {
	id := g.live("SetZ", n)
	if math.Float32bits(z) == math.Float32bits(g.order.Z(id)) {
		return
	}
	g.sumPlace(id, withdrawn)
	g.order.SetZ(id, z)
	g.sumPlace(id, entered)
	g.noteEdit(id, rearranged)
}

// Z returns n's rank among its siblings.
func (g *Graph) Z(n Node) float32 { return g.order.Z(g.live("Z", n)) }

// SetVisible shows or hides n with all beneath it. Hidden nodes keep their worlds
// fresh, but are not drawn and add nothing to any bounds.
func (g *Graph) SetVisible(n Node, visible bool) {
	id := g.live("SetVisible", n)
	if visible != g.hidden.Has(int(id)) {
		return
	}
	g.sumPlace(id, withdrawn)
	g.version.Advance()
	if visible {
		g.hidden.Remove(int(id))
	} else {
		g.hidden.Add(int(id))
		g.hadAbsent = true
	}
	g.sumPlace(id, entered)
	g.refreshPresence(id)
}

// Visible returns what [Graph.SetVisible] set for n itself. The default is true.
func (g *Graph) Visible(n Node) bool { return !g.hidden.Has(int(g.live("Visible", n))) }

// Drawn reports whether n is attached, and neither it nor an ancestor is hidden, in
// constant time.
func (g *Graph) Drawn(n Node) bool { return g.store.Presence(g.slot("Drawn", n)) == 0 }

// DrawOrder yields the drawn nodes from back to front, without the root.
func (g *Graph) DrawOrder() iter.Seq[Node] {
	return func(yield func(Node) bool) { g.eachBeneath(g.Root(), store.Absent, yield) }
}

// SetBounds sets the box of what n itself shows, in its own space. An empty box,
// see [affine.Rect.Empty], takes the bounds away. For "everywhere" use a large finite
// box: an infinite one comes out as NaN wherever the world matrix has a zero.
func (g *Graph) SetBounds(n Node, local affine.Rect) {
	for _, a := range g.attachments {
		if a.setBounds != nil {
			a.setBounds(n, local)
		}
	}
	g.store.SetBounds(g.slot("SetBounds", n), local)
	g.note(n.id(), moved)
}

// Bounds returns what [Graph.SetBounds] set, and whether n has bounds.
func (g *Graph) Bounds(n Node) (affine.Rect, bool) {
	return unlessEmpty(g.store.Bounds(g.slot("Bounds", n)))
}

// WorldBounds returns the box around n's own bounds in world space, visible or
// not. It reports false if n has none, or if they come out as NaN. Like
// [Graph.World], it is never stale, and counts as a write between an edit and the next Update.
func (g *Graph) WorldBounds(n Node) (affine.Rect, bool) {
	return unlessEmpty(g.store.WorldBounds(g.live("WorldBounds", n)))
}

// SubtreeBounds returns the box in world space around the bounds of n and all
// beneath it, without what is hidden, by itself or by any ancestor, and without
// what is NaN. It reports false if nothing is left. It updates the graph first, and
// then takes logarithmic time.
func (g *Graph) SubtreeBounds(n Node) (affine.Rect, bool) {
	id := g.live("SubtreeBounds", n)
	g.refresh()
	return unlessEmpty(g.store.Around(g.tree.Subtree(id)))
}

// SubtreeBoundsIn is [Graph.SubtreeBounds] in the space of another node, or of n itself. The
// box fits each node's bounds as they lie there, so it takes time for each node of the subtree.
// It also reports false if the space has no inverse.
func (g *Graph) SubtreeBoundsIn(n, space Node) (affine.Rect, bool) {
	top := g.live("SubtreeBoundsIn", n)
	g.live("SubtreeBoundsIn", space)
	toSpace, ok := g.Relative(n, space)
	if !ok {
		return affine.Rect{}, false
	}
	var buffer [shallowPath]affine.Matrix
	path, box := buffer[:0], kernel.NoBox()
	g.walk(top, func(n Node, depth int) Step {
		at, m := g.tree.Slots[n.id()], toSpace
		switch {
		case g.store.Presence(at)&store.Concealed != 0:
			return Skip
		case depth > 0 && g.ownsLinear(n.id()):
			m, _ = g.relative(g.world(n.id()), space.id())
		case depth > 0:
			m = path[depth-1].Mul(g.store.Local(at))
		}
		path, box = append(path[:depth], m), box.Union(m.ApplyRect(g.store.Bounds(at)))
		return Descend
	})
	return unlessEmpty(box)
}

func unlessEmpty(box affine.Rect) (affine.Rect, bool) {
	if box.Empty() {
		return affine.Rect{}, false
	}
	return box, true
}

// presenceUnder returns what id gets from a parent. In most graphs all nodes are present,
// and looking up the parent's presence would be a cache miss.
func (g *Graph) presenceUnder(parent, id slot.ID) store.Presence {
	if parent == none && id != store.Root {
		// Validate comes here too, and must not write.
		if !g.hadAbsent {
			g.hadAbsent = true
		}
		return store.Detached
	}
	if parent == none || !g.hadAbsent {
		return 0
	}
	return g.store.Presence(g.tree.Slots[parent])
}

func (g *Graph) presence(id slot.ID) store.Presence {
	if g.hidden.Has(int(id)) {
		return g.presenceUnder(g.tree.Parent(id), id) | store.Concealed
	}
	return g.presenceUnder(g.tree.Parent(id), id)
}

// refreshPresence hands top's presence down as far as it changes anything.
func (g *Graph) refreshPresence(top slot.ID) {
	for id := top; id != none; {
		at, presence := g.tree.Slots[id], g.presence(id)
		changed := g.store.Presence(at) != presence
		if changed {
			g.store.SetPresence(at, presence)
			g.note(id, moved)
		}
		id = g.tree.Next(id, top, changed)
	}
}
