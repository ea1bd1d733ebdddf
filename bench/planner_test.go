package bench_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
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

// BenchmarkPlanner has 420 cells. Run it with -benchtime 1x, which is one trial of each.
func BenchmarkPlanner(b *testing.B) {
	var cells []cell
	for _, shape := range shapes.All() {
		for _, n := range gridSizes {
			for _, packing := range shapes.Packings() {
				for _, fraction := range gridFractions {
					name := fmt.Sprintf("shape=%v/n=%d/packing=%v/dirty=%g%%", shape, n, packing, 100*fraction)
					b.Run(name, func(b *testing.B) {
						cells = append(cells, cell{name, regret(b, shape.Workload(n, packing, fraction), gridTurn(n, packing))})
					})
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

// regret measures one cell. Where a graph's memory happens to lie can cost as much
// as a wrong choice, so a cell that seems to miss is measured twice more on new
// graphs, and the median of the three counts.
func regret(b *testing.B, w shapes.Workload, turn time.Duration) float64 {
	b.Helper()
	var trials []trial
	for b.Loop() {
		trials = append(trials, newTrial(w, turn))
	}
	if len(trials) == 1 && trials[0].regret > closeEnough {
		trials = append(trials, newTrial(w, turn), newTrial(w, turn))
	}
	slices.SortFunc(trials, func(x, y trial) int { return cmp.Compare(x.regret, y.regret) })
	median := trials[len(trials)/2]
	b.ReportMetric(median.auto, "ns/op")
	b.ReportMetric(median.full, "full-ns")
	b.ReportMetric(median.incremental, "incremental-ns")
	b.ReportMetric(median.regret, "of-best")
	b.ReportMetric(median.swept, "swept")
	return median.regret
}

type trial struct{ auto, full, incremental, regret, swept float64 }

func newTrial(w shapes.Workload, turn time.Duration) trial {
	play := func(s scenegraph.Strategy) *shapes.Player { return w.Play(w.Build(scenegraph.WithStrategy(s))) }
	auto, full, incremental := play(scenegraph.Auto), play(scenegraph.Full), play(scenegraph.Incremental)
	runtime.GC()
	rounds := 7
	if w.Len() >= million {
		rounds = 3 // whose frames are long enough to even out the noise
	}
	ns := stopwatch.NewRace(turn, auto.Frame, full.Frame, incremental.Frame).Medians(rounds)
	t := trial{auto: ns[0], full: ns[1], incremental: ns[2], regret: max(0, ns[0]-allowance) / min(ns[1], ns[2])}
	if auto.Last.Strategy == scenegraph.Full {
		t.swept = 1
	}
	return t
}
