package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/crossover"
)

// Strategy is a way to bring the worlds up to date. All give the same bits.
type Strategy uint8

const (
	// Auto lets the planner pick the cheaper way for each frame. On either way it computes only
	// the offsets where nodes have moved without turning, and so may beat both of the others.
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
	// If a sample of the moved nodes decided for the sweep, Frame is that estimate, and has
	// Marks. If the sweep was asked for, all counts as stale. Both are zero in an idle frame.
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
// graph. A graph whose own strategy is Full always sweeps.
func (g *Graph) UpdateWith(s Strategy) Stats {
	s.check("UpdateWith")
	if s == Full {
		g.settle()
		return g.sweep(g.explain(g.store.WholeFrame()))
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
	switch {
	case g.store.Fresh():
		g.store.Finish()
		return g.idleStats()
	case s == Full || g.strategy == Full:
		return g.sweep(g.explain(g.store.WholeFrame()))
	}
	if guess, ok := g.store.Guess(); ok && s == Auto {
		if stats := g.explain(guess); g.sweepWins(stats.Plan) {
			return g.sweep(stats)
		}
	}
	stats := g.explain(g.store.Examine())
	if s == Auto && g.sweepWins(stats.Plan) {
		return g.sweep(stats)
	}
	stats.Strategy, stats.Workers, stats.Composed = Incremental, 1, g.store.ComposeStale()
	return stats
}

// settle brings the structure up to date, and tells the watchers what has moved.
func (g *Graph) settle() {
	g.settleOrder()
	if g.capacity.growths > 0 {
		g.trim()
	}
	g.tellWatchers()
}

func (g *Graph) sweep(stats Stats) Stats {
	stats.Strategy, stats.Workers = Full, g.planner.Workers(stats.Plan.SweepNanos, g.workers)
	stats.Composed = g.store.Sweep(stats.Workers)
	return stats
}

func (g *Graph) sweepWins(plan crossover.Plan) bool {
	workers := g.planner.Workers(plan.SweepNanos, g.workers)
	// Memory is shared, so each further worker is counted as half of one.
	return plan.Sweep || workers > 1 && 2*plan.SweepNanos/float64(workers+1) < plan.IncrementalNanos
}

func (g *Graph) explain(frame crossover.Frame) Stats {
	return Stats{Frame: frame, Plan: g.planner.Plan(frame)}
}
