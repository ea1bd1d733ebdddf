package bench_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/survey"
)

// BenchmarkCrossover finds the stale fraction at which the sweep takes over, for each packing.
func BenchmarkCrossover(b *testing.B) {
	plan := survey.Plan{Shape: shapes.Random, Nodes: standard}
	var result survey.Result
	for b.Loop() {
		var err error
		result, err = plan.Run(b.Context(), func() {})
		require.NoError(b, err)
	}
	for i, planned := range plan.Switches() {
		curve := result.Curves[i]
		row := "% stale at which the sweep takes over: " + curve.Packing
		var chapter goal
		if curve.Packing == shapes.Packed.String() {
			chapter = published("numpy about 67, Rust 40–50")
		}
		report(b, figure{row: row, of: "measured", value: 100 * curve.Crossover, goal: chapter})
		report(b, figure{row: row, of: "the planner's switch", value: 100 * planned, goal: chapter})
	}
}
