package bench_test

import (
	"fmt"
	"testing"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

// The chapter's experiments. Each line times one way against the experiment's
// reference, so benchstat can pivot on any key of the name.

var methods = []string{"literal", "engine"}

var chapterFractions = map[shapes.Packing]goal{shapes.Packed: published("numpy 510, 180, 18, 5, 1.6, about 1, under 1")}

// moving plays a workload on a baseline that names nodes by their index.
func moving(w shapes.Workload, setPosition func(int32, affine.Vec), update func()) func() {
	indices := make([]int32, w.Len())
	for i := range indices {
		indices[i] = int32(i)
	}
	script, frame := shapes.NewScript(w.Moves, indices), 0
	return func() {
		for _, node := range script.Next() {
			setPosition(node, shapes.Position(frame))
		}
		frame++
		update()
	}
}

// frameOf plays a workload by one method, with the strategy fixed.
func frameOf(method string, strategy scenegraph.Strategy, w shapes.Workload) func() {
	if method == "engine" {
		return w.Play(w.Build(scenegraph.WithStrategy(strategy))).Frame
	}
	levels := bench.NewLevels(w.Scene)
	if strategy == scenegraph.Full {
		return moving(w, levels.SetPosition, levels.Sweep)
	}
	return moving(w, levels.SetPosition, levels.Update)
}

func BenchmarkChapterBatched(b *testing.B) {
	for _, shape := range []shapes.Shape{shapes.Nested, shapes.Random} {
		for _, n := range []int{10_000, standard} {
			for _, method := range methods {
				b.Run(fmt.Sprintf("shape=%v/n=%d/method=%s", shape, n, method), func(b *testing.B) {
					scene, tree := shape.Scene(n), bench.NewPointer()
					tree.Load(scene)
					sweep := bench.NewLevels(scene).Sweep
					if method == "engine" {
						g, _ := scene.Build()
						sweep = sweepOf(g)
					}
					ns := race(b, sweep, bench.NewScalar(scene).Sweep, tree.Sweep)
					of := fmt.Sprint(shape, " ", abbreviate(n))
					report(b, figure{row: "batched sweep: speed-up over a loop per node, " + method, of: of, unit: "x-pernode", value: ns[1] / ns[0], goal: published("numpy 26–51")})
					report(b, figure{row: "batched sweep: speed-up over pointers, " + method, of: of, unit: "x-pointer", value: ns[2] / ns[0], goal: published("Rust 2.3–2.8")})
				})
			}
		}
	}
}

func BenchmarkChapterFraction(b *testing.B) {
	for _, packing := range []shapes.Packing{shapes.Packed, shapes.Scattered} {
		for _, method := range methods {
			for _, percent := range []float64{0.1, 1, 10, 20, 40, 60, 100} {
				name := fmt.Sprintf("shape=random/n=%d/packing=%v/dirty=%g%%/method=%s", standard, packing, percent, method)
				for _, strategy := range []string{"full", "incremental"} {
					b.Run(name+"/strategy="+strategy, func(b *testing.B) {
						w := shapes.Random.Workload(standard, packing, percent/100)
						full := frameOf(method, scenegraph.Full, w)
						if strategy == "full" {
							race(b, full)
							return
						}
						ns := race(b, frameOf(method, scenegraph.Incremental, w), full)
						report(b, figure{row: fmt.Sprintf("incremental: speed-up over full, %v, %s", packing, method), of: fmt.Sprint(percent, "%"), unit: "x-full", value: ns[1] / ns[0], goal: chapterFractions[packing]})
					})
				}
			}
		}
	}
}

func BenchmarkChapterPacking(b *testing.B) {
	for _, method := range methods {
		for _, percent := range []float64{1, 10} {
			b.Run(fmt.Sprintf("shape=random/n=%d/dirty=%g%%/method=%s/strategy=incremental", standard, percent, method), func(b *testing.B) {
				frame := func(packing shapes.Packing) func() {
					return frameOf(method, scenegraph.Incremental, shapes.Random.Workload(standard, packing, percent/100))
				}
				ns := race(b, frame(shapes.Packed), frame(shapes.Scattered))
				report(b, figure{row: "one subtree: speed-up over as many scattered leaves, " + method, of: fmt.Sprint(percent, "%"), unit: "x-scattered", value: ns[1] / ns[0], goal: published("numpy 4.4, Rust about 10")})
			})
		}
	}
}

// layoutFrames returns the full sweep and the scattered frame of one layout and loop.
func layoutFrames(layout, loop string, w shapes.Workload) map[string]func() {
	switch {
	case layout == "records" && loop == "scalar":
		s := bench.NewScalar(w.Scene)
		return map[string]func(){"swept": s.Sweep, "scattered": moving(w, s.SetPosition, s.Update)}
	case layout == "records":
		s := bench.NewScalar(w.Scene)
		return map[string]func(){"swept": s.SweepVector, "scattered": moving(w, s.SetPosition, s.UpdateVector)}
	case loop == "scalar":
		l := bench.NewLevels(w.Scene)
		return map[string]func(){"swept": l.SweepPerNode, "scattered": moving(w, l.SetPosition, l.Update)}
	default:
		g, nodes := w.Build(scenegraph.WithStrategy(scenegraph.Incremental))
		return map[string]func(){"swept": sweepOf(g), "scattered": w.Play(g, nodes).Frame}
	}
}

func BenchmarkChapterLayout(b *testing.B) {
	needVectors(b)
	for _, access := range []string{"swept", "scattered"} {
		for _, layout := range []string{"records", "columns"} {
			for _, loop := range []string{"scalar", "vector"} {
				b.Run(fmt.Sprintf("shape=nested/n=%d/access=%s/layout=%s/loop=%s", standard, access, layout, loop), func(b *testing.B) {
					w := shapes.Nested.Workload(standard, shapes.Scattered, 0.01)
					ns := race(b, layoutFrames(layout, loop, w)[access], layoutFrames("records", "scalar", w)[access])
					report(b, figure{row: "speed-up over scalar records, " + access, of: loop + " " + layout, unit: "x-records", value: ns[1] / ns[0]})
				})
			}
		}
	}
}
