package main

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/cmd/downhill/internal/raster"
	"github.com/downhill/downhill/scenegraph"
)

func newRenderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [FILE.svg] -o OUT.png",
		Short: "Paint a drawing's draw list into a PNG",
		Long: fmt.Sprintf(`Paint a drawing from its draw list, with solid fills and plain strokes. This is no
full SVG renderer: what it leaves out, such as text and filters, it names on
standard error.

The picture shows the drawing's own area, without its margins, or the whole window
if you give --viewport: at most %d pixels a side and %d in all.

The file may be gzipped; "-" is standard input, and no file means the sample.`, raster.MaxSide, raster.MaxPixels),
		Example: "  downhill render -o fair.png\n  downhill render icon.svg --viewport 256x256 --transparent -o icon.png",
		Args:    arguments(0, 1),
	}
	viewport := addViewportFlag(cmd)
	path := cmd.Flags().StringP("output", "o", "", "the PNG `file` to write, or - for standard output")
	transparent := cmd.Flags().Bool("transparent", false, "leave the background clear instead of white")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if *path == "" {
			return errors.New("say where the picture goes, as in -o out.png")
		}
		if err := checkPicturePath(cmd, *path, files...); err != nil {
			return err
		}
		g := scenegraph.New()
		drawing, err := loadDrawing(cmd, g, g.Root(), files, viewport.option())
		if err != nil {
			return err
		}
		size := drawing.Size()
		if cmd.Flags().Changed("viewport") {
			size = affine.Vec{X: float32(viewport.width), Y: float32(viewport.height)}
		} else {
			g.SetPosition(g.Root(), drawing.Corner().Mul(-1))
		}
		background := color.Color(color.White)
		if *transparent {
			background = color.Transparent
		}
		stage := raster.New(g, drawing)
		picture, err := stage.Paint(cmd.Context(), size, background)
		if err != nil {
			return fmt.Errorf("%s: %w", drawingName(files), err)
		}
		printOmissions(cmd, stage.Omissions())
		return writePicture(cmd, *path, picture)
	}
	return cmd
}

// standIns say what is painted in place of a feature.
var standIns = map[string]string{
	"gradient":          "; painted in the mean of its colours",
	"stroke-dasharray":  "; taken as solid",
	raster.GroupOpacity: "; each fill and stroke fades by itself",
}

func printOmissions(cmd *cobra.Command, omissions []raster.Omission) {
	for _, o := range omissions {
		elements := "elements"
		if o.Elements == 1 {
			elements = "element"
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "downhill: left out: %s (%d %s%s)\n", o.Feature, o.Elements, elements, standIns[o.Feature])
	}
}
