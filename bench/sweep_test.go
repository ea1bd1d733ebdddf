package bench_test

import (
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/bench/internal/vector"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

// sweepGoals are speed-ups over Scalar, in the order of shapes.All.
var sweepGoals = map[string][5]goal{
	"avx2": {atLeast(2.8), atLeast(2.8), atLeast(1.5), atLeast(1.5), atLeast(1.5)},
	"go":   {atLeast(0.9), atLeast(0.9), atLeast(0.9), atLeast(0.9), atLeast(0.9)},
}

func BenchmarkSweep(b *testing.B) {
	eachKernel(b, func(b *testing.B, kernel string) {
		for _, shape := range shapes.All() {
			b.Run(fmt.Sprintf("shape=%v/n=%d", shape, standard), func(b *testing.B) {
				scene := shape.Scene(standard)
				g, _ := scene.Build()
				ns := race(b, sweepOf(g), bench.NewScalar(scene).Sweep)
				b.ReportMetric(ns[0]/standard, "ns/node")
				report(b, figure{
					row: "full sweep: speed-up over Scalar, kernel " + kernel, of: shape.String(),
					unit: "x-scalar", value: ns[1] / ns[0], nanos: ns[0], goal: sweepGoals[kernel][shape],
				})
			})
		}
	})
}

func BenchmarkBaselines(b *testing.B) {
	for _, shape := range shapes.All() {
		b.Run(fmt.Sprintf("shape=%v/n=%d", shape, standard), func(b *testing.B) {
			scene, tree := shape.Scene(standard), bench.NewPointer()
			tree.Load(scene)
			ns := race(b, bench.NewScalar(scene).Sweep, tree.Sweep)
			report(b, figure{row: "Scalar's sweep: ns a node", of: shape.String(), unit: "scalar-ns/node", value: ns[0] / standard})
			report(b, figure{row: "Pointer's and PointerQueue's sweep: ns a node", of: shape.String(), unit: "pointer-ns/node", value: ns[1] / standard})
		})
	}
}

func needVectors(b *testing.B) {
	b.Helper()
	if !vector.Available() {
		b.Skip("needs AVX2, and a build without the purego tag")
	}
}

func BenchmarkStream(b *testing.B) {
	needVectors(b)
	for _, shape := range []shapes.Shape{shapes.Wide, shapes.Nested} {
		for _, n := range []int{standard, million, 10 * million} {
			b.Run(fmt.Sprintf("shape=%v/n=%d", shape, n), func(b *testing.B) {
				g, _ := shape.Scene(n).Build()
				s := vector.NewStream(n)
				ns := race(b, sweepOf(g), s.Columns, s.Blocks, s.Bypass)
				stream, of := min(ns[1], ns[2]), fmt.Sprint(shape, " ", abbreviate(n))
				b.ReportMetric(ns[0]/float64(n), "ns/node")
				b.ReportMetric(stream/float64(n), "stream-ns/node")
				report(b, figure{row: "full sweep: time over a loop that streams the same bytes", of: of, unit: "of-stream", value: ns[0] / stream, goal: atMost(1.3)})
				report(b, figure{row: "the same, if that loop's stores bypass the caches", of: of, unit: "of-bypass", value: ns[0] / ns[3]})
			})
		}
	}
}

func BenchmarkWorkers(b *testing.B) {
	needVectors(b)
	for _, shape := range shapes.All() {
		b.Run(fmt.Sprintf("shape=%v/n=%d/workers=2", shape, million), func(b *testing.B) {
			scene := shape.Scene(million)
			one, _ := scene.Build()
			two, _ := scene.Build(scenegraph.WithWorkers(2))
			left, right := vector.NewStream(million/2), vector.NewStream(million/2)
			ns := race(b, sweepOf(two), sweepOf(one), func() { left.Blocks(); right.Blocks() }, func() {
				var other sync.WaitGroup
				other.Go(left.Blocks)
				right.Blocks()
				other.Wait()
			})
			limit := math.Round(100*ns[2]/ns[3]) / 100 // what memory allows
			report(b, figure{row: "two workers at 1M: speed-up over one", of: shape.String(), unit: "x-one", value: ns[1] / ns[0], goal: atLeast(min(1.5, limit))})
			report(b, figure{row: "the streaming loop beside it: speed-up on two cores", of: shape.String(), unit: "x-one-stream", value: ns[2] / ns[3]})
		})
	}
}

// abbreviate shortens a round number of nodes.
func abbreviate(n int) string {
	if n >= million {
		return fmt.Sprint(n/million, "M")
	}
	return fmt.Sprint(n/1000, "k")
}
