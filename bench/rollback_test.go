package bench_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/scenario"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const orbiters = 10_000

// orbits is posed, styled, ticking bodies, each of which goes round a small circle.
type orbits struct {
	tick.Shared
	graph    *scenegraph.Graph
	loop     *tick.Loop
	index    *spatial.Index
	scene    *render.Scene
	velocity *scenegraph.Column[affine.Vec]
	mesh     render.Mesh
}

func newOrbits() *orbits {
	g, r := scenegraph.New(), rand.New(rand.NewPCG(1, 16))
	o := &orbits{graph: g, loop: tick.NewLoop(g), index: spatial.NewIndex(g), scene: render.NewScene(g), velocity: scenegraph.NewColumn[affine.Vec](g)}
	for range orbiters {
		n := g.Add(g.Root(), affine.Translate(affine.Vec{X: r.Float32(), Y: r.Float32()}.Mul(4000)))
		g.SetBounds(n, affine.Rect{Min: affine.Vec{X: -6, Y: -6}, Max: affine.Vec{X: 6, Y: 6}})
		o.scene.SetTint(n, render.Tint{R: r.Float32(), G: 1, B: 1})
		o.index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
		o.velocity.Set(n, affine.Vec{X: 60}.Rotate(7*r.Float32()))
		o.loop.Set(n, o)
	}
	for range 100 {
		o.frame()
	}
	return o
}

func (o *orbits) Tick(n scenegraph.Node, dt float32) {
	v := o.velocity.Ref(n)
	*v = v.Rotate(dt)
	o.graph.SetPosition(n, o.graph.Position(n).Add(v.Mul(dt)))
	o.graph.SetRotation(n, o.graph.Rotation(n)+dt)
}

func (o *orbits) frame() {
	o.loop.Tick(frameTime)
	o.index.Contacts()
	o.scene.Quads(&o.mesh, render.NewCamera(1280, 720))
}

// guessing returns a job that plays each frame twice, with a restore in between.
func (o *orbits) guessing() func() {
	var snapshot scenegraph.Snapshot
	return func() {
		o.graph.Snapshot(&snapshot)
		o.frame()
		o.graph.Restore(&snapshot)
		o.frame()
	}
}

// The figure is all that two frames take longer, so it includes any work that a restore leaves them.
func BenchmarkSnapshot(b *testing.B) {
	guessing, straight := newOrbits().guessing(), newOrbits()
	state, kept := make([]byte, 400*orbiters), make([]byte, 400*orbiters)
	for i := range state {
		state[i] = byte(i)
	}
	ns := race(b, guessing, func() { straight.frame(); straight.frame() }, func() { copy(kept, state); copy(state, kept) })
	report(b, figure{
		row:  "a snapshot and a restore of 10,000 posed, styled, ticking bodies: time over copying 400 bytes a node there and back",
		unit: "of-copy", value: (ns[0] - ns[1]) / ns[2], nanos: ns[0] - ns[1], goal: atMost(4),
	})
	report(b, figure{row: "a snapshot that is used again, and a restore: allocations", unit: "allocs/rollback", value: allocations(50, guessing), goal: atMost(0)})
}

func playEight(game *scenario.Game) {
	for range 8 {
		game.Frame()
	}
}

func replayingEight() (game *scenario.Game, replay func()) {
	game, g := scenario.StartRewindable(1500, 1)
	warm(game)
	var snapshot scenegraph.Snapshot
	g.Snapshot(&snapshot)
	return game, func() { g.Restore(&snapshot); playEight(game) }
}

func BenchmarkReplay(b *testing.B) {
	_, replay := replayingEight()
	straight := scenario.Colliders(1500).Start(1)
	warm(straight)
	ns := race(b, replay, func() { playEight(straight) })
	report(b, figure{row: "restoring colliders-1500 and replaying eight frames: time over eight frames", unit: "of-frames", value: ns[0] / ns[1], nanos: ns[0], goal: atMost(1.3)})
}

func TestReplayedCollidersEndAsTheFirstTime(t *testing.T) {
	game, replay := replayingEight()
	playEight(game)
	first := game.Checksum()
	game.Frame()
	require.NotEqual(t, first, game.Checksum())
	replay()
	require.Equal(t, first, game.Checksum())
}

func BenchmarkChecksum(b *testing.B) {
	for _, scene := range []struct {
		name  string
		build func() *scenegraph.Graph
	}{
		{"with bounds", func() *scenegraph.Graph {
			o := newOrbits()
			o.loop.Close()
			o.index.Close()
			o.velocity.Close()
			return o.graph
		}},
		{"nested", func() *scenegraph.Graph { g, _ := shapes.Nested.Scene(orbiters).BuildPosed(); return g }},
		{"wide", func() *scenegraph.Graph { g, _ := shapes.Wide.Scene(orbiters).BuildPosed(); return g }},
	} {
		b.Run(scene.name, func(b *testing.B) {
			g := scene.build()
			last := g.Add(g.Root(), affine.Identity())
			ns := race(b, func() {
				g.Remove(last)
				last = g.Add(g.Root(), affine.Identity())
				g.Checksum()
			}, sweepOf(g))
			report(b, figure{
				row: "the checksum of 10,000 posed nodes, after a spawn: time over a full sweep", of: scene.name,
				unit: "of-sweep", value: ns[0] / ns[1], nanos: ns[0], goal: atMost(3),
			})
		})
	}
}
