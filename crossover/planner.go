// Package crossover decides, frame by frame, between a sweep of everything and a
// recompute of the stale ranges alone. It predicts the time of each from a
// [Profile] of measured costs. Results never depend on its choice, only times do.
package crossover

import "slices"

// Frame is what is known of a frame before any work is done.
type Frame struct {
	// Slots is the length of the arrays that a sweep passes over.
	Slots int
	// Stale is the number of slots that a recompute passes over, in so many Ranges.
	Stale, Ranges int
	// Marks is the number of moved nodes that are still to be looked up to find those ranges.
	Marks int
	// Levels is the mean number of levels that neighbouring slots span beyond their
	// first. It is 0 for a row of siblings. Deep scenes cost more for each slot.
	Levels float64
}

// Plan is a choice, and the reason for it.
type Plan struct {
	// Sweep is set if the sweep is predicted to be no slower.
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
	profile.Costs = slices.Clone(profile.Costs)
	return &Planner{profile: profile, costs: profile.Costs[0]}, nil
}

// Plan predicts both ways, and picks the cheaper.
func (p *Planner) Plan(f Frame) Plan {
	c := p.costsAt(f.Slots)
	// The conversions forbid fusing, so that every machine makes the same choice.
	deep := float64(c.Level * f.Levels)
	sweep := float64((c.Sweep + deep) * float64(f.Slots))
	incremental := float64((c.Stale+deep)*float64(f.Stale)) + float64(c.Range*float64(f.Ranges)) + float64(c.Mark*float64(f.Marks))
	return Plan{Sweep: sweep <= incremental || f.Stale >= f.Slots, SweepNanos: sweep, IncrementalNanos: incremental}
}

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
