package bench_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/internal/lab/stopwatch"
)

// goal is what a figure is compared with: a bound to keep, a published figure, or nothing.
type goal struct {
	sign, published string
	bound           float64
}

func atLeast(bound float64) goal { return goal{sign: "≥", bound: bound} }
func atMost(bound float64) goal  { return goal{sign: "≤", bound: bound} }
func published(text string) goal { return goal{published: text} }

func (g goal) missedBy(value float64) bool {
	return g.sign == "≥" && value < g.bound || g.sign == "≤" && value > g.bound
}

func (g goal) String() string {
	if g.sign == "" {
		return g.published
	}
	return g.sign + " " + strconv.FormatFloat(g.bound, 'f', -1, 64)
}

// figure is one number of the table that follows the benchmarks' own lines.
type figure struct {
	row, of string // what was measured, and on which case
	unit    string // of the metric; with none, the figure is in the table only
	value   float64
	nanos   float64 // if set, the time that goes with a ratio, or that stands in place of a value
	goal    goal
	bench   string
}

func (f figure) String() string {
	text := threeDigits(f.value)
	if strings.HasPrefix(f.unit, "x-") || strings.HasPrefix(f.unit, "of-") {
		text += "×"
	}
	switch {
	case f.nanos == 0:
		return text
	case f.value == 0:
		return stopwatch.Format(f.nanos)
	}
	return stopwatch.Format(f.nanos) + ", " + text
}

var figures []figure

func report(b *testing.B, f figure) {
	b.Helper()
	if f.unit != "" {
		b.ReportMetric(f.value, f.unit)
	}
	f.bench, _, _ = strings.Cut(strings.TrimPrefix(b.Name(), "Benchmark"), "/")
	if i := slices.IndexFunc(figures, func(g figure) bool { return g.row == f.row && g.of == f.of }); i >= 0 {
		figures[i] = f
	} else {
		figures = append(figures, f)
	}
}

// printTable writes the figures with their goals, one row for each thing measured.
func printTable(w io.Writer, all []figure) {
	fmt.Fprintln(w, "\n| figure | measured | goal | `-bench` |\n|---|---|---|---|")
	for len(all) > 0 {
		first := all[0]
		var rest []figure
		var values, goals []string
		for _, f := range all {
			if f.row != first.row {
				rest = append(rest, f)
				continue
			}
			value := strings.TrimSpace(f.of + " **" + f.String() + "**")
			if f.goal.missedBy(f.value) {
				value += " (missed)"
			}
			values, goals = append(values, value), append(goals, f.goal.String())
		}
		if len(slices.Compact(slices.Clone(goals))) == 1 {
			goals = goals[:1]
		}
		fmt.Fprintf(w, "| %s | %s | %s | `%s` |\n", first.row, strings.Join(values, ", "), strings.Join(goals, ", "), first.bench)
		all = rest
	}
}

func threeDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func TestMain(m *testing.M) {
	m.Run()
	if *forManual {
		printForManual(os.Stdout, figures)
	} else if len(figures) > 0 {
		printTable(os.Stdout, figures)
	}
}

func TestTableMarksAMissedTarget(t *testing.T) {
	var out strings.Builder
	printTable(&out, []figure{
		{row: "speed", of: "wide", value: 5.678, goal: atLeast(5), bench: "Sweep"},
		{row: "bytes", value: 1234, goal: atMost(128), bench: "Heap"},
		{row: "speed", of: "rigs", value: 2, goal: atLeast(3), bench: "Sweep"},
	})
	assert.Contains(t, out.String(), "| speed | wide **5.68**, rigs **2** (missed) | ≥ 5, ≥ 3 | `Sweep` |\n"+
		"| bytes | **1230** (missed) | ≤ 128 | `Heap` |\n")
}
