// Package report holds the results of the book's experiments as tables and
// charts, and shows them in a terminal or as SVG.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Report is what one run of an experiment found.
type Report struct {
	Tables  []Table
	Chart   *Chart   // may be nil
	Notes   []string // what the figures mean
	Machine string   // empty if nothing was timed
}

// Table is a grid of text, in which the first column names each row.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Print shows the report in a terminal, without its chart.
func (r Report) Print(out io.Writer) {
	paint := PainterFor(out)
	for _, table := range r.Tables {
		fmt.Fprintf(out, "%s\n\n", Wrap("", table.Caption))
		widths := make([]int, len(table.Header))
		for _, row := range append([][]string{table.Header}, table.Rows...) {
			for i, cell := range row {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			}
		}
		fmt.Fprintln(out, paint.Bold(align(table.Header, widths)))
		for _, row := range table.Rows {
			fmt.Fprintln(out, align(row, widths))
		}
		fmt.Fprintln(out)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(out, "%s\n\n", Wrap("", note))
	}
	if r.Machine != "" {
		fmt.Fprintln(out, paint.Faint(Wrap("", r.Machine)))
	}
}

func align(row []string, widths []int) string {
	line := fmt.Sprintf("  %-*s", widths[0], row[0])
	for i, cell := range row[1:] {
		line += fmt.Sprintf("  %*s", widths[i+1], cell)
	}
	return strings.TrimRight(line, " ")
}

// Count writes a whole number with commas between its thousands.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
