package report_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/internal/learn/report"
)

func TestCountGroupsThousands(t *testing.T) {
	for n, want := range map[int]string{0: "0", 999: "999", 1000: "1,000", -100: "-100", 1234567: "1,234,567"} {
		assert.Equal(t, want, report.Count(n))
	}
}

func TestTextCannotCommandATerminal(t *testing.T) {
	assert.Equal(t, "> a\n  �[2J�\tb", report.Indent("> ", "a\r\n\x1b[2J\u009b\tb\n"))
}

func ExampleReport_Print() {
	table := report.Table{Caption: "A sweep", Header: []string{"shape", "time"}}
	table.Add("wide", "59 µs")
	table.Add("chains", "390 µs")
	report.Report{Tables: []report.Table{table}}.Print(os.Stdout)
	// Output:
	// A sweep
	//
	//   shape     time
	//   wide     59 µs
	//   chains  390 µs
}
