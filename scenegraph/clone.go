package scenegraph

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Clone adds a copy of n's subtree as the last child of parent, which may lie within
// that subtree, and returns the copy of n. Transforms, what they inherit, z,
// visibility and bounds are copied; the values in a [Column] are not. For those, once
// the copy is complete, Clone calls copied, unless it is nil, with each original and
// its clone, parents first.
func (g *Graph) Clone(n, parent Node, copied func(original, clone Node)) Node {
	top, under := g.live("Clone", n), g.live("Clone", parent)
	originals, clones := g.cursors.borrow(), g.cursors.borrow()
	defer g.cursors.giveBack(originals)
	defer g.cursors.giveBack(clones)
	g.eachByPlace(top, func(id slot.ID, depth int) {
		originals.path, originals.rest = append(originals.path, id), append(originals.rest, pending{Node(g.store.Handle(id)), int32(depth)})
	})

	// Each clone hangs from the one before, or from an ancestor of that.
	last, lastDepth := under, int32(-1)
	for _, original := range originals.rest {
		for ; lastDepth >= original.depth; lastDepth-- {
			last = g.tree.Parent(last)
		}
		clone := g.newHandle()
		g.insert(clone.id(), last, none)
		last, lastDepth = clone.id(), original.depth
		clones.path, clones.rest = append(clones.path, last), append(clones.rest, pending{node: clone})
	}
	g.store.FillFrom(clones.path, originals.path, g.presenceUnder(under, clones.path[0]))
	for i := 0; (g.hadAbsent || g.order.Used()) && i < len(clones.path); i++ {
		g.order.SetZ(clones.path[i], g.order.Z(originals.path[i]))
		if g.hidden.Has(int(originals.path[i])) {
			g.SetVisible(clones.rest[i].node, false)
		}
	}
	for i := 0; copied != nil && i < len(clones.rest); i++ {
		copied(originals.rest[i].node, clones.rest[i].node)
	}
	return clones.rest[0].node
}

// eachByPlace visits a subtree in pre-order, with siblings by place alone. Adding
// nodes in that order, and then their z, gives the same tree and the same places.
func (g *Graph) eachByPlace(top slot.ID, visit func(id slot.ID, depth int)) {
	for id, depth := top, 0; ; {
		visit(id, depth)
		if first := g.order.First(id); first != none {
			id, depth = first, depth+1
			continue
		}
		for id != top && g.order.After(id) == none {
			id, depth = g.tree.Parent(id), depth-1
		}
		if id == top {
			return
		}
		id = g.order.After(id)
	}
}

// record is all that a graph knows of one node, besides its place in the tree.
type record struct {
	local   affine.Matrix // if it is not posed
	pose    affine.Pose
	bounds  affine.Rect
	z       float32
	inherit Inherit

	posed, bounded, hidden bool
}

func (g *Graph) record(n Node) record {
	at := g.tree.Slots[n.id()]
	r := record{z: g.Z(n), inherit: g.Inherit(n), hidden: !g.Visible(n), posed: g.store.HasPose(at)}
	r.bounds, r.bounded = g.Bounds(n)
	if r.posed {
		r.pose = g.store.Pose(at)
	} else {
		r.local = g.store.Local(at)
	}
	return r
}
