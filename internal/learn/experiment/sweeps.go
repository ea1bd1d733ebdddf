package experiment

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/scenegraph"
)

func engineSweep(s shapes.Scene) func() {
	g, _ := load(s)
	return func() { g.UpdateWith(scenegraph.Full) }
}

func sweeps(t *trial) (report.Report, error) {
	names := []string{"pointers", "flat loop", "by levels", "engine"}
	timing := report.Table{Caption: "A full sweep of a random tree, in nanoseconds a node", Header: append([]string{"nodes"}, names...)}
	ratios := report.Table{
		Caption: "Speed-ups",
		Header:  []string{"", "10,000", "100,000", "published"},
		Rows:    [][]string{{"by levels over flat loop"}, {"flat loop over pointers"}, {"engine over flat loop"}},
	}
	chart := &report.Chart{X: report.Log("nodes"), Y: report.Linear("nanoseconds a node")}
	for i, n := range steps(t, []int{1_000, 10_000, 100_000}, nodes) {
		s, pointers := shapes.Random.Scene(n), bench.NewPointer()
		pointers.Load(s)
		ns := t.time(pointers.Sweep, bench.NewScalar(s).Sweep, bench.NewLevels(s).Sweep, engineSweep(s))
		row := []string{report.Count(n)}
		for way, name := range names {
			row = append(row, perNode(ns[way], n))
			chart.Add(name, float64(n), ns[way]/float64(n))
		}
		timing.Add(row...)
		if i > 0 {
			for r, ratio := range []float64{ns[1] / ns[2], ns[0] / ns[1], ns[1] / ns[3]} {
				ratios.Rows[r] = append(ratios.Rows[r], times(ratio))
			}
		}
	}
	for r, published := range []string{"26–51× (numpy)", "2.3–2.8× (Rust)", "–"} {
		ratios.Rows[r] = append(ratios.Rows[r], published)
	}
	return report.Report{Tables: []report.Table{timing, ratios}, Chart: chart, Notes: []string{
		"In numpy a level is one call, and the loop pays the interpreter for every node. Go's loop is compiled, so levels have no such cost to remove, and they visit memory out of order.",
		"The engine batches levels too, but inside tiles of neighbouring slots: see chapter 8.",
	}}, nil
}

func tiles(t *trial) (report.Report, error) {
	table := report.Table{
		Caption: "A full sweep of " + nodes(t.Size) + ", in nanoseconds a node",
		Header:  []string{"shape", "flat loop", "by levels", "engine", "engine over loop"},
	}
	var gains []float64
	for _, shape := range steps(t, shapes.All(), shapes.Shape.String) {
		s := shape.Scene(t.Size)
		ns := t.time(bench.NewScalar(s).Sweep, bench.NewLevels(s).Sweep, engineSweep(s))
		table.Add(shape.String(), perNode(ns[0], t.Size), perNode(ns[1], t.Size), perNode(ns[2], t.Size), times(ns[0]/ns[2]))
		gains = append(gains, ns[0]/ns[2])
	}
	if err := t.ctx.Err(); err != nil {
		return report.Report{}, err
	}
	best, worst := slices.Index(gains, slices.Max(gains)), slices.Index(gains, slices.Min(gains))
	notes := []string{
		aboutShapes,
		fmt.Sprintf("Against the loop, the engine did best on %v (%s) and worst on %v (%s).", shapes.All()[best], times(gains[best]), shapes.All()[worst], times(gains[worst])),
		"Wide and nested trees are runs of siblings, which fill the lanes. The others go node by node, several streams in turn, and so gain about alike. In a tree that outgrows the caches, memory counts too.",
	}
	if scenegraph.Kernel() == "go" {
		notes = append(notes, "This run used the plain Go kernel, so no figure here owes anything to vector instructions.")
	}
	return report.Report{Tables: []report.Table{table}, Notes: notes}, nil
}
