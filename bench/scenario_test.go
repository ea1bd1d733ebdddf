package bench_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/scenario"
	"github.com/downhill/downhill/internal/lab/stopwatch"
)

func BenchmarkBees(b *testing.B) {
	bees, err := scenario.Select([]string{"bees"})
	require.NoError(b, err)
	var p95s []float64
	for b.Loop() {
		measured, err := scenario.Plan{Scenarios: bees, Seed: 1, Frames: scenario.Frames}.Run(b.Context())
		require.NoError(b, err)
		p95s = append(p95s, measured.Results[0].P95Nanos)
	}
	p95 := stopwatch.Quantile(p95s, 0.5)
	b.ReportMetric(p95, "ns/op")
	report(b, figure{row: "10,000 bees: p95 frame as a share of a 60 Hz frame", unit: "of-frame", value: p95 / 1e9 * 60, goal: atMost(0.1)})
}
