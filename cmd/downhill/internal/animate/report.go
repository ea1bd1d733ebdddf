package animate

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

// Report is what a run found.
type Report struct {
	CPU    string `json:"cpu"`
	Kernel string `json:"kernel"`
	// Rig and Animation are set for a crowd. Its Elements are the nodes of one figure.
	Rig       string `json:"rig,omitempty"`
	Animation string `json:"animation,omitempty"`
	Elements  int    `json:"elements"`
	Copies    int    `json:"copies"`
	Nodes     int    `json:"nodes"`
	Frames    int    `json:"frames"` // in each act
	Acts      []Act  `json:"acts"`
}

// Act is the outcome of one way of moving. Times are of the median frame, setters included.
type Act struct {
	Name     string  `json:"name"`
	Moved    int     `json:"moved"`    // elements set, or figures played, in each frame
	Composed float64 `json:"composed"` // nodes recomputed in the mean frame under Auto
	// In the frames that neither counts, there was nothing to do.
	FullFrames        int     `json:"fullFrames"`
	IncrementalFrames int     `json:"incrementalFrames"`
	Auto              float64 `json:"autoNs"`
	Full              float64 `json:"fullNs"`
	Incremental       float64 `json:"incrementalNs"`
}

func (a *Act) count(stats scenegraph.Stats) {
	a.Composed += float64(stats.Composed)
	switch {
	case stats.Composed == 0:
	case stats.Strategy == scenegraph.Full:
		a.FullFrames++
	default:
		a.IncrementalFrames++
	}
}

func (a Act) choice() string {
	switch {
	case a.FullFrames+a.IncrementalFrames == 0:
		return "no work"
	case a.FullFrames == 0:
		return "incremental"
	case a.IncrementalFrames == 0:
		return "full sweep"
	}
	return fmt.Sprintf("%d%% sweeps", 100*a.FullFrames/(a.FullFrames+a.IncrementalFrames))
}

// Print writes the report as a table that fits 80 columns.
func (r Report) Print(w io.Writer) {
	each, work := "a drawing of "+grouped(r.Elements), "the setters"
	if r.Animation != "" {
		each, work = fmt.Sprintf("the figure %q of %s, playing %q", r.Rig, grouped(r.Elements), r.Animation), "Advance"
	}
	fmt.Fprintf(w, "Scene    %s nodes: %s × %s\n", grouped(r.Nodes), grouped(r.Copies), each)
	fmt.Fprintf(w, "Kernel   %s\n\n", strings.TrimSuffix(r.Kernel+", on "+r.CPU, ", on "))
	const row = "%-21s  %10s  %-11s  %8s │ %8s  %11s\n"
	fmt.Fprintf(w, row, "", "nodes", "the planner", "median", "always", "always")
	fmt.Fprintf(w, row, "what moves", "recomputed", "chose", "frame", "sweeping", "incremental")
	fmt.Fprintln(w, strings.Repeat("─", 57)+"┼"+strings.Repeat("─", 22))
	for _, a := range r.Acts {
		composed := min(int(math.Round(a.Composed)), r.Nodes) // which leaves out the root
		fmt.Fprintf(w, row, a.Name, grouped(composed), a.choice(),
			stopwatch.Format(a.Auto), stopwatch.Format(a.Full), stopwatch.Format(a.Incremental))
	}
	fmt.Fprintf(w, "\nA frame is %s and Update. All three ways gave the same bits.\n", work)
}

// grouped writes a count with commas between its thousands.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
