package scenario

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"text/tabwriter"

	"github.com/downhill/downhill/internal/lab/stopwatch"
)

// Report is what a [Plan] measured.
type Report struct {
	Kernel  string   `json:"kernel"`
	Seed    uint64   `json:"seed"`
	WarmUp  int      `json:"warmUp"`
	Frames  int      `json:"frames"`
	Results []Result `json:"scenarios"`
}

// Result is what one scenario measured.
type Result struct {
	Name        string  `json:"name"`
	Nodes       int     `json:"nodes"`
	MeanNanos   float64 `json:"meanNanos"`
	MedianNanos float64 `json:"medianNanos"`
	P95Nanos    float64 `json:"p95Nanos"`
	WorstNanos  float64 `json:"worstNanos"`
	// Allocations counts those of the whole program, over all measured frames.
	Allocations uint64 `json:"allocations"`
	// FirstContacts and LastContacts are sums over a hundred frames.
	FirstContacts int `json:"firstContacts"`
	LastContacts  int `json:"lastContacts"`
	// Requeries counts the pushed bodies that were queried again.
	Requeries int `json:"requeries"`
	// Escaped is the most bodies that were seen outside the arena.
	Escaped  int    `json:"escaped"`
	Checksum string `json:"checksum"`
	// Ratio is the median frame over the yardstick.
	YardstickNanos float64 `json:"yardstickNanos"`
	Ratio          float64 `json:"ratio"`
	Budget         float64 `json:"budget"`
	// Problems says why the scenario fails the check, if it does.
	Problems []string `json:"problems"`

	frames []frame
}

type frame struct {
	nanos    float64
	contacts int
}

// strayAllocations is what the Go runtime may allocate by itself during a run.
const strayAllocations = 20

func (r *Result) problems() []string {
	problems := []string{}
	add := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	if r.Ratio > r.Budget {
		add("the median frame takes %.0f yardsticks, and its budget is %.0f", r.Ratio, r.Budget)
	}
	if r.Allocations > strayAllocations {
		add("%d allocations in frames that should need none", r.Allocations)
	}
	if r.Escaped > 0 {
		add("%d bodies left the arena", r.Escaped)
	}
	if first := float64(r.FirstContacts); first == 0 || math.Abs(float64(r.LastContacts)-first) > first/5 {
		add("the work is not steady: %d contacts in the first %d frames, and %d in the last", r.FirstContacts, window, r.LastContacts)
	}
	return problems
}

// Check returns an error with every problem of every scenario, if there is any.
func (r *Report) Check() error {
	var all []error
	for _, result := range r.Results {
		for _, problem := range result.Problems {
			all = append(all, fmt.Errorf("%s: %s", result.Name, problem))
		}
	}
	return errors.Join(all...)
}

// Print writes the report as a table.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "kernel %s, seed %d, %d frames after %d to warm up\n\n", r.Kernel, r.Seed, r.Frames, r.WarmUp)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "scenario\tnodes\tmean\tp95\tworst\tallocs\tcontacts\tof budget\tchecksum")
	for _, s := range r.Results {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%d\t%d → %d\t%.0f%%\t%s\n", s.Name, s.Nodes,
			stopwatch.Format(s.MeanNanos), stopwatch.Format(s.P95Nanos), stopwatch.Format(s.WorstNanos),
			s.Allocations, s.FirstContacts, s.LastContacts, 100*s.Ratio/s.Budget, s.Checksum)
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\nTimes are of one frame. Contacts are summed over the first and the last %d frames.\n", window)
}

// WriteCSV writes one row for each measured frame.
func (r *Report) WriteCSV(w io.Writer) error {
	rows := [][]string{{"scenario", "frame", "nanos", "contacts"}}
	for _, s := range r.Results {
		for i, f := range s.frames {
			rows = append(rows, []string{s.Name, strconv.Itoa(i + 1), strconv.FormatFloat(f.nanos, 'f', 0, 64), strconv.Itoa(f.contacts)})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
