package bench_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/scenario"
)

// hearthMeans are from the performance guide of Hearth, on an Apple M3 Pro.
var hearthMeans = map[string]string{"colliders-1500": "2.9 ms", "tilemap-arena": "0.41 ms", "particles": "0.094 ms", "mixed-horde": "2.7 ms"}

// BenchmarkScenarios reports each scenario's last run. Run it with -benchtime 1x.
func BenchmarkScenarios(b *testing.B) {
	all, err := scenario.Select(nil)
	require.NoError(b, err)
	for i, s := range all {
		b.Run(s.Name, func(b *testing.B) {
			var r scenario.Result
			for b.Loop() {
				measured, err := scenario.Plan{Scenarios: all[i : i+1], Seed: 1, Frames: scenario.Frames}.Run(b.Context())
				require.NoError(b, err)
				r = measured.Results[0]
			}
			b.ReportMetric(r.MeanNanos, "ns/op")
			report(b, figure{row: s.Name, of: "mean", nanos: r.MeanNanos, goal: published(hearthMeans[s.Name])})
			report(b, figure{row: s.Name, of: "p95", nanos: r.P95Nanos})
			report(b, figure{row: s.Name, of: "worst", nanos: r.WorstNanos})
			if s.Name == "bees" {
				report(b, figure{row: "10,000 bees: p95 frame, in % of a 60 Hz frame", unit: "%frame", value: r.P95Nanos / 1e9 * 60 * 100, goal: atMost(10)})
			}
		})
	}
}
