package scenegraph

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// World returns n's transform to world space. It is never stale: if n or an ancestor has
// moved since the last Update, it composes the same bits from there down. Otherwise it takes
// constant time. A read of a world between an edit and the next Update counts as a write.
func (g *Graph) World(n Node) (world affine.Matrix) {
	g.store.ReadWorld("World", store.Handle(n), &world)
	return world
}

// ReadWorld stores [Graph.World] in world. In a hot loop it is several times faster, since
// Go stalls on copying a matrix that was just written.
func (g *Graph) ReadWorld(n Node, world *affine.Matrix) {
	g.store.ReadWorld("ReadWorld", store.Handle(n), world)
}

func (g *Graph) world(id slot.ID) affine.Matrix { return g.World(g.node(id)) }

// composeDown follows a path that lists each node before its parent.
func (g *Graph) composeDown(world *affine.Matrix, path []slot.ID) {
	for _, id := range slices.Backward(path) {
		g.store.Descend(world, g.tree.Slots[id])
	}
}

// SetWorld gives n the raw local matrix that makes its world m. On [ErrSingular]
// the graph is as it was.
func (g *Graph) SetWorld(n Node, m affine.Matrix) error {
	id := g.live("SetWorld", n)
	local, ok := g.localFor(id, g.tree.Parent(id), m)
	if !ok {
		return unreachable("SetWorld", n, m)
	}
	g.store.SetLocal(id, &local)
	return nil
}

// WorldPosition returns where n's pivot, or without one its origin, lies in the world.
func (g *Graph) WorldPosition(n Node) affine.Vec { return g.store.WorldPosition(store.Handle(n)) }

// SetWorldPosition sets n's position so that [Graph.WorldPosition] is p, and leaves
// the rest of its transform. On [ErrSingular] the graph is as it was.
func (g *Graph) SetWorldPosition(n Node, p affine.Vec) error {
	at := g.slot("SetWorldPosition", n)
	// A node that keeps its own linear part keeps the way from its origin to its pivot too.
	var toPivot affine.Vec
	if pivot := g.store.Pivot(at); pivot != (affine.Vec{}) && g.ownsLinear(n.id()) {
		toPivot = g.store.Local(at).ApplyVector(pivot)
	}
	origin := p.Sub(toPivot)
	local, ok := g.localFor(n.id(), g.tree.Parent(n.id()), affine.Matrix{TX: origin.X, TY: origin.Y})
	if !ok {
		return unreachable("SetWorldPosition", n, affine.Matrix{TX: p.X, TY: p.Y})
	}
	g.SetPosition(n, local.Offset().Add(toPivot))
	return nil
}

// ToLocal converts a point from world space to n's own. It reports false if n's
// world transform has no inverse.
func (g *Graph) ToLocal(n Node, world affine.Vec) (affine.Vec, bool) {
	local, ok := g.relative(affine.Matrix{TX: world.X, TY: world.Y}, g.live("ToLocal", n))
	return local.Offset(), ok
}

// Relative returns the transform from the space of one node to that of another.
// It is composed from their common ancestor down, so it stays exact however far
// they both are from the origin, in time that follows their depth. It reports false
// if the way down to the second node has no inverse.
func (g *Graph) Relative(from, to Node) (affine.Matrix, bool) {
	up, down := g.cursors.borrow(), g.cursors.borrow()
	defer g.cursors.giveBack(up)
	defer g.cursors.giveBack(down)
	a, b := g.pathToTop(g.live("Relative", from), up), g.pathToTop(g.live("Relative", to), down)
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// What inherits less than everything is placed in world space, not in its ancestor's.
	if slices.ContainsFunc(a, g.ownsLinear) || slices.ContainsFunc(b, g.ownsLinear) {
		return g.relative(g.world(from.id()), to.id())
	}
	if slices.ContainsFunc(b, g.flattens) {
		return affine.Matrix{}, false
	}
	m, frame := affine.Identity(), affine.Identity()
	g.composeDown(&m, a)
	g.composeDown(&frame, b)
	return m.RelativeTo(frame)
}

// ConvertPoint converts a point from the space of one node to that of another, as
// [Graph.Relative] does.
func (g *Graph) ConvertPoint(p affine.Vec, from, to Node) (affine.Vec, bool) {
	g.live("ConvertPoint", from)
	g.live("ConvertPoint", to)
	m, ok := g.Relative(from, to)
	return m.Apply(p), ok
}

func (g *Graph) pathToTop(id slot.ID, c *cursor) []slot.ID {
	for ; id != none; id = g.tree.Parent(id) {
		c.path = append(c.path, id)
	}
	return c.path
}

func (g *Graph) ownsLinear(id slot.ID) bool {
	return Inherit(g.store.Inheritance(g.tree.Slots[id])) != InheritAll
}

// localFor returns the local matrix that gives id the world m under parent.
func (g *Graph) localFor(id, parent slot.ID, m affine.Matrix) (affine.Matrix, bool) {
	switch inherit := Inherit(g.store.Inheritance(g.tree.Slots[id])); {
	case parent == none || inherit == InheritNothing:
		return m, true
	case inherit == InheritPosition:
		origin, ok := g.relative(affine.Matrix{TX: m.TX, TY: m.TY}, parent)
		m.TX, m.TY = origin.TX, origin.TY
		return m, ok
	default:
		return g.relative(m, parent)
	}
}

// relative returns the world matrix m as seen from a node.
func (g *Graph) relative(m affine.Matrix, id slot.ID) (affine.Matrix, bool) {
	frame := g.world(id)
	// Turned after a zero scale, a world is flat only up to rounding. The locals know.
	if nearlyFlat(frame, 1e-3) {
		for at := id; at != none; at = g.tree.Parent(at) {
			if g.flattens(at) {
				return affine.Matrix{}, false
			}
			if g.ownsLinear(at) {
				break
			}
		}
	}
	return m.RelativeTo(frame)
}

// flattens reports whether a node's local transform has no inverse.
func (g *Graph) flattens(id slot.ID) bool {
	at := g.tree.Slots[id]
	if g.store.HasPose(at) {
		scale := g.store.Pose(at).Scale
		return scale.X == 0 || scale.Y == 0
	}
	return nearlyFlat(g.store.Local(at), 1.0/(1<<23))
}

// nearlyFlat reports whether m's determinant is at most the given share of its terms.
func nearlyFlat(m affine.Matrix, share float64) bool {
	ad, bc := float64(float64(m.A)*float64(m.D)), float64(float64(m.B)*float64(m.C))
	return math.Abs(ad-bc) <= (math.Abs(ad)+math.Abs(bc))*share
}
