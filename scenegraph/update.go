package scenegraph

import (
	"cmp"
	"fmt"

	"github.com/downhill/downhill/crossover"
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
	// Each counts once. An incremental update composes the stale ones only.
	Composed int
	// Workers is the number of goroutines that were to share the work.
	Workers int
	// Frame is what the planner was shown, and Plan what it predicted for each way.
	// If a sample of the moved nodes decided for the sweep, Frame is that estimate, and has
	// Marks or Neighbors. If the sweep was asked for, all counts as stale. Both are zero in an idle frame.
	Frame crossover.Frame
	Plan  crossover.Plan
}

// Update brings every world transform, and all bounds, up to date. With nothing to
// do it takes constant time and writes nothing.
func (g *Graph) Update() Stats { return g.update(g.strategy) }

// UpdateWith is Update with a strategy for this once. [Full] sweeps even a clean graph.
func (g *Graph) UpdateWith(s Strategy) Stats {
	s.check("UpdateWith")
	if s == Full {
		g.store.LoseWorlds()
	}
	return g.update(s)
}

func (g *Graph) idle() bool { return g.store.Idle() && g.order.Sorted() }

// refresh is Update for bulk reads.
func (g *Graph) refresh() {
	if !g.idle() {
		g.update(g.strategy)
	}
}

func (g *Graph) update(s Strategy) Stats {
	if !g.order.Sorted() {
		g.order.Sort(g.displace)
	}
	return g.updateWorlds(s)
}

// updateWorlds settles, plans, sweeps or recomputes, and publishes. It sorts no siblings.
func (g *Graph) updateWorlds(s Strategy) (stats Stats) {
	stats.Strategy = cmp.Or(s, Incremental)
	if g.store.Idle() {
		return stats
	}
	g.settle()
	switch {
	case g.store.Fresh():
		// Only the tree, or some bounds, have changed.
	case g.plan(s, &stats) == Full:
		stats.Strategy, stats.Workers = Full, g.planner.Workers(stats.Plan.SweepNanos, g.workers)
		stats.Composed = g.store.Sweep(stats.Workers)
	default:
		stats.Workers, stats.Composed = 1, g.store.Recompute()
	}
	g.publish()
	return stats
}

// settle puts the edited nodes in their slots.
func (g *Graph) settle() {
	if !g.tree.Settled() {
		g.settleSlots()
	}
	if g.capacity.growths > 0 {
		g.trim()
	}
}

// plan finds out as much of what is stale as it takes to choose a way.
func (g *Graph) plan(s Strategy, stats *Stats) Strategy {
	blank := crossover.Frame{Slots: g.store.Slots(), Workers: g.workers}
	stats.Frame = blank
	switch {
	case s == Full || g.store.WorldsLost():
		stats.Frame.Stale, stats.Frame.Ranges = blank.Slots, 1
	case s == Auto && g.store.Estimate(&stats.Frame) && g.planner.Plan(stats.Frame).Sweep:
		// Reading a long list can take longer than the sweep.
	default:
		stats.Frame = blank
		g.store.FindStale(&stats.Frame)
	}
	stats.Plan = g.planner.Plan(stats.Frame)
	if s == Full || s == Auto && stats.Plan.Sweep {
		return Full
	}
	return Incremental
}
