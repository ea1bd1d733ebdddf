package main

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const (
	players  = 2
	stepTime = 1.0 / 60

	shipLayer, bulletLayer spatial.Layers = 1, 2
)

// input is the keys that one player holds in one frame.
type input struct {
	turn         int8 // −1, 0 or 1
	thrust, fire bool
}

// state is what a ship or a bullet remembers. It lies in a column, so it rolls back.
type state struct {
	velocity affine.Vec
	timer    float32 // until a ship may fire again, or a bullet is gone
	owner    int
	score    int
}

// game is a duel. Its own fields never change, but for keys, which each step sets anew.
type game struct {
	graph  *scenegraph.Graph
	loop   *tick.Loop
	index  *spatial.Index
	states *scenegraph.Column[state]
	ships  [players]scenegraph.Node
	keys   [players]input
}

func newGame() *game {
	g := scenegraph.New()
	m := &game{graph: g, loop: tick.NewLoop(g), index: spatial.NewIndex(g), states: scenegraph.NewColumn[state](g)}
	for player := range m.ships {
		ship := g.Add(g.Root(), affine.Translate(affine.Vec{X: float32(120*player - 60)}))
		m.states.Set(ship, state{owner: player})
		m.index.Set(ship, spatial.Filter{Layer: shipLayer, Mask: bulletLayer})
		m.index.SetShape(ship, spatial.Box(affine.Rect{Min: affine.Vec{X: -16, Y: -10}, Max: affine.Vec{X: 16, Y: 10}}))
		m.loop.Set(ship, tick.Func(m.steer))
		m.ships[player] = ship
	}
	return m
}

func (m *game) step(keys [players]input) {
	m.keys = keys
	m.loop.Tick(stepTime)
	for _, c := range m.index.Contacts() {
		// Ships were added first, so A is the ship.
		if c.Phase == spatial.Exit || !m.graph.Alive(c.B) {
			continue
		}
		if bullet := m.states.Get(c.B); m.ships[bullet.owner] != c.A {
			m.states.Ref(m.ships[bullet.owner]).score++
			m.states.Ref(c.A).velocity = c.Normal.Mul(-40)
			m.graph.Remove(c.B)
		}
	}
}

func (m *game) steer(ship scenegraph.Node, dt float32) {
	g, s := m.graph, m.states.Ref(ship)
	keys := m.keys[s.owner]
	// Without the conversion, Go would fuse the product into the sum on arm64 but not on amd64.
	g.SetRotation(ship, g.Rotation(ship)+float32(3*float32(keys.turn)*dt))
	ahead := affine.Vec{X: 1}.Rotate(g.Rotation(ship))
	if keys.thrust {
		s.velocity = s.velocity.Add(ahead.Mul(120 * dt))
	}
	// A spring keeps the ships near each other.
	s.velocity = s.velocity.Sub(g.Position(ship).Mul(dt)).Mul(0.98)
	g.SetPosition(ship, g.Position(ship).Add(s.velocity.Mul(dt)))

	s.timer -= dt
	if keys.fire && s.timer <= 0 {
		s.timer = 0.1
		bullet := g.Add(g.Root(), affine.Translate(g.Position(ship)))
		m.states.Set(bullet, state{velocity: ahead.Mul(300), timer: 1, owner: s.owner})
		m.index.Set(bullet, spatial.Filter{Layer: bulletLayer, Mask: shipLayer})
		m.index.SetShape(bullet, spatial.Circle(affine.Vec{}, 3))
		m.loop.Set(bullet, tick.Func(m.fly))
	}
}

func (m *game) fly(bullet scenegraph.Node, dt float32) {
	s := m.states.Ref(bullet)
	m.graph.SetPosition(bullet, m.graph.Position(bullet).Add(s.velocity.Mul(dt)))
	s.timer -= dt
	if s.timer <= 0 {
		m.graph.Remove(bullet)
	}
}

func (m *game) scores() [players]int {
	return [players]int{m.states.Get(m.ships[0]).score, m.states.Get(m.ships[1]).score}
}
