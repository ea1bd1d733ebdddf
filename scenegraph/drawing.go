package scenegraph

import (
	"iter"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/layout"
)

// SetZ sets n's rank among its siblings: a higher z comes later, and so is drawn
// in front. Ties keep their place, whatever z they had in between. The default is
// 0, and a NaN comes before every number.
func (g *Graph) SetZ(n Node, z float32) {
	id := g.live("SetZ", n)
	if math.Float32bits(z) == math.Float32bits(g.order.Z(id)) {
		return
	}
	g.order.SetZ(id, z)
	for _, w := range g.watchers {
		w.note(id, rearranged)
	}
}

// Z returns n's rank among its siblings.
func (g *Graph) Z(n Node) float32 { return g.order.Z(g.live("Z", n)) }

// SetVisible shows or hides n with all beneath it. Hidden nodes keep their worlds
// fresh, but are not drawn and add nothing to any bounds.
func (g *Graph) SetVisible(n Node, visible bool) {
	id := g.live("SetVisible", n)
	if visible {
		g.hidden.Remove(int(id))
	} else {
		g.hidden.Add(int(id))
	}
	g.refreshStanding(id)
}

// Visible returns what [Graph.SetVisible] set for n itself. The default is true.
func (g *Graph) Visible(n Node) bool { return !g.hidden.Has(int(g.live("Visible", n))) }

// Drawn reports whether n is attached, and neither it nor an ancestor is hidden, in
// constant time.
func (g *Graph) Drawn(n Node) bool { return *g.store.Flags(g.slot("Drawn", n))&standingFlags == 0 }

// DrawOrder yields the drawn nodes from back to front, without the root.
func (g *Graph) DrawOrder() iter.Seq[Node] {
	return g.beneath(g.Root(), standingFlags)
}

// SetBounds sets the box of what n itself shows, in its own space. An empty box,
// see [affine.Rect.Empty], takes the bounds away. For "everywhere" use a large finite
// box: an infinite one comes out as NaN wherever the world matrix has a zero.
func (g *Graph) SetBounds(n Node, local affine.Rect) {
	g.store.SetBounds(g.slot("SetBounds", n), local)
	for _, w := range g.watchers {
		w.note(n.id, moved)
	}
}

// Bounds returns what [Graph.SetBounds] set, and whether n has bounds.
func (g *Graph) Bounds(n Node) (affine.Rect, bool) {
	return unlessEmpty(g.store.BoundsOf(g.slot("Bounds", n)))
}

// WorldBounds returns the box around n's own bounds in world space, visible or
// not. It reports false if n has none, or if they come out as NaN. Like
// [Graph.World], it is never stale and changes nothing.
func (g *Graph) WorldBounds(n Node) (affine.Rect, bool) {
	at := g.slot("WorldBounds", n)
	if g.store.BoxLevels != nil && g.store.Idle() && *g.store.Flags(at)&kernel.Concealed == 0 {
		tile, lane := kernel.Locate(at)
		return unlessEmpty(g.store.WorldBoxes[tile].Get(lane))
	}
	local := g.store.BoundsOf(at)
	if local.Empty() {
		return affine.Rect{}, false
	}
	return unlessEmpty(kernel.WorldBox(g.world(n.id), local))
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

func unlessEmpty(box affine.Rect) (affine.Rect, bool) {
	if box.Empty() {
		return affine.Rect{}, false
	}
	return box, true
}

// A node's standing is what it gets from all its ancestors besides the transform.
const standingFlags = kernel.Concealed | kernel.Detached

func (g *Graph) standingUnder(parent layout.ID) kernel.Flags {
	if parent == layout.None {
		return kernel.Detached
	}
	return *g.store.Flags(g.store.Slots[parent]) & standingFlags
}

func (g *Graph) standing(id layout.ID) (standing kernel.Flags) {
	if id != rootID {
		standing = g.standingUnder(g.tree.Parent(id))
	}
	if g.hidden.Has(int(id)) {
		standing |= kernel.Concealed
	}
	return standing
}

// refreshStanding hands top's standing down as far as it changes anything.
func (g *Graph) refreshStanding(top layout.ID) {
	for id := top; id != layout.None; {
		standing := g.standing(id)
		at := g.store.Slots[id]
		changed := *g.store.Flags(at)&standingFlags != standing
		if changed {
			g.hadStanding = true
			g.store.SetStanding(at, standing)
			for _, w := range g.watchers {
				w.note(id, moved)
			}
		}
		id = g.tree.Next(id, top, changed)
	}
}
