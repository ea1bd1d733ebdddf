package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Strategy is a way to bring the worlds up to date. All give the same bits.
type Strategy uint8

const (
	// Auto lets the planner pick the cheaper way for each frame.
	Auto Strategy = iota
	// Full sweeps over every node.
	Full
	// Incremental recomputes the stale ranges only.
	Incremental
)

// String returns "auto", "full" or "incremental".
func (s Strategy) String() string {
	if s > Incremental {
		return fmt.Sprintf("Strategy(%d)", s)
	}
	return [...]string{"auto", "full", "incremental"}[s]
}

func (s Strategy) check(call string) {
	if s > Incremental {
		panic(fmt.Sprintf("scenegraph: %s: there is no %v", call, s))
	}
}

// Stats says what an update did, and why.
type Stats struct {
	// Strategy is what ran: Full or Incremental.
	Strategy Strategy
	// Composed is the number of nodes whose world was computed, the root included.
	// It is at least the stale ones: their close neighbours come at no extra cost.
	Composed int
	// Workers is the number of goroutines that were to share the work.
	Workers int
	// Frame is what the planner was shown, and Plan what it predicted for each way.
	// Once marking has stopped, all counts as stale. Both are zero in an idle frame.
	Frame crossover.Frame
	Plan  crossover.Plan
}

// Update brings every world transform, and all bounds, up to date. With nothing to
// do it takes constant time and writes nothing.
func (g *Graph) Update() Stats {
	if g.idle() {
		return g.idleStats()
	}
	return g.update(g.strategy)
}

// UpdateWith is Update with a strategy for this once. [Full] sweeps even a clean
// graph. Where no ranges were kept, every strategy sweeps.
func (g *Graph) UpdateWith(s Strategy) Stats {
	s.check("UpdateWith")
	if s == Full {
		g.settle()
		g.tellWatchers()
		return g.sweep(g.explain(g.slots(), 1))
	}
	if g.idle() {
		return g.idleStats()
	}
	return g.update(s)
}

func (g *Graph) idle() bool { return g.store.Idle() && g.order.Sorted() }

func (g *Graph) idleStats() Stats {
	if g.strategy == Full {
		return Stats{Strategy: Full}
	}
	return Stats{Strategy: Incremental}
}

// refresh is Update for bulk reads.
func (g *Graph) refresh() {
	if !g.idle() {
		g.update(g.strategy)
	}
}

func (g *Graph) update(s Strategy) Stats {
	g.settle()
	if g.store.Fresh() {
		g.compose(nil, 1)
		return g.idleStats()
	}
	g.tellWatchers()
	if s == Full || g.strategy == Full || g.store.GaveUp() && !g.gaveUpTooSoon() {
		return g.sweep(g.explain(g.slots(), 1))
	}
	spans, stale, ranges := g.store.StaleSpans()
	stats := g.explain(stale, ranges)
	if s == Auto && (stats.Plan.Sweep || g.sharedSweepWins(stats.Plan)) {
		return g.sweep(stats)
	}
	stats.Strategy, stats.Workers = Incremental, 1
	stats.Composed = g.compose(spans, 1)
	return stats
}

func (g *Graph) settle() {
	g.settleOrder()
	if g.capacity.growths > 0 {
		g.trim()
	}
	g.store.Settle()
}

func (g *Graph) sweep(stats Stats) Stats {
	stats.Strategy, stats.Workers = Full, g.planner.Workers(stats.Plan.SweepNanos, g.workers)
	stats.Composed = g.compose(g.store.AllSpans(), stats.Workers)
	return stats
}

func (g *Graph) sharedSweepWins(plan crossover.Plan) bool {
	workers := g.planner.Workers(plan.SweepNanos, g.workers)
	// Memory is shared, so each further worker is counted as half of one.
	return workers > 1 && 2*plan.SweepNanos/float64(workers+1) < plan.IncrementalNanos
}

func (g *Graph) compose(spans []kernel.Span, workers int) int {
	g.store.SetPatience(g.firstPatience())
	return g.store.Compose(spans, workers)
}

func (g *Graph) slots() int { return g.store.Tiles() * kernel.Lanes }

func (g *Graph) frame(stale, ranges int) crossover.Frame {
	return crossover.Frame{Slots: g.slots(), Stale: stale, Ranges: ranges, Levels: g.store.MeanLevels()}
}

func (g *Graph) explain(stale, ranges int) Stats {
	frame := g.frame(stale, ranges)
	return Stats{Frame: frame, Plan: g.planner.Plan(frame)}
}
