package survey

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/downhill/downhill/internal/lab/stopwatch"
)

// Result is a whole survey.
type Result struct {
	CPU    string  `json:"cpu"`
	Kernel string  `json:"kernel"`
	Shape  string  `json:"shape"`
	Nodes  int     `json:"nodes"`
	Curves []Curve `json:"curves"` // from packed to scattered
}

// Curve holds the measurements of one packing.
type Curve struct {
	Packing string `json:"packing"`
	// Crossover is the stale fraction from which the sweep is the faster, or 1.
	Crossover float64 `json:"crossover"`
	Points    []Point `json:"points"`
}

// Point holds the median frame under each strategy, setters included.
type Point struct {
	Fraction    float64 `json:"fraction"`
	Full        float64 `json:"fullNs"`
	Incremental float64 `json:"incrementalNs"`
	Auto        float64 `json:"autoNs"`
	Swept       bool    `json:"autoSwept"`
}

// NewCurve finds the crossover of points in ascending order of fraction. It
// lies past the last point at which the incremental update won.
func NewCurve(packing string, points []Point) Curve {
	c := Curve{Packing: packing, Points: points, Crossover: 1}
	for i := len(points) - 1; i >= 0 && points[i].Incremental > points[i].Full; i-- {
		c.Crossover = points[i].Fraction
		if i > 0 && points[i-1].Incremental <= points[i-1].Full {
			before, after := points[i-1], points[i]
			lead, lag := before.Full-before.Incremental, after.Incremental-after.Full
			c.Crossover = before.Fraction + (after.Fraction-before.Fraction)*lead/(lead+lag)
		}
	}
	return c
}

// Percent writes a fraction as a percentage with two significant digits.
func Percent(fraction float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*fraction, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}

// Ends returns the packed curve and the scattered one.
func (r Result) Ends() []Curve { return []Curve{r.Curves[0], r.Curves[len(r.Curves)-1]} }

// Title says what was measured, and where.
func (r Result) Title() string {
	return strings.TrimSuffix(fmt.Sprintf("%d nodes, %s shape, kernel %s, %s", r.Nodes, r.Shape, r.Kernel, r.CPU), ", ")
}

// Print writes the tables of the packed and scattered curves, and every crossover.
func (r Result) Print(w io.Writer) {
	fmt.Fprintf(w, "%s\nMedian frames, setters included.\n", r.Title())
	const row = "  %9s  %9s  %11s  %-18s  %9s  %s\n"
	for _, c := range r.Ends() {
		fmt.Fprintf(w, "\n"+row, c.Packing, "full", "incremental", "faster", "auto", "auto chose")
		for _, p := range c.Points {
			faster := fmt.Sprintf("%s %.1f×", way(p.Full < p.Incremental), math.Max(p.Full/p.Incremental, p.Incremental/p.Full))
			fmt.Fprintf(w, row, Percent(p.Fraction), stopwatch.Format(p.Full), stopwatch.Format(p.Incremental), faster, stopwatch.Format(p.Auto), way(p.Swept))
		}
	}
	fmt.Fprintln(w, "\nThe full sweep takes over at")
	for _, c := range r.Curves {
		fmt.Fprintf(w, "  %5s stale, %s\n", Percent(c.Crossover), c.Packing)
	}
}

func way(sweep bool) string {
	if sweep {
		return "full"
	}
	return "incremental"
}
