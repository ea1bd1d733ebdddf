package lineup

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// Subtrees visits the subtrees of several nodes, which may lie beneath each other,
// in time that follows the size of their union.
type Subtrees struct {
	seen    []bool // by node index
	visited []int32
}

// Walk calls visit once for each of the tops, and for what lies beneath a node for
// which it returned true. It must not edit the graph.
func (s *Subtrees) Walk(g *scenegraph.Graph, tops []scenegraph.Node, visit func(scenegraph.Node) bool) {
	if len(tops) == 0 {
		return
	}
	s.seen = grow.AtLeast(s.seen, g.IndexLimit())
	once := func(n scenegraph.Node, _ int) scenegraph.Step {
		if s.seen[n.Index()] {
			return scenegraph.Skip
		}
		s.seen[n.Index()], s.visited = true, append(s.visited, int32(n.Index()))
		if visit(n) {
			return scenegraph.Descend
		}
		return scenegraph.Skip
	}
	for _, top := range tops {
		if g.ChildCount(top) == 0 {
			once(top, 0)
		} else {
			g.Walk(top, once)
		}
	}
	for _, index := range s.visited {
		s.seen[index] = false
	}
	s.visited = s.visited[:0]
}
