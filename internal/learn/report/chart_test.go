package report_test

import (
	"encoding/xml"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/downhill/downhill/internal/learn/report"
)

// texts returns what is written in a chart, in the order of drawing, but for the upright title.
func texts(t require.TestingT, chart report.Chart) []string {
	svg, err := chart.SVG()
	require.NoError(t, err)
	require.NotContains(t, string(svg), "NaN")
	var drawing struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal(svg, &drawing))
	return drawing.Texts
}

func curve(x, y report.Axis, points ...[2]float64) report.Chart {
	chart := report.Chart{X: x, Y: y}
	for _, point := range points {
		chart.Add("curve", point[0], point[1])
	}
	return chart
}

func TestAnyPointsThatAChartAdmitsAreDrawnWithDistinctLabels(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 100), rapid.Float64Range(1000, 1000.1),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, 1e30, -1e30, 1e-30, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		chart := report.Chart{X: report.Axis{Log: rapid.Bool().Draw(t, "log x")}, Y: report.Axis{Log: rapid.Bool().Draw(t, "log y")}}
		name := rapid.SampledFrom([]string{"a", "<b>&\x00"}).Draw(t, "curve")
		for range rapid.IntRange(1, 4).Draw(t, "points") {
			if x, y := value.Draw(t, "x"), value.Draw(t, "y"); chart.Admit(name, x, y) == nil {
				chart.Add(name, x, y)
			}
		}
		if len(chart.Curves) == 0 {
			_, err := chart.SVG()
			require.EqualError(t, err, "the chart has no points")
			return
		}
		all := texts(t, chart)
		legend := slices.Index(all, report.Plain(name))
		require.GreaterOrEqual(t, legend, 4, "each axis has two labels: %q", all)
		// The labels of x rise, and then those of y.
		falls, last := 0, math.Inf(-1)
		for _, label := range all[:legend] {
			v, err := strconv.ParseFloat(strings.ReplaceAll(label, ",", ""), 64)
			require.NoError(t, err)
			if v <= last {
				falls++
			}
			last = v
		}
		require.LessOrEqual(t, falls, 1, "%q", all)
	})
}

func TestScaleIsTheOneAskedForAndSaysSo(t *testing.T) {
	line := [][2]float64{{1, 1}, {2, 2}, {500, 500}, {1000, 1000}}
	assert.Equal(t, []string{"200", "600", "1,000", "0", "500", "1,000", "curve", "x"},
		texts(t, curve(report.Linear("x"), report.Linear("y"), line...)))
	assert.Equal(t, []string{"1", "10", "100", "1,000", "0", "500", "1,000", "curve", "x (log scale)"},
		texts(t, curve(report.AxisTitled("x (log scale)"), report.AxisTitled("y"), line...)))
}

func TestLogAxesAreLabelledBelowOne(t *testing.T) {
	assert.Equal(t, []string{"0.1", "1", "10", "100", "0.5", "1", "2", "5", "10", "20"},
		texts(t, curve(report.Log("x"), report.Log("y"), [2]float64{0.1, 18}, [2]float64{100, 0.97}))[:10])
}

func TestOnePointStandsBetweenRoundLabels(t *testing.T) {
	assert.Equal(t, []string{"0", "1", "2"}, texts(t, curve(report.Linear("x"), report.Linear("y"), [2]float64{1, 5}))[:3])
	assert.Equal(t, []string{"0.5", "1", "2"}, texts(t, curve(report.Log("x"), report.Linear("y"), [2]float64{1, 5}))[:3])
}

func TestMarkIsInTheLegend(t *testing.T) {
	chart := curve(report.Linear("x"), report.Linear("y"), [2]float64{1, 5})
	chart.Mark = &report.Mark{Name: "the dashed line", X: 1}
	assert.Contains(t, texts(t, chart), "the dashed line")
}

func TestChartWithAPointThatCannotBeDrawnIsAnError(t *testing.T) {
	chart := curve(report.Log("x"), report.Linear("y"), [2]float64{0, 5})
	_, err := chart.SVG()
	assert.EqualError(t, err, `cannot plot "curve": x is 0 or less, which has no place on a log scale`)
}

func TestAFewValuesAreTheTicksThemselves(t *testing.T) {
	lanes := curve(report.Linear("x"), report.Linear("y"), [2]float64{1, 1}, [2]float64{2, 1}, [2]float64{4, 1}, [2]float64{8, 1}, [2]float64{16, 1})
	assert.Equal(t, []string{"1", "2", "4", "8", "16"}, texts(t, lanes)[:5])
}

func TestALongNameIsWrappedAndWhole(t *testing.T) {
	for _, name := range []string{strings.Repeat("rather long ", 12) + "end", strings.Repeat("é", 120)} {
		var chart report.Chart
		chart.Add(name, 1, 1)
		all := texts(t, chart)
		assert.NotContains(t, all, name)
		assert.Contains(t, strings.ReplaceAll(strings.Join(all, ""), " ", ""), strings.ReplaceAll(name, " ", ""))
	}
}
