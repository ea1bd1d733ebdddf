// Package calibrate measures this machine, and fits the planner's costs to it.
//
// The built-in costs serve most machines. Calibration is for one whose caches or
// vector units differ much, and changes times only, never results. It is a
// package apart so that only its users link gonum.
package calibrate

import (
	"context"
	"fmt"
	"time"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

// sizes span the caches of an ordinary core.
var sizes = []int{1000, 10_000, 100_000, 1_000_000}

// Measure times updates of graphs from a thousand to a million nodes, with the
// kernel that a new graph runs, and returns a profile for [scenegraph.WithProfile].
// It takes about a second and 200 MB. It runs on one goroutine, so the profile's
// Handoff is the built-in one.
func Measure(ctx context.Context) (crossover.Profile, error) {
	profile := crossover.BuiltIn(scenegraph.Kernel())
	profile.CPU, profile.Costs = crossover.CPU(), nil
	for _, n := range sizes {
		flat, err := costsOf(ctx, shapes.Nested, n)
		if err != nil {
			return crossover.Profile{}, err
		}
		deep, err := costsOf(ctx, shapes.Rigs, n)
		if err != nil {
			return crossover.Profile{}, err
		}
		profile.Costs = append(profile.Costs, between(flat, deep))
	}
	return profile, profile.Validate()
}

// shapeCosts is the costs of one shape, with its depth folded into Sweep and Stale.
type shapeCosts struct {
	crossover.Costs
	levels float64
}

func costsOf(ctx context.Context, shape shapes.Shape, n int) (shapeCosts, error) {
	r := newRig(shape, n)
	sweeps, updates, err := r.observe(ctx, time.Millisecond)
	if err != nil {
		return shapeCosts{}, err
	}
	costs, err := fit(sweeps, updates)
	if err != nil {
		return shapeCosts{}, fmt.Errorf("calibrating at %d nodes: %w", n, err)
	}
	return shapeCosts{costs, r.graph.UpdateWith(scenegraph.Full).Frame.Levels}, nil
}

// between draws a line through the costs of a flat and of a deep scene.
func between(flat, deep shapeCosts) crossover.Costs {
	level := max(0, (deep.Sweep-flat.Sweep)/max(deep.levels-flat.levels, 1))
	// Noise must not make a slot look free.
	base := func(cost float64) float64 { return max(cost-level*flat.levels, cost/2) }
	return crossover.Costs{
		Slots: flat.Slots,
		Sweep: base(flat.Sweep),
		Stale: base(flat.Stale),
		Level: level,
		Range: (flat.Range + deep.Range) / 2,
		Mark:  (flat.Mark + deep.Mark) / 2,
	}
}
