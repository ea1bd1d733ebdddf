package scenegraph

import (
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Clone adds a copy of n's subtree as the last child of parent, which may lie within that
// subtree, and returns the copy of n. It copies all that the graph and its systems hold for the
// nodes: values in columns, styles, bodies, behaviors, tags and animations. A handle in a value
// stays as it is. Once the copy is complete, Clone calls copied, unless that is nil, with each
// original and its clone, parents first.
func (g *Graph) Clone(n, parent Node, copied func(original, clone Node)) Node {
	top, under := g.live("Clone", n), g.live("Clone", parent)
	buffers := g.cursors.borrow()
	defer g.cursors.giveBack(buffers)
	if !g.cloneSlice(top, under, buffers) {
		g.listByPlace(top, buffers)
		originals, clones := g.insertListed(under, buffers)
		g.store.FillFrom(clones, originals, g.presenceUnder(under, clones[0]))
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
	if copied == nil && len(g.attachments) == 0 {
		return g.node(clones[0])
	}
	g.appendHandles(buffers, buffers.path)
	return g.cloneSystems(g.attachments, g.attachments, buffers.nodes, copied)
}

// CloneFrom is [Graph.Clone] for a node of another graph, which stays as it is. So a graph can
// be a clipboard, a library of prefabs, or the file of one subtree. Systems match by their type,
// and then by the order of their making. If one holds something for these nodes and has no match
// in g, CloneFrom panics with its type, and changes nothing.
func (g *Graph) CloneFrom(from *Graph, n, parent Node, copied func(original, clone Node)) Node {
	top, under := from.live("CloneFrom", n), g.live("CloneFrom", parent)
	if from == g {
		return g.Clone(n, parent, copied)
	}
	buffers := g.cursors.borrow()
	defer g.cursors.giveBack(buffers)
	from.listByPlace(top, buffers)
	from.appendHandles(buffers, buffers.path)
	if from.cleanups != nil {
		g.useCleanups()
	}
	sources, receivers := g.matchSystems(from, buffers.nodes)
	_, clones := g.insertListed(under, buffers)
	presence := g.presenceUnder(under, clones[0])
	for _, id := range clones {
		g.store.Fill(g.tree.Slots[id], new(affine.Identity()), presence)
	}
	g.appendHandles(buffers, clones)
	for i, clone := range buffers.nodes[len(clones):] {
		g.setRecord(clone, new(from.record(buffers.nodes[i])))
	}
	return g.cloneSystems(sources, receivers, buffers.nodes, copied)
}

func (g *Graph) appendHandles(buffers *cursor, ids []slot.ID) {
	for _, id := range ids {
		buffers.nodes = append(buffers.nodes, Node(g.store.Handle(id)))
	}
}

// matchSystems pairs the systems of another graph that hold anything for its nodes with those of g.
func (g *Graph) matchSystems(from *Graph, nodes []Node) (sources, receivers []*Attachment) {
	for _, source := range from.attachments {
		if source.cloner.holds == nil || !slices.ContainsFunc(nodes, source.cloner.holds) {
			continue
		}
		if source.cloner.owner == nil {
			panic(fmt.Sprintf("scenegraph: CloneFrom: a System[%v] has Clone, which cannot reach another graph; give it CloneFrom", source.kind))
		}
		ordinal := source.Ordinal()
		i := slices.IndexFunc(g.attachments, func(a *Attachment) bool { return a.kind == source.kind && a.Ordinal() == ordinal })
		if i < 0 {
			panic(fmt.Sprintf("scenegraph: CloneFrom: the other graph's %v number %d holds something for the nodes; make one for this graph too", source.kind, ordinal+1))
		}
		sources, receivers = append(sources, source), append(receivers, g.attachments[i])
	}
	return sources, receivers
}

// cloneSystems takes the originals and then their clones, and returns the first of those.
func (g *Graph) cloneSystems(sources, receivers []*Attachment, nodes []Node, copied func(original, clone Node)) Node {
	g.cursors.brief.Add(1)
	defer g.cursors.brief.Add(-1)
	originals, clones := nodes[:len(nodes)/2], nodes[len(nodes)/2:]
	for i, a := range receivers {
		if a.cloner.clone != nil {
			a.cloner.clone(sources[i].cloner.owner, originals, clones)
		}
	}
	for i := 0; copied != nil && i < len(clones); i++ {
		copied(originals[i], clones[i])
	}
	return clones[0]
}

// cloneSlice copies the structure and the columns of a subtree at once, and lists the originals
// and then the clones in the buffers' path. It reports false, with nothing done, if it cannot.
func (g *Graph) cloneSlice(top, under slot.ID, buffers *cursor) bool {
	plan, ok := g.tree.PlanCopy(top, under)
	if !ok || g.order.AnyRanked(g.tree.IDs[plan.From:][:plan.Count]) {
		return false
	}
	g.makeRoom(g.store.IDLimitAfter(plan.Nodes), g.tree.Len()+plan.Nodes)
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

// listByPlace lists a subtree in the buffers' path and depths.
func (g *Graph) listByPlace(top slot.ID, buffers *cursor) {
	g.eachByPlace(top, func(id slot.ID, depth int) {
		buffers.path, buffers.depths = append(buffers.path, id), append(buffers.depths, int32(depth))
	})
}

// insertListed links a new node, whose data is yet to be filled in, for each that is listed, and lists it too.
func (g *Graph) insertListed(under slot.ID, buffers *cursor) (originals, clones []slot.ID) {
	// Each clone hangs from the one before, or from an ancestor of that.
	last, lastDepth := under, int32(-1)
	for _, depth := range buffers.depths {
		for ; lastDepth >= depth; lastDepth-- {
			last = g.tree.Parent(last)
		}
		g.makeRoom(g.store.IDLimitAfter(1), g.tree.Len()+1)
		clone := g.store.TakeLowest().ID()
		g.insert(clone, last, none)
		last, lastDepth, buffers.path = clone, depth, append(buffers.path, clone)
	}
	return buffers.path[:len(buffers.depths)], buffers.path[len(buffers.depths):]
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

// setRecord gives a new node what a record says.
func (g *Graph) setRecord(n Node, r *record) {
	for _, p := range &properties {
		if values, has := p.get(r); has {
			p.set(g, n, values)
		}
	}
}
