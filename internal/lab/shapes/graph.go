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
	g, position := p.graph, Position(p.frame)
	for _, n := range p.script.Next() {
		g.SetPosition(n, position)
	}
	p.frame++
	p.Last = g.Update()
}

// Position returns where the moving nodes go in a frame.
func Position(frame int) affine.Vec { return affine.Vec{X: float32(frame & 1023), Y: 1} }
