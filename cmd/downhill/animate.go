package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/cmd/downhill/internal/animate"
	"github.com/downhill/downhill/scenegraph"
)

func newAnimateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "animate [FILE.svg | FILE.json]",
		Short: "Move a drawing or a crowd of figures, and show the planner at work",
		Long: `Put copies of a drawing into one graph, move parts of them for some frames, and
show which way the planner chose to update and how long a frame took. Beside that
stand the same frames on a graph that always sweeps, and on one that never does.

The elements that move are drawn afresh in each frame, shapes before groups.
A DragonBones skeleton makes a crowd instead: each figure is at its own time in
one animation, and those that do not move are paused.

A drawing may be gzipped; "-" is standard input. No file means the sample drawing,
or with --animation the sample figure.`,
		Example: "  downhill animate\n  downhill animate logo.svg --copies 1000 --moving 0.01 --json\n  downhill animate --animation walk\n  downhill animate hero_ske.json --copies 5000",
		Args:    arguments(0, 1),
	}
	copies := cmd.Flags().Int("copies", 0, "copies of the drawing or figure (default: about 100,000 nodes, or 1,000 figures)")
	moving := cmd.Flags().Float64("moving", 0, "`fraction` of the elements or figures that move, from 0 to 1 (default: a tour from none to all)")
	frames := cmd.Flags().Int("frames", 60, "frames over which the planner's choices are counted")
	rig := addRigFlags(cmd, `"walk" if there is one, else the armature's own default`)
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
		if isRig(cmd, files) {
			return animateCrowd(cmd, plan, rig, files, *asJSON)
		}
		if i := slices.IndexFunc(rigFlagNames, cmd.Flags().Changed); i >= 0 {
			return fmt.Errorf("--%s is for a DragonBones skeleton, and %s is none", rigFlagNames[i], drawingName(files))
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

func animateCrowd(cmd *cobra.Command, plan animate.Plan, flags *rigFlags, files []string, asJSON bool) error {
	file, err := flags.load(cmd, files)
	if err != nil {
		return err
	}
	armature, rig, err := flags.choose(file, rigName(files))
	if err != nil {
		return err
	}
	usual := armature.DefaultAnimation
	if usual == "" {
		return fmt.Errorf("%s: armature %q has no animation to play", rigName(files), armature.Name)
	}
	if _, ok := rig.Duration("walk"); ok {
		usual = "walk"
	}
	report, err := plan.RunCrowd(cmd.Context(), rig, cmp.Or(flags.animation, usual))
	if err != nil {
		return err
	}
	return printReport(cmd, report, asJSON)
}
