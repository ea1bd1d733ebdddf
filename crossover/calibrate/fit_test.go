package calibrate

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// observed returns what a machine with the given costs shows, when noise
// multiplies the time of each observation.
func observed(c crossover.Costs, noise func(round int) float64) (sweeps, updates []observation) {
	for round := range rounds {
		sweeps = append(sweeps, observation{crossover.Frame{Slots: c.Slots}, c.Sweep * float64(c.Slots) * noise(round)})
		for _, f := range []crossover.Frame{
			{Stale: 45_000, Ranges: 2, Marks: 2}, {Stale: 90_000, Ranges: 4, Marks: 4},
			{Stale: 9600, Ranges: 540, Marks: 600}, {Stale: 22_000, Ranges: 1070, Marks: 1375},
			{Stale: 39_000, Ranges: 1490, Marks: 2440}, {Stale: 63_000, Ranges: 1450, Marks: 3940},
		} {
			nanos := c.Stale*float64(f.Stale) + c.Range*float64(f.Ranges) + c.Mark*float64(f.Marks)
			updates = append(updates, observation{f, nanos * noise(round)})
		}
	}
	return sweeps, updates
}

var given = crossover.Costs{Slots: 100_000, Sweep: 0.7, Stale: 0.8, Range: 20, Mark: 6}

func TestFitRecoversTheGivenCosts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, noise := range map[string]func(int) float64{
		"a quiet machine": func(int) float64 { return 1 },
		"a neighbour who triples two rounds of five": func(round int) float64 { return float64(1 + 2*(round%2)) },
		"stalls of up to a hundredfold": func(int) float64 {
			if rng.IntN(6) == 0 {
				return 1 + 99*rng.Float64()
			}
			return 1
		},
	} {
		rng = rand.New(rand.NewPCG(1, 1))
		got, err := fit(observed(given, noise))
		require.NoError(t, err, name)
		assert.Equal(t, given.Slots, got.Slots, name)
		assert.InEpsilonSlice(t, []float64{given.Sweep, given.Stale, given.Range, given.Mark},
			[]float64{got.Sweep, got.Stale, got.Range, got.Mark}, 0.02, name)
	}
}

func TestFitNeverGivesANegativeCost(t *testing.T) {
	odd := given
	odd.Mark = -2
	got, err := fit(observed(odd, func(int) float64 { return 1 }))
	require.NoError(t, err)
	assert.Zero(t, got.Mark)
	assert.NoError(t, crossover.Profile{Costs: []crossover.Costs{got}}.Validate())
}

func TestFitRefusesAClockThatStandsStill(t *testing.T) {
	_, err := fit(observed(given, func(round int) float64 { return float64(round) }))
	assert.ErrorContains(t, err, "clock is too coarse")
}

func TestRigShowsEveryKindOfWork(t *testing.T) {
	sweeps, updates, err := newRig(shapes.Rigs, 5000).observe(t.Context(), time.Microsecond)
	require.NoError(t, err)
	require.Len(t, sweeps, rounds)
	packed, scattered := updates[1].frame, updates[3].frame
	assert.GreaterOrEqual(t, sweeps[0].frame.Slots, 5000)
	assert.Greater(t, packed.Stale, 1000*packed.Ranges)
	assert.Less(t, scattered.Stale, 100*scattered.Ranges)
}

func TestMeasureStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Measure(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTwoShapesGiveTheCostOfALevel(t *testing.T) {
	flat := shapeCosts{crossover.Costs{Slots: 9, Sweep: 0.75, Stale: 1, Range: 10, Mark: 2}, 1}
	deep := shapeCosts{crossover.Costs{Slots: 9, Sweep: 1.75, Stale: 2, Range: 20, Mark: 4}, 5}
	assert.Equal(t, crossover.Costs{Slots: 9, Sweep: 0.5, Stale: 0.75, Level: 0.25, Range: 15, Mark: 3}, between(flat, deep))
}
