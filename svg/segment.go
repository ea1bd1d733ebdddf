package svg

import (
	"iter"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// Verb says what a [Segment] does.
type Verb uint8

// The verbs of an outline. Every subpath begins with MoveTo.
const (
	MoveTo Verb = iota
	LineTo
	CubicTo
	Close
)

// Segment is one step of an outline.
type Segment struct {
	Verb Verb
	// Controls are the two control points of a CubicTo.
	Controls [2]affine.Vec
	// To is where the step ends. For Close, that is where the subpath began.
	To affine.Vec
}

// Outline yields a shape's outline in its own coordinates, with arcs as cubic
// curves. It yields nothing for other elements, nor for a shape that is not drawn,
// such as a rect without a width. Each call reads the path data anew.
func (e Element) Outline() iter.Seq[Segment] {
	return func(yield func(Segment) bool) { e.part().shape.Trace(&segmentPen{yield: yield}) }
}

type segmentPen struct {
	yield   func(Segment) bool
	start   affine.Vec
	stopped bool
}

func (p *segmentPen) emit(s Segment) { p.stopped = p.stopped || !p.yield(s) }

func (p *segmentPen) Move(to wide.Point) {
	p.start = to.Round()
	p.emit(Segment{Verb: MoveTo, To: p.start})
}

func (p *segmentPen) Line(to wide.Point) { p.emit(Segment{Verb: LineTo, To: to.Round()}) }

func (p *segmentPen) Cubic(a, b, to wide.Point) {
	p.emit(Segment{Verb: CubicTo, Controls: [2]affine.Vec{a.Round(), b.Round()}, To: to.Round()})
}

func (p *segmentPen) Close() { p.emit(Segment{Verb: Close, To: p.start}) }
