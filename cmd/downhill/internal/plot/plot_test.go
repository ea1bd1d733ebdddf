package plot_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/cmd/downhill/internal/plot"
	"github.com/downhill/downhill/internal/lab/survey"
)

func ExampleFormatOf() {
	fmt.Println(plot.FormatOf("Crossover.PNG"))
	_, err := plot.FormatOf("crossover.gif")
	fmt.Println(err)
	// Output:
	// .png <nil>
	// crossover.gif: a plot's name must end in .svg or .png
}

func given() survey.Result {
	result := survey.Result{CPU: "<A & B>", Kernel: "go", Shape: "wide", Nodes: 1000}
	for i, packing := range []string{"packed", "scattered"} {
		var points []survey.Point
		for _, fraction := range []float64{0.01, 0.1, 1} {
			incremental := fraction * 1000 * float64(1+4*i)
			points = append(points, survey.Point{Fraction: fraction, Full: 1000, Incremental: incremental, Auto: min(1000, incremental), Swept: incremental > 1000})
		}
		result.Curves = append(result.Curves, survey.NewCurve(packing, points))
	}
	return result
}

func TestSVGNamesTheCrossoversAndKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, plot.Write(&out, plot.SVG, given()))
	var picture struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal(out.Bytes(), &picture))
	assert.Subset(t, picture.Texts, []string{
		"1000 nodes, wide shape, kernel go, <A & B>", "scattered: the full sweep takes over at 20%", "100×", "5.0×",
	})
}

func TestPNGColoursTheMapByTheWinner(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, plot.Write(&out, plot.PNG, given()))
	picture, err := png.Decode(&out)
	require.NoError(t, err)
	size := picture.Bounds().Size()
	red, _, blue, _ := picture.At(size.X*15/100, size.Y*87/100).RGBA()
	assert.Greater(t, blue, red, "few scattered nodes")
	red, _, blue, _ = picture.At(size.X*92/100, size.Y*87/100).RGBA()
	assert.Greater(t, red, blue, "all nodes")
}
