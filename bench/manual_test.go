package bench_test

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var forManual = flag.Bool("manual", false, "end with the tables of docs/performance.md, which show no targets")

// manualRow is the figures of one thing measured, one for each case.
type manualRow []figure

func (r manualRow) cases() (names []string) {
	for _, f := range r {
		names = append(names, f.of)
	}
	return names
}

// manualTable has a column for each case, or with none, all cases of a row in one cell.
type manualTable struct {
	cases []string
	rows  []manualRow
}

// manualRows leaves out the rows that count allocations and found none.
func manualRows(all []figure) (rows []manualRow) {
	for _, f := range all {
		if i := slices.IndexFunc(rows, func(r manualRow) bool { return r[0].row == f.row }); i >= 0 {
			rows[i] = append(rows[i], f)
		} else {
			rows = append(rows, manualRow{f})
		}
	}
	return slices.DeleteFunc(rows, func(r manualRow) bool {
		return !slices.ContainsFunc(r, func(f figure) bool { return !strings.HasPrefix(f.unit, "allocs") || f.value > 0 })
	})
}

// manualTables puts rows with the same cases into one table, and all odd ones into another.
func manualTables(rows []manualRow) (tables []manualTable) {
	const fitInCell = 3
	for _, row := range rows {
		cases := row.cases()
		alone := !slices.ContainsFunc(rows, func(r manualRow) bool { return r[0].row != row[0].row && slices.Equal(r.cases(), cases) })
		if len(cases) == 1 || alone && len(cases) <= fitInCell {
			cases = nil
		}
		i := slices.IndexFunc(tables, func(t manualTable) bool { return slices.Equal(t.cases, cases) })
		if i < 0 {
			i, tables = len(tables), append(tables, manualTable{cases: cases})
		}
		tables[i].rows = append(tables[i].rows, row)
	}
	return tables
}

func (t manualTable) print(w io.Writer) {
	line := func(cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	header, align := append([]string{"figure"}, t.cases...), "--:|"
	if t.cases == nil {
		header, align = append(header, "measured"), "---|"
	}
	published := slices.ContainsFunc(t.rows, func(r manualRow) bool { return r[0].goal.published != "" })
	if published {
		header = append(header, "published")
	}
	line(header...)
	fmt.Fprintln(w, "|---|"+strings.Repeat(align, len(header)-1))
	for _, row := range t.rows {
		var cells []string
		for _, f := range row {
			if t.cases == nil && f.of != "" {
				cells = append(cells, f.of+": "+f.String())
			} else {
				cells = append(cells, f.String())
			}
		}
		if t.cases == nil {
			cells = []string{strings.Join(cells, "; ")}
		}
		if published {
			cells = append(cells, row[0].goal.published)
		}
		line(append([]string{row[0].row}, cells...)...)
	}
}

// printForManual writes the figures as Markdown, after a line by which scripts/figures finds them.
func printForManual(w io.Writer, all []figure) {
	fmt.Fprintln(w, "== manual")
	for i, table := range manualTables(manualRows(all)) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		table.print(w)
	}
}

func TestTheManualsTablesShowCasesAsColumnsAndNoTargets(t *testing.T) {
	var out strings.Builder
	printForManual(&out, []figure{
		{row: "speed", of: "wide", unit: "x-scalar", value: 0.5, nanos: 1500, goal: atLeast(5)},
		{row: "time", of: "wide", nanos: 20},
		{row: "steady", unit: "allocs/frame"},
		{row: "growing", unit: "allocs/frame", value: 2, goal: atMost(0)},
		{row: "speed", of: "rigs", unit: "x-scalar", value: 2},
		{row: "time", of: "rigs", nanos: 30},
		{row: "bytes", of: "1M", value: 1234, goal: published("100")},
	})
	assert.Equal(t, `== manual
| figure | wide | rigs |
|---|--:|--:|
| speed | 1.50 µs, 0.5× | 2× |
| time | 20.0 ns | 30.0 ns |

| figure | measured | published |
|---|---|---|
| growing | 2 |  |
| bytes | 1M: 1230 | 100 |
`, out.String())
}
