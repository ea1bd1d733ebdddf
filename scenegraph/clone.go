package scenegraph

import (
	"math"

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
	if copied == nil {
		return g.clone(top, under, nil)
	}
	return g.clone(top, under, func(originals, clones []Node) {
		for i, clone := range clones {
			copied(originals[i], clone)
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
	buffers := g.cursors.borrow()
	defer g.cursors.giveBack(buffers)
	if !g.cloneSlice(top, under, buffers) {
		g.cloneNodes(top, under, buffers)
	}
	count := len(buffers.path) / 2
	originals, clones := buffers.path[:count], buffers.path[count:]
	for i := 0; (g.hadAbsent || g.order.Used()) && i < count; i++ {
		if z := g.order.Z(originals[i]); math.Float32bits(z) != 0 {
			g.SetZ(g.node(clones[i]), z)
		}
		if g.hidden.Has(int(originals[i])) {
			g.SetVisible(g.node(clones[i]), false)
		}
	}
	clone := g.node(clones[0])
	if done != nil {
		for _, id := range buffers.path {
			buffers.nodes = append(buffers.nodes, Node(g.store.Handle(id)))
		}
		g.cursors.brief.Add(1)
		defer g.cursors.brief.Add(-1)
		done(buffers.nodes[:count], buffers.nodes[count:])
	}
	return clone
}

// cloneSlice copies the structure and the columns of a subtree at once, and lists the originals
// and then the clones in the buffers' path. It reports false, with nothing done, if it cannot.
func (g *Graph) cloneSlice(top, under slot.ID, buffers *cursor) bool {
	plan, ok := g.tree.PlanCopy(top, under)
	if !ok || g.order.AnyRanked(g.tree.IDs[plan.From:][:plan.Count]) {
		return false
	}
	g.makeRoom(g.store.IDLimit()+max(0, plan.Nodes-g.store.FreeIDs()), g.tree.Len()+plan.Nodes)
	ids := buffers.path
	for _, id := range g.tree.IDs[plan.From:][:plan.Count] {
		if id != none {
			ids = append(ids, id)
		}
	}
	buffers.path = g.store.TakeNext(ids, plan.Nodes)
	clones := buffers.path[plan.Nodes:]
	g.insertCopy(plan, under, clones)
	g.store.FillCopy(plan, g.presenceUnder(under, clones[0]))
	return true
}

// cloneNodes does the same node by node.
func (g *Graph) cloneNodes(top, under slot.ID, buffers *cursor) {
	g.eachByPlace(top, func(id slot.ID, depth int) {
		buffers.path, buffers.depths = append(buffers.path, id), append(buffers.depths, int32(depth))
	})
	// Each clone hangs from the one before, or from an ancestor of that.
	last, lastDepth := under, int32(-1)
	for _, depth := range buffers.depths {
		for ; lastDepth >= depth; lastDepth-- {
			last = g.tree.Parent(last)
		}
		clone := g.newHandle().id()
		g.insert(clone, last, none)
		last, lastDepth, buffers.path = clone, depth, append(buffers.path, clone)
	}
	originals, clones := buffers.path[:len(buffers.depths)], buffers.path[len(buffers.depths):]
	g.store.FillFrom(clones, originals, g.presenceUnder(under, clones[0]))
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
