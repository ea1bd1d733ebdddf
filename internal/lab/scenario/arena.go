package scenario

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

const (
	moverLayer spatial.Layers = 1 << iota
	wallLayer
	guardLayer
	bulletLayer
)

// clearance is left between two boxes that were pushed apart, since edges touch.
const clearance = 0.25

// arena is square bodies that bounce off each other, off walls and off its edges.
// No bounce loses energy, so it never goes quiet.
type arena struct {
	*stage
	edges  affine.Rect
	nodes  []scenegraph.Node
	movers []*mover // by node index; nil for a wall

	pushed []*mover
	again  []spatial.Pair
	found  []scenegraph.Node
}

type mover struct {
	arena        *arena
	node         scenegraph.Node
	at, velocity affine.Vec
	half         float32
	pushed       bool
}

func newArena(s *stage, width, height float32, movers int) *arena {
	return &arena{
		stage: s, edges: affine.Rect{Max: affine.Vec{X: width, Y: height}},
		pushed: make([]*mover, 0, movers), again: make([]spatial.Pair, 0, 4*movers), found: make([]scenegraph.Node, 0, 64),
	}
}

func newColliders(s *stage, bodies int) game {
	side := float32(40 * math.Sqrt(float64(bodies)))
	a := newArena(s, side, side, bodies)
	for range bodies {
		a.spawn(s.within(a.edges), s.between(4, 12), s.between(30, 120), spatial.Filter{Layer: moverLayer, Mask: moverLayer})
	}
	return a
}

func newHorde(s *stage) game {
	a := newArena(s, 1200, 800, 800)
	for i := range 800 {
		switch at := s.within(a.edges); {
		case i%20 == 0:
			a.spawn(at, s.between(14, 24), s.between(20, 60), spatial.Filter{Layer: guardLayer, Mask: moverLayer | guardLayer})
		case i%4 == 1:
			// Bullets would meet guards, but guards do not want to meet them.
			a.spawn(at, 2, s.between(200, 300), spatial.Filter{Layer: bulletLayer, Mask: moverLayer | guardLayer})
		default:
			a.spawn(at, s.between(5, 9), s.between(30, 120), spatial.Filter{Layer: moverLayer, Mask: spatial.AllLayers})
		}
	}
	return a
}

func (a *arena) spawn(at affine.Vec, half, speed float32, f spatial.Filter) {
	n := a.graph.Add(a.graph.Root(), affine.Translate(at))
	m := &mover{arena: a, node: n, at: at, velocity: a.heading(speed), half: half}
	a.graph.SetBounds(n, square(half))
	a.finder.Set(n, f)
	a.loop.Set(n, m)
	a.nodes, a.movers = append(a.nodes, n), grow.AtLeast(a.movers, n.Index()+1)
	a.movers[n.Index()] = m
}

func (m *mover) Tick(_ scenegraph.Node, dt float32) { m.moveTo(m.at.Add(m.velocity.Mul(dt))) }

func (m *mover) moveTo(at affine.Vec) {
	edges := &m.arena.edges
	m.at = at
	confine(&m.at.X, &m.velocity.X, edges.Min.X+m.half, edges.Max.X-m.half)
	confine(&m.at.Y, &m.velocity.Y, edges.Min.Y+m.half, edges.Max.Y-m.half)
	m.arena.graph.SetPosition(m.node, m.at)
}

func (a *arena) react() {
	for _, c := range a.finder.Contacts() {
		a.events += uint64(c.Phase)
		if c.Phase != spatial.Exit {
			a.contacts++
			a.separate(c.Pair)
		}
	}
	// A push can end inside a third body, which the pairs knew nothing of.
	a.again = a.again[:0]
	for _, m := range a.pushed {
		a.requeries++
		a.found = a.finder.Touching(a.found[:0], m.node)
		for _, other := range a.found {
			a.again = append(a.again, spatial.Pair{A: m.node, B: other})
		}
	}
	for _, pair := range a.again {
		a.separate(pair)
	}
	for _, m := range a.pushed {
		m.pushed = false
	}
	a.pushed = a.pushed[:0]
}

func (a *arena) escaped() int { return a.countOutside(a.nodes, a.edges) }

func (a *arena) moverOf(n scenegraph.Node) *mover {
	if n.Index() < len(a.movers) {
		return a.movers[n.Index()]
	}
	return nil
}

// separate pushes two bodies apart the shortest way, and bounces them.
func (a *arena) separate(pair spatial.Pair) {
	m, other := a.moverOf(pair.A), a.moverOf(pair.B)
	if m == nil {
		m, other, pair.B = other, nil, pair.A
	}
	if other == nil {
		wall, _ := a.graph.WorldBounds(pair.B)
		if normal, depth := wayOut(m.at.Sub(wall.Center()), m.half+tileSize/2); depth >= 0 {
			m.push(normal.Mul(depth+clearance), normal.Mul(-2*min(m.velocity.Dot(normal), 0)))
		}
	} else if normal, depth := wayOut(m.at.Sub(other.at), m.half+other.half); depth >= 0 {
		shift, kick := normal.Mul((depth+clearance)/2), normal.Mul(-min(m.velocity.Sub(other.velocity).Dot(normal), 0))
		m.push(shift, kick)
		other.push(shift.Mul(-1), kick.Mul(-1))
	}
}

// wayOut returns the axis along which two squares overlap least, and by how much.
func wayOut(apart affine.Vec, reach float32) (normal affine.Vec, depth float32) {
	if abs(apart.X) > abs(apart.Y) {
		return affine.Vec{X: sign(apart.X)}, reach - abs(apart.X)
	}
	return affine.Vec{Y: sign(apart.Y)}, reach - abs(apart.Y)
}

func sign(v float32) float32 { return float32(math.Copysign(1, float64(v))) }

func (m *mover) push(shift, kick affine.Vec) {
	m.velocity = m.velocity.Add(kick)
	m.moveTo(m.at.Add(shift))
	if !m.pushed {
		m.pushed, m.arena.pushed = true, append(m.arena.pushed, m)
	}
}
