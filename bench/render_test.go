package bench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/render"
)

// reportAgainst reports the engine's time, its lead over a baseline, and its allocations.
func reportAgainst(b *testing.B, what, of, baseline string, target goal, engine func(), ns []float64) {
	b.Helper()
	report(b, figure{row: what + ": µs", of: of, value: ns[0] / 1000})
	report(b, figure{row: what + ": speed-up over " + baseline, of: of, unit: "x-baseline", value: ns[1] / ns[0], goal: target})
	report(b, figure{row: what + ": allocations", of: of, unit: "allocs/frame", value: allocations(20, engine), goal: atMost(0)})
}

// animation returns frames in which every sprite moves and turns, from the setters to the quads.
func (w *sprites) animation(bulk bool) (engine, pointer func() []render.Vertex) {
	motion, camera := bench.NewMotion(len(w.nodes)), w.wholeView()
	var mesh render.Mesh
	var enginePhase, pointerPhase int
	next := func(phase *int) ([]affine.Vec, []float32) {
		*phase = (*phase + 1) % bench.Phases
		return motion.Positions[*phase:][:len(w.nodes)], motion.Rotations[*phase:][:len(w.nodes)]
	}
	engine = func() []render.Vertex {
		positions, rotations := next(&enginePhase)
		if bulk {
			w.graph.SetPositions(w.nodes, positions)
			w.graph.SetRotations(w.nodes, rotations)
		} else {
			for i, n := range w.nodes {
				w.graph.SetPosition(n, positions[i])
				w.graph.SetRotation(n, rotations[i])
			}
		}
		w.scene.Quads(&mesh, camera)
		return mesh.Vertices
	}
	vertices := make([]render.Vertex, 4*len(w.nodes))
	pointer = func() []render.Vertex {
		positions, rotations := next(&pointerPhase)
		for i, n := range w.pointers {
			w.tree.SetPosition(n, positions[i])
			w.tree.SetRotation(n, rotations[i])
		}
		w.tree.Update()
		return w.pointerQuads(vertices, camera)
	}
	return engine, pointer
}

func BenchmarkRenderMoving(b *testing.B) {
	for _, setters := range []string{"single", "bulk"} {
		b.Run(fmt.Sprintf("n=%d/setters=%s", standard, setters), func(b *testing.B) {
			engine, pointer := newSprites(standard).animation(setters == "bulk")
			frame := func() { engine() }
			ns := race(b, frame, func() { pointer() })
			reportAgainst(b, "all sprites move and turn, to quads", setters+" setters", "Pointer", atLeast(3), frame, ns)
		})
	}
}

func BenchmarkRenderPanning(b *testing.B) {
	w := newSprites(standard)
	var mesh render.Mesh
	var list render.List
	vertices := make([]render.Vertex, 4*len(w.nodes))
	ofMesh, ofScan, ofList, ofWalk, ofChunks := w.tour(), w.tour(), w.tour(), w.tour(), w.tour()
	frame := func() { w.scene.Quads(&mesh, ofMesh()) }
	ns := race(b, frame, func() { w.scanQuads(vertices, ofScan()) }, func() { w.scene.Draw(&list, ofList()) },
		func() { w.walkQuads(vertices, ofWalk()) }, func() { w.chunkQuads(vertices, ofChunks()) })
	const what = "panning with 1% of the sprites in view"
	reportAgainst(b, what, "quads", "testing every box of a flat slice", atLeast(20), frame, ns)
	report(b, figure{row: what + ": speed-up over testing every node of Pointer", of: "quads", unit: "x-pointer", value: ns[3] / ns[0], goal: atLeast(20)})
	report(b, figure{row: what + ": speed-up over testing a ready box for each chunk first", of: "quads", unit: "x-chunks", value: ns[4] / ns[0]})
	report(b, figure{row: what + ": µs", of: "draw list", unit: "list-µs", value: ns[2] / 1000})
}

// clicks returns points all over the world as the camera shows it.
func clicks(camera render.Camera) func() affine.Vec {
	random := rand.New(rand.NewPCG(8, 8))
	return func() affine.Vec {
		return affine.Vec{X: random.Float32() * camera.Viewport.Max.X, Y: random.Float32() * camera.Viewport.Max.Y}
	}
}

