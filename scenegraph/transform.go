package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
)

// SetLocal gives n a raw matrix, and discards its pose.
func (g *Graph) SetLocal(n Node, m affine.Matrix) { g.store.SetLocal(g.live("SetLocal", n), &m) }

// Local returns n's transform relative to its parent.
func (g *Graph) Local(n Node) (local affine.Matrix) {
	g.readLocal(&local, n)
	return local
}

func (g *Graph) readLocal(local *affine.Matrix, n Node) { g.store.ReadLocal(local, g.slot("Local", n)) }

// SetPose gives n a pose, which reads back exactly.
func (g *Graph) SetPose(n Node, p affine.Pose) { g.store.SetPose(g.live("SetPose", n), &p) }

// Pose returns n's pose, or the decomposition of its raw matrix.
func (g *Graph) Pose(n Node) affine.Pose { return g.store.Pose(g.slot("Pose", n)) }

// HasPose reports whether n has a pose rather than a raw matrix. To undo an edit
// bit for bit, save [Graph.Pose] if it has, and [Graph.Local] if not.
func (g *Graph) HasPose(n Node) bool { return g.store.HasPose(g.slot("HasPose", n)) }

// SetPosition sets where n's pivot lies in its parent. A raw matrix stays raw, and
// keeps its linear part.
func (g *Graph) SetPosition(n Node, p affine.Vec) { g.store.SetPosition(store.Handle(n), p) }

// Position returns the Position of [Graph.Pose].
func (g *Graph) Position(n Node) affine.Vec {
	return g.store.Position(g.store.Slot("Position", store.Handle(n)))
}

// SetRotation sets n's rotation in radians. A raw matrix is decomposed first.
func (g *Graph) SetRotation(n Node, r float32) { g.store.SetRotation(store.Handle(n), r) }

// Rotation returns the Rotation of [Graph.Pose].
func (g *Graph) Rotation(n Node) float32 { return g.store.Rotation(store.Handle(n)) }

// SetScale sets n's scale. A raw matrix is decomposed first.
func (g *Graph) SetScale(n Node, s affine.Vec) { g.store.SetScale(g.live("SetScale", n), s) }

// Scale returns the Scale of [Graph.Pose].
func (g *Graph) Scale(n Node) affine.Vec { return g.store.Scale(store.Handle(n)) }

// SetSkew sets n's shear, x += k·y. A raw matrix is decomposed first.
func (g *Graph) SetSkew(n Node, k float32) { g.store.SetSkew(g.live("SetSkew", n), k) }

// Skew returns the Skew of [Graph.Pose].
func (g *Graph) Skew(n Node) float32 { return g.store.Pose(g.slot("Skew", n)).Skew }

// SetPivot sets the point of n that lies at its position, and about which it turns
// and scales. A raw matrix is decomposed first.
func (g *Graph) SetPivot(n Node, p affine.Vec) {
	at := g.slot("SetPivot", n)
	pose := g.store.Pose(at)
	pose.Pivot = p
	g.store.SetPose(n.id(), &pose)
}

// Pivot returns the Pivot of [Graph.Pose].
func (g *Graph) Pivot(n Node) affine.Vec { return g.store.Pivot(g.slot("Pivot", n)) }

// Inherit says what a node takes from its parent's world transform.
type Inherit uint8

const (
	// InheritAll is the default: world = parent's world · local.
	InheritAll Inherit = iota
	// InheritPosition lets the parent carry the node's origin, but neither turn nor
	// scale the node: a health bar above a tank. The origin is the node's (0, 0), not its pivot.
	InheritPosition
	// InheritNothing makes the local transform the world transform.
	InheritNothing
)

// SetInherit sets what n takes from its parent.
func (g *Graph) SetInherit(n Node, inherit Inherit) {
	if inherit > InheritNothing {
		panic(fmt.Sprintf("scenegraph: SetInherit: there is no Inherit %d", inherit))
	}
	g.store.SetInheritance(g.live("SetInherit", n), store.Inheritance(inherit))
}

// Inherit returns what n takes from its parent.
func (g *Graph) Inherit(n Node) Inherit { return Inherit(g.store.Inheritance(g.slot("Inherit", n))) }
