package shapes

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Build adds the scene to a new graph with raw matrices, updates it, and
// returns the nodes in the scene's order.
func (s Scene) Build(options ...scenegraph.Option) (*scenegraph.Graph, []scenegraph.Node) {
	g := scenegraph.New(options...)
	nodes := make([]scenegraph.Node, s.Len())
	for i, p := range s.Parents {
		parent := g.Root()
		if p != Root {
			parent = nodes[p]
		}
		nodes[i] = g.Add(parent, s.Poses[i].Matrix())
	}
	g.Update()
	return g, nodes
}

// BuildPosed is [Scene.Build] with a pose on every node.
func (s Scene) BuildPosed(options ...scenegraph.Option) (*scenegraph.Graph, []scenegraph.Node) {
	g, nodes := s.Build(options...)
	for i, n := range nodes {
		g.SetPose(n, s.Poses[i])
	}
	g.Update()
	return g, nodes
}

// Player plays moves on a graph.
type Player struct {
	graph  *scenegraph.Graph
	script *Script[scenegraph.Node]
	frame  int
	// Last is what the latest frame's update reported.
	Last scenegraph.Stats
}

// Play prepares to play the moves on a graph and nodes from [Scene.Build].
func (m Moves) Play(g *scenegraph.Graph, nodes []scenegraph.Node) *Player {
	return &Player{graph: g, script: NewScript(m, nodes)}
}

// Frame gives each moving node a new position, and updates the graph.
func (p *Player) Frame() {
	p.move(Shift)
	p.Last = p.graph.Update()
}

// Motion is what the moving nodes do.
type Motion string

// The motions. Turning needs a graph from [Scene.BuildPosed].
const (
	Shift Motion = "shift"
	Turn  Motion = "turn"
)

// FrameWith returns a frame with the given motion and strategy. Strategies that are compared
// on one graph are spared the luck of where its memory lies.
func (p *Player) FrameWith(m Motion, s scenegraph.Strategy) func() {
	return func() {
		p.move(m)
		p.Last = p.graph.UpdateWith(s)
	}
}

func (p *Player) move(m Motion) {
	g, position := p.graph, Position(p.frame)
	p.frame++
	if m == Turn {
		for _, n := range p.script.Next() {
			g.SetRotation(n, position.X/256)
		}
		return
	}
	for _, n := range p.script.Next() {
		g.SetPosition(n, position)
	}
}

// Sweeps plays a frame under Auto, and reports whether that swept.
func (p *Player) Sweeps(m Motion) bool {
	p.FrameWith(m, scenegraph.Auto)()
	return p.Last.Strategy == scenegraph.Full
}

// Position returns where the moving nodes go in a frame.
func Position(frame int) affine.Vec { return affine.Vec{X: float32(frame & 1023), Y: 1} }