func BenchmarkRenderPick(b *testing.B) {
	w := newSprites(standard)
	camera, hits := render.NewCamera(w.size.X, w.size.Y), make([]render.Hit, 0, chunkSprites)
	click := clicks(camera)
	frame := func() { w.scene.Pick(hits, camera, click(), nil) }
	ns := race(b, frame, func() { w.scanPick(hits, camera, click()) }, func() { w.chunkPick(hits, camera, click()) })
	reportAgainst(b, "a pick", "", "a linear scan", atLeast(100), frame, ns)
	report(b, figure{row: "a pick: speed-up over testing a ready box for each chunk first", unit: "x-chunks", value: ns[2] / ns[0]})
}

// BenchmarkRenderYSort has a third contender that only walks, whose time is taken from both others'.
func BenchmarkRenderYSort(b *testing.B) {
	const siblings = 10_000
	for _, height := range []float32{1000, 10_000} {
		b.Run(fmt.Sprintf("n=%d/height=%v", siblings, height), func(b *testing.B) {
			const what = "y-sorting 10,000 walkers"
			engine := newCrowd(siblings, height).sortedByEngine()
			library, insertion := newCrowd(siblings, height).sortedBy(sortByLibrary), newCrowd(siblings, height).sortedBy(sortByInsertion)
			frame, of := func() { engine() }, fmt.Sprintf("over %v pixels", height)
			ns := race(b, frame, func() { library() }, newCrowd(siblings, height).walk, func() { insertion() })
			reportAgainst(b, what, of, "`slices.SortStableFunc`", atLeast(3), frame, []float64{ns[0] - ns[2], ns[1] - ns[2]})
			report(b, figure{row: what + ": speed-up over an insertion sort", of: of, unit: "x-insertion", value: (ns[3] - ns[2]) / (ns[0] - ns[2])})
		})
	}
}

func sameVertices(t *testing.T, want, got []render.Vertex, within float32) {
	t.Helper()
	require.NotEmpty(t, want)
	require.Len(t, got, len(want))
	for i, v := range got {
		if gap := (affine.Vec{X: v.X - want[i].X, Y: v.Y - want[i].Y}); gap.Len() < within {
			v.X, v.Y = want[i].X, want[i].Y
		}
		if v != want[i] {
			require.Equal(t, want[i], v)
		}
	}
}

func TestRenderBaselinesGiveTheEnginesAnswers(t *testing.T) {
	same := func(want, got []render.Vertex) { sameVertices(t, want, got, 0.01) }
	w := newSprites(8000)
	var mesh render.Mesh
	camera := w.tour()()
	w.scene.Quads(&mesh, camera)
	same(mesh.Vertices, w.scanQuads(make([]render.Vertex, 4*len(w.nodes)), camera))
	same(mesh.Vertices, w.chunkQuads(make([]render.Vertex, 4*len(w.nodes)), camera))
	same(mesh.Vertices, w.walkQuads(make([]render.Vertex, 4*len(w.nodes)), camera))

	click, hits := clicks(camera), 0
	for range 200 {
		at := click()
		want, got := w.scanPick(nil, camera, at), w.scene.Pick(nil, camera, at, nil)
		require.Equal(t, want, w.chunkPick(nil, camera, at))
		require.Len(t, got, len(want))
		for i := range want {
			require.Equal(t, want[i].Node, got[i].Node)
			hits++
		}
	}
	require.Greater(t, hits, 20)

	for _, bulk := range []bool{false, true} {
		engine, pointer := w.animation(bulk)
		vertices := engine()
		require.Len(t, vertices, 4*len(w.nodes))
		same(vertices, pointer())
	}

	for _, sort := range []func([]walker){sortByLibrary, sortByInsertion} {
		ours := newCrowd(500, 100)
		engine, plain := ours.sortedByEngine(), newCrowd(500, 100).sortedBy(sort)
		for range 5 {
			order := engine()
			for i, walker := range plain() {
				require.Equal(t, walker.y, ours.graph.Position(order[i]).Y)
			}
		}
	}
}
