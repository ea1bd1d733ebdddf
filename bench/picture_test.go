package bench_test

import (
	"testing"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// turning returns frames, from the setters to the picture, in which all sprites are in view and turn.
func turning(feature string) func() {
	w, motion, phase := newSprites(standard), bench.NewMotion(standard), 0
	camera := w.wholeView()
	for i, n := range w.nodes {
		switch chunk := w.graph.Parent(n); feature {
		case "y-sort":
			w.scene.SetYSort(chunk, true)
		case "y-sort through":
			w.scene.SetYSort(w.graph.Root(), true)
			w.scene.SetSortThrough(chunk, true)
		case "layers":
			w.scene.SetLayer(n, int32(i%3))
		case "four textures":
			w.scene.SetTexture(n, uint32(i/1000%4))
		case "anchor":
			camera.Anchor = w.graph.Root()
		}
	}
	var mesh render.Mesh
	var list render.List
	return func() {
		phase = (phase + 1) % bench.Phases
		if feature == "blend" {
			w.scene.BeginStep()
			w.scene.SetBlend(0.5)
		}
		w.graph.SetRotations(w.nodes, motion.Rotations[phase:][:standard])
		if feature == "list" {
			w.scene.Draw(&list, camera)
		} else {
			w.scene.Quads(&mesh, camera)
		}
	}
}

// BenchmarkPictureFeatures shows what each feature makes of a frame.
func BenchmarkPictureFeatures(b *testing.B) {
	targets := map[string]goal{"four textures": atMost(1.2), "y-sort": atMost(2.5), "blend": atMost(2.5)}
	for _, feature := range []string{"four textures", "y-sort", "y-sort through", "blend", "layers", "anchor", "list"} {
		b.Run("feature="+feature, func(b *testing.B) {
			frame := turning(feature)
			ns := race(b, frame, turning("none"))
			const what = "all sprites turn, with one feature: "
			report(b, figure{row: what + "ns per sprite", of: feature, unit: "ns/sprite", value: ns[0] / standard})
			report(b, figure{row: what + "time over the frame without it", of: feature, unit: "of-plain", value: ns[0] / ns[1], goal: targets[feature]})
			report(b, figure{row: what + "allocations", of: feature, unit: "allocs/frame", value: allocations(5, frame), goal: atMost(0)})
		})
	}
}

// BenchmarkPictureBlendInView draws and picks a small part of a world whose top node has moved and turned.
func BenchmarkPictureBlendInView(b *testing.B) {
	frameOf := func(blended bool) func() {
		w, step := newSprites(standard), 0
		w.scene.BeginStep()
		w.graph.SetPosition(w.graph.Root(), affine.Vec{X: 5, Y: 3})
		w.graph.SetRotation(w.graph.Root(), 0.01)
		camera := render.NewCamera(800, 490)
		camera.Center = w.size.Mul(0.5)
		var mesh render.Mesh
		var hits []render.Hit
		return func() {
			// Each frame has a blend of its own, so that nothing serves twice.
			step++
			if blended {
				w.scene.SetBlend(float32(step%8) / 8)
			}
			w.scene.Quads(&mesh, camera)
			hits = w.scene.Pick(hits[:0], camera, camera.Viewport.Center(), nil)
		}
	}
	frame := frameOf(true)
	ns := race(b, frame, frameOf(false))
	const what, of = "600 sprites in view after the top node moved, quads and a pick: ", "blended"
	report(b, figure{row: what + "µs", of: of, value: ns[0] / 1000})
	report(b, figure{row: what + "time over the same without a blend", of: of, unit: "of-plain", value: ns[0] / ns[1], goal: atMost(10)})
	report(b, figure{row: what + "allocations", of: of, unit: "allocs/frame", value: allocations(20, frame), goal: atMost(0)})
}

// BenchmarkPictureInstances keeps the retained buffer up to date, against filling one anew.
func BenchmarkPictureInstances(b *testing.B) {
	for _, change := range []string{"one chunk in a hundred moves", "the same, y-sorted", "the camera moves"} {
		b.Run("change="+change, func(b *testing.B) {
			frameOf := func(every int) (frame func(), uploaded func() float64) {
				w, step := newSprites(standard), 0
				camera, buffer := w.wholeView(), render.NewInstances(w.scene)
				var chunks []scenegraph.Node
				for chunk := range w.graph.Children(w.graph.Root()) {
					chunks = append(chunks, chunk)
					if change == "the same, y-sorted" {
						w.scene.SetYSort(chunk, true)
					}
				}
				frame = func() {
					step++
					for i := step % max(every, 1); every > 0 && i < len(chunks); i += every {
						w.graph.SetPosition(chunks[i], w.graph.Position(chunks[i]).Add(affine.Vec{X: float32(step/every%2*2 - 1)}))
					}
					camera.Pan(affine.Vec{X: float32(step%2*2 - 1)})
					buffer.Update(camera)
					for _, r := range buffer.Changed {
						buffer.Bytes(r)
					}
				}
				return frame, func() (records float64) {
					for _, r := range buffer.Changed {
						records += float64(r.End - r.Start)
					}
					return records / float64(len(buffer.Records))
				}
			}
			every, faster, share := 100, atLeast(30), atMost(3)
			if change == "the camera moves" {
				every, share = 0, atMost(0)
			}
			frame, uploaded := frameOf(every)
			anew, _ := frameOf(1)
			ns := race(b, frame, anew)
			const what = "the retained buffer: "
			report(b, figure{row: what + "µs", of: change, value: ns[0] / 1000})
			report(b, figure{row: what + "speed-up over filling it anew", of: change, unit: "x-anew", value: ns[1] / ns[0], goal: faster})
			report(b, figure{row: what + "% of its bytes to upload", of: change, unit: "%uploaded", value: 100 * uploaded(), goal: share})
			report(b, figure{row: what + "allocations", of: change, unit: "allocs/frame", value: allocations(200, frame), goal: atMost(0)})
		})
	}
}
