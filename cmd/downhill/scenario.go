package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/internal/lab/scenario"
)

type scenarioFlags struct {
	plan                 scenario.Plan
	csv                  string
	smoke, check, asJSON bool
}

func newScenarioCommand() *cobra.Command {
	var f scenarioFlags
	var names []string
	var list strings.Builder
	for _, s := range scenario.All() {
		names = append(names, s.Name)
		fmt.Fprintf(&list, "  %-16s%s\n", s.Name, s.About)
	}
	cmd := &cobra.Command{
		Use:   "scenario [NAME...]",
		Short: "Time headless game scenes: mean, p95 and worst frame",
		Long: "Play seeded games without a window, and time their frames. With no name, play all:\n\n" + list.String() + `
The checksum depends on the seed and the number of frames, and never on the machine.

--check fails if a scenario allocates, loses a body, goes quiet, or is over its budget.
A budget is a ratio to a plain loop that is timed in the same run.`,
		Example:   "  downhill scenario\n  downhill scenario --smoke --check\n  downhill scenario bees --csv frames.csv",
		ValidArgs: names,
		Args:      cobra.ArbitraryArgs,
		RunE:      f.run,
	}
	cmd.Flags().IntVar(&f.plan.Frames, "frames", scenario.Frames, "frames to measure")
	cmd.Flags().Uint64Var(&f.plan.Seed, "seed", 1, "the seed of the games")
	cmd.Flags().BoolVar(&f.smoke, "smoke", false, fmt.Sprintf("measure only %d frames, for CI", scenario.SmokeFrames))
	cmd.Flags().BoolVar(&f.check, "check", false, "fail unless every scenario is sound and within its budget")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&f.csv, "csv", "", "write each frame's time and contacts to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("smoke", "frames")
	return cmd
}

func (f *scenarioFlags) run(cmd *cobra.Command, names []string) (err error) {
	f.plan.Scenarios, err = scenario.Select(names)
	if err != nil {
		return err
	}
	if err := checkOutput(cmd, f.csv); err != nil {
		return err
	}
	if f.smoke {
		f.plan.Frames = scenario.SmokeFrames
	}
	report, err := f.plan.Run(cmd.Context())
	if err != nil {
		return err
	}
	if err := printReport(cmd, report, f.asJSON); err != nil {
		return err
	}
	if f.csv != "" {
		var rows bytes.Buffer
		if err := report.WriteCSV(&rows); err != nil {
			return err
		}
		if err := output.Write(f.csv, rows.Bytes()); err != nil {
			return err
		}
	}
	if f.check {
		return report.Check()
	}
	return nil
}
