// Package plot draws a survey of the crossover: the curves of the strategies,
// and a map of the winner.
package plot

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/downhill/downhill/internal/lab/survey"
)

const (
	width, height = 800, 640 // in points
	margin        = 14
	titleHeight   = 26
	mapHeight     = 260
)

// The two hues can be told apart with any colour vision.
var (
	fullColour        = color.RGBA{R: 0xe6, G: 0x7e, B: 0x22, A: 0xff}
	incrementalColour = color.RGBA{R: 0x2b, G: 0x83, B: 0xc6, A: 0xff}
)

// Format is a kind of picture file.
type Format string

// The formats.
const (
	SVG Format = ".svg"
	PNG Format = ".png"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format != SVG && format != PNG {
		return "", fmt.Errorf("%s: a plot's name must end in .svg or .png", path)
	}
	return format, nil
}

// Write draws the survey.
func Write(w io.Writer, format Format, result survey.Result) error {
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(120))}
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	page := draw.Crop(whole, margin, -margin, margin, -margin)

	title := newPanel("").Title.TextStyle
	title.Font.Size = 14
	page.FillText(title, vg.Point{X: page.Center().X, Y: page.Max.Y}, result.Title())

	top := draw.Crop(page, 0, 0, mapHeight+margin, -titleHeight)
	for i, curve := range result.Ends() {
		panel, err := curvePanel(curve)
		if err != nil {
			return fmt.Errorf("plotting the %s curve: %w", curve.Packing, err)
		}
		panel.Draw(draw.Tiles{Rows: 1, Cols: 2, PadX: 2 * margin}.At(top, i, 0))
	}
	mapPanel(result).Draw(draw.Crop(page, 0, 0, 0, mapHeight-page.Size().Y))
	_, err := canvas.WriteTo(w)
	return err
}

func newPanel(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = title, 6
	p.X.Label.Text = "stale nodes"
	for _, style := range []*draw.TextStyle{
		&p.Title.TextStyle, &p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	}
	p.Title.TextStyle.Font.Size = 12
	return p
}
