package scenegraph

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/layout"
)

// World returns n's transform to world space. It is never stale: before an Update
// it composes the same bits from n's ancestors, and changes nothing. After one it
// takes constant time.
func (g *Graph) World(n Node) (world affine.Matrix) {
	g.readWorld(&world, n)
	return world
}

// Here and below, matrices are filled in place. Go copies one with wide loads, which
// stall on the narrow stores that made it, at several times the cost of a product.
func (g *Graph) readWorld(world *affine.Matrix, n Node) {
	tile, lane := kernel.Locate(g.slot("World", n))
	if g.store.Fresh() {
		g.store.World[tile].CopyTo(world, lane)
	} else {
		g.composeWorld(world, n.id)
	}
}

func (g *Graph) world(id layout.ID) affine.Matrix { return g.World(g.node(id)) }

// shallowPath is the longest path to the top that needs no buffer from the heap.
const shallowPath = 32

func (g *Graph) composeWorld(world *affine.Matrix, id layout.ID) {
	var buffer [shallowPath]layout.ID
	near := buffer[:0]
	for ; g.tree.Parent(id) != layout.None && len(near) < shallowPath; id = g.tree.Parent(id) {
		near = append(near, id)
	}
	if g.tree.Parent(id) == layout.None {
		g.store.ReadLocal(world, g.store.Slots[id])
	} else {
		c := g.cursors.borrow()
		far := g.pathToTop(id, c)
		g.store.ReadLocal(world, g.store.Slots[far[len(far)-1]])
		g.composeDown(world, far[:len(far)-1])
		g.cursors.giveBack(c)
	}
	g.composeDown(world, near)
}

// composeDown follows a path that lists each node before its parent.
func (g *Graph) composeDown(world *affine.Matrix, path []layout.ID) {
	for _, id := range slices.Backward(path) {
		g.store.Descend(world, g.store.Slots[id])
	}
}

// SetWorld gives n the raw local matrix that makes its world m. On [ErrSingular]
// the graph is as it was.
func (g *Graph) SetWorld(n Node, m affine.Matrix) error {
	id := g.live("SetWorld", n)
	local, ok := g.localFor(id, g.tree.Parent(id), m)
	if !ok {
		return failure("SetWorld", n, ErrSingular)
	}
	g.store.SetLocal(g.store.Slots[id], &local)
	return nil
}

// WorldPosition returns where n's pivot, or without one its origin, lies in the world.
func (g *Graph) WorldPosition(n Node) affine.Vec {
	at := g.slot("WorldPosition", n)
	switch tile, lane := kernel.Locate(at); {
	case *g.store.Flags(at)&kernel.Pivoted != 0:
		return g.World(n).Apply(g.Pivot(n))
	case g.store.Fresh():
		return affine.Vec{X: g.store.World[tile].TX[lane], Y: g.store.World[tile].TY[lane]}
	default:
		return g.World(n).Offset()
	}
}

// SetWorldPosition sets n's position so that [Graph.WorldPosition] is p, and leaves
// the rest of its transform. On [ErrSingular] the graph is as it was.
func (g *Graph) SetWorldPosition(n Node, p affine.Vec) error {
	at := g.slot("SetWorldPosition", n)
	// A node that keeps its own linear part keeps the way from its origin to its pivot too.
	var toPivot affine.Vec
	if flags := *g.store.Flags(at); flags&kernel.Pivoted != 0 && flags&kernel.OwnLinear != 0 {
		toPivot = g.store.LocalOf(at).ApplyVector(g.store.Pose(at).Pivot)
	}
	origin := p.Sub(toPivot)
	local, ok := g.localFor(n.id, g.tree.Parent(n.id), affine.Matrix{TX: origin.X, TY: origin.Y})
	if !ok {
		return failure("SetWorldPosition", n, ErrSingular)
	}
	g.store.SetPosition(at, local.Offset().Add(toPivot))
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
		return g.relative(g.world(from.id), to.id)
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

func (g *Graph) pathToTop(id layout.ID, c *cursor) []layout.ID {
	for ; id != layout.None; id = g.tree.Parent(id) {
		c.path = append(c.path, id)
	}
	return c.path
}

func (g *Graph) ownsLinear(id layout.ID) bool {
	return *g.store.Flags(g.store.Slots[id])&kernel.OwnLinear != 0
}

// localFor returns the local matrix that gives id the world m under parent.
func (g *Graph) localFor(id, parent layout.ID, m affine.Matrix) (affine.Matrix, bool) {
	flags := *g.store.Flags(g.store.Slots[id])
	switch {
	case parent == layout.None || flags&kernel.OwnOffset != 0:
		return m, true
	case flags&kernel.OwnLinear != 0:
		origin, ok := g.relative(affine.Matrix{TX: m.TX, TY: m.TY}, parent)
		m.TX, m.TY = origin.TX, origin.TY
		return m, ok
	default:
		return g.relative(m, parent)
	}
}

// relative returns the world matrix m as seen from a node.
func (g *Graph) relative(m affine.Matrix, id layout.ID) (affine.Matrix, bool) {
	frame := g.world(id)
	// Turned after a zero scale, a world is flat only up to rounding. The locals know.
	if nearlyFlat(frame, 1e-3) {
		for at := id; at != layout.None; at = g.tree.Parent(at) {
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
func (g *Graph) flattens(id layout.ID) bool {
	at := g.store.Slots[id]
	if *g.store.Flags(at)&kernel.Posed != 0 {
		scale := g.store.Pose(at).Scale
		return scale.X == 0 || scale.Y == 0
	}
	return nearlyFlat(g.store.LocalOf(at), 1.0/(1<<23))
}

// nearlyFlat reports whether m's determinant is at most the given share of its terms.
func nearlyFlat(m affine.Matrix, share float64) bool {
	ad, bc := float64(float64(m.A)*float64(m.D)), float64(float64(m.B)*float64(m.C))
	return math.Abs(ad-bc) <= (math.Abs(ad)+math.Abs(bc))*share
}
