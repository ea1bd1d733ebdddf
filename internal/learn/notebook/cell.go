package notebook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/internal/learn/scratch"
)

// The limits of one run of a cell.
const (
	CellTime   = 20 * time.Second
	CellOutput = 64 << 10
)

// runCell compiles and runs a cell. What it prints goes to onOutput, except for
// the lines of scene.Plot and scene.Axes, which become the chart.
func runCell(ctx context.Context, source string, settings experiment.Settings, limit time.Duration, onOutput func(string)) (*report.Chart, error) {
	program, err := scratch.Build(ctx, map[string]string{"main.go": source}, ".")
	if complaint, ok := errors.AsType[*scratch.CompileError](err); ok {
		onOutput(complaint.Output + "\n")
		return nil, &scratch.ExitError{Reason: "does not compile"}
	}
	if err != nil {
		return nil, err
	}
	defer program.Close()

	var chart report.Chart
	err = program.Run(ctx, scratch.Limits{Time: limit, Output: CellOutput}, func(output string) {
		var text strings.Builder
		for line := range strings.Lines(output) {
			if !plotLine(&chart, line) {
				text.WriteString(line)
			}
		}
		if text.Len() > 0 {
			onOutput(text.String())
		}
	}, fmt.Sprint("-size=", settings.Size), fmt.Sprint("-dirty=", settings.Dirty), "-packing="+settings.Packing)
	if len(chart.Curves) == 0 {
		return nil, err
	}
	return &chart, err
}

// plotLine reports whether a line of output was meant for the chart and fits in it.
func plotLine(chart *report.Chart, line string) bool {
	var first, second string
	var x, y float64
	if _, err := fmt.Sscanf(line, "plot %q %g %g\n", &first, &x, &y); err == nil {
		return chart.Add(first, x, y)
	}
	if _, err := fmt.Sscanf(line, "axes %q %q\n", &first, &second); err == nil {
		chart.XLabel, chart.YLabel = first, second
		return true
	}
	return false
}
