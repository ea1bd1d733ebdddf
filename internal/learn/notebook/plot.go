package notebook

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/learn/report"
)

// cellPlot collects what a cell prints with scene.Plot and scene.Axes.
type cellPlot struct {
	x, y   report.Axis
	points []cellPoint
}

type cellPoint struct {
	curve string
	x, y  float64
}

// read takes a line of output, and reports whether it was meant for the plot.
func (p *cellPlot) read(line string) bool {
	var point cellPoint
	if _, err := fmt.Sscanf(line, "plot %q %g %g\n", &point.curve, &point.x, &point.y); err == nil {
		p.points = append(p.points, point)
		return true
	}
	var x, y string
	if _, err := fmt.Sscanf(line, "axes %q %q\n", &x, &y); err == nil {
		p.x, p.y = report.AxisTitled(x), report.AxisTitled(y)
		return true
	}
	return false
}

// report returns the chart, and one note for each reason why points are not in it.
func (p *cellPlot) report() report.Report {
	type omission struct {
		reason string
		first  cellPoint
		count  int
	}
	var omissions []omission
	chart := &report.Chart{X: p.x, Y: p.y}
	for _, point := range p.points {
		err := chart.Admit(point.curve, point.x, point.y)
		if err == nil {
			chart.Add(point.curve, point.x, point.y)
		} else if at := slices.IndexFunc(omissions, func(o omission) bool { return o.reason == err.Error() }); at >= 0 {
			omissions[at].count++
		} else {
			omissions = append(omissions, omission{err.Error(), point, 1})
		}
	}

	var result report.Report
	if len(chart.Curves) > 0 {
		result.Chart = chart
	}
	for _, o := range omissions {
		which := fmt.Sprintf("The point (%g, %g) of %q", o.first.x, o.first.y, o.first.curve)
		if o.count > 1 {
			which += fmt.Sprintf(" and %d more are", o.count-1)
		} else {
			which += " is"
		}
		result.Notes = append(result.Notes, which+" not drawn: "+o.reason+".")
	}
	return result
}
