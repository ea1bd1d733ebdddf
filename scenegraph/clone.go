package scenegraph

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/layout"
)

// Clone adds a copy of n's subtree as the last child of parent, which may lie within
// that subtree, and returns the copy of n. Transforms, what they inherit, z,
// visibility and bounds are copied; the values in a [Column] are not. For those, once
// the copy is complete, Clone calls copied, unless it is nil, with each original and
// its clone, parents first.
func (g *Graph) Clone(n, parent Node, copied func(original, clone Node)) Node {
	top, at := g.live("Clone", n), g.live("Clone", parent)
	originals, clones := g.cursors.borrow(), g.cursors.borrow()
	defer g.cursors.giveBack(originals)
	defer g.cursors.giveBack(clones)
	g.eachByPlace(top, func(id layout.ID, depth int) {
		originals.rest = append(originals.rest, pending{g.node(id), int32(depth)})
	})

	// The path holds the latest clone on each level, after their parent.
	clones.path = append(clones.path, at)
	for _, original := range originals.rest {
		clone := g.add(clones.path[original.depth], layout.None, &affine.Matrix{})
		g.restore(clone, g.record(original.node))
		clones.path = append(clones.path[:original.depth+1], clone.id)
		clones.rest = append(clones.rest, pending{node: clone})
	}
	for i := 0; copied != nil && i < len(clones.rest); i++ {
		copied(originals.rest[i].node, clones.rest[i].node)
	}
	return clones.rest[0].node
}

// eachByPlace visits a subtree in pre-order, with siblings by place alone. Adding
// nodes in that order, and then their z, gives the same tree and the same places.
func (g *Graph) eachByPlace(top layout.ID, visit func(id layout.ID, depth int)) {
	for id, depth := top, 0; ; {
		visit(id, depth)
		if first := g.order.First(id); first != layout.None {
			id, depth = first, depth+1
			continue
		}
		for id != top && g.order.After(id) == layout.None {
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
	at := g.store.Slots[n.id]
	r := record{z: g.Z(n), inherit: g.Inherit(n), hidden: !g.Visible(n), posed: *g.store.Flags(at)&kernel.Posed != 0}
	r.bounds, r.bounded = g.Bounds(n)
	if r.posed {
		r.pose = g.store.Pose(at)
	} else {
		r.local = g.store.LocalOf(at)
	}
	return r
}

// restore gives a new node what a record holds.
func (g *Graph) restore(n Node, r record) {
	if r.posed {
		g.SetPose(n, r.pose)
	} else {
		g.SetLocal(n, r.local)
	}
	if r.bounded {
		g.SetBounds(n, r.bounds)
	}
	if math.Float32bits(r.z) != 0 {
		g.SetZ(n, r.z)
	}
	if r.inherit != InheritAll {
		g.SetInherit(n, r.inherit)
	}
	if r.hidden {
		g.SetVisible(n, false)
	}
}
