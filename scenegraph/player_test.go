package scenegraph_test

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// player makes the same edits, drawn from intn, on a graph and on the model.
type player struct {
	t     require.TestingT
	intn  func(n int) int
	g     *scenegraph.Graph
	data  *scenegraph.Column[int]
	root  *modelNode
	nodes []*modelNode // all that live, the root first
	dead  []scenegraph.Node
	limit int // no more nodes are added beyond it
}

func newPlayer(t require.TestingT, intn func(int) int, limit int, options ...scenegraph.Option) *player {
	g := scenegraph.New(options...)
	root := &modelNode{handle: g.Root(), raw: affine.Identity()}
	return &player{t: t, intn: intn, g: g, data: scenegraph.NewColumn[int](g), root: root, nodes: []*modelNode{root}, limit: limit}
}

func (p *player) number(limit float32) float32 { return float32(p.intn(2001)-1000) * limit / 1000 }
func (p *player) vec(limit float32) affine.Vec {
	return affine.Vec{X: p.number(limit), Y: p.number(limit)}
}

// scale stays near ±1, so that deep worlds neither vanish nor overflow.
func (p *player) scale() affine.Vec {
	return affine.Vec{X: float32(1-2*p.intn(2)) + p.number(0.05), Y: 1 + p.number(0.05)}
}

func (p *player) pose() affine.Pose {
	return affine.Pose{Position: p.vec(5), Scale: p.scale(), Pivot: p.vec(float32(p.intn(2))), Rotation: p.number(9), Skew: p.number(0.05)}
}

// pick favours the newest nodes, which makes deep trees as well as wide ones.
func (p *player) pick() *modelNode {
	if p.intn(3) == 0 {
		return p.nodes[len(p.nodes)-1-p.intn(min(2, len(p.nodes)))]
	}
	return p.nodes[p.intn(len(p.nodes))]
}

func (p *player) adopt(handle scenegraph.Node, raw affine.Matrix) *modelNode {
	require.Zero(p.t, p.data.Get(handle))
	n := &modelNode{handle: handle, raw: raw}
	p.nodes = append(p.nodes, n)
	return n
}

func (p *player) edit() {
	switch kind := p.intn(10); {
	case kind < 3 && len(p.nodes) < p.limit:
		p.grow(p.pick())
	case kind < 5:
		p.restructure(p.pick(), p.pick())
	case kind < 8:
		p.transform(p.pick())
	default:
		p.dress(p.pick())
	}
}

func (p *player) grow(n *modelNode) {
	g, local := p.g, p.pose().Matrix()
	switch kind := p.intn(12); {
	case kind == 0 && n.parent != nil:
		p.adopt(g.AddBefore(n.handle, local), local).linkBeside(n, 0)
	case kind == 1 && n.parent != nil:
		p.adopt(g.AddAfter(n.handle, local), local).linkBeside(n, 1)
	case kind == 2:
		block := g.AddBlock(n.handle, slices.Repeat([]affine.Matrix{local}, p.intn(40)))
		for offset := range block.Len {
			p.adopt(block.Node(offset), local).link(n, -1)
		}
	case kind == 3:
		for range p.intn(40) {
			child := p.adopt(g.Add(n.handle, local), local)
			child.link(n, -1)
			n = child
		}
	case kind == 4:
		parent, clones := p.pick(), map[scenegraph.Node]*modelNode{}
		top := n.clone(clones)
		got := g.Clone(n.handle, parent.handle, func(original, clone scenegraph.Node) {
			clones[original].handle, clones[original].data = clone, p.data.Get(original)
			p.nodes = append(p.nodes, clones[original])
			delete(clones, original)
		})
		require.Empty(p.t, clones)
		require.Equal(p.t, top.handle, got)
		top.link(parent, -1)
	default:
		p.adopt(g.Add(n.handle, local), local).link(n, -1)
	}
}

