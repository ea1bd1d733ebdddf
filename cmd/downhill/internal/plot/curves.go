package plot

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/lab/survey"
)

// curvePanel plots each strategy's frame against the stale fraction.
func curvePanel(curve survey.Curve) (*plot.Plot, error) {
	p := newPanel(fmt.Sprintf("%s: the full sweep takes over at %s", curve.Packing, survey.Percent(curve.Crossover)))
	p.Y.Label.Text = "frame, setters included"
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, decades(survey.Percent)
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, decades(stopwatch.Format)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 0xe4}, color.Gray{Y: 0xe4}
	p.Add(grid)

	for _, series := range []struct {
		name  string
		style draw.LineStyle
		time  func(survey.Point) float64
	}{
		{"full", draw.LineStyle{Color: fullColour, Width: 3}, func(p survey.Point) float64 { return p.Full }},
		{"incremental", draw.LineStyle{Color: incrementalColour, Width: 3}, func(p survey.Point) float64 { return p.Incremental }},
		{"auto (the planner)", draw.LineStyle{Color: color.Black, Width: 1.2, Dashes: []vg.Length{4, 3}}, func(p survey.Point) float64 { return p.Auto }},
	} {
		var points plotter.XYs
		for _, point := range curve.Points {
			points = append(points, plotter.XY{X: point.Fraction, Y: series.time(point)})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, err
		}
		line.LineStyle = series.style
		p.Add(line)
		p.Legend.Add(series.name, line)
	}
	p.Y.Min, p.Y.Max = math.Pow(10, math.Floor(math.Log10(p.Y.Min))), math.Pow(10, math.Ceil(math.Log10(p.Y.Max*1.01)))
	p.Legend.XOffs, p.Legend.YOffs, p.Legend.Padding = -6, 6, 3
	return p, nil
}

// decades marks each power of ten.
func decades(label func(float64) string) plot.TickerFunc {
	return func(low, high float64) []plot.Tick {
		const rounding = 1e-9
		var ticks []plot.Tick
		for power := math.Ceil(math.Log10(low) - rounding); power <= math.Log10(high)+rounding; power++ {
			value := math.Pow(10, power)
			ticks = append(ticks, plot.Tick{Value: min(high, max(low, value)), Label: label(value)})
		}
		return ticks
	}
}
