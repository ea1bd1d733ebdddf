// Package survey measures where the full sweep overtakes the incremental
// update, over how much is stale and how it is packed.
package survey

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

// The sizes of scene that a survey takes.
const (
	MinNodes = 100
	MaxNodes = 2_000_000
)

// scattered stands for single leaves in a list of numbers of groups.
const scattered = 0

var groupings = []int{1, shapes.Clusters, 256, 2048, scattered}

// Plan says what to measure.
type Plan struct {
	Shape   shapes.Shape
	Nodes   int
	Quick   bool
	Options []scenegraph.Option
}

func (p Plan) fractions() []float64 {
	if p.Quick {
		return []float64{0.001, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1}
	}
	return []float64{0.0001, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1}
}

// Steps returns the number of points that [Plan.Run] measures.
func (p Plan) Steps() int { return len(groupings) * len(p.fractions()) }

// Check reports what is wrong with the plan.
func (p Plan) Check() error {
	if p.Nodes < MinNodes || p.Nodes > MaxNodes {
		return fmt.Errorf("cannot measure %d nodes: choose from %d to %d", p.Nodes, MinNodes, MaxNodes)
	}
	return nil
}

// Run measures, and calls step after each point.
func (p Plan) Run(ctx context.Context, step func()) (Result, error) {
	if err := p.Check(); err != nil {
		return Result{}, err
	}
	result := Result{CPU: crossover.CPU(), Kernel: scenegraph.Kernel(), Shape: p.Shape.String(), Nodes: p.Nodes}
	for _, groups := range groupings {
		var points []Point
		for _, fraction := range p.fractions() {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			points = append(points, p.measure(groups, fraction))
			step()
		}
		result.Curves = append(result.Curves, NewCurve(packingName(groups), points))
	}
	return result, nil
}

func packingName(groups int) string {
	switch groups {
	case 1:
		return shapes.Packed.String()
	case scattered:
		return shapes.Scattered.String()
	default:
		return fmt.Sprint(groups, " groups")
	}
}

// Switches returns, for each curve of [Plan.Run], the fraction from which the planner sweeps.
func (p Plan) Switches() (fractions []float64) {
	for _, groups := range groupings {
		low, high := p.fractions()[0], 1.0
		for high > 1.02*low {
			if middle := math.Sqrt(low * high); p.player(groups, middle).Sweeps(shapes.Shift) {
				high = middle
			} else {
				low = middle
			}
		}
		fractions = append(fractions, high)
	}
	return fractions
}

func (p Plan) player(groups int, fraction float64) *shapes.Player {
	var w shapes.Workload
	if groups == scattered {
		w = p.Shape.Workload(p.Nodes, shapes.Scattered, fraction)
	} else {
		w = p.Shape.Grouped(p.Nodes, groups, fraction)
	}
	return w.Play(w.Build(p.Options...))
}

func (p Plan) measure(groups int, fraction float64) Point {
	player := p.player(groups, fraction)
	frame := func(s scenegraph.Strategy) func() { return player.FrameWith(shapes.Shift, s) }
	// A turn must outlast the scattered frames that warm the caches again.
	turn, rounds := 8*time.Millisecond, 9
	if p.Quick {
		rounds = 5
	}
	runtime.GC()
	ns := stopwatch.NewRace(min(turn, time.Duration(200*p.Nodes)), frame(scenegraph.Full), frame(scenegraph.Incremental), frame(scenegraph.Auto)).Medians(rounds)
	return Point{Fraction: fraction, Full: ns[0], Incremental: ns[1], Auto: ns[2], Swept: player.Sweeps(shapes.Shift)}
}
