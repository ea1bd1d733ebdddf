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
	return g.clone(g.live("Clone", n), g.live("Clone", parent), func(originals, clones []Node) {
		for i := 0; copied != nil && i < len(clones); i++ {
			copied(originals[i], clones[i])
		}
	})
}

// CloneAll is [Graph.Clone] with all that the graph's systems hold for the nodes: the values
// in columns, styles, bodies, behaviors, tags and animations. Values are copied as Go assigns them.
func (g *Graph) CloneAll(n, parent Node) Node {
	return g.clone(g.live("CloneAll", n), g.live("CloneAll", parent), func(originals, clones []Node) {
		for _, a := range g.attachments {
			if a.clone != nil {
				a.clone(originals, clones)
			}
		}
	})
}

func (g *Graph) clone(top, under slot.ID, done func(originals, clones []Node)) Node {
	originals, clones := g.cursors.borrow(), g.cursors.borrow()
	defer g.cursors.giveBack(originals)
	defer g.cursors.giveBack(clones)
	g.eachByPlace(top, func(id slot.ID, depth int) {
		originals.path, originals.nodes = append(originals.path, id), append(originals.nodes, Node(g.store.Handle(id)))
		originals.depths = append(originals.depths, int32(depth))
	})

	// Each clone hangs from the one before, or from an ancestor of that.
	last, lastDepth := under, int32(-1)
	for _, depth := range originals.depths {
		for ; lastDepth >= depth; lastDepth-- {
			last = g.tree.Parent(last)
		}
		clone := g.newHandle()
		g.insert(clone.id(), last, none)
		last, lastDepth = clone.id(), depth
		clones.path, clones.nodes = append(clones.path, last), append(clones.nodes, clone)
	}
	g.store.FillFrom(clones.path, originals.path, g.presenceUnder(under, clones.path[0]))
	for i := 0; (g.hadAbsent || g.order.Used()) && i < len(clones.path); i++ {
		g.order.SetZ(clones.path[i], g.order.Z(originals.path[i]))
		if g.hidden.Has(int(originals.path[i])) {
			g.SetVisible(clones.nodes[i], false)
		}
	}
	done(originals.nodes, clones.nodes)
	return clones.nodes[0]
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
