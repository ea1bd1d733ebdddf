package bench_test

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/scenegraph"
)

// plain does nothing, so a pass over it measures the engine alone.
type plain struct{ _ int }

func (*plain) Tick(scenegraph.Node, float32)           {}
func (*plain) TickPointer(*bench.PointerNode, float32) {}
func (*plain) Paint()                                  {}

// marked is a second type for queries.
type marked struct {
	plain
	marker int
}

// host is where a component sets its transform: one of the two is nil.
type host struct {
	graph *scenegraph.Graph
	tree  *bench.Pointer
}

func hostOf(s any) *host {
	if e, ok := s.(*engineSide); ok {
		return &host{graph: e.graph}
	}
	return &host{tree: s.(*pointerSide).tree}
}

// bouncer flies straight, and turns at the edges of a field.
type bouncer struct {
	plain
	*host
	at, velocity, field affine.Vec
}

func (b *bouncer) step(dt float32) {
	b.at = b.at.Add(b.velocity.Mul(dt))
	if b.at.X < 0 || b.at.X > b.field.X {
		b.velocity.X = -b.velocity.X
	}
	if b.at.Y < 0 || b.at.Y > b.field.Y {
		b.velocity.Y = -b.velocity.Y
	}
}

func (b *bouncer) Tick(n scenegraph.Node, dt float32) {
	b.step(dt)
	b.graph.SetPosition(n, b.at)
}

func (b *bouncer) TickPointer(n *bench.PointerNode, dt float32) {
	b.step(dt)
	b.tree.SetPosition(n, b.at)
}

// hunter steers toward the nearest of some targets, and faces where it goes.
type hunter struct {
	plain
	*host
	at, velocity affine.Vec
	targets      []affine.Vec
}

func (h *hunter) step(dt float32) (angle float32) {
	const thrust, topSpeed = 300, 120
	var way affine.Vec
	nearest := float32(math.MaxFloat32)
	for _, target := range h.targets {
		if to := target.Sub(h.at); to.Dot(to) < nearest {
			way, nearest = to, to.Dot(to)
		}
	}
	if nearest > 0 {
		h.velocity = h.velocity.Add(way.Mul(thrust * dt / way.Len()))
	}
	if speed := h.velocity.Len(); speed > topSpeed {
		h.velocity = h.velocity.Mul(topSpeed / speed)
	}
	h.at = h.at.Add(h.velocity.Mul(dt))
	return float32(math.Atan2(float64(h.velocity.Y), float64(h.velocity.X)))
}

func (h *hunter) Tick(n scenegraph.Node, dt float32) {
	h.graph.SetRotation(n, h.step(dt))
	h.graph.SetPosition(n, h.at)
}

func (h *hunter) TickPointer(n *bench.PointerNode, dt float32) {
	h.tree.SetRotation(n, h.step(dt))
	h.tree.SetPosition(n, h.at)
}

// jumper runs and falls, as its last input told it.
type jumper struct {
	plain
	*host
	at, velocity affine.Vec
}

func (j *jumper) step(dt float32) {
	j.at = j.at.Add(j.velocity.Mul(dt))
	j.velocity.Y += float32(10 * dt)
	if j.at.Y > 0 {
		j.at.Y, j.velocity = 0, affine.Vec{}
	}
}

func (j *jumper) Tick(n scenegraph.Node, dt float32) {
	j.step(dt)
	j.graph.SetPosition(n, j.at)
}

func (j *jumper) TickPointer(n *bench.PointerNode, dt float32) {
	j.step(dt)
	j.tree.SetPosition(n, j.at)
}
