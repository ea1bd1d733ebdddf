package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/downhill/downhill/internal/lab/survey"
)

// mapPanel colours each fraction and packing by the strategy that won there.
func mapPanel(result survey.Result) *plot.Plot {
	p := newPanel("The winner and its lead: incremental in blue, full in orange. Right of the black line, the planner sweeps.")
	var fractions, packings []string
	for _, point := range result.Curves[0].Points {
		fractions = append(fractions, survey.Percent(point.Fraction))
	}
	rows := slices.Clone(result.Curves)
	slices.Reverse(rows)
	for _, curve := range rows {
		packings = append(packings, curve.Packing)
	}
	p.Add(winners(rows))
	p.NominalX(fractions...)
	p.NominalY(packings...)
	p.X.Padding, p.Y.Padding = 4, 6
	return p
}

// winners is a grid with one curve to a row, from the bottom up.
type winners []survey.Curve

func (w winners) DataRange() (xmin, xmax, ymin, ymax float64) {
	return -0.5, float64(len(w[0].Points)) - 0.5, -0.5, float64(len(w)) - 0.5
}

func (w winners) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	corner := func(column, row int) vg.Point { return vg.Point{X: x(float64(column) - 0.5), Y: y(float64(row) - 0.5)} }
	label := p.X.Tick.Label
	label.XAlign, label.YAlign = draw.XCenter, draw.YCenter
	var border []vg.Point
	for row, curve := range w {
		sweepsFrom := 0
		for column, point := range curve.Points {
			low, high := corner(column, row), corner(column+1, row+1)
			hue, lead := incrementalColour, point.Full/point.Incremental
			if lead < 1 {
				hue, lead = fullColour, 1/lead
			}
			c.SetColor(tint(hue, lead))
			c.Fill(vg.Rectangle{Min: low.Add(vg.Point{X: 1, Y: 1}), Max: high.Sub(vg.Point{X: 1, Y: 1})}.Path())
			c.FillText(label, low.Add(high).Scale(0.5), leadText(lead))
			if !point.Swept {
				sweepsFrom = column + 1
			}
		}
		border = append(border, corner(sweepsFrom, row), corner(sweepsFrom, row+1))
	}
	c.StrokeLines(draw.LineStyle{Color: color.Black, Width: 2}, border)
}

func leadText(lead float64) string {
	if lead >= 10 {
		return fmt.Sprintf("%.0f×", lead)
	}
	return fmt.Sprintf("%.1f×", lead)
}

// tint pales a hue as the lead shrinks toward a tie.
func tint(hue color.RGBA, lead float64) color.RGBA {
	strength := 0.12 + 0.68*min(1, math.Sqrt(math.Log(lead)/math.Log(100)))
	mix := func(v uint8) uint8 { return uint8(255 - strength*float64(255-v)) }
	return color.RGBA{R: mix(hue.R), G: mix(hue.G), B: mix(hue.B), A: 0xff}
}
