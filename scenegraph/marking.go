package scenegraph

import (
	"math"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// marking decides how long the setters go on marking what is stale. Under Auto they
// stop once the sweep has won, so that a frame in which everything moves pays next to
// nothing for bookkeeping.
type marking struct {
	// hasty says that the last frame stopped. Frames tend to repeat, so this one stops
	// after a few marks, and Update looks whether that was right.
	hasty bool
	// first is the patience at the start of a frame like clean.
	first int
	clean crossover.Frame
}

// minPatience is how many marks cost less than asking the planner about them.
const minPatience = 8

// firstPatience returns how many tiles the next frame marks before it asks.
func (g *Graph) firstPatience() int {
	m := &g.marking
	if g.strategy != Auto {
		return g.fixedPatience()
	}
	if m.hasty = g.store.GaveUp(); m.hasty {
		// Finding the marks again passes over all tiles, which so many marks must justify.
		return max(minPatience, g.store.Tiles()/64)
	}
	if clean := g.frame(0, 0); clean != m.clean {
		m.clean, m.first = clean, max(minPatience, g.planner.Patience(clean, kernel.Lanes))
	}
	return m.first
}

func (g *Graph) fixedPatience() int {
	if g.strategy == Full {
		return 0
	}
	return math.MaxInt32
}

// gaveUpTooSoon reports whether a hasty frame turns out to be light. It then has its marks back.
func (g *Graph) gaveUpTooSoon() bool {
	if !g.marking.hasty {
		return false
	}
	frame := g.frame(0, 0)
	frame.Marks, frame.Stale, frame.Ranges = g.store.SampleMarks()
	// Finding the marks again has a cost too.
	const worthIt = 0.8
	plan := g.planner.Plan(frame)
	return plan.IncrementalNanos < worthIt*plan.SweepNanos && g.store.MarkAgain()
}

// storeOwner is the Graph as its store sees it.
type storeOwner Graph

func (o *storeOwner) WillSettle() { o.cursors.freezeWalks((*Graph)(o)) }

func (o *storeOwner) Patience() int {
	g := (*Graph)(o)
	if g.strategy != Auto {
		return g.fixedPatience()
	}
	if g.marking.hasty {
		return 0
	}
	frame := g.frame(0, 0)
	frame.Marks, frame.Stale, frame.Ranges = g.store.Marks()
	marks := g.planner.Patience(frame, frame.Stale/frame.Marks)
	// Some will fall on tiles that are marked already.
	unmarked := max(1-float64(frame.Marks)*kernel.Lanes/float64(frame.Slots), 0.25)
	return int(float64(marks) / unmarked)
}
