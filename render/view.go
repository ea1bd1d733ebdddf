package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// view is a camera, worked out for one call.
type view struct {
	viewport          affine.Rect
	matrix            affine.Matrix // the camera's own
	toScreen, toWorld wide          // with the anchor
	blind             bool
	anchored          bool
	blended           bool
	farthest          float64 // of the offsets on the way down to the anchor

	// Where the stored worlds will not do, those of this call are composed on demand.
	call   uint64
	worlds []shownWorld // by ID
	path   []slot.ID
}

type shownWorld struct {
	wide
	call uint64
}

// ScreenMatrix returns the transform from n's own space to the screen, as the draw
// list has it: with the camera's anchor, and between steps. The node need not be drawn.
func (s *Scene) ScreenMatrix(camera Camera, n scenegraph.Node) affine.Matrix {
	id := s.live("ScreenMatrix", n)
	s.look("ScreenMatrix", &camera)
	return s.screenMatrix(s.nodes.Slot(slot.ID(id)))
}

// look brings the scene up to date, and sets its view.
func (s *Scene) look(call string, camera *Camera) {
	s.sync(call)
	v := &s.view
	v.viewport, v.matrix, v.farthest = camera.Viewport, camera.Matrix(), 0
	v.toScreen = widen(v.matrix)
	v.anchored, v.blended = camera.Anchor != scenegraph.Node{}, s.motion.blends()
	if !v.stored() {
		v.call++
		fit(s, &v.worlds)
		v.worlds[slot.None] = shownWorld{wide{a: 1, d: 1}, v.call}
	}
	invertible := true
	if v.anchored {
		if !s.graph.Alive(camera.Anchor) {
			panic(fmt.Sprintf("render: %s: the camera's anchor %v is dead", call, camera.Anchor))
		}
		var toAnchor wide
		toAnchor, invertible = s.shownWorld(idOf(camera.Anchor)).inverse()
		toAnchor.under(&v.toScreen, 0)
		v.toScreen = toAnchor
		for _, id := range v.path {
			v.farthest = max(v.farthest, math.Abs(v.worlds[id].tx), math.Abs(v.worlds[id].ty))
		}
	}
	toWorld, ok := v.toScreen.inverse()
	v.toWorld, v.blind = toWorld, !ok || !invertible
	s.clips.reset(v.viewport)
}

// stored reports whether the graph's own worlds are the ones to show.
func (v *view) stored() bool { return !v.anchored && !v.blended }

func (s *Scene) screenMatrix(at slot.Slot) (m affine.Matrix) {
	s.place(&m, nil, at)
	return m
}

// place stores a node's transform to the screen, and unless that is nil, its bounds.
func (s *Scene) place(m *affine.Matrix, bounds *affine.Rect, at slot.Slot) {
	if bounds != nil {
		*bounds = s.nodes.Bounds(at)
	}
	id := s.nodes.ID(at)
	if s.isStored(id) {
		*m = s.view.matrix.Mul(s.worldAt(at))
		return
	}
	var shown wide
	w := s.shownWorld(id)
	shown.a, shown.b, shown.c, shown.d, shown.tx, shown.ty = w.a, w.b, w.c, w.d, w.tx, w.ty
	shown.under(&s.view.toScreen, 0)
	shown.narrow(m)
}

func (s *Scene) isStored(id slot.ID) bool {
	return !s.view.anchored && (!s.view.blended || !s.motion.moves(id))
}

// shownWorld composes id's world in float64, in which what it shares with the anchor
// cancels, and leaves the nodes that it had to compose in the view's path.
func (s *Scene) shownWorld(id slot.ID) *wide {
	v := &s.view
	var m affine.Matrix
	for v.path = v.path[:0]; v.worlds[id].call != v.call; id = s.nodes.Parent(id) {
		if s.isStored(id) {
			v.worlds[id] = shownWorld{widen(s.worldAt(s.nodes.Slot(slot.ID(id)))), v.call}
			break
		}
		v.path = append(v.path, id)
	}
	world := &v.worlds[id]
	for _, id := range slices.Backward(v.path) {
		at := s.nodes.Slot(id)
		s.nodes.ReadLocal(&m, at)
		if v.blended && s.motion.moves(id) {
			s.blend(&m, id)
		}
		parent := world
		world = &v.worlds[id]
		world.set(&m)
		world.under(&parent.wide, s.nodes.Flags(at))
		world.call = v.call
	}
	return &world.wide
}

func (s *Scene) localAt(at slot.Slot) (m affine.Matrix) {
	s.nodes.ReadLocal(&m, at)
	return m
}

func (s *Scene) worldAt(at slot.Slot) (m affine.Matrix) {
	s.nodes.ReadWorld(&m, at)
	return m
}
