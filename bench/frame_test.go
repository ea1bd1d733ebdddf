package bench_test

import (
	"fmt"
	"testing"

	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
)

var frameShapes = []shapes.Shape{shapes.Nested, shapes.Rigs}

func BenchmarkPacked(b *testing.B) {
	for _, shape := range shapes.All() {
		b.Run(fmt.Sprintf("shape=%v/n=%d/dirty=1%%", shape, standard), func(b *testing.B) {
			w := shape.Workload(standard, shapes.Packed, 0.01)
			g, nodes := w.Build()
			ns := race(b, w.Play(g, nodes).Frame, sweepOf(g))
			report(b, figure{row: "a packed 1% moves: speed-up over the full sweep", of: shape.String(), unit: "x-sweep", value: ns[1] / ns[0], nanos: ns[0], goal: atLeast(50)})
		})
	}
}

func BenchmarkIdle(b *testing.B) {
	g, _ := shapes.Wide.Scene(standard).Build()
	ns := race(b, func() { g.Update() }, sweepOf(g))
	report(b, figure{row: "idle `Update`: speed-up over the full sweep", unit: "x-sweep", value: ns[1] / ns[0], goal: atLeast(1000)})
}

// againstPointers races a whole frame against the same on both pointer trees.
func againstPointers(b *testing.B, what string, shape shapes.Shape, target goal, engine bench.Contender, on func(*bench.Pointer) bench.Contender) {
	b.Helper()
	ns := race(b, engine.Frame, on(bench.NewPointer()).Frame, on(bench.NewPointerQueue()).Frame)
	of := shape.String()
	report(b, figure{row: what + ": µs", of: of, value: ns[0] / 1000})
	report(b, figure{row: what + ": speed-up over Pointer", of: of, unit: "x-pointer", value: ns[1] / ns[0], goal: target})
	report(b, figure{row: what + ": speed-up over PointerQueue", of: of, unit: "x-queue", value: ns[2] / ns[0]})
	report(b, figure{row: what + ": allocations", of: of, unit: "allocs/frame", value: allocations(20, engine.Frame), goal: atMost(0)})
}

func BenchmarkFrameAll(b *testing.B) {
	for _, setters := range []struct {
		name   string
		goal   goal
		engine func(shapes.Scene, bench.Motion) bench.Contender
	}{
		{"single", atLeast(3), bench.EngineAnimating},
		{"bulk", atLeast(8), bench.EngineAnimatingInBulk},
	} {
		for _, shape := range frameShapes {
			b.Run(fmt.Sprintf("shape=%v/n=%d/setters=%s", shape, standard, setters.name), func(b *testing.B) {
				scene, motion := shape.Scene(standard), bench.NewMotion(standard)
				againstPointers(b, "all nodes move and turn, "+setters.name+" setters", shape, setters.goal, setters.engine(scene, motion),
					func(tree *bench.Pointer) bench.Contender { return bench.PointerAnimating(tree, scene, motion) })
			})
		}
	}
}

func BenchmarkFrameScattered(b *testing.B) {
	for _, shape := range frameShapes {
		b.Run(fmt.Sprintf("shape=%v/n=%d/dirty=1%%", shape, standard), func(b *testing.B) {
			w := shape.Workload(standard, shapes.Scattered, 0.01)
			againstPointers(b, "a scattered 1% moves", shape, atLeast(5), bench.EngineMoving(w),
				func(tree *bench.Pointer) bench.Contender { return bench.PointerMoving(tree, w) })
		})
	}
}

func TestContendersPlayTheSameFrames(t *testing.T) {
	const n = 200
	w, motion := shapes.Rigs.Workload(n, shapes.Scattered, 0.1), bench.NewMotion(n)
	for _, same := range [][]bench.Contender{
		{
			bench.EngineAnimating(w.Scene, motion), bench.EngineAnimatingInBulk(w.Scene, motion),
			bench.PointerAnimating(bench.NewPointer(), w.Scene, motion), bench.PointerAnimating(bench.NewPointerQueue(), w.Scene, motion),
		},
		{bench.EngineMoving(w), bench.PointerMoving(bench.NewPointer(), w), bench.PointerMoving(bench.NewPointerQueue(), w)},
	} {
		for _, c := range same {
			for range bench.Phases + 2 {
				c.Frame()
			}
		}
		moved := 0
		for i, before := range w.Worlds() {
			if same[0].World(i) != before {
				moved++
			}
			for _, c := range same[1:] {
				requireNear(t, same[0].World(i), c.World(i))
			}
		}
		if moved < n/10 {
			t.Errorf("only %d of %d nodes moved", moved, n)
		}
	}
}
