package experiment

import (
	"fmt"
	"math"
	"slices"

	crossover "github.com/downhill/downhill/exercises/05_crossover/solution"
	"github.com/downhill/downhill/exercises/scene"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/learn/report"
)

func percentDirty(fraction float64) string { return percent(fraction) + " dirty" }

// workload returns the random shape with a fraction of it stale, packed as the settings say.
func (t *trial) workload(fraction float64) shapes.Workload {
	packing, _ := packingOf(t.Settings) // The settings are valid.
	return shapes.Random.Workload(t.Size, packing, fraction)
}

func crossovers(t *trial) (report.Report, error) {
	fractions := []float64{0.001, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1}
	published := []string{"510×", "180×", "–", "18×", "5×", "1.6×", "about 1×", "below 1×"}
	ways := methods()
	table := report.Table{
		Caption: fmt.Sprintf("How many times faster incremental is than full: %s, %s", nodes(t.Size), t.Packing),
		Header:  []string{"dirty", ways[0].name, ways[1].name, ways[2].name, "published (packed)"},
	}
	chart := &report.Chart{X: report.Log("dirty, %"), Y: report.Log("full ÷ incremental")}
	samples := make([][]crossover.Sample, len(ways))
	for i, fraction := range steps(t, fractions, percentDirty) {
		w, row := t.workload(fraction), []string{percent(fraction)}
		for m, way := range ways {
			if err := t.ctx.Err(); err != nil {
				return report.Report{}, err
			}
			ns := t.time(way.frames(w))
			samples[m] = append(samples[m], crossover.Sample{Dirty: fraction, Incremental: ns[1] / ns[0], Full: 1})
			row = append(row, times(ns[0]/ns[1]))
			chart.Add(way.name, 100*fraction, ns[0]/ns[1])
		}
		table.Add(append(row, published[i])...)
	}
	chart.Add("break-even", 100*fractions[0], 1)
	chart.Add("break-even", 100, 1)

	row := []string{"crossover"}
	for _, curve := range samples {
		if dirty, ok := crossover.Find(curve); ok {
			row = append(row, percent(math.Round(1000*dirty)/1000))
		} else {
			row = append(row, "none")
		}
	}
	table.Add(append(row, "about 67%")...)
	return report.Report{Tables: []report.Table{table}, Chart: chart, Notes: []string{
		"Both ways include setting the nodes that move, and noting them. The published figures are numpy's, for one packed subtree of a million nodes; the Rust edition crosses at 40–50%.",
		"With one packed subtree, incremental here runs the sweep's own loop on a shorter range, so at 100% the two do all but the same work, and noise can decide which leads. Scattered changes must each be noted and jumped to, and the more that costs, the earlier the crossover.",
	}}, nil
}

func packings(t *trial) (report.Report, error) {
	var workloads []shapes.Workload
	for _, packing := range shapes.Packings() {
		workloads = append(workloads, shapes.Random.Workload(t.Size, packing, t.Dirty))
	}
	tree, stale := scene.Random(t.Size), len(workloads[shapes.Scattered].Moved(0))
	alone := method{"composing alone", func(w shapes.Workload) (_, _ func()) { return nil, tree.Frame(stale, len(w.Moved(0))) }}

	header := []string{"", "packed", "clustered", "scattered", "scattered ÷ packed"}
	composing := report.Table{Caption: fmt.Sprintf("Recomputing %s of %s", report.Count(stale), nodes(t.Size)), Header: header}
	whole := report.Table{Caption: "A whole incremental frame, with its setters and bookkeeping", Header: header}
	// Each node that moves has a setter of its own, but neighbours among the stale slots make one run.
	var runs, movers []int
	for _, w := range workloads {
		runs, movers = append(runs, countRuns(tree.Spread(stale, len(w.Moved(0)), 0))), append(movers, len(w.Moved(0)))
	}
	composing.Add(countsRow("separate runs", runs)...)
	whole.Add(countsRow("nodes set", movers)...)
	chart := &report.Chart{X: report.Log("separate runs, or nodes set"), Y: report.Log("microseconds a frame")}
	table, places := &composing, runs
	var gaps []float64 // scattered ÷ packed, for each way
	for _, way := range steps(t, append([]method{alone}, methods()...), func(m method) string { return m.name }) {
		var frames []func()
		for _, w := range workloads {
			_, incremental := way.frames(w)
			frames = append(frames, incremental)
		}
		ns := t.time(frames...)
		gap := times(ns[2] / ns[0])
		if places[2] == places[0] {
			gap = "same work"
		}
		table.Add(way.name, stopwatch.Format(ns[0]), stopwatch.Format(ns[1]), stopwatch.Format(ns[2]), gap)
		for i, count := range places {
			chart.Add(way.name, float64(count), ns[i]/1000)
		}
		table, places, gaps = &whole, movers, append(gaps, ns[2]/ns[0])
	}
	if err := t.ctx.Err(); err != nil {
		return report.Report{}, err
	}
	composing.Add("published (numpy)", "", "", "", "4.4×")
	composing.Add("published (Rust)", "", "", "", "about 10×")
	result := report.Report{Tables: []report.Table{composing, whole}}
	if stale == 1 {
		result.Notes = []string{"One stale node lies in one place, however it is packed, so the columns differ only by which node it is and by noise. Raise the size, or the share that is dirty."}
		return result, nil
	}
	ratios := fmt.Sprintf("Scattered ÷ packed is %s for composing alone, and from %s to %s for whole frames. ", times(gaps[0]), times(slices.Min(gaps[1:])), times(slices.Max(gaps[1:])))
	if runs[2] == 1 {
		ratios = "The stale slots make one run, however they came to be stale, so composing alone differs only by noise. "
	}
	result.Chart, result.Notes = chart, []string{
		fmt.Sprintf("The same %s go stale as one subtree, as %d, and each by its own setter. The first table is the published experiment, in which numpy's fixed costs hide part of the gap.", nodes(stale), movers[1]),
		ratios + "In a whole frame, scattered changes also pay a setter and a note for every node, and the one subtree that moves can stay in the cache. The engine composes a packed range a tile at a time, but lone leaves one by one (chapter 8).",
	}
	return result, nil
}

// countRuns returns the number of stretches of neighbours among ascending slots.
func countRuns(slots []int) int {
	runs := 1
	for i := 1; i < len(slots); i++ {
		if slots[i] != slots[i-1]+1 {
			runs++
		}
	}
	return runs
}

func countsRow(name string, counts []int) []string {
	return []string{name, report.Count(counts[0]), report.Count(counts[1]), report.Count(counts[2]), ""}
}
