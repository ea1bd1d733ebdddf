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
// the lines of scene.Plot and scene.Axes, which become the report.
func runCell(ctx context.Context, source string, settings experiment.Settings, limit time.Duration, onOutput func(string)) (report.Report, error) {
	program, err := scratch.Build(ctx, map[string]string{"main.go": source}, ".")
	if complaint, ok := errors.AsType[*scratch.CompileError](err); ok {
		onOutput(complaint.Output + "\n")
		return report.Report{}, &scratch.ExitError{Reason: "does not compile"}
	}
	if err != nil {
		return report.Report{}, err
	}
	defer program.Close()

	var plot cellPlot
	err = program.Run(ctx, scratch.Limits{Time: limit, Output: CellOutput}, func(output string) {
		var text strings.Builder
		for line := range strings.Lines(output) {
			if !plot.read(line) {
				text.WriteString(line)
			}
		}
		if text.Len() > 0 {
			onOutput(text.String())
		}
	}, fmt.Sprint("-size=", settings.Size), fmt.Sprint("-dirty=", settings.Dirty), "-packing="+settings.Packing)
	return plot.report(), err
}
