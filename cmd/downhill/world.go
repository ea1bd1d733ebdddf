package main

import (
	"github.com/spf13/cobra"

	"github.com/downhill/downhill/cmd/downhill/internal/listing"
	"github.com/downhill/downhill/scenegraph"
)

func newWorldCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "world [FILE.svg]",
		Short: "List each element's world matrix and bounds",
		Long: `List each displayed element of a drawing in paint order, with the matrix from
its coordinates to the window's pixels (A B C D TX TY) and its exact bounds
without the stroke (min x, min y, max x, max y). The bounds of text are unknown.

The file may be gzipped; "-" is standard input, and no file means the sample.
What is ignored or estimated gets a warning on standard error.`,
		Example: "  downhill world logo.svg\n  downhill world logo.svg --viewport 1920x1080 --json",
		Args:    arguments(0, 1),
	}
	viewport := addViewportFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON, with every digit")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		g := scenegraph.New()
		drawing, err := loadDrawing(cmd, g, g.Root(), files, viewport.option())
		if err != nil {
			return err
		}
		g.Update()
		if *asJSON {
			return listing.JSON(cmd.OutOrStdout(), g, drawing)
		}
		return listing.Table(cmd.OutOrStdout(), g, drawing)
	}
	return cmd
}
