package experiment

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/scenegraph"
)

func planner(t *trial) (report.Report, error) {
	fractions := []float64{MinDirty, 0.001, 0.01, 0.1, 0.4, 1, t.Dirty}
	slices.Sort(fractions)
	table := report.Table{
		Caption: fmt.Sprintf("A frame, setters included: %s, %s", nodes(t.Size), t.Packing),
		Header:  []string{"dirty", "full", "incremental", "auto", "auto chose", "auto ÷ better"},
	}
	chart := &report.Chart{
		X: report.Log("dirty, %"), Y: report.Log("microseconds a frame"),
		Mark: &report.Mark{Name: "the setting: " + percentDirty(t.Dirty), X: 100 * t.Dirty},
	}
	var notes []string
	for _, fraction := range steps(t, slices.Compact(fractions), percentDirty) {
		var ignored, auto scenegraph.Stats
		w := t.workload(fraction)
		ns := t.time(engineFrame(w, scenegraph.Full, &ignored), engineFrame(w, scenegraph.Incremental, &ignored), engineFrame(w, scenegraph.Auto, &auto))
		table.Add(percent(fraction), stopwatch.Format(ns[0]), stopwatch.Format(ns[1]), stopwatch.Format(ns[2]),
			auto.Strategy.String(), fmt.Sprintf("%.2f", ns[2]/min(ns[0], ns[1])))
		for i, name := range table.Header[1:4] {
			chart.Add(name, 100*fraction, ns[i]/1000)
		}
		if fraction == t.Dirty {
			notes = append(notes, explainPlan(fraction, auto))
		}
	}
	if least := 1 / float64(t.Size); MinDirty < least {
		notes = append(notes, fmt.Sprintf("At least one node moves, so all rows up to %s are the same frame.", percent(least)))
	}
	notes = append(notes, "A planner that is always right has 1.00 in the last column, give or take the noise of the clock. Near the crossover either choice costs about the same, so a wrong one there is cheap.")
	return report.Report{Tables: []report.Table{table}, Chart: chart, Notes: notes}, nil
}

// explainPlan says what the planner chose in a frame, and from what.
func explainPlan(fraction float64, stats scenegraph.Stats) string {
	choice := fmt.Sprintf("At %s the planner chose %v, and composed %s. For the update alone, it predicted %s by a sweep",
		percentDirty(fraction), stats.Strategy, nodes(stats.Composed), stopwatch.Format(stats.Plan.SweepNanos))
	choice += " and " + stopwatch.Format(stats.Plan.IncrementalNanos) + " by ranges."
	if stats.Frame.Marks+stats.Frame.Neighbors > 0 {
		return choice + " It went by a sample of the moved nodes, and never examined the rest."
	}
	return choice
}
