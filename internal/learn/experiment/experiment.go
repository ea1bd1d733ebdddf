// Package experiment holds the book's worked experiments, one to a chapter. They
// measure the real engine and the benchmarks' baselines on the reader's machine.
package experiment

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/scenegraph"
)

// Experiment is the worked experiment of the chapter with the same number.
type Experiment struct {
	Number   int
	Title    string
	Varies   []string // the settings that it heeds
	Defaults Settings
	run      func(*trial) (report.Report, error)
}

// All returns the experiments in order.
func All() []Experiment {
	usual, large, scattered := Defaults(), Defaults(), Defaults()
	large.Size, scattered.Packing = MaxSize, shapes.Scattered.String()
	return []Experiment{
		{1, "The arm, in the engine", nil, usual, arm},
		{2, "Is every parent final in time?", []string{"size"}, usual, levels},
		{3, "Four ways to sweep", nil, usual, sweeps},
		{4, "A walk against a slice", []string{"size"}, usual, subtrees},
		{5, "Incremental against full", []string{"size", "packing"}, usual, crossovers},
		{6, "The same count, packed and scattered", []string{"size", "dirty"}, large, packings},
		{7, "Every order of every small graph", nil, usual, twoParents},
		{8, "Tiles on five shapes", []string{"size"}, usual, tiles},
		{9, "A frame of churn", nil, usual, churn},
		{10, "The planner's choices", []string{"size", "dirty", "packing"}, scattered, planner},
	}
}

// Find returns the experiment with a number.
func Find(number string) (Experiment, error) {
	all := All()
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(all) {
		return Experiment{}, fmt.Errorf("there is no experiment %q: they are numbered 1 to %d", number, len(all))
	}
	return all[n-1], nil
}

// Sliders returns the settings that the experiment heeds.
func (x Experiment) Sliders() []Slider { return Sliders(x.Varies, x.Defaults) }

// Progress hears of each step as it begins.
type Progress func(done, total int, doing string)

const (
	turn   = 6 * time.Millisecond
	rounds = 9
	// Slow frames, in a large scene or on a slow machine, get fewer rounds.
	raceBudget = 400 * time.Millisecond
)

// Run carries the experiment out. It stops between two steps when ctx ends.
func (x Experiment) Run(ctx context.Context, settings Settings, progress Progress) (report.Report, error) {
	return x.runWith(ctx, settings, progress, func(frames ...func()) []float64 {
		runtime.GC() // Collect what building the scenes left, so that no frame pays for it.
		start, race := time.Now(), stopwatch.NewRace(turn, frames...)
		for race.Rounds() < rounds && time.Since(start) < raceBudget && ctx.Err() == nil {
			race.Round()
		}
		return race.Medians(1)
	})
}

// A clock returns the nanoseconds that each frame takes.
type clock func(frames ...func()) []float64

func (x Experiment) runWith(ctx context.Context, settings Settings, progress Progress, c clock) (report.Report, error) {
	if err := Validate(settings); err != nil {
		return report.Report{}, err
	}
	t := &trial{Settings: settings, ctx: ctx, progress: progress, clock: c}
	result, err := x.run(t)
	if ctx.Err() != nil {
		return report.Report{}, context.Cause(ctx)
	}
	if t.timed {
		result.Machine = machine()
	}
	return result, err
}

func machine() string {
	parts := []string{strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOOS + "/" + runtime.GOARCH, runtime.Version(), "kernel " + scenegraph.Kernel()}
	return "Measured on " + strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ") +
		". One thread; medians of runs that took turns."
}

// trial is one run of an experiment.
type trial struct {
	Settings
	ctx      context.Context
	progress Progress
	clock    clock
	timed    bool
}

func (t *trial) time(frames ...func()) []float64 {
	t.timed = true
	return t.clock(frames...)
}

// steps yields each item, reports it as progress, and ends early when the trial is cancelled.
func steps[Item any](t *trial, items []Item, name func(Item) string) iter.Seq2[int, Item] {
	return func(yield func(int, Item) bool) {
		for i, item := range items {
			t.progress(i, len(items), name(item))
			if t.ctx.Err() != nil || !yield(i, item) {
				return
			}
		}
	}
}

const aboutShapes = "Wide is one parent with all the rest as children; nested is groups of a parent and ten children; chains are 100 deep; random hangs each node from any earlier one; rigs are figures of 24 bones."

func nodes(n int) string {
	if n == 1 {
		return "1 node"
	}
	return report.Count(n) + " nodes"
}

// times writes a ratio with two or three significant digits.
func times(ratio float64) string {
	switch {
	case ratio >= 9.95:
		return report.Count(int(ratio+0.5)) + "×"
	case ratio >= 0.995:
		return fmt.Sprintf("%.1f×", ratio)
	default:
		return fmt.Sprintf("%.2f×", ratio)
	}
}

func perNode(ns float64, n int) string { return fmt.Sprintf("%.2f", ns/float64(n)) }
