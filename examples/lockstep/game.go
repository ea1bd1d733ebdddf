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

// game is a duel. Its own fields never change, but for keys, which each step sets anew.
type game struct {
	graph *scenegraph.Graph
	loop  *tick.Loop
	index *spatial.Index
	ships [players]*ship
	keys  [players]input
}

// Ships and bullets are behaviors, so their fields roll back and count in the checksum.
type (
	ship struct {
		*game
		player, score int
		velocity      affine.Vec
		reload        float32
	}
	bullet struct {
		*game
		owner    *ship
		velocity affine.Vec
		life     float32
	}
)

func newGame() *game {
	g := scenegraph.New()
	m := &game{graph: g, loop: tick.NewLoop(g), index: spatial.NewIndex(g)}
	for player := range m.ships {
		n := g.Add(g.Root(), affine.Translate(affine.Vec{X: float32(120*player - 60)}))
		m.ships[player] = &ship{game: m, player: player}
		m.loop.Set(n, m.ships[player])
		m.index.Set(n, spatial.Filter{Layer: shipLayer, Mask: bulletLayer})
		m.index.SetShape(n, spatial.Box(affine.Rect{Min: affine.Vec{X: -16, Y: -10}, Max: affine.Vec{X: 16, Y: 10}}))
	}
	return m
}

func (m *game) step(keys [players]input) {
	m.keys = keys
	m.loop.Tick(stepTime)
	for _, c := range m.index.Contacts() {
		if c.Phase == spatial.Exit || !m.graph.Alive(c.B) {
			continue
		}
		// Ships were added first, so A is the ship.
		if hit, shot := m.loop.Get(c.A).(*ship), m.loop.Get(c.B).(*bullet); shot.owner != hit {
			shot.owner.score++
			hit.velocity = c.Normal.Mul(-40)
			m.graph.Remove(c.B)
		}
	}
}

func (s *ship) Tick(n scenegraph.Node, dt float32) {
	g, keys := s.graph, s.keys[s.player]
	// Without the conversion, Go would fuse the product into the sum on arm64 but not on amd64.
	g.SetRotation(n, g.Rotation(n)+float32(3*float32(keys.turn)*dt))
	ahead := affine.Vec{X: 1}.Rotate(g.Rotation(n))
	if keys.thrust {
		s.velocity = s.velocity.Add(ahead.Mul(120 * dt))
	}
	// A spring keeps the ships near each other.
	s.velocity = s.velocity.Sub(g.Position(n).Mul(dt)).Mul(0.98)
	g.SetPosition(n, g.Position(n).Add(s.velocity.Mul(dt)))

	s.reload -= dt
	if keys.fire && s.reload <= 0 {
		s.reload = 0.1
		shot := g.Add(g.Root(), affine.Translate(g.Position(n)))
		s.loop.Set(shot, &bullet{game: s.game, owner: s, velocity: ahead.Mul(300), life: 1})
		s.index.Set(shot, spatial.Filter{Layer: bulletLayer, Mask: shipLayer})
		s.index.SetShape(shot, spatial.Circle(affine.Vec{}, 3))
	}
}

func (b *bullet) Tick(n scenegraph.Node, dt float32) {
	b.graph.SetPosition(n, b.graph.Position(n).Add(b.velocity.Mul(dt)))
	b.life -= dt
	if b.life <= 0 {
		b.graph.Remove(n)
	}
}

func (m *game) scores() [players]int { return [players]int{m.ships[0].score, m.ships[1].score} }
