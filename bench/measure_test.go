package bench_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

const (
	standard = 100_000
	million  = 1_000_000

	// A turn must outlast the scattered frames that warm the caches again.
	turn      = 8 * time.Millisecond
	minRounds = 5
)

// race runs the frames in turns for the benchmark's time, and returns their
// medians in nanoseconds. The first is reported as ns/op.
func race(b *testing.B, frames ...func()) []float64 {
	b.Helper()
	runtime.GC() // so that the set-up's garbage is not collected on anyone's time
	r := stopwatch.NewRace(turn, frames...)
	for b.Loop() {
		r.Round()
	}
	medians := r.Medians(minRounds)
	b.ReportMetric(medians[0], "ns/op")
	return medians
}

// growth times a job at a tenth of n and at n in turns, and returns the ratio
// of the medians. The job sets up, and returns the part that is timed.
func growth(b *testing.B, n int, job func(n int) func()) float64 {
	b.Helper()
	once := func(n int) float64 {
		timed := job(n)
		runtime.GC()
		start := time.Now()
		timed()
		return float64(time.Since(start))
	}
	var small, large []float64
	round := func() { small, large = append(small, once(n/10)), append(large, once(n)) }
	for b.Loop() {
		round()
	}
	for len(small) < 3 {
		round()
	}
	median := stopwatch.Quantile(large, 0.5)
	b.ReportMetric(median, "ns/op")
	b.ReportMetric(median/float64(n), "ns/node")
	return median / stopwatch.Quantile(small, 0.5)
}

// allocations returns the mean number in a frame. Unlike testing.AllocsPerRun
// it does not round a rare one down to none.
func allocations(frames int, frame func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range frames {
		frame()
	}
	runtime.ReadMemStats(&after)
	return float64(after.Mallocs-before.Mallocs) / float64(frames)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func sweepOf(g *scenegraph.Graph) func() { return func() { g.UpdateWith(scenegraph.Full) } }
