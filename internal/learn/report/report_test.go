package report_test

import (
	"encoding/xml"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/internal/learn/report"
)

func TestAnyPointsThatAChartAcceptsCanBeDrawn(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 100), rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, 1e29, -1e29, 1e-29, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		var chart report.Chart
		for range rapid.IntRange(1, 4).Draw(t, "points") {
			chart.Add(rapid.SampledFrom([]string{"", "a", "<b>&\x00"}).Draw(t, "curve"), value.Draw(t, "x"), value.Draw(t, "y"))
		}
		svg, err := chart.SVG()
		if len(chart.Curves) == 0 {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		require.NoError(t, xml.Unmarshal(svg, new(struct{})))
		require.NotContains(t, string(svg), "NaN")
		require.NotContains(t, string(svg), "<b>")
	})
}

func TestCountGroupsThousands(t *testing.T) {
	for n, want := range map[int]string{0: "0", 999: "999", 1000: "1,000", -100: "-100", 1234567: "1,234,567"} {
		assert.Equal(t, want, report.Count(n))
	}
}

func TestTextCannotCommandATerminal(t *testing.T) {
	assert.Equal(t, "> a\n  �[2J�\tb", report.Indent("> ", "a\r\n\x1b[2J\u009b\tb\n"))
}

func ExampleReport_Print() {
	table := report.Table{Caption: "A sweep", Header: []string{"shape", "time"}}
	table.Add("wide", "59 µs")
	table.Add("chains", "390 µs")
	report.Report{Tables: []report.Table{table}}.Print(os.Stdout)
	// Output:
	// A sweep
	//
	//   shape     time
	//   wide     59 µs
	//   chains  390 µs
}
