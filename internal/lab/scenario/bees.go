package scenario

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const (
	beeCount    = 10_000
	flowerCount = 400
	beeSpeed    = 150
	flowerLayer = 1
)

var meadow = affine.Rect{Max: affine.Vec{X: 4000, Y: 3000}}

// swarm moves every bee in every frame, and draws those that a travelling camera
// sees. Its contacts are the landings on flowers.
type swarm struct {
	*stage
	nodes          []scenegraph.Node
	at, velocities []affine.Vec
	angles         []float32
	laden          *tick.Tag
	hits           []spatial.Hit

	scene  *render.Scene
	camera render.Camera
	list   render.List
	time   float32
}

// bee decides in one frame out of four. It scouts for a while, and then heads for
// the nearest flower, where it takes pollen or leaves it.
type bee struct {
	swarm    *swarm
	index    int
	scouting float32 // seconds left
}

func newBees(s *stage) game {
	g := s.graph
	w := &swarm{stage: s, laden: tick.NewTag(s.loop), scene: render.NewScene(g), camera: render.NewCamera(1280, 720)}
	for range flowerCount {
		n := g.Add(g.Root(), affine.Translate(s.within(meadow)))
		g.SetBounds(n, square(8))
		s.finder.Set(n, spatial.Filter{Layer: flowerLayer})
	}
	top := g.Add(g.Root(), affine.Identity())
	s.loop.Set(top, w)
	s.loop.SetStagger(top, 4)
	for i := range beeCount {
		n := g.Add(top, affine.Identity())
		g.SetBounds(n, square(3))
		s.loop.Set(n, &bee{swarm: w, index: i, scouting: s.between(-0.5, 1.5)})
		w.nodes, w.at, w.velocities = append(w.nodes, n), append(w.at, s.within(meadow)), append(w.velocities, s.heading(beeSpeed))
		w.angles = append(w.angles, w.velocities[i].Angle())
		w.laden.Add(n) // so that the tag has room for all
	}
	for i := 1; i < beeCount; i += 2 {
		w.laden.Remove(w.nodes[i])
	}
	// A look at a quarter of the meadow makes room for more than the camera ever sees.
	g.SetPositions(w.nodes, w.at)
	w.scene.Draw(&w.list, render.NewCamera(meadow.Max.X/2, meadow.Max.Y/2))
	return w
}

func (w *swarm) Tick(_ scenegraph.Node, dt float32) {
	w.time += dt
	box := meadow
	for i := range w.at {
		at, velocity := &w.at[i], &w.velocities[i]
		*at = at.Add(velocity.Mul(dt))
		confine(&at.X, &velocity.X, box.Min.X, box.Max.X)
		confine(&at.Y, &velocity.Y, box.Min.Y, box.Max.Y)
	}
	w.graph.SetPositions(w.nodes, w.at)
	w.graph.SetRotations(w.nodes, w.angles)
}

func (b *bee) Tick(n scenegraph.Node, dt float32) {
	w := b.swarm
	at, velocity := w.at[b.index], &w.velocities[b.index]
	b.scouting -= dt
	if b.scouting <= 0 {
		w.hits = w.finder.Nearest(w.hits[:0], at, 1, flowerLayer)
		if flower := w.hits[0]; flower.Distance > 0 {
			way := w.graph.WorldPosition(flower.Node).Sub(at)
			*velocity = way.Mul(beeSpeed / way.Len())
		} else {
			b.land(n)
		}
	}
	w.angles[b.index] = velocity.Angle()
}

func (b *bee) land(n scenegraph.Node) {
	w := b.swarm
	w.contacts++
	b.scouting, w.velocities[b.index] = w.between(0.1, 1.5), w.heading(beeSpeed)
	if w.laden.Has(n) {
		w.laden.Remove(n)
	} else {
		w.laden.Add(n)
	}
}

func (w *swarm) react() {
	sin, cos := affine.Sincos(w.time / 4)
	w.camera.Center = meadow.Center().Add(affine.Vec{X: cos, Y: sin}.Mul(1000))
	w.scene.Draw(&w.list, w.camera)
	w.events += uint64(len(w.list.Items))<<32 | uint64(w.laden.Len())
}

func (w *swarm) escaped() int { return w.countOutside(w.nodes, meadow) }
