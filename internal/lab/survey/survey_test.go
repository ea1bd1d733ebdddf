package survey_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/survey"
)

func ExampleResult_Print() {
	survey.Result{Kernel: "go", Shape: "wide", Nodes: 1000, Curves: []survey.Curve{
		survey.NewCurve("packed", []survey.Point{{Fraction: 0.5, Full: 4000, Incremental: 2000, Auto: 2010}}),
		survey.NewCurve("scattered", []survey.Point{{Fraction: 0.5, Full: 6000, Incremental: 9000, Auto: 6020, Swept: true}}),
	}}.Print(os.Stdout)
	// Output:
	// 1000 nodes, wide shape, kernel go
	// Median frames, setters included.
	//
	//      packed       full  incremental  faster                   auto  auto chose
	//         50%    4.00 µs      2.00 µs  incremental 2.0×      2.01 µs  incremental
	//
	//   scattered       full  incremental  faster                   auto  auto chose
	//         50%    6.00 µs      9.00 µs  full 1.5×             6.02 µs  full
	//
	// The full sweep takes over at
	//    100% stale, packed
	//     50% stale, scattered
}

func TestCrossoverLiesWhereTheCurvesMeet(t *testing.T) {
	for want, incremental := range map[float64][3]float64{
		0.25: {40, 200, 400},
		0.75: {101, 90, 110}, // a stray early loss does not count
		0.1:  {150, 200, 300},
		1:    {10, 50, 99},
	} {
		var points []survey.Point
		for i, fraction := range []float64{0.1, 0.5, 1} {
			points = append(points, survey.Point{Fraction: fraction, Full: 100, Incremental: incremental[i]})
		}
		assert.InDelta(t, want, survey.NewCurve("", points).Crossover, 1e-9)
	}
}

func TestRunMeasuresEveryStep(t *testing.T) {
	plan, steps := survey.Plan{Shape: shapes.Rigs, Nodes: 200, Quick: true}, 0
	result, err := plan.Run(t.Context(), func() { steps++ })
	require.NoError(t, err)
	assert.Equal(t, plan.Steps(), steps)
	assert.Equal(t, "packed", result.Ends()[0].Packing)
	assert.Equal(t, "scattered", result.Ends()[1].Packing)
	for _, c := range result.Curves {
		for _, p := range c.Points {
			assert.Positive(t, min(p.Full, p.Incremental, p.Auto))
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := survey.Plan{Nodes: 200, Quick: true}.Run(ctx, cancel)
	assert.ErrorIs(t, err, context.Canceled)
}
