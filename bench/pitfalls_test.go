package bench_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

// These are things that games do, and that easily cost far more than what they change.

func BenchmarkPitfallReadAfterWrite(b *testing.B) {
	read := func(write bool) func() {
		g, nodes := shapes.Rigs.Scene(1000 * rigBones).Build()
		other := g.Add(g.Root(), affine.Identity())
		return func() {
			g.Update()
			if write {
				g.SetPosition(other, affine.Vec{X: 1})
			}
			for _, n := range nodes {
				g.WorldPosition(n)
			}
		}
	}
	ns := race(b, read(true), read(false))
	report(b, figure{row: "reading all world positions of 1,000 rigs after an unrelated write: time over a clean graph's", unit: "of-clean", value: ns[0] / ns[1], goal: atMost(2)})
}

func BenchmarkPitfallNameTags(b *testing.B) {
	tags := func(blend float32) func() {
		g, nodes := shapes.Wide.Scene(6000).Build()
		walkers, labels := nodes[:3000], nodes[3000:]
		s, camera, frame := render.NewScene(g), render.NewCamera(800, 600), 0
		s.SetBlend(blend)
		return func() {
			s.BeginStep()
			frame++
			for _, n := range walkers {
				g.SetPosition(n, shapes.Position(frame))
			}
			for i, n := range walkers {
				g.SetPosition(labels[i], s.ScreenMatrix(camera, n).Offset())
			}
		}
	}
	ns := race(b, tags(0.5), tags(1))
	report(b, figure{row: "3,000 name tags, each placed by `ScreenMatrix` between steps: time over that at a blend of 1", unit: "of-unblended", value: ns[0] / ns[1], goal: atMost(2)})
}

func BenchmarkPitfallLoadWithZ(b *testing.B) {
	for _, read := range []string{"its children", "its first sibling"} {
		b.Run(read, func(b *testing.B) {
			ratio := growth(b, standard, func(count int) func() {
				g, random := scenegraph.New(), rand.New(rand.NewPCG(1, 1))
				return func() {
					for range count {
						n := g.Add(g.Root(), affine.Identity())
						g.SetZ(n, random.Float32())
						if read != "its children" {
							n = g.Root()
						}
						for range g.Children(n) {
							break
						}
					}
					g.Update()
				}
			})
			report(b, figure{row: "adding 100,000 siblings with a random z, and reading after each: time over 10,000", of: read, unit: "of-tenth", value: ratio, goal: atMost(25)})
		})
	}
}

// layer adds a parent of so many boxes on a grid.
func layer(g *scenegraph.Graph, count int) (parent scenegraph.Node, boxes []scenegraph.Node) {
	parent = g.Add(g.Root(), affine.Identity())
	for i := range count {
		boxes = append(boxes, g.Add(parent, affine.Translate(affine.Vec{X: float32(i % 300 * 20), Y: float32(i / 300 * 20)})))
		g.SetBounds(boxes[i], smallBox)
	}
	return parent, boxes
}

func BenchmarkPitfallSameOrder(b *testing.B) {
	frame := func(setZ bool) func() {
		g := scenegraph.New()
		layer(g, 10)
		parent, boxes := layer(g, standard)
		index, scene, z := spatial.NewIndex(g), render.NewScene(g), float32(1)
		for _, n := range boxes {
			index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
		}
		var mesh render.Mesh
		return func() {
			z = 3 - z
			if setZ {
				g.SetZ(parent, z)
			}
			index.Contacts()
			scene.Quads(&mesh, render.NewCamera(400, 300))
		}
	}
	ns := race(b, frame(true), frame(false))
	report(b, figure{row: "a z that changes no order on a parent of 100,000 bodies, then `Contacts` and `Quads`: time over that frame without it", unit: "of-plain", value: ns[0] / ns[1], goal: atMost(3)})
}

func BenchmarkPitfallSwapLayers(b *testing.B) {
	frame := func(byLarge bool) func() {
		g, z := scenegraph.New(), float32(1)
		changed, _ := layer(g, 100)
		if large, _ := layer(g, standard); byLarge {
			changed = large
		}
		return func() {
			z = -z
			g.SetZ(changed, z)
			g.Update()
		}
	}
	ns := race(b, frame(true), frame(false))
	for i, of := range []string{"by the large one's z", "by the small one's"} {
		report(b, figure{row: "swapping layers of 100,000 and 100 nodes: µs", of: of, value: ns[i] / 1000})
	}
	b.ReportMetric(ns[0]/ns[1], "of-small")
}

// tenfold races a frame at ten times a size against the same at that size.
func tenfold(b *testing.B, row string, size int, frame func(size int) func()) {
	b.Helper()
	ns := race(b, frame(10*size), frame(size))
	report(b, figure{row: row, unit: "of-tenth", value: ns[0] / ns[1], goal: atMost(20)})
}

func BenchmarkPitfallPooledBullets(b *testing.B) {
	tenfold(b, "`Pairs` for 10,000 moving bullets on one spot that do not meet each other: time over 1,000", 1000, func(count int) func() {
		g := scenegraph.New()
		index, pool, frame := spatial.NewIndex(g), g.Add(g.Root(), affine.Identity()), 0
		_, targets := layer(g, 50)
		for _, n := range targets {
			index.Set(n, spatial.Filter{Layer: 2, Mask: 1})
		}
		for range count {
			n := g.Add(pool, affine.Identity())
			g.SetBounds(n, smallBox)
			index.Set(n, spatial.Filter{Layer: 1, Mask: 2})
		}
		return func() {
			frame++
			g.SetPosition(pool, affine.Vec{X: float32(frame % 50 * 30), Y: -100})
			index.Pairs()
		}
	})
}

func BenchmarkPitfallRareLayer(b *testing.B) {
	tenfold(b, "10,000 bodies each ask for the `Nearest` on the player's layer: time over 1,000", 1000, func(count int) func() {
		g := scenegraph.New()
		index := spatial.NewIndex(g)
		_, bodies := layer(g, count)
		for i, n := range bodies {
			index.Set(n, spatial.Filter{Layer: spatial.Layers(1 + min(i, 1))})
		}
		var hits []spatial.Hit
		return func() {
			for _, n := range bodies {
				hits = index.Nearest(hits[:0], g.WorldPosition(n), 1, 1)
			}
		}
	})
}

// BenchmarkPitfallGrowingLayer takes each frame's best of three runs, so that the worst frame
// is the engine's and not the machine's.
func BenchmarkPitfallGrowingLayer(b *testing.B) {
	const frames, perFrame, runs = 6000, 10, 3
	best := slices.Repeat([]time.Duration{time.Hour}, frames)
	for range runs {
		g := scenegraph.New()
		g.Reserve(standard + frames*perFrame + 2)
		growing, still := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Identity())
		g.AddBlock(still, make([]affine.Matrix, standard))
		g.Update()
		for frame := range best {
			start := time.Now()
			for range perFrame {
				g.Add(growing, affine.Identity())
			}
			g.Update()
			best[frame] = min(best[frame], time.Since(start))
		}
	}
	g, _ := shapes.Wide.Scene(standard).Build()
	worst := float64(slices.Max(best)) / race(b, sweepOf(g))[0]
	report(b, figure{row: "a layer gains 10 nodes a frame before 100,000 still ones: the worst of 6,000 frames, in full sweeps", unit: "sweeps", value: worst, goal: atMost(3)})
}
