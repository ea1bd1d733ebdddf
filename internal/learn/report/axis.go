package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Axis is one axis of a chart. Its scale is chosen by whoever makes the chart,
// never by the values, so that two runs can be compared.
type Axis struct {
	Name string
	Log  bool
}

// logSuffix ends the title of a logarithmic axis.
const logSuffix = " (log scale)"

// Linear returns an axis with evenly spaced values.
func Linear(name string) Axis { return Axis{Name: name} }

// Log returns an axis with evenly spaced powers of ten.
func Log(name string) Axis { return Axis{Name: name, Log: true} }

// AxisTitled returns the axis with a title: it is logarithmic if that ends in " (log scale)".
func AxisTitled(title string) Axis {
	name, log := strings.CutSuffix(title, logSuffix)
	return Axis{Name: name, Log: log}
}

// Title returns the name, and the scale if that is not linear.
func (a Axis) Title() string {
	if a.Log {
		return Plain(a.Name) + logSuffix
	}
	return Plain(a.Name)
}

// The sizes between which gonum can place ticks.
const (
	smallest = 1e-30
	largest  = 1e30
)

// admit returns why the axis cannot hold a value of the named coordinate.
func (a Axis) admit(coordinate string, v float64) error {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return fmt.Errorf("%s is NaN, which is not a number", coordinate)
	case math.IsInf(v, 0):
		return fmt.Errorf("%s is infinite", coordinate)
	case a.Log && v <= 0:
		return fmt.Errorf("%s is 0 or less, which has no place on a log scale", coordinate)
	case size > largest || size != 0 && size < smallest:
		return fmt.Errorf("the size of %s is not between %g and %g", coordinate, smallest, largest)
	default:
		return nil
	}
}

// How many labels fit along each side of a chart.
const (
	labelsAcross = 6
	labelsUp     = 10
)

// fit sets the ends and the ticks of an axis that spans the values.
func (a Axis) fit(axis *plot.Axis, labels int) {
	axis.Tick.Label.Font = sans(11)
	if a.Log {
		stops := logStops(axis.Min, axis.Max, labels)
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, stops[0], stops[len(stops)-1]
		ticks := make(plot.ConstantTicks, len(stops))
		for i, stop := range stops {
			ticks[i] = plot.Tick{Value: stop, Label: tickLabel(stop)}
		}
		axis.Tick.Marker = ticks
		return
	}
	// Values that are equal, or all but, stand in the middle of an axis from 0.
	if size := max(math.Abs(axis.Min), math.Abs(axis.Max)); axis.Max-axis.Min <= size/1e6 {
		pad := cmp.Or(size, 1)
		axis.Min, axis.Max = axis.Min-pad, axis.Max+pad
	}
	ticks := plot.DefaultTicks{}.Ticks(axis.Min, axis.Max)
	for i, tick := range ticks {
		// gonum's own labels can round two ticks to the same text.
		if !tick.IsMinor() {
			if math.Abs(tick.Value) < (axis.Max-axis.Min)/1e9 {
				tick.Value = 0
			}
			ticks[i].Label = tickLabel(tick.Value)
		}
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// markValues moves the ticks of a linear axis to the plotted values, if these are few and their
// labels keep apart along so many points of length.
func markValues(axis *plot.Axis, values []float64, length vg.Length) {
	const fewest, most, space = 3, 8, 4
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) < fewest || len(values) > most {
		return
	}
	ticks, end := make(plot.ConstantTicks, len(values)), vg.Length(math.Inf(-1))
	for i, v := range values {
		ticks[i] = plot.Tick{Value: v, Label: tickLabel(v)}
		middle, half := length*vg.Length(axis.Norm(v)), axis.Tick.Label.Width(ticks[i].Label)/2
		if middle-half < end+space {
			return
		}
		end = middle + half
	}
	axis.Tick.Marker = ticks
}

// logStops returns from two to limit round values that enclose lo and hi, as close together as fits.
func logStops(lo, hi float64, limit int) []float64 {
	stops := enclosing(lo, hi, 1, 1, 2, 5)
	for decades := 1; len(stops) > limit; decades++ {
		stops = enclosing(lo, hi, decades, 1)
	}
	return stops
}

// enclosing returns the factors times every so many powers of ten, from the last that is not above
// lo to the first that is not below hi. A single value gets a neighbour on each side.
func enclosing(lo, hi float64, decades int, factors ...float64) []float64 {
	if lo == hi {
		lo, hi = lo*0.99, hi*1.01
	}
	var stops []float64
	for power := decades * int(math.Floor(math.Log10(lo)/float64(decades))-1); ; power += decades {
		for _, factor := range factors {
			stop := factor * math.Pow10(power)
			if stop <= lo {
				stops = stops[:0]
			}
			stops = append(stops, stop)
			if stop >= hi {
				return stops
			}
		}
	}
}

func tickLabel(v float64) string {
	if whole := math.Round(v); math.Abs(whole) < 1e9 && math.Abs(v-whole) <= math.Abs(v)/1e12 {
		return Count(int(whole))
	}
	return strconv.FormatFloat(v, 'g', 12, 64)
}
