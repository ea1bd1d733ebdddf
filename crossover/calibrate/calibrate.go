// Package calibrate measures this machine, and works out the planner's costs for it.
//
// The built-in costs serve most machines. Calibration is for one whose caches or
// vector units differ much, and changes times only, never results.
package calibrate

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

// sizes span the caches of an ordinary core.
var sizes = []int{1000, 10_000, 100_000, 1_000_000}

// Measure times updates of graphs from a thousand to a million nodes, with the
// kernel that a new graph runs, and returns a profile for [scenegraph.WithProfile].
// It takes a few seconds and 300 MB. The profile's Handoff is the built-in one, and so
// is its Scaling on a single processor.
func Measure(ctx context.Context) (crossover.Profile, error) {
	profile := crossover.BuiltIn(scenegraph.Kernel())
	profile.CPU, profile.Costs = crossover.CPU(), nil
	// The largest comes first, so that a just-in-time compiler is done before the short frames.
	for _, n := range slices.Backward(sizes) {
		var sum observations
		var sweeps [2]float64
		for i, shape := range []shapes.Shape{shapes.Nested, shapes.Rigs} {
			before := sum[sweep]
			if err := newRig(shape, n).observe(ctx, time.Millisecond, &sum); err != nil {
				return crossover.Profile{}, err
			}
			sweeps[i] = (sum[sweep].nanos - before.nanos) / (sum[sweep].slots - before.slots)
		}
		if min(sweeps[0], sweeps[1]) <= 0 {
			return crossover.Profile{}, errors.New("the clock is too coarse to time an update")
		}
		costs := solve(&sum)
		costs.Shallow, costs.Sweep = sweeps[0], sweeps[1]
		profile.Costs = slices.Insert(profile.Costs, 0, costs)
	}
	if runtime.GOMAXPROCS(0) > 1 {
		profile.Scaling = scaling(profile)
	}
	return profile, profile.Validate()
}

// solve takes the kinds of frame in an order in which each has one cost that is not yet known.
func solve(o *observations) crossover.Costs {
	c := crossover.Costs{Slots: int(o[sweep].slots / o[sweep].count), Sweep: o[sweep].nanos / o[sweep].slots}
	// Noise must not make any work look free.
	each := func(nanos, count float64) float64 { return max(nanos/count, c.Sweep/16) }
	c.Stale = each(o[groups].nanos, o[groups].slots)
	c.Neighbor = each(o[row].nanos-c.Stale*o[row].slots, o[row].count)
	c.Mark = each(o[covered].nanos-o[groups].nanos, o[covered].count)
	c.Leaf = each(o[shifted].nanos-c.Mark*o[shifted].count-(o[shiftedSweep].nanos-o[sweep].nanos), o[shifted].count)
	c.Turn = each(o[turned].nanos-o[shifted].nanos-(o[turnedSweep].nanos-o[shiftedSweep].nanos), o[turned].count)
	c.Range = each(o[subtrees].nanos-c.Mark*o[subtrees].count-c.Stale*o[subtrees].slots, o[subtrees].count)
	return c
}

// scaling returns what a second goroutine adds to a sweep that is long enough to share.
func scaling(profile crossover.Profile) float64 {
	profile.Handoff = 0
	scene := shapes.Rigs.Scene(300_000)
	sweepWith := func(workers int) func() {
		g, _ := scene.Build(scenegraph.WithProfile(profile), scenegraph.WithWorkers(workers))
		return func() { g.UpdateWith(scenegraph.Full) }
	}
	nanos := stopwatch.NewRace(4*time.Millisecond, sweepWith(1), sweepWith(2)).Medians(rounds)
	return min(1, max(0.01, nanos[0]/nanos[1]-1))
}
