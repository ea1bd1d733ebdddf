package animate

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// stage is one graph with copies of a drawing on it.
type stage struct {
	graph  *scenegraph.Graph
	parts  []part
	script *shapes.Script[part]
	frame  int
	last   scenegraph.Stats
}

// part is an element, and where the file puts it.
type part struct {
	node scenegraph.Node
	rest affine.Vec
}

func newStage(drawing *svg.Drawing, copies int, options ...scenegraph.Option) *stage {
	s := &stage{graph: scenegraph.New(options...), parts: make([]part, 0, copies*drawing.Len())}
	for range copies {
		for element := range drawing.Copy(s.graph, s.graph.Root()).Elements() {
			s.parts = append(s.parts, part{element.Node(), s.graph.Local(element.Node()).Offset()})
		}
	}
	return s
}

// scene returns the structure of the parts, which is all that moves are drawn from.
func (s *stage) scene() shapes.Scene {
	parents := make([]int32, len(s.parts))
	for i, p := range s.parts {
		// The parts are in pre-order, so the parent is the part before or one of its ancestors.
		above := int32(i - 1)
		for above != shapes.Root && s.parts[above].node != s.graph.Parent(p.node) {
			above = parents[above]
		}
		parents[i] = above
	}
	return shapes.Scene{Parents: parents}
}

// begin puts every part at rest, ready to play the moves from their first frame.
func (s *stage) begin(moves *shapes.Moves) {
	for _, p := range s.parts {
		s.graph.SetPosition(p.node, p.rest)
	}
	s.graph.Update()
	s.script, s.frame = nil, 0
	if moves != nil {
		s.script = shapes.NewScript(*moves, s.parts)
	}
}

// play shifts this frame's parts a little from their rest, and updates.
func (s *stage) play() {
	if s.script != nil {
		s.frame++
		shift := affine.Vec{X: float32(s.frame&7) - 3.5, Y: float32(s.frame>>3&7) - 3.5}
		for _, p := range s.script.Next() {
			s.graph.SetPosition(p.node, p.rest.Add(shift))
		}
	}
	s.last = s.graph.Update()
}

func (s *stage) agrees(other *stage) bool {
	for i, p := range s.parts {
		if bitsOf(s.graph.World(p.node)) != bitsOf(other.graph.World(other.parts[i].node)) {
			return false
		}
	}
	return true
}

// bitsOf makes all NaNs alike, since their payloads are not promised.
func bitsOf(m affine.Matrix) (bits [6]uint32) {
	for i, v := range [...]float32{m.A, m.B, m.C, m.D, m.TX, m.TY} {
		bits[i] = math.Float32bits(v)
		if math.IsNaN(float64(v)) {
			bits[i] = math.MaxUint32
		}
	}
	return bits
}
