package value

import (
	"errors"
	"strings"

	"github.com/downhill/downhill/internal/system/wide"
)

// ViewBox is the part of user space that a viewport shows.
type ViewBox struct {
	X, Y float64
	Size
}

// Empty reports whether b has no area, as when it is not given.
func (b ViewBox) Empty() bool { return b.W <= 0 || b.H <= 0 }

// ParseViewBox reads the viewBox attribute.
func ParseViewBox(text string, _ *Context) (ViewBox, error) {
	s := Scan(text)
	var b ViewBox
	for _, n := range []*float64{&b.X, &b.Y, &b.W, &b.H} {
		if n != &b.X {
			s.Accept(',')
		}
		var ok bool
		*n, ok = s.Number()
		if !ok || n == &b.H && !s.Done() {
			return ViewBox{}, errors.New("not four numbers")
		}
	}
	if b.W < 0 || b.H < 0 {
		return ViewBox{}, errors.New("its size is negative")
	}
	return b, nil
}

// Fit says how a view box goes into a viewport of another shape. The zero Fit is "xMidYMid meet".
type Fit struct {
	stretch, slice bool
	x, y           float64 // the share of the spare room that lies before the box, less a half
}

var alignments = map[string]float64{"Min": -0.5, "Mid": 0, "Max": 0.5}

// ParseFit reads the preserveAspectRatio attribute.
func ParseFit(text string, _ *Context) (Fit, error) {
	s := Scan(text)
	align := s.word()
	s.SkipSpace()
	mode := s.word()
	s.SkipSpace()
	xName, yName, _ := strings.Cut(strings.TrimPrefix(align, "x"), "Y")
	x, xKnown := alignments[xName]
	y, yKnown := alignments[yName]
	aligned := xKnown && yKnown && align[0] == 'x'
	if !aligned && align != "none" || mode != "" && mode != "meet" && mode != "slice" || !s.Done() {
		return Fit{}, errors.New(`not an alignment such as "xMidYMid meet"`)
	}
	return Fit{stretch: !aligned, slice: mode == "slice", x: x, y: y}, nil
}

// Into returns the transform from b to a viewport at the origin.
func (b ViewBox) Into(viewport Size, fit Fit) wide.Matrix {
	if b.Empty() || viewport.W <= 0 || viewport.H <= 0 {
		return wide.Identity()
	}
	x, y := viewport.W/b.W, viewport.H/b.H
	switch {
	case fit.stretch:
	case fit.slice:
		x, y = max(x, y), max(x, y)
	default:
		x, y = min(x, y), min(x, y)
	}
	spareW, spareH := viewport.W-float64(b.W*x), viewport.H-float64(b.H*y)
	m := wide.Matrix{A: x, D: y, TX: float64(spareW * (fit.x + 0.5)), TY: float64(spareH * (fit.y + 0.5))}
	return m.Mul(wide.Translate(-b.X, -b.Y))
}
