package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// SetLocal gives n a raw matrix, and discards its pose.
func (g *Graph) SetLocal(n Node, m affine.Matrix) { g.store.SetLocal(g.slot("SetLocal", n), &m) }

// Local returns n's transform relative to its parent.
func (g *Graph) Local(n Node) (local affine.Matrix) {
	g.readLocal(&local, n)
	return local
}

func (g *Graph) readLocal(local *affine.Matrix, n Node) { g.store.ReadLocal(local, g.slot("Local", n)) }

// SetPose gives n a pose, which reads back exactly.
func (g *Graph) SetPose(n Node, p affine.Pose) { g.store.SetPose(g.slot("SetPose", n), &p) }

// Pose returns n's pose, or the decomposition of its raw matrix.
func (g *Graph) Pose(n Node) affine.Pose { return g.store.PoseOf(g.slot("Pose", n)) }

// HasPose reports whether n has a pose rather than a raw matrix. To undo an edit
// bit for bit, save [Graph.Pose] if it has, and [Graph.Local] if not.
func (g *Graph) HasPose(n Node) bool { return *g.store.Flags(g.slot("HasPose", n))&kernel.Posed != 0 }

// SetPosition sets where n's pivot lies in its parent. A raw matrix stays raw, and
// keeps its linear part.
func (g *Graph) SetPosition(n Node, p affine.Vec) {
	at := g.slot("SetPosition", n)
	// The usual case is spelt out here and in SetRotation, to save a call for each node.
	flags, lane := g.store.Cell(at)
	if *flags&kernel.Pivoted != 0 {
		g.store.SetPosition(at, p)
		return
	}
	*flags |= kernel.Moved
	local := g.store.LocalTile(at)
	local.TX[lane], local.TY[lane] = p.X, p.Y
	g.store.Mark(int(uint32(at) / kernel.Lanes))
}

// Position returns the Position of [Graph.Pose].
func (g *Graph) Position(n Node) affine.Vec { return g.store.PositionOf(g.slot("Position", n)) }

// SetRotation sets n's rotation in radians. A raw matrix is decomposed first.
func (g *Graph) SetRotation(n Node, r float32) {
	at := g.slot("SetRotation", n)
	flags, lane := g.store.Cell(at)
	if *flags&kernel.Posed == 0 {
		g.store.SetRotations(at, []float32{r})
		return
	}
	*flags |= kernel.Moved | kernel.Turned
	g.store.PoseTile(at).Rotation[lane] = r
	g.store.Mark(int(uint32(at) / kernel.Lanes))
}

// Rotation returns the Rotation of [Graph.Pose].
func (g *Graph) Rotation(n Node) float32 {
	at := g.slot("Rotation", n)
	if flags, lane := g.store.Cell(at); *flags&kernel.Posed != 0 {
		return g.store.PoseTile(at).Rotation[lane]
	}
	return g.store.PoseOf(at).Rotation
}

// SetScale sets n's scale. A raw matrix is decomposed first.
func (g *Graph) SetScale(n Node, s affine.Vec) {
	poses, lane := g.store.Turn(g.slot("SetScale", n))
	poses.ScaleX[lane], poses.ScaleY[lane] = s.X, s.Y
}

// Scale returns the Scale of [Graph.Pose].
func (g *Graph) Scale(n Node) affine.Vec {
	at := g.slot("Scale", n)
	if flags, lane := g.store.Cell(at); *flags&kernel.Posed != 0 {
		poses := g.store.PoseTile(at)
		return affine.Vec{X: poses.ScaleX[lane], Y: poses.ScaleY[lane]}
	}
	return g.store.PoseOf(at).Scale
}

// SetSkew sets n's shear, x += k·y. A raw matrix is decomposed first.
func (g *Graph) SetSkew(n Node, k float32) {
	poses, lane := g.store.Turn(g.slot("SetSkew", n))
	poses.Skew[lane] = k
}

// Skew returns the Skew of [Graph.Pose].
func (g *Graph) Skew(n Node) float32 { return g.store.PoseOf(g.slot("Skew", n)).Skew }

// SetPivot sets the point of n that lies at its position, and about which it turns
// and scales. A raw matrix is decomposed first.
func (g *Graph) SetPivot(n Node, p affine.Vec) {
	at := g.slot("SetPivot", n)
	pose := g.store.PoseOf(at)
	pose.Pivot = p
	g.store.SetPose(at, &pose)
}

// Pivot returns the Pivot of [Graph.Pose].
func (g *Graph) Pivot(n Node) affine.Vec {
	at := g.slot("Pivot", n)
	if flags, _ := g.store.Cell(at); *flags&kernel.Pivoted == 0 {
		return affine.Vec{}
	}
	tile, lane := kernel.Locate(at)
	return affine.Vec{X: g.store.Pivots[tile].PivotX[lane], Y: g.store.Pivots[tile].PivotY[lane]}
}

// Inherit says what a node takes from its parent's world transform.
type Inherit uint8

const (
	// InheritAll is the default: world = parent's world · local.
	InheritAll Inherit = iota
	// InheritPosition lets the parent carry the node's origin, but neither turn nor
	// scale the node: a health bar above a tank.
	InheritPosition
	// InheritNothing makes the local transform the world transform.
	InheritNothing
)

var ownFlags = [...]kernel.Flags{
	InheritAll:      0,
	InheritPosition: kernel.OwnLinear,
	InheritNothing:  kernel.OwnLinear | kernel.OwnOffset,
}

// SetInherit sets what n takes from its parent.
func (g *Graph) SetInherit(n Node, inherit Inherit) {
	if inherit > InheritNothing {
		panic(fmt.Sprintf("scenegraph: SetInherit: there is no Inherit %d", inherit))
	}
	g.store.SetOwn(g.slot("SetInherit", n), ownFlags[inherit])
}

// Inherit returns what n takes from its parent.
func (g *Graph) Inherit(n Node) Inherit {
	switch flags := *g.store.Flags(g.slot("Inherit", n)); {
	case flags&kernel.OwnOffset != 0:
		return InheritNothing
	case flags&kernel.OwnLinear != 0:
		return InheritPosition
	default:
		return InheritAll
	}
}
