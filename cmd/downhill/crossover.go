package main

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/downhill/downhill/cmd/downhill/internal/plot"
	"github.com/downhill/downhill/crossover/calibrate"
	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/survey"
	"github.com/downhill/downhill/scenegraph"
)

type crossoverFlags struct {
	plan              survey.Plan
	shape, plot, save string
	profile           *profileFlag
	asJSON            bool
}

func newCrossoverCommand() *cobra.Command {
	var f crossoverFlags
	cmd := &cobra.Command{
		Use:   "crossover",
		Short: "Measure where the full sweep takes over on this machine",
		Long: `Time frames under the full sweep, the incremental update and the planner, over
how much of a scene is stale and how that is packed: under one node, under many,
or in scattered leaves. Print where the full sweep takes over.

With --save, first fit the planner's costs to this machine, and plan with those.`,
		Example: "  downhill crossover --quick\n  downhill crossover --shape rigs --nodes 10000 --plot crossover.svg\n  downhill crossover --quick --save profile.json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().BoolVar(&f.plan.Quick, "quick", false, "measure fewer points, for a few seconds")
	cmd.Flags().IntVar(&f.plan.Nodes, "nodes", 100_000, "nodes in the scene")
	cmd.Flags().StringVar(&f.shape, "shape", "nested", "the scene: wide, nested, chains, random or rigs")
	cmd.Flags().StringVar(&f.plot, "plot", "", "draw the curves and a map of the winner in `FILE`, .svg or .png")
	cmd.Flags().StringVar(&f.save, "save", "", "calibrate, and save the profile in `FILE`")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	f.profile = addProfileFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("save", "profile")
	return cmd
}

func (f *crossoverFlags) run(cmd *cobra.Command) error {
	format, err := f.prepare(cmd)
	if err != nil {
		return err
	}
	bar := newProgressBar(cmd.ErrOrStderr(), f.plan.Steps())
	result, err := f.plan.Run(cmd.Context(), func() { _ = bar.Add(1) })
	_ = bar.Finish()
	if err != nil {
		return err
	}
	if err := printReport(cmd, result, f.asJSON); err != nil || f.plot == "" {
		return err
	}
	var picture bytes.Buffer
	if err := plot.Write(&picture, format, result); err != nil {
		return err
	}
	return output.Write(f.plot, picture.Bytes())
}

// prepare refuses bad flags before any time is spent, and gets the planner's costs.
func (f *crossoverFlags) prepare(cmd *cobra.Command) (format plot.Format, err error) {
	f.plan.Shape, err = shapes.Parse(f.shape)
	if err != nil {
		return "", err
	}
	if err := f.plan.Check(); err != nil {
		return "", err
	}
	if f.plot != "" {
		format, err = plot.FormatOf(f.plot)
		if err != nil {
			return "", err
		}
	}
	if err := cmp.Or(checkOutput(cmd, f.plot, f.save, f.profile.path), checkOutput(cmd, f.save)); err != nil {
		return "", err
	}
	if f.save == "" {
		f.plan.Options, err = f.profile.options(cmd)
		return format, err
	}
	profile, err := calibrate.Measure(cmd.Context())
	if err != nil {
		return "", err
	}
	f.plan.Options = []scenegraph.Option{scenegraph.WithProfile(profile)}
	return format, saveProfile(f.save, profile)
}

// newProgressBar returns a bar that shows only on a terminal, and leaves no trace.
func newProgressBar(w io.Writer, steps int) *progressbar.ProgressBar {
	file, isFile := w.(*os.File)
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(isFile && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetDescription("measuring"),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
}
