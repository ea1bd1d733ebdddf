package calibrate

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// observed returns what a machine with the given costs shows. Shifting adds 1 ns a node to either way, and turning 3.
func observed(c crossover.Costs) *observations {
	n := float64(c.Slots)
	return &observations{
		sweep:        {c.Sweep * n, 1, n},
		shiftedSweep: {c.Sweep*n + 80, 80, n},
		turnedSweep:  {c.Sweep*n + 3*80, 80, n},
		groups:       {c.Stale * 900, 4, 900},
		covered:      {c.Stale*900 + c.Mark*200, 200, 1100},
		row:          {c.Stale*260 + c.Neighbor*250, 250, 260},
		shifted:      {(c.Mark + c.Leaf + 1) * 80, 80, 80},
		turned:       {(c.Mark + c.Leaf + c.Turn + 3) * 80, 80, 80},
		subtrees:     {(c.Mark+c.Range)*10 + c.Stale*200, 10, 200},
	}
}

var given = crossover.Costs{Slots: 1000, Sweep: 1.5, Stale: 1.75, Range: 20, Mark: 6, Neighbor: 2, Leaf: 9, Turn: 11}

func TestSolveRecoversTheGivenCosts(t *testing.T) { assert.Equal(t, given, solve(observed(given))) }

func TestSolveNeverGivesANegativeCost(t *testing.T) {
	odd := given
	odd.Mark = -2
	got := solve(observed(odd))
	assert.Positive(t, got.Mark)
	assert.NoError(t, crossover.Profile{Costs: []crossover.Costs{got}}.Validate())
}

func TestRigShowsEveryKindOfWork(t *testing.T) {
	var o observations
	require.NoError(t, newRig(shapes.Rigs, 5000).observe(t.Context(), time.Microsecond, &o))
	assert.GreaterOrEqual(t, o[sweep].slots, 5000.0)
	assert.Greater(t, o[groups].slots, 1000*o[groups].count)
	assert.InEpsilon(t, o[row].count, o[row].slots, 0.3)
	assert.InEpsilon(t, o[shifted].count, o[shifted].slots, 0.05)
	assert.InEpsilon(t, o[shifted].count, o[turned].count, 0.01)
	assert.Greater(t, o[subtrees].slots, 1.9*o[subtrees].count)
}

func TestMeasureStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Measure(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}
