package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// probe finds out what a content's pieces cover of a part of the screen.
type probe struct {
	question question
	covered  affine.Rect // the box around that, or for the other questions around some of it
}

type question uint8

const (
	holdsPoint question = iota
	touchesBox
	measuresBox
)

// answered reports whether no further piece could change the answer.
func (p *probe) answered() bool { return p.question != measuresBox && !p.covered.Empty() }

func (p *probe) take(e *Emitter, piece *Item, points []affine.Vec) {
	if p.answered() {
		return
	}
	s, shape := e.scene, surface{triangles: piece.Triangles, deformed: points}
	e.toScreen(piece)
	if p.question == holdsPoint {
		if local, ok := within(e.screen.Min, piece.Matrix, piece.Bounds); ok && (shape.triangles == nil || shape.holds(local)) {
			p.covered = e.screen
		}
		return
	}
	m, parts := wide.MatrixOf(piece.Matrix), 1
	if shape.triangles != nil {
		parts = len(shape.triangles.indices) / 3
	}
	for i := 0; i < parts && !p.answered(); i++ {
		if shape.triangles == nil {
			s.polygon.setBox(piece.Bounds)
		} else {
			s.polygon.setTriangle(shape.triangle(i))
		}
		s.polygon.transform(m)
		if s.polygon.cut(e.screen) && s.clipsLeavePolygon(piece.Clip) {
			p.covered = p.covered.Union(s.polygon.box())
		}
	}
}

// probeContents asks the contents among s.slots about a part of the screen. It drops those that
// miss it, and with measuresBox all of them, and returns the box around what they cover.
func (s *Scene) probeContents(q question, screen affine.Rect) affine.Rect {
	covered := nowhere
	if !s.uses(emitting) {
		return covered
	}
	defer s.endContents()
	s.beginContents(screen, &s.probe)
	kept := s.slots[:0]
	for _, at := range s.slots {
		if !s.hasContent(at) {
			kept = append(kept, at)
			continue
		}
		s.probe = probe{q, nowhere}
		s.emit(at)
		covered = covered.Union(s.probe.covered)
		if s.probe.answered() {
			kept = append(kept, at)
		}
	}
	s.slots = kept
	return covered
}
