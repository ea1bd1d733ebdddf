package scenario

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

const (
	emitterCount = 50
	poolSize     = 256
	// Each frame fires so many particles, so each is used again after 128 frames, and
	// rests hidden for the last 16 of them.
	firedPerFrame = 2
	resting       = 16 * firedPerFrame
	gravity       = 600
	sway          = 20
)

// fountainBox is where a particle may be, in its emitter's space.
var fountainBox = affine.Rect{Min: affine.Vec{X: -80, Y: -200}, Max: affine.Vec{X: 80, Y: 0}}

// particles is fountains that sway. Its contacts are the bounces of the particles.
type particles struct{ emitters []*emitter }

type emitter struct {
	*stage
	home           affine.Vec
	time           float32
	next           int
	nodes          []scenegraph.Node
	at, velocities [poolSize]affine.Vec
}

func newParticles(s *stage) game {
	p := new(particles)
	locals := make([]affine.Matrix, poolSize)
	for i := range locals {
		locals[i] = affine.Identity()
	}
	for i := range emitterCount {
		e := &emitter{stage: s, home: affine.Vec{X: float32(i%10*200 + 100), Y: float32(i/10*200 + 200)}, time: s.between(0, 6)}
		n := s.graph.Add(s.graph.Root(), affine.Translate(e.home))
		pool := s.graph.AddBlock(n, locals)
		for j := range poolSize {
			e.nodes = append(e.nodes, pool.Node(j))
			s.graph.SetBounds(pool.Node(j), square(1))
		}
		// The fountain is in full flow from the first frame on.
		for range poolSize / firedPerFrame {
			e.Tick(n, step)
		}
		s.loop.Set(n, e)
		p.emitters = append(p.emitters, e)
	}
	return p
}

func (e *emitter) Tick(n scenegraph.Node, dt float32) {
	e.time += dt
	sin, _ := affine.Sincos(e.time)
	e.graph.SetPosition(n, e.home.Add(affine.Vec{X: sin}.Mul(sway)))
	for range firedPerFrame {
		e.at[e.next], e.velocities[e.next] = affine.Vec{}, affine.Vec{X: e.between(-90, 90), Y: e.between(-400, -150)}
		e.graph.SetVisible(e.nodes[e.next], true)
		e.graph.SetVisible(e.nodes[(e.next+resting)%poolSize], false)
		e.next = (e.next + 1) % poolSize
	}
	fall, box := float32(gravity*dt), fountainBox
	for i := range e.at {
		at, velocity := &e.at[i], &e.velocities[i]
		velocity.Y += fall
		*at = at.Add(velocity.Mul(dt))
		side, floor := confine(&at.X, &velocity.X, box.Min.X, box.Max.X), confine(&at.Y, &velocity.Y, box.Min.Y, box.Max.Y)
		if side || floor {
			*velocity = velocity.Mul(0.8)
			e.contacts++
		}
	}
	e.graph.SetPositions(e.nodes, e.at[:])
}

func (*particles) react() {}

func (p *particles) escaped() (outside int) {
	for _, e := range p.emitters {
		margin := affine.Vec{X: sway + 1, Y: 1}
		outside += e.countOutside(e.nodes, affine.Rect{Min: e.home.Add(fountainBox.Min).Sub(margin), Max: e.home.Add(fountainBox.Max).Add(margin)})
	}
	return outside
}
