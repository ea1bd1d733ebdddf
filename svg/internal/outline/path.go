package outline

import (
	"fmt"
	"strings"

	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/value"
)

// pathReader follows path data, and keeps what a command needs of the one before.
type pathReader struct {
	value.Scanner
	pen            tracer
	command        byte
	start, current wide.Point
	control        wide.Point // the last one, which S and T mirror
	curve          byte       // 'C' or 'Q' if the last command drew such a curve
	closed         bool
}

// tracePath draws path data up to its first fault, as a browser does.
func tracePath(data string, pen tracer) error {
	r := pathReader{Scanner: value.Scan(data), pen: pen}
	for !r.Done() {
		if rest := r.Rest(); !r.nextCommand() || !r.segment() {
			return fmt.Errorf(`the path is cut short at "%s"`, report.Text(rest))
		}
	}
	return nil
}

func (r *pathReader) nextCommand() bool {
	if next := r.Peek(); strings.IndexByte("mlhvcsqtaz", next|0x20) >= 0 && next > '@' {
		first := r.command == 0
		r.command = next
		return r.Accept(next) && (!first || next|0x20 == 'm')
	}
	switch r.command {
	case 0, 'Z', 'z':
		return false
	case 'M':
		r.command = 'L'
	case 'm':
		r.command = 'l'
	}
	return true
}

var argumentCounts = [...]int{'A': 7, 'C': 6, 'H': 1, 'L': 2, 'M': 2, 'Q': 4, 'S': 4, 'T': 2, 'V': 1, 'Z': 0}

func (r *pathReader) arguments(command byte) (a [7]float64, ok bool) {
	for i := range argumentCounts[command] {
		// An arc's flags are one digit each, and need nothing after them.
		if command == 'A' && (i == 3 || i == 4) {
			if r.Accept('1') {
				a[i] = 1
			}
			ok = a[i] == 1 || r.Accept('0')
		} else {
			a[i], ok = r.Number()
		}
		if !ok {
			return a, false
		}
		r.Accept(',')
	}
	return a, true
}

func (r *pathReader) segment() bool {
	command := r.command &^ 0x20
	a, ok := r.arguments(command)
	if !ok {
		return false
	}
	var origin wide.Point
	if command != r.command {
		origin = r.current
	}
	point := func(i int) wide.Point { return origin.Add(wide.Pt(a[i], a[i+1])) }
	if r.closed && command != 'M' {
		r.pen.Move(r.start)
	}
	before := r.curve
	r.curve, r.closed = 0, command == 'Z'
	switch command {
	case 'M':
		r.start, r.current = point(0), point(0)
		r.pen.Move(r.start)
	case 'Z':
		r.current = r.start
		r.pen.Close()
	case 'L':
		r.line(point(0))
	case 'H':
		r.line(wide.Pt(origin.X+a[0], r.current.Y))
	case 'V':
		r.line(wide.Pt(r.current.X, origin.Y+a[0]))
	case 'C':
		r.cubic(point(0), point(2), point(4))
	case 'S':
		r.cubic(r.mirrored(before == 'C'), point(0), point(2))
	case 'Q':
		r.quadratic(point(0), point(2))
	case 'T':
		r.quadratic(r.mirrored(before == 'Q'), point(0))
	case 'A':
		traceArc(r.pen, r.current, point(5), wide.Pt(a[0], a[1]), a[2], a[3] == 1, a[4] == 1)
		r.current = point(5)
	}
	return true
}

func (r *pathReader) mirrored(smooth bool) wide.Point {
	if !smooth {
		return r.current
	}
	return r.current.Add(r.current.Sub(r.control))
}

func (r *pathReader) line(to wide.Point) {
	r.pen.Line(to)
	r.current = to
}

func (r *pathReader) cubic(a, b, to wide.Point) {
	r.pen.Cubic(a, b, to)
	r.current, r.control, r.curve = to, b, 'C'
}

func (r *pathReader) quadratic(control, to wide.Point) {
	const twoThirds = 2.0 / 3
	r.pen.Cubic(r.current.Lerp(control, twoThirds), to.Lerp(control, twoThirds), to)
	r.current, r.control, r.curve = to, control, 'Q'
}

// tracePoints draws the points of a polyline. After a fault other than a
// missing last number, what it drew must be thrown away.
func tracePoints(data string, pen Pen) (usable bool, err error) {
	s := value.Scan(data)
	for draw := pen.Move; !s.Done(); draw = pen.Line {
		rest := s.Rest()
		x, xOK := s.Number()
		s.Accept(',')
		if xOK && s.Done() {
			return true, fmt.Errorf(`the last point, "%s", lacks its y`, report.Text(rest))
		}
		y, yOK := s.Number()
		if !xOK || !yOK {
			return false, fmt.Errorf(`no point is drawn, since "%s" is not one`, report.Text(rest))
		}
		s.Accept(',')
		draw(wide.Pt(x, y))
	}
	return true, nil
}
