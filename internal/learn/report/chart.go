package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is a few curves over one pair of axes.
type Chart struct {
	X, Y   Axis
	Curves []Curve
	Mark   *Mark // may be nil
}

// Mark is an upright dashed line, and its name in the legend.
type Mark struct {
	Name string
	X    float64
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

// Add appends a point to the named curve.
func (c *Chart) Add(curve string, x, y float64) {
	at := c.find(curve)
	if at < 0 {
		at = len(c.Curves)
		c.Curves = append(c.Curves, Curve{Name: curve})
	}
	c.Curves[at].Points = append(c.Curves[at].Points, plotter.XY{X: x, Y: y})
}

// Admit returns why a point cannot be drawn, or nil if it may be added.
func (c *Chart) Admit(curve string, x, y float64) error {
	if c.find(curve) < 0 && len(c.Curves) >= len(styles) {
		return errTooManyCurves
	}
	return cmp.Or(c.X.admit("x", x), c.Y.admit("y", y))
}

var errTooManyCurves = fmt.Errorf("a plot holds at most %d curves", len(styles))

func (c *Chart) find(curve string) int {
	return slices.IndexFunc(c.Curves, func(c Curve) bool { return c.Name == curve })
}

// check returns why the chart cannot be drawn.
func (c *Chart) check() error {
	if len(c.Curves) == 0 {
		return errors.New("the chart has no points")
	}
	if len(c.Curves) > len(styles) {
		return errTooManyCurves
	}
	for _, curve := range c.Curves {
		for _, point := range curve.Points {
			if err := c.Admit(curve.Name, point.X, point.Y); err != nil {
				return fmt.Errorf("cannot plot %q: %w", curve.Name, err)
			}
		}
	}
	return nil
}

// gonum names the font that it measured with, which few readers have installed.
var fontFamily = regexp.MustCompile(`font-family:Liberation Sans`)

// SVG draws the chart.
func (c *Chart) SVG() ([]byte, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	const width, height, margin, titleRoom = 420, 250, 8, 20
	p := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 0xe6}, color.Gray{Y: 0xe6}
	p.Add(grid)
	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Left, legend.Top, legend.Padding = sans(12), true, true, 3
	nameRoom := width - 2*margin - 3*titleRoom - legend.ThumbnailWidth
	var xs []float64
	for i, curve := range c.Curves {
		for _, point := range curve.Points {
			xs = append(xs, point.X)
		}
		line, points, err := plotter.NewLinePoints(curve.Points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = styles[i].color, 1.5
		points.Color, points.Shape, points.Radius = styles[i].color, styles[i].glyph, 3
		p.Add(line, points)
		names := linesOf(Plain(curve.Name), legend.TextStyle, nameRoom)
		legend.Add(names[0], line, points)
		for _, rest := range names[1:] {
			legend.Add(rest)
		}
	}
	if !c.Y.Log {
		p.Y.Min = min(p.Y.Min, 0)
	}
	c.Y.fit(&p.Y, labelsUp)
	if c.Mark != nil {
		mark := &plotter.Line{
			XYs:       plotter.XYs{{X: c.Mark.X, Y: p.Y.Min}, {X: c.Mark.X, Y: p.Y.Max}},
			LineStyle: draw.LineStyle{Color: color.Gray{Y: 0x55}, Width: 1, Dashes: []vg.Length{4, 3}},
		}
		p.Add(mark)
		legend.Add(c.Mark.Name, mark)
	}
	c.X.fit(&p.X, labelsAcross)
	if !c.X.Log {
		markValues(&p.X, xs, width*3/4)
	}

	// The legend has a strip of its own, so that it never hides a curve.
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
	canvas.FillText(shrunk(title, c.X.Title(), 2*(canvas.Max.X-middle.X)), vg.Point{X: middle.X, Y: canvas.Min.Y}, c.X.Title())
	title.Rotation, title.YAlign = math.Pi/2, draw.YTop
	canvas.FillText(shrunk(title, c.Y.Title(), 2*(canvas.Max.Y-middle.Y)), vg.Point{X: canvas.Min.X, Y: middle.Y}, c.Y.Title())
	var out bytes.Buffer
	_, err := svg.WriteTo(&out)
	return fontFamily.ReplaceAll(out.Bytes(), []byte("$0,Arial,sans-serif")), err
}

// widerFont is how much more room text may take in the font that a reader has in place of gonum's.
const widerFont = 1.2

// linesOf breaks a name into lines that fit, between words where it can. One of many lines is cut short.
func linesOf(name string, style draw.TextStyle, room vg.Length) []string {
	const mostLines = 6
	lines := []string{""}
	for _, r := range strings.Join(strings.Fields(name), " ") {
		last := len(lines) - 1
		line := lines[last] + string(r)
		if style.Width(line)*widerFont <= room {
			lines[last] = line
			continue
		}
		if len(lines) == mostLines {
			lines[last] += "…"
			break
		}
		end := cmp.Or(strings.LastIndex(line, " ")+1, len(lines[last]))
		lines = append(lines[:last], strings.TrimSpace(line[:end]), line[end:])
	}
	return lines
}

// shrunk returns a style in which a text fits.
func shrunk(style draw.TextStyle, text string, room vg.Length) draw.TextStyle {
	style.Font.Size *= min(1, room/(style.Width(text)*widerFont))
	return style
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}
