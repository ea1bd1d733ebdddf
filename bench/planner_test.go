package bench_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

const (
	allowance   = 100 // nanoseconds that a frame under Auto may take on top of its ratio
	closeEnough = 1.1
)

var (
	gridSizes     = []int{1000, 10_000, standard, million}
	gridFractions = []float64{0.0001, 0.001, 0.01, 0.1, 0.3, 0.6, 1}
)

type cell struct {
	name   string
	regret float64 // Auto's time, less the allowance, over the better fixed strategy's
}

// BenchmarkPlanner has 840 cells. Run it with -benchtime 1x, which measures each once.
func BenchmarkPlanner(b *testing.B) {
	var cells []cell
	for _, shape := range shapes.All() {
		for _, n := range gridSizes {
			for _, packing := range shapes.Packings() {
				for _, fraction := range gridFractions {
					player := sync.OnceValue(func() *shapes.Player {
						w := shape.Workload(n, packing, fraction)
						return w.Play(w.BuildPosed())
					})
					for _, motion := range []shapes.Motion{shapes.Shift, shapes.Turn} {
						name := fmt.Sprintf("shape=%v/n=%d/packing=%v/dirty=%g%%/motion=%s", shape, n, packing, 100*fraction, motion)
						b.Run(name, func(b *testing.B) {
							cells = append(cells, cell{name, regret(b, player(), motion, gridTurn(n, packing))})
						})
					}
				}
			}
		}
	}
	if len(cells) == 0 {
		return
	}
	slices.SortFunc(cells, func(x, y cell) int { return cmp.Compare(x.regret, y.regret) })
	good, _ := slices.BinarySearchFunc(cells, closeEnough, func(c cell, bound float64) int { return cmp.Compare(c.regret, bound) })
	worst := cells[len(cells)-1]
	report(b, figure{row: fmt.Sprintf("`Auto` within 1.10× of the better fixed strategy: %% of %d cells", len(cells)), value: 100 * float64(good) / float64(len(cells)), goal: atLeast(95)})
	report(b, figure{row: "`Auto` over the better fixed strategy: worst cell", of: strings.ReplaceAll(worst.name, "/", " "), unit: "of-best", value: worst.regret, goal: atMost(1.25)})
}

// gridTurn is long enough for a graph to win back the caches, if it fits them.
// Scattered frames do that slowly, since each touches only a part.
func gridTurn(n int, packing shapes.Packing) time.Duration {
	if packing == shapes.Scattered && n <= standard {
		return 100*time.Microsecond + time.Duration(80*n)
	}
	return min(2*time.Millisecond, 100*time.Microsecond+time.Duration(10*n))
}

// regret measures one cell, with all three strategies on the same graph.
func regret(b *testing.B, player *shapes.Player, motion shapes.Motion, turn time.Duration) float64 {
	b.Helper()
	const rounds = 7
	runtime.GC()
	frame := func(s scenegraph.Strategy) func() { return player.FrameWith(motion, s) }
	r := stopwatch.NewRace(turn, frame(scenegraph.Auto), frame(scenegraph.Full), frame(scenegraph.Incremental))
	for b.Loop() {
		r.Round()
	}
	ns := r.Medians(rounds)
	regret, swept := max(0, ns[0]-allowance)/min(ns[1], ns[2]), 0.0
	if player.Sweeps(motion) {
		swept = 1
	}
	b.ReportMetric(ns[0], "ns/op")
	b.ReportMetric(ns[1], "full-ns")
	b.ReportMetric(ns[2], "incremental-ns")
	b.ReportMetric(regret, "of-best")
	b.ReportMetric(swept, "swept")
	return regret
}
