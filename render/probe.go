package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/system/wide"
)

// probe finds out what a content's pieces cover of a part of the screen.
type probe struct {
	question question
	near     affine.Rect // a little more than the part that is asked about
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
	// Most pieces lie well outside or well inside, and their corners settle it.
	var quad draw.Quad
	quad.Place(&piece.Matrix, &piece.Bounds)
	if !quad.Touches(&p.near) {
		return
	}
	if p.question == measuresBox && piece.Clip == 0 && p.enclose(&piece.Matrix, &quad, &shape) {
		return
	}
	if p.question == holdsPoint {
		if local, ok := within(e.screen.Min, piece.Matrix, piece.Bounds); ok && (shape.triangles == nil || shape.holds(local)) {
			p.covered = e.screen
		}
		return
	}
	s.eachPart(&shape, piece.Bounds, wide.MatrixOf(piece.Matrix), piece.Clip, e.screen, func(part *polygon) bool {
		p.covered = p.covered.Union(part.box())
		return !p.answered()
	})
}

// enclose widens the box by a piece that no clip cuts, unless that reaches beyond all that is finite.
func (p *probe) enclose(m *affine.Matrix, quad *draw.Quad, shape *surface) bool {
	for i := range quad {
		if !allFinite.Contains(affine.Vec{X: quad[i].X, Y: quad[i].Y}) {
			return false
		}
	}
	add := func(x, y float32) {
		corner := affine.Vec{X: x, Y: y}
		p.covered = kernel.Union(p.covered, affine.Rect{Min: corner, Max: corner})
	}
	if shape.triangles == nil {
		for i := range quad {
			add(quad[i].X, quad[i].Y)
		}
		return true
	}
	for _, index := range shape.triangles.indices {
		add(draw.Apply(m, shape.deformed[index].X, shape.deformed[index].Y))
	}
	return true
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
	pixel := affine.Vec{X: 1, Y: 1}
	kept, near := s.slots[:0], affine.Rect{Min: screen.Min.Sub(pixel), Max: screen.Max.Add(pixel)}
	for _, at := range s.slots {
		if !s.hasContent(at) {
			kept = append(kept, at)
			continue
		}
		s.probe = probe{q, near, nowhere}
		s.emit(at)
		covered = covered.Union(s.probe.covered)
		if s.probe.answered() {
			kept = append(kept, at)
		}
	}
	s.slots = kept
	return covered
}
