// Package stopwatch compares the times of frames. Contenders take turns, so a
// noisy neighbour or a change of clock speed hits all alike, and medians set
// the worst turns aside.
package stopwatch

import (
	"slices"
	"time"
)

// Race times several ways of doing one frame.
type Race struct {
	now   func() time.Time
	turn  time.Duration
	lanes []lane
}

type lane struct {
	frame  func()
	frames int       // in one turn
	times  []float64 // of one frame in each turn, in nanoseconds
}

// NewRace prepares a race in which each turn lasts about as long as given,
// and at least one frame. It runs every frame a few times to find its pace.
func NewRace(turn time.Duration, frames ...func()) *Race {
	return newRace(time.Now, turn, frames)
}

func newRace(now func() time.Time, turn time.Duration, frames []func()) *Race {
	r := &Race{now: now, turn: turn}
	for _, frame := range frames {
		r.lanes = append(r.lanes, lane{frame: frame, frames: r.pace(frame)})
	}
	return r
}

// pace returns how many frames fill a turn.
func (r *Race) pace(frame func()) int {
	frame() // The first frame may allocate.
	for frames := 1; ; frames *= 4 {
		if took := r.time(frame, frames); took > 0 && took >= r.turn/4 {
			return max(1, int(float64(frames)*float64(r.turn)/float64(took)))
		}
	}
}

func (r *Race) time(frame func(), frames int) time.Duration {
	start := r.now()
	for range frames {
		frame()
	}
	return r.now().Sub(start)
}

// Round gives each contender one turn. Untimed frames before it win back the
// caches that the others took.
func (r *Race) Round() {
	first := r.Rounds()
	for i := range r.lanes {
		l := &r.lanes[(first+i)%len(r.lanes)]
		r.time(l.frame, (l.frames+1)/2)
		l.times = append(l.times, float64(max(1, r.time(l.frame, l.frames)))/float64(l.frames))
	}
}

// Rounds returns the number of rounds so far.
func (r *Race) Rounds() int { return len(r.lanes[0].times) }

// Medians returns the median time of each contender's frame, in nanoseconds,
// after running as many more rounds as it takes to have had minRounds. Each time
// is taken relative to the first contender's in the same round, so that a
// machine whose speed drifts does not skew the ratios.
func (r *Race) Medians(minRounds int) []float64 {
	for r.Rounds() < max(1, minRounds) {
		r.Round()
	}
	medians := make([]float64, len(r.lanes))
	first := r.lanes[0].times
	ratios := make([]float64, len(first))
	for i, l := range r.lanes {
		for round, time := range l.times {
			ratios[round] = time / first[round]
		}
		medians[i] = Quantile(ratios, 0.5) * Quantile(first, 0.5)
	}
	return medians
}

// Quantile returns the value that the share q of the values do not exceed.
// There must be at least one value.
func Quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[min(len(sorted)-1, int(q*float64(len(sorted))))]
}
