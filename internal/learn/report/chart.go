package report

import (
	"bytes"
	"errors"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is a few curves over one pair of axes. An axis whose values are all
// positive and far apart is logarithmic.
type Chart struct {
	XLabel, YLabel string
	Curves         []Curve
	Mark           float64 // where to draw an upright line, unless it is 0
}

// Curve is a named series of points.
type Curve struct {
	Name   string
	Points plotter.XYs
}

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.
var styles = []struct {
	color color.RGBA
	glyph draw.GlyphDrawer
}{
	{color.RGBA{0x00, 0x72, 0xb2, 0xff}, draw.CircleGlyph{}},
	{color.RGBA{0xd5, 0x5e, 0x00, 0xff}, draw.BoxGlyph{}},
	{color.RGBA{0x00, 0x9e, 0x73, 0xff}, draw.PyramidGlyph{}},
	{color.RGBA{0xcc, 0x79, 0xa7, 0xff}, draw.RingGlyph{}},
	{color.RGBA{0x55, 0x55, 0x55, 0xff}, draw.SquareGlyph{}},
	{color.RGBA{0xe6, 0x9f, 0x00, 0xff}, draw.TriangleGlyph{}},
}

// Add appends a point to the named curve. It refuses a point that no axis can
// hold, and a seventh curve.
func (c *Chart) Add(curve string, x, y float64) bool {
	drawable := func(v float64) bool { return v == 0 || math.Abs(v) > 1e-30 && math.Abs(v) < 1e30 }
	at := slices.IndexFunc(c.Curves, func(c Curve) bool { return c.Name == curve })
	if !drawable(x) || !drawable(y) || at < 0 && len(c.Curves) == len(styles) {
		return false
	}
	if at < 0 {
		at = len(c.Curves)
		c.Curves = append(c.Curves, Curve{Name: curve})
	}
	c.Curves[at].Points = append(c.Curves[at].Points, plotter.XY{X: x, Y: y})
	return true
}

// gonum names the font that it measured with, which few readers have installed.
var fontFamily = regexp.MustCompile(`font-family:Liberation Sans`)

// SVG draws the chart.
func (c *Chart) SVG() ([]byte, error) {
	if len(c.Curves) == 0 {
		return nil, errors.New("the chart has no points")
	}
	p := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 0xe6}, color.Gray{Y: 0xe6}
	p.Add(grid)
	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Left, legend.Top, legend.Padding = sans(12), true, true, 3
	for i, curve := range c.Curves {
		line, points, err := plotter.NewLinePoints(curve.Points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = styles[i].color, 1.5
		points.Color, points.Shape, points.Radius = styles[i].color, styles[i].glyph, 3
		p.Add(line, points)
		legend.Add(Plain(curve.Name), line, points)
	}
	if c.Mark != 0 {
		p.Add(&plotter.Line{
			XYs:       plotter.XYs{{X: c.Mark, Y: p.Y.Min}, {X: c.Mark, Y: p.Y.Max}},
			LineStyle: draw.LineStyle{Color: color.Gray{Y: 0x55}, Width: 1, Dashes: []vg.Length{4, 3}},
		})
	}
	fit(&p.X)
	fit(&p.Y)
	if _, logarithmic := p.Y.Scale.(plot.LogScale); !logarithmic {
		p.Y.Min = min(p.Y.Min, 0)
	}

	// The legend has a strip of its own, so that it never hides a curve.
	const width, height, margin, titleRoom = 420, 250, 8, 20
	strip := legend.Rectangle(draw.Canvas{}).Size().Y + margin
	svg := vgsvg.New(width, height+strip)
	canvas := draw.Crop(draw.New(svg), margin, -margin, margin, -margin)
	area := draw.Crop(canvas, titleRoom, 0, titleRoom, -strip)
	p.Draw(area)
	legend.Draw(draw.Crop(canvas, 2*titleRoom, 0, 0, 0))

	// gonum's own titles squeeze a logarithmic axis, as it reserves their room near its end.
	data := p.DataCanvas(area)
	title, middle := legend.TextStyle, data.Center()
	title.XAlign = draw.XCenter
	canvas.FillText(title, vg.Point{X: middle.X, Y: canvas.Min.Y}, Plain(c.XLabel))
	title.Rotation, title.YAlign = math.Pi/2, draw.YTop
	canvas.FillText(title, vg.Point{X: canvas.Min.X, Y: middle.Y}, Plain(c.YLabel))
	var out bytes.Buffer
	_, err := svg.WriteTo(&out)
	return fontFamily.ReplaceAll(out.Bytes(), []byte("$0,Arial,sans-serif")), err
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func fit(axis *plot.Axis) {
	axis.Tick.Label.Font = sans(11)
	// gonum cannot place ticks on an axis whose ends are all but equal.
	if pad := max(math.Abs(axis.Max), math.Abs(axis.Min)) / 1000; axis.Max-axis.Min < pad {
		axis.Min, axis.Max = axis.Min-pad, axis.Max+pad
	}
	if axis.Min > 0 && axis.Max >= 30*axis.Min {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decades)
	}
}

func decades(lo, hi float64) []plot.Tick {
	// A label beyond the axis is not drawn, but would still be given room.
	ticks := slices.DeleteFunc(plot.LogTicks{Prec: -1}.Ticks(lo, hi), func(t plot.Tick) bool { return t.Value < 0.999*lo || t.Value > 1.001*hi })
	for i, tick := range ticks {
		ticks[i].Value = min(max(tick.Value, lo), hi) // Rounding must not push an end's label off the axis.
		if !tick.IsMinor() && tick.Value >= 1 && tick.Value < 1e9 {
			ticks[i].Label = Count(int(math.Round(tick.Value)))
		}
	}
	return ticks
}

// Count writes a whole number with commas between its thousands.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
