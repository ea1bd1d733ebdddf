package main

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// viewportFlag is the size of the window that shows a drawing.
type viewportFlag struct{ width, height int }

// addViewportFlag gives cmd the flag --viewport.
func addViewportFlag(cmd *cobra.Command) *viewportFlag {
	v := &viewportFlag{800, 600}
	cmd.Flags().Var(v, "viewport", "size in pixels of the window that shows the drawing")
	return v
}

func (v *viewportFlag) String() string { return fmt.Sprintf("%dx%d", v.width, v.height) }
func (v *viewportFlag) Type() string   { return "WxH" }

func (v *viewportFlag) Set(text string) error {
	w, h, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	width, errW := strconv.Atoi(w)
	height, errH := strconv.Atoi(h)
	if errW != nil || errH != nil || width <= 0 || height <= 0 {
		return errors.New("want a width and a height in whole pixels, such as 800x600")
	}
	v.width, v.height = width, height
	return nil
}

func (v *viewportFlag) option() svg.Option {
	return svg.WithViewport(float32(v.width), float32(v.height))
}

// loadDrawing reads a drawing into g under parent, and prints its warnings. The
// files hold at most one path: "-" is standard input, and none is the sample.
func loadDrawing(cmd *cobra.Command, g *scenegraph.Graph, parent scenegraph.Node, files []string, options ...svg.Option) (*svg.Drawing, error) {
	var drawing *svg.Drawing
	var err error
	options = append(options, svg.WithName(drawingName(files)))
	switch {
	case len(files) == 0:
		drawing, err = svg.Load(g, parent, bytes.NewReader(sample.SVG()), options...)
	case files[0] == "-":
		drawing, err = svg.Load(g, parent, cmd.InOrStdin(), options...)
	default:
		drawing, err = svg.LoadFile(g, parent, files[0], options...)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range drawing.Warnings() {
		warn(cmd, "%s", warning)
	}
	return drawing, nil
}

// drawingName returns what messages call the drawing that loadDrawing reads.
func drawingName(files []string) string {
	if len(files) == 0 {
		return sample.Name
	}
	return inputName(files[0])
}
