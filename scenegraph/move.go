package scenegraph

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

var (
	// ErrCycle is the cause when a node would come to lie beneath itself.
	ErrCycle = layout.ErrCycle
	// ErrSingular is the cause when a transform flattens the plane or is not
	// finite, so that no local transform gives the world that is asked for.
	ErrSingular = errors.New("the transform above it has no inverse")
)

func failure(call string, n Node, cause error) error {
	return fmt.Errorf("scenegraph: %s: node %v: %w", call, n, cause)
}

// unreachable is the error for a world that no local transform gives n.
func unreachable(call string, n Node, world affine.Matrix) error {
	// Only a NaN or an infinity times zero is not zero.
	if world.A*0+world.B*0+world.C*0+world.D*0+world.TX*0+world.TY*0 != 0 {
		return failure(call, n, notFiniteError{})
	}
	return failure(call, n, ErrSingular)
}

// notFiniteError is an [ErrSingular] for which the parent need not be to blame.
type notFiniteError struct{}

func (notFiniteError) Error() string { return "the world transform that is asked for is not finite" }
func (notFiniteError) Unwrap() error { return ErrSingular }

// Reparent makes n the last child of parent, and keeps its local transform. It also
// attaches a detached node. On [ErrCycle] the graph is as it was.
func (g *Graph) Reparent(n, parent Node) error {
	const call = "Reparent"
	return g.move(call, g.movable(call, n), g.live(call, parent), none)
}

// ReparentKeepWorld is [Graph.Reparent], but keeps the world transform, shear and
// mirrors included. A pose stays one, with its pivot, the signs of its scale and the whole
// turns of its rotation. On [ErrCycle] or [ErrSingular] the
// graph is as it was.
func (g *Graph) ReparentKeepWorld(n, parent Node) error {
	const call = "ReparentKeepWorld"
	id, parentID := g.movable(call, n), g.live(call, parent)
	if g.tree.Parent(id) == parentID {
		return g.move(call, id, parentID, none)
	}
	if g.tree.Encloses(id, parentID) {
		return failure(call, n, ErrCycle)
	}
	world := g.world(id)
	local, ok := g.localFor(id, parentID, world)
	if !ok {
		return unreachable(call, n, world)
	}
	if g.HasPose(n) {
		from := affine.Identity()
		if old := g.tree.Parent(id); old != none {
			from = g.world(old)
		}
		change, _ := from.RelativeTo(g.world(parentID))
		g.repose(id, local, change)
	} else {
		g.store.SetLocal(id, &local)
	}
	return g.move(call, id, parentID, none)
}

// MoveBefore puts n just before sibling, or as near as their z allows, and under
// sibling's parent. It keeps the local transform. It fails as [Graph.Reparent]
// does, and panics if sibling has no parent.
func (g *Graph) MoveBefore(n, sibling Node) error {
	return g.moveBeside("MoveBefore", n, sibling, false)
}

// MoveAfter is [Graph.MoveBefore] for the place just after sibling.
func (g *Graph) MoveAfter(n, sibling Node) error { return g.moveBeside("MoveAfter", n, sibling, true) }

// MoveToFront makes n the last of its siblings with the same z, so that it is drawn over them.
func (g *Graph) MoveToFront(n Node) {
	id := g.movable("MoveToFront", n)
	if parent := g.tree.Parent(id); parent != none {
		g.relink(id, parent, none)
	}
}

// MoveToBack makes n the first of its siblings with the same z, so that they are drawn over it.
func (g *Graph) MoveToBack(n Node) {
	id := g.movable("MoveToBack", n)
	if parent := g.tree.Parent(id); parent != none {
		g.relink(id, parent, g.order.First(parent))
	}
}

// Detach takes n and its subtree out of the tree, with their handles and data
// intact. They stay alive and can be edited, but are neither drawn nor reached from
// the root, and n reads as if it had no parent. [Graph.Reparent], [Graph.MoveBefore]
// and their kin attach it again.
func (g *Graph) Detach(n Node) {
	if id := g.movable("Detach", n); g.tree.Parent(id) != none {
		g.relink(id, none, none)
	}
}

func (g *Graph) moveBeside(call string, n, sibling Node, after bool) error {
	id := g.movable(call, n)
	parent, before := g.beside(call, sibling, g.order.Z(id), after)
	if n == sibling {
		return nil
	}
	return g.move(call, id, parent, before)
}

// beside returns the place that is nearest to sibling for a node with the given z.
func (g *Graph) beside(call string, sibling Node, z float32, after bool) (parent, before slot.ID) {
	id := g.live(call, sibling)
	parent = g.tree.Parent(id)
	if parent == none {
		panic(fmt.Sprintf("scenegraph: %s: node %v has no parent, and so no siblings", call, sibling))
	}
	switch order := cmp.Compare(z, g.order.Z(id)); {
	case order < 0:
		return parent, none
	case order > 0:
		return parent, g.order.First(parent)
	case after:
		return parent, g.order.After(id)
	default:
		return parent, id
	}
}

func (g *Graph) move(call string, id, parent, before slot.ID) error {
	if g.tree.Parent(id) != parent && g.tree.Encloses(id, parent) {
		return failure(call, g.node(id), ErrCycle)
	}
	g.relink(id, parent, before)
	return nil
}
