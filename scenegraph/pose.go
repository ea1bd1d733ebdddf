package scenegraph

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// WorldRotation returns the direction of n's x axis in the world, from −π to π. Unlike the
// Rotation of its world's decomposition, it does not jump by π under a mirror.
func (g *Graph) WorldRotation(n Node) float32 {
	world := g.world(g.live("WorldRotation", n))
	return affine.Vec{X: world.A, Y: world.B}.Angle()
}

// SetWorldRotation sets n's rotation so that [Graph.WorldRotation] is r, and leaves the rest
// of its pose. On [ErrSingular] the graph is as it was.
func (g *Graph) SetWorldRotation(n Node, r float32) error {
	const call = "SetWorldRotation"
	g.live(call, n)
	return g.aim(call, n, affine.Vec{X: 1}.Rotate(r))
}

// LookAt sets n's rotation so that its x axis points from its [Graph.WorldPosition] to a
// point of the world, under mirrors and unequal scales too. If n lies on the point, it stays
// as it is. On [ErrSingular] the graph is as it was.
func (g *Graph) LookAt(n Node, world affine.Vec) error {
	parent := g.tree.Parent(g.live("LookAt", n))
	// Unlike the world position, from does not depend on the rotation that n has now.
	from := g.Position(n)
	if parent != none && g.Inherit(n) != InheritNothing {
		above := g.world(parent)
		from = above.Apply(from)
		if g.Inherit(n) == InheritPosition && g.Pivot(n) != (affine.Vec{}) {
			from = pivotWhenFacing(g.Pose(n), above, world)
		}
	}
	return g.aim("LookAt", n, world.Sub(from))
}

// pivotWhenFacing returns the world position of a node that inherits position only, once it
// faces a point. Its parent carries its origin, so turning moves its pivot. Each round comes
// closer, unless the point is nearer than the pivot can move.
func pivotWhenFacing(pose affine.Pose, parent affine.Matrix, point affine.Vec) affine.Vec {
	const rounds = 16
	at := parent.Apply(pose.Position)
	for range rounds {
		direction := point.Sub(at)
		if pose.Scale.X < 0 {
			direction = direction.Mul(-1)
		}
		pose.Rotation = direction.Angle()
		local := pose.Matrix()
		at = parent.Apply(local.Offset()).Add(local.ApplyVector(pose.Pivot))
	}
	return at
}

// aim turns n's x axis in a direction of the world.
func (g *Graph) aim(call string, n Node, direction affine.Vec) error {
	if parent := g.tree.Parent(n.id()); parent != none && g.Inherit(n) == InheritAll {
		world := affine.Matrix{A: direction.X, B: direction.Y}
		axis, ok := g.relative(world, parent)
		if !ok {
			return unreachable(call, n, world)
		}
		direction = affine.Vec{X: axis.A, Y: axis.B}
	}
	if g.Scale(n).X < 0 {
		direction = direction.Mul(-1)
	}
	if direction != (affine.Vec{}) {
		g.SetRotation(n, direction.Angle())
	}
	return nil
}

// TransformAbout applies change to n in world space, with the origin at a point of the
// world, as an editor's handle does. A pose stays one, with its pivot and the signs of its
// scale, of which a mirror changes one. On [ErrSingular] the graph is as it was.
func (g *Graph) TransformAbout(n Node, world affine.Vec, change affine.Matrix) error {
	id := g.live("TransformAbout", n)
	m := g.world(id)
	m.TX, m.TY = m.TX-world.X, m.TY-world.Y
	m = change.Mul(m)
	m.TX, m.TY = m.TX+world.X, m.TY+world.Y
	local, ok := g.localFor(id, g.tree.Parent(id), m)
	switch {
	case !ok:
		return unreachable("TransformAbout", n, m)
	case change == affine.Identity():
	case g.HasPose(n):
		g.repose(id, local, change)
	default:
		g.store.SetLocal(id, &local)
	}
	return nil
}

// MovePivot is [Graph.SetPivot], but changes n's position too, so that n stays where it is.
func (g *Graph) MovePivot(n Node, pivot affine.Vec) {
	at := g.slot("MovePivot", n)
	if pose := g.store.Pose(at); pose.Pivot != pivot {
		pose.Position, pose.Pivot = g.store.Local(at).Apply(pivot), pivot
		g.store.SetPose(n.id(), &pose)
	}
}

// maxTurns is the most whole turns that a rotation keeps. With more, float32 would round the rest
// by over 1e-5.
const maxTurns = 40

// repose gives a posed node the pose with its own pivot whose matrix is local. The scale keeps
// its signs, but for the axis that change, which led from the old matrix to this, mirrors.
// The rotation is the one nearest to the old.
func (g *Graph) repose(id slot.ID, local, change affine.Matrix) {
	at := g.tree.Slots[id]
	pose, was := g.store.Pose(at), g.store.Local(at)
	if local == was {
		return
	}
	pose.Position = local.Apply(pose.Pivot)
	was.TX, was.TY = local.TX, local.TY
	if local != was {
		next := local.Pose()
		flipped := next.Scale.X < 0 != (pose.Scale.X < 0 != (change.Pose().Scale.X < 0))
		if next.Scale.X == 0 {
			flipped = next.Scale.Y < 0 != (pose.Scale.Y < 0)
		}
		// Half a turn makes up for the other signs.
		rotation := float64(next.Rotation)
		if flipped {
			next.Scale = affine.Vec{}.Sub(next.Scale)
			rotation -= math.Copysign(math.Pi, rotation)
		}
		if turns := math.Round((float64(pose.Rotation) - rotation) / (2 * math.Pi)); math.Abs(turns) <= maxTurns {
			rotation += float64(turns * 2 * math.Pi)
		}
		pose.Scale, pose.Rotation, pose.Skew = next.Scale, float32(rotation), next.Skew
	}
	g.store.SetPose(id, &pose)
}
