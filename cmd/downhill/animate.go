package main

import (
	"github.com/spf13/cobra"

	"github.com/downhill/downhill/cmd/downhill/internal/animate"
	"github.com/downhill/downhill/scenegraph"
)

func newAnimateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "animate [FILE.svg]",
		Short: "Move parts of a drawing, and show the kernel and the planner at work",
		Long: `Put copies of a drawing into one graph, move parts of them for some frames, and
show which way the planner chose to update and how long a frame took. Beside that
stand the same frames on a graph that always sweeps, and on one that never does.

The elements that move are drawn afresh in each frame, shapes before groups.
The file may be gzipped; "-" is standard input, and no file means the sample.`,
		Example: "  downhill animate\n  downhill animate logo.svg --copies 1000 --moving 0.01 --json",
		Args:    arguments(0, 1),
	}
	copies := cmd.Flags().Int("copies", 0, "copies of the drawing (default: enough for about 100,000 nodes)")
	moving := cmd.Flags().Float64("moving", 0, "`fraction` of the elements that move, from 0 to 1 (default: a tour from none to all)")
	frames := cmd.Flags().Int("frames", 60, "frames over which the planner's choices are counted")
	profile := addProfileFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		options, err := profile.options(cmd)
		if err != nil {
			return err
		}
		plan := animate.Plan{Frames: *frames, Options: options}
		if cmd.Flags().Changed("copies") {
			plan.Copies = copies
		}
		if cmd.Flags().Changed("moving") {
			plan.Moving = moving
		}
		g := scenegraph.New()
		drawing, err := loadDrawing(cmd, g, g.Root(), files)
		if err != nil {
			return err
		}
		report, err := plan.Run(cmd.Context(), drawing)
		if err != nil {
			return err
		}
		return printReport(cmd, report, *asJSON)
	}
	return cmd
}
