package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/scenegraph"
)

// joint is what an aim found in a node and what it left there. If nothing else has turned the
// node since, the next Advance starts from what it found, or slack would creep away frame by frame.
type joint struct{ Found, Left bearing }

// bearing is the linear part of a node's transform: rotation, scale and skew, or A, B, C and D.
type bearing struct {
	Known, Posed bool
	Numbers      [4]float32
}

func (a *Animator) bearingOf(n scenegraph.Node) bearing {
	if a.graph.HasPose(n) {
		p := a.graph.Pose(n)
		return bearing{true, true, [4]float32{p.Rotation, p.Scale.X, p.Scale.Y, p.Skew}}
	}
	m := a.graph.Local(n)
	return bearing{true, false, [4]float32{m.A, m.B, m.C, m.D}}
}

func (a *Animator) setBearing(n scenegraph.Node, b bearing) {
	g, v := a.graph, b.Numbers
	if at := g.Position(n); b.Posed {
		g.SetPose(n, affine.Pose{Position: at, Pivot: g.Pivot(n), Rotation: v[0], Scale: affine.Vec{X: v[1], Y: v[2]}, Skew: v[3]})
	} else {
		g.SetLocal(n, affine.Matrix{A: v[0], B: v[1], C: v[2], D: v[3], TX: at.X, TY: at.Y})
	}
}

func (a *Animator) undoAim(m *aim) {
	for i, n := range [...]scenegraph.Node{m.upper, m.node} {
		if j := &m.joints[i]; j.Left.Known && j.Left == a.bearingOf(n) {
			a.setBearing(n, j.Found)
		}
	}
	m.joints = [2]joint{}
}

// solveAim works in the space in which the upper node's transform is given. Any mirror or unequal
// scale above it keeps points on their lines, so what is aimed there is aimed in the world.
func (a *Animator) solveAim(m *aim) {
	g := a.graph
	if m.Slack >= 1 || m.TwoBones && g.Parent(m.node) != m.upper {
		return
	}
	target, ok := a.targetAbove(m)
	if !ok || !finitePoints(target) {
		return
	}
	upperTurn, lowerTurn, lower := a.turnsToward(m, target, m.Slack)
	a.turn(m.upper, &m.joints[0], upperTurn)
	if lowerTurn == (affine.Vec{}) {
		return
	}
	if local, ok := rotation(lowerTurn).Mul(lower).RelativeTo(g.Local(m.upper)); ok {
		a.setLinear(m.node, &m.joints[1], local)
	}
}

// turnsToward returns how the upper node and the lower must turn, or zero for one that must not.
// It also returns the lower one's matrix in the space above the upper.
func (a *Animator) turnsToward(m *aim, target affine.Vec, slack float32) (upperTurn, lowerTurn affine.Vec, lower affine.Matrix) {
	g := a.graph
	upper, root := g.Local(m.upper), g.Position(m.upper)
	if !m.TwoBones {
		if target != root {
			upperTurn = posing.Part(posing.Look(root, affine.Vec{X: upper.A, Y: upper.B}.Normalize(), target), slack)
		}
		return upperTurn, lowerTurn, lower
	}
	lower = upper.Mul(g.Local(m.node))
	axis := affine.Vec{X: lower.A, Y: lower.B}
	reach := axis.Mul(m.Length)
	limb := posing.Limb{
		Root: root, Joint: upper.Apply(g.Position(m.node)), Heading: axis.Normalize(), LowerSquared: reach.Dot(reach), Side: sideOf(m.BendNegative),
	}
	upperTurn, lowerTurn = limb.Reach(target, slack)
	return upperTurn, lowerTurn, lower
}

// targetAbove returns where an aim's target lies in the space of the upper node's transform.
func (a *Animator) targetAbove(m *aim) (affine.Vec, bool) {
	g := a.graph
	world, parent := a.pivotOf(m.target), a.worldOf(g.Parent(m.upper))
	a.followAimsTo(m.upper)
	switch g.Inherit(m.upper) {
	case scenegraph.InheritNothing:
		return world, true
	case scenegraph.InheritPosition:
		return a.targetAboveCarried(m, parent, world), true
	default:
		local, ok := affine.Translate(world).RelativeTo(parent)
		return local.Offset(), ok
	}
}

// targetAboveCarried is targetAbove for a node whose origin alone the parent carries. With a pivot,
// turning moves that origin, and so the space. It goes round until the turn and the space agree.
func (a *Animator) targetAboveCarried(m *aim, parent affine.Matrix, world affine.Vec) (target affine.Vec) {
	const mostRounds = 32
	position := a.graph.Position(m.upper)
	arm, turn := a.graph.Local(m.upper).ApplyVector(a.graph.Pivot(m.upper)), affine.Vec{X: 1}
	for round := range mostRounds {
		origin, before := position.Sub(product(turn, arm)), target
		target = world.Sub(parent.Apply(origin)).Add(origin)
		if round > 0 && target == before {
			break
		}
		turn, _, _ = a.turnsToward(m, target, 0)
	}
	return target
}

func rotation(by affine.Vec) affine.Matrix {
	return affine.Matrix{A: by.X, B: by.Y, C: 0 - by.Y, D: by.X}
}

// turn turns a node about its pivot by the angle of a unit vector.
func (a *Animator) turn(n scenegraph.Node, j *joint, by affine.Vec) {
	if by == (affine.Vec{}) {
		return
	}
	if !a.graph.HasPose(n) {
		a.setLinear(n, j, rotation(by).Mul(a.graph.Local(n)))
		return
	}
	j.Found = a.bearingOf(n)
	j.Left = j.Found
	j.Left.Numbers[0] += by.Angle()
	a.setBearing(n, j.Left)
}

// setLinear gives a node the linear part of a matrix. A pose stays one, and keeps the sign of its x scale.
func (a *Animator) setLinear(n scenegraph.Node, j *joint, m affine.Matrix) {
	j.Found, j.Left = a.bearingOf(n), bearing{true, false, [4]float32{m.A, m.B, m.C, m.D}}
	if j.Found.Posed {
		p := m.Pose()
		if p.Scale.X < 0 != (j.Found.Numbers[1] < 0) {
			p.Rotation, p.Scale = affine.Vec{X: -m.A, Y: -m.B}.Mul(p.Scale.X).Angle(), p.Scale.Mul(-1)
		}
		j.Left = bearing{true, true, [4]float32{p.Rotation, p.Scale.X, p.Scale.Y, p.Skew}}
	}
	a.setBearing(n, j.Left)
}