func (p *player) restructure(n, other *modelNode) {
	if n == p.root {
		return
	}
	g := p.g
	allowed := func(err error, parent *modelNode) bool {
		if parent.under(n) {
			require.ErrorIs(p.t, err, scenegraph.ErrCycle)
			return false
		}
		require.NoError(p.t, err)
		return true
	}
	switch kind := p.intn(11); {
	case kind < 2:
		if allowed(g.Reparent(n.handle, other.handle), other) {
			n.link(other, -1)
		}
	case kind == 2 && wellConditioned(g.World(other.handle)) && wellConditioned(g.World(n.handle)):
		before := n.world()
		if allowed(g.ReparentKeepWorld(n.handle, other.handle), other) {
			if n.pose != nil {
				equal(p.t, "pivot", n.pose.Pivot, g.Pivot(n.handle))
				n.pose = new(g.Pose(n.handle))
			} else if n.parent != other {
				n.pose, n.raw = nil, g.Local(n.handle)
			}
			n.link(other, -1)
			requireNear(p.t, before, g.World(n.handle))
		}
	case kind == 3 && other.parent != nil && other != n:
		offset := p.intn(2)
		if allowed([]func(_, _ scenegraph.Node) error{g.MoveBefore, g.MoveAfter}[offset](n.handle, other.handle), other.parent) {
			n.linkBeside(other, offset)
		}
	case kind == 4 && n.parent != nil:
		g.MoveToFront(n.handle)
		n.link(n.parent, -1)
	case kind == 5 && n.parent != nil:
		g.MoveToBack(n.handle)
		n.link(n.parent, 0)
	case kind == 6:
		g.Detach(n.handle)
		n.unlink()
	case kind > 6:
		g.Remove(n.handle)
		p.dead = append(p.dead[max(0, len(p.dead)-50):], handles(n.subtree())...)
		p.nodes = slices.DeleteFunc(p.nodes, func(m *modelNode) bool { return m.under(n) })
		n.unlink()
	}
}

func wellConditioned(m affine.Matrix) bool {
	size := max(m.A, -m.A, m.B, -m.B, m.C, -m.C, m.D, -m.D)
	det := float32(m.A*m.D) - float32(m.B*m.C)
	return size < 2 && max(det, -det) > 0.5
}

func (p *player) transform(n *modelNode) {
	g, pose := p.g, p.pose()
	one := []scenegraph.Node{n.handle}
	bulk := p.intn(2) == 0
	switch p.intn(8) {
	case 0:
		n.pose, n.raw = nil, pose.Matrix()
		if bulk {
			g.SetLocals(one, []affine.Matrix{n.raw})
		} else {
			g.SetLocal(n.handle, n.raw)
		}
	case 1:
		g.SetPose(n.handle, pose)
		n.pose = &pose
	case 2:
		if bulk {
			g.SetPositions(one, []affine.Vec{pose.Position})
		} else {
			g.SetPosition(n.handle, pose.Position)
		}
		n.raw.TX, n.raw.TY = pose.Position.X, pose.Position.Y
		if n.pose != nil {
			n.pose.Position = pose.Position
		}
	case 3:
		n.posed().Rotation = pose.Rotation
		if bulk {
			g.SetRotations(one, []float32{pose.Rotation})
		} else {
			g.SetRotation(n.handle, pose.Rotation)
		}
	case 4:
		g.SetScale(n.handle, pose.Scale)
		n.posed().Scale = pose.Scale
	case 5:
		g.SetSkew(n.handle, pose.Skew)
		n.posed().Skew = pose.Skew
	case 6:
		g.SetPivot(n.handle, pose.Pivot)
		n.posed().Pivot = pose.Pivot
	default:
		n.inherit = scenegraph.Inherit(max(0, p.intn(9)-6))
		g.SetInherit(n.handle, n.inherit)
	}
}

func (p *player) dress(n *modelNode) {
	g := p.g
	switch kind := p.intn(40); {
	case kind < 16:
		n.z = float32(p.intn(4) - 1)
		g.SetZ(n.handle, n.z)
	case kind < 22:
		n.hidden = p.intn(3) == 0 && n != p.root
		g.SetVisible(n.handle, !n.hidden)
	case kind < 34:
		box := affine.Rect{Min: p.vec(1), Max: p.vec(2).Add(affine.Vec{X: 2, Y: 2})}
		g.SetBounds(n.handle, box)
		n.bounds = &box
		if box.Empty() {
			n.bounds = nil
		}
	case kind < 38:
		n.data = 1 + p.intn(1000)
		p.data.Set(n.handle, n.data)
	case kind == 38:
		g.Reserve(p.intn(300))
	default:
		g.Compact()
	}
}
