package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/cmd/downhill/internal/listing"
	"github.com/downhill/downhill/cmd/downhill/internal/raster"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

func newPickCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pick [FILE.svg] X Y",
		Short: "List the shapes under a point, front first",
		Long: `List the ids of the shapes whose fill or stroke covers a point, front first, one
to a line. X and Y are pixels of the window, as in "world" and "render --viewport".
A shape without an id is shown as its tag, its index and the nearest id around it,
as in "<path> 12 in #wheel".

The file may be gzipped; "-" is standard input, and no file means the sample.`,
		Example: "  downhill pick 84 60\n  downhill pick logo.svg 120.5 80 --json",
		Args:    arguments(2, 3),
	}
	viewport := addViewportFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON, with each shape's index, tag, id and via")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files := args[:len(args)-2]
		at, err := parsePickPoint(args[len(files):])
		if err != nil {
			return err
		}
		g := scenegraph.New()
		drawing, err := loadDrawing(cmd, g, g.Root(), files, viewport.option())
		if err != nil {
			return err
		}
		stage := raster.New(g, drawing)
		shapes, err := stage.Pick(cmd.Context(), at)
		if err != nil {
			return fmt.Errorf("%s: %w", drawingName(files), err)
		}
		printOmissions(cmd, slices.DeleteFunc(stage.Omissions(), func(o raster.Omission) bool {
			return !slices.Contains([]string{"text", "foreignObject", "clip-path", "stroke-dasharray", "vector-effect"}, o.Feature)
		}))
		if *asJSON {
			return printPickedJSON(cmd.OutOrStdout(), shapes)
		}
		for _, e := range shapes {
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), pickedName(stage, e)); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

func parsePickPoint(args []string) (affine.Vec, error) {
	var xy [2]float32
	for i, arg := range args {
		n, err := strconv.ParseFloat(arg, 32)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return affine.Vec{}, fmt.Errorf("%c is %q; want a number of pixels, such as 120.5", "XY"[i], arg)
		}
		xy[i] = float32(n)
	}
	return affine.Vec{X: xy[0], Y: xy[1]}, nil
}

func pickedName(stage *raster.Stage, e svg.Element) string {
	if e.ID() != "" {
		return listing.Printable(e.ID())
	}
	name := fmt.Sprintf("<%s> %d", e.Tag(), e.Index())
	if holder := stage.Holder(e); holder != "" {
		name += " in #" + listing.Printable(holder)
	}
	return name
}

func printPickedJSON(w io.Writer, shapes []svg.Element) error {
	type picked struct {
		Index int    `json:"index"`
		Tag   string `json:"tag"`
		ID    string `json:"id,omitempty"`
		Via   []int  `json:"via,omitempty"`
	}
	elements := make([]picked, len(shapes))
	for i, e := range shapes {
		elements[i] = picked{e.Index(), e.Tag(), e.ID(), e.Via()}
	}
	return json.NewEncoder(w).Encode(map[string][]picked{"elements": elements})
}
