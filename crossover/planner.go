// Package crossover decides, frame by frame, between a sweep of everything and a
// recompute of the stale ranges alone. It predicts the time of each from a
// [Profile] of measured costs. Results never depend on its choice, only times do.
//
// Profiles and the [Planner] are for any program. The kinds of work that a [Frame] counts and
// [Costs] prices follow the engine, and more may come.
package crossover

// Frame is what is known of a frame before any world is composed.
type Frame struct {
	// Slots is the length of the arrays that a sweep passes over.
	Slots int
	// Workers is the most goroutines that may share a sweep. Zero stands for one.
	Workers int
	// Stale is the number of slots that a recompute passes over, in so many Ranges.
	Stale, Ranges int
	// Leaves is how many of those ranges are one leaf, which is composed by itself.
	Leaves int

	// The rest is set only in an estimate from a sample of the moved nodes.

	// Turned is how many of the leaves have changed more than their position. In a graph with
	// bounds all count, since a box needs the whole matrix.
	Turned int
	// Marks is the number of moved nodes that are still to be looked up, anywhere in memory.
	// Neighbors counts those instead that lie next to the one that moved before them.
	Marks, Neighbors int
	// Shallow says that the nodes are mostly siblings, or families of them.
	Shallow bool
}

// Plan is a choice, and the reason for it.
type Plan struct {
	// Sweep is set if the sweep is predicted to be no slower, with the workers that it may use.
	Sweep bool
	// SweepNanos and IncrementalNanos are the predicted times on one thread.
	SweepNanos, IncrementalNanos float64
}

// Planner predicts from a [Profile]. Its choices depend on the [Frame] alone,
// never on earlier ones. It is not safe for concurrent use.
type Planner struct {
	profile Profile
	costs   Costs // at the size last asked about
}

// NewPlanner returns a planner with the given costs, or the error of [Profile.Validate].
func NewPlanner(profile Profile) (*Planner, error) {
	if err := profile.Validate(); err != nil {
		return nil, err
	}
	profile = profile.completed()
	return &Planner{profile: profile, costs: profile.Costs[0]}, nil
}

// Plan predicts both ways, and picks the cheaper.
func (p *Planner) Plan(f Frame) Plan {
	c := p.costsAt(f.Slots)
	sweep := times(f.Slots, c.Sweep)
	if f.Shallow {
		sweep = times(f.Slots, c.Shallow)
	}
	incremental := times(f.Marks, c.Mark) + times(f.Neighbors, c.Neighbor) +
		times(f.Leaves, c.Leaf) + times(f.Turned, c.Turn) +
		times(f.Ranges-f.Leaves, c.Range) + times(f.Stale-f.Leaves, c.Stale)
	speedUp := 1 + times(p.Workers(sweep, f.Workers)-1, p.profile.Scaling)
	return Plan{Sweep: sweep <= incremental*speedUp || f.Stale >= f.Slots, SweepNanos: sweep, IncrementalNanos: incremental}
}

// times keeps the product from being fused, so that every machine makes the same choice.
func times(count int, cost float64) float64 { return float64(float64(count) * cost) }

// maxWorkers holds where the limit is huge and a profile says that goroutines cost nothing.
const maxWorkers = 1024

// Workers returns how many goroutines, of at most limit and 1024, should share work
// that takes one of them so many nanoseconds.
func (p *Planner) Workers(nanos float64, limit int) int {
	workers := 1
	for workers < min(limit, maxWorkers) && nanos/float64(workers)-nanos/float64(workers+1) > p.profile.Handoff {
		workers++
	}
	return workers
}

// costsAt interpolates between the sizes that were measured.
func (p *Planner) costsAt(slots int) *Costs {
	if slots != p.costs.Slots {
		p.costs = p.profile.at(slots)
	}
	return &p.costs
}
