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
	target, ok := a.inSpaceAbove(m.upper, g.WorldPosition(m.target))
	if !ok || !finitePoints(target) || m.Slack >= 1 {
		return
	}
	upper, root := g.Local(m.upper), g.Position(m.upper)
	if !m.TwoBones {
		if target != root {
			a.turn(m.node, &m.joints[0], posing.Part(posing.Look(root, affine.Vec{X: upper.A, Y: upper.B}.Normalize(), target), m.Slack))
		}
		return
	}
	lower := upper.Mul(g.Local(m.node))
	axis := affine.Vec{X: lower.A, Y: lower.B}
	reach := axis.Mul(m.Length)
	limb := posing.Limb{
		Root: root, Joint: upper.Apply(g.Position(m.node)), Heading: axis.Normalize(), LowerSquared: reach.Dot(reach), Side: sideOf(m.BendNegative),
	}
	upperTurn, lowerTurn := limb.Reach(target, m.Slack)
	a.turn(m.upper, &m.joints[0], upperTurn)
	if local, ok := rotation(lowerTurn).Mul(lower).RelativeTo(g.Local(m.upper)); ok && lowerTurn != (affine.Vec{}) {
		a.setLinear(m.node, &m.joints[1], local)
	}
}

func (a *Animator) inSpaceAbove(n scenegraph.Node, world affine.Vec) (affine.Vec, bool) {
	switch g, parent := a.graph, a.graph.Parent(n); {
	case parent == scenegraph.Node{} || g.Inherit(n) == scenegraph.InheritNothing:
		return world, true
	case g.Inherit(n) == scenegraph.InheritPosition:
		return world.Sub(g.WorldPosition(n)).Add(g.Position(n)), true
	default:
		return g.ToLocal(parent, world)
	}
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
