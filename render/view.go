package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// view is a camera, worked out for one call.
type view struct {
	camera  Camera
	world   lens
	other   lens // of the space that was last asked for
	tiles   draw.Tiles
	blended bool
	// subtree is the slots that the camera sees, and detached says that they are a detached node's.
	subtree  kernel.Slice
	detached bool
	// hasOneSpace says that the worlds of world's space are shown as they are, and no others.
	hasOneSpace bool

	toAnchor   wide.Matrix
	invertible bool
	farthest   float64 // of the offsets on the way down to the anchor

	// An anchored camera needs worlds in float64. Those of this call are composed on demand.
	call   uint64
	worlds []wideWorld // by ID
	path   []slot.ID
}

type wideWorld struct {
	wide.Matrix
	call uint64
}

// lens takes the worlds of one space to the screen.
type lens struct {
	space             slot.ID         // the node that sets it, or none
	view              draw.Projection // without the anchor
	toScreen, toWorld wide.Matrix     // with it
	anchored, blind   bool
}

// ScreenMatrix returns the transform from n's own space to the screen, as the draw list has it:
// with n's scroll or screen space, the camera's anchor, and between steps. The node need not be drawn.
func (s *Scene) ScreenMatrix(camera Camera, n scenegraph.Node) affine.Matrix {
	id := s.live("ScreenMatrix", n)
	s.look("ScreenMatrix", &camera)
	return s.screenMatrix(s.nodes.Slot(id))
}

// Follow centres the camera on n's position as it shows between steps, with its scroll, so that
// it stands still on the screen. Call it after [Scene.SetBlend]. The camera stays along an axis
// on which no centre would do: if n is in screen space, has a scroll of 0 or a position that is
// not finite, or if the anchor has no inverse.
func (s *Scene) Follow(camera *Camera, n scenegraph.Node) {
	id := s.live("Follow", n)
	s.look("Follow", camera)
	v, at := &s.view, s.nodes.Slot(id)
	space := s.spaceStyle(s.inherited.at(id).space)
	if space.ScreenSpace || !v.invertible {
		return
	}
	var position affine.Vec
	if pivot := s.nodes.Pivot(at); v.world.anchored {
		p := v.toAnchor.Apply(s.wideWorld(id).Apply(wide.PointOf(pivot)))
		position = affine.Vec{X: float32(p.X), Y: float32(p.Y)}
	} else {
		var world affine.Matrix
		s.worldsAround(at).CopyTo(&world, int(at))
		position = world.Apply(pivot)
	}
	if space.Scrolled {
		half := camera.Viewport.Size().Mul(0.5)
		position = affine.Vec{X: unscrolled(position.X, half.X, space.Scroll.X), Y: unscrolled(position.Y, half.Y, space.Scroll.Y)}
	}
	if finite(position.X) {
		camera.Center.X = position.X
	}
	if finite(position.Y) {
		camera.Center.Y = position.Y
	}
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

// look brings the scene up to date, and sets its view.
func (s *Scene) look(call string, camera *Camera) {
	s.sync(call)
	s.findOverhangs()
	v := &s.view
	v.camera, v.tiles, v.blended, v.farthest, v.invertible = *camera, s.nodes.Tiles(), s.motion.prepare(), 0, true
	if v.blended {
		v.tiles.Worlds, v.tiles.WorldBoxes = s.motion.blender.Worlds()
	}
	v.subtree, v.detached = kernel.Slice{End: s.nodes.End()}, false
	if camera.Only != (scenegraph.Node{}) {
		if !s.graph.Alive(camera.Only) {
			panic(fmt.Sprintf("render: %s: the node %v, which the camera sees alone, is dead", call, camera.Only))
		}
		v.subtree.Start, v.subtree.End = s.nodes.Subtree(idOf(camera.Only))
		v.detached = s.nodes.Flags(v.subtree.Start)&kernel.Detached != 0
	}
	if camera.Anchor != (scenegraph.Node{}) {
		if !s.graph.Alive(camera.Anchor) {
			panic(fmt.Sprintf("render: %s: the camera's anchor %v is dead", call, camera.Anchor))
		}
		v.call++
		fit(s, &v.worlds)
		v.worlds[slot.None] = wideWorld{wide.Identity(), v.call}
		v.toAnchor, v.invertible = s.wideWorld(idOf(camera.Anchor)).Inverse()
		for _, id := range v.path {
			v.farthest = max(v.farthest, math.Abs(v.worlds[id].TX), math.Abs(v.worlds[id].TY))
		}
	}
	v.aim(&v.world, slot.None, camera.Matrix(), camera.Anchor != scenegraph.Node{})
	v.other.space, v.hasOneSpace = slot.None, false
	s.clips.reset(camera.Viewport)
}

// sees reports whether the node in a slot is visible, and in the camera's part of the graph.
func (v *view) sees(at slot.Slot, flags kernel.Flags) bool {
	return v.subtree.Start <= at && at < v.subtree.End && flags&kernel.Concealed == 0 && (v.detached || flags&kernel.Detached == 0)
}

func (v *view) aim(l *lens, space slot.ID, matrix affine.Matrix, anchored bool) {
	l.space, l.view, l.anchored = space, draw.ProjectionOf(matrix), anchored
	l.toScreen.CopyFrom(&matrix)
	if anchored {
		through := v.toAnchor
		under(&through, &l.toScreen, 0)
		l.toScreen = through
	}
	toWorld, ok := l.toScreen.Inverse()
	l.toWorld, l.blind = toWorld, !ok || anchored && !v.invertible
}

func (s *Scene) screenMatrix(at slot.Slot) (m affine.Matrix) {
	s.place(&m, s.lensOf(s.inherited.at(s.nodes.ID(at)).space), at)
	return m
}

// place stores a node's transform to the screen.
func (s *Scene) place(m *affine.Matrix, l *lens, at slot.Slot) {
	if !l.anchored {
		draw.ViewInto(m, &l.view.Matrix, s.worldsAround(at).Lane(int(at)))
		return
	}
	shown := s.wideScreenMatrix(l, at)
	shown.CopyTo(m)
}

func (s *Scene) wideScreenMatrix(l *lens, at slot.Slot) (shown wide.Matrix) {
	if l.anchored {
		w := s.wideWorld(s.nodes.ID(at))
		shown.A, shown.B, shown.C, shown.D, shown.TX, shown.TY = w.A, w.B, w.C, w.D, w.TX, w.TY
	} else {
		var world affine.Matrix
		s.worldsAround(at).CopyTo(&world, int(at))
		shown.CopyFrom(&world)
	}
	under(&shown, &l.toScreen, 0)
	return shown
}

// placeQuad puts q on the corners of a node's extent.
func (s *Scene) placeQuad(q *draw.Quad, l *lens, at slot.Slot) {
	if s.mayOverhang(at) {
		m, extent := s.screenMatrix(at), s.extent(at)
		q.Place(&m, &extent)
		return
	}
	if !l.anchored {
		q.PlaceSeen(&l.view, s.worldsAround(at).Lane(int(at)), s.view.tiles.Boxes[at>>4].Lane(int(at)))
		return
	}
	world := s.wideWorld(s.nodes.ID(at))
	for i, corner := range wide.Corners(s.nodes.Bounds(at)) {
		p := l.toScreen.Apply(world.Apply(corner))
		q[i].X, q[i].Y = float32(p.X), float32(p.Y)
	}
}

// worldsAround returns the tile of shown worlds that holds a slot.
func (s *Scene) worldsAround(at slot.Slot) *kernel.Matrices {
	if s.view.blended {
		s.motion.blender.Compose(at.Tile())
	}
	return &s.view.tiles.Worlds[at>>4]
}

// wideWorld composes id's world in float64, in which what it shares with the anchor
// cancels, and leaves the nodes that it had to compose in the view's path.
func (s *Scene) wideWorld(id slot.ID) *wide.Matrix {
	v := &s.view
	var m affine.Matrix
	for v.path = v.path[:0]; v.worlds[id].call != v.call; id = s.nodes.Parent(id) {
		v.path = append(v.path, id)
	}
	world := &v.worlds[id]
	for _, id := range slices.Backward(v.path) {
		at := s.nodes.Slot(id)
		s.readShownLocal(&m, at)
		parent := world
		world = &v.worlds[id]
		world.CopyFrom(&m)
		under(&world.Matrix, &parent.Matrix, s.nodes.Flags(at))
		world.call = v.call
	}
	return &world.Matrix
}

// readShownLocal reads the local matrix in a slot as it is drawn, between steps.
func (s *Scene) readShownLocal(m *affine.Matrix, at slot.Slot) {
	if s.view.blended {
		s.motion.blender.ReadLocal(m, at)
	} else {
		s.nodes.ReadLocal(m, at)
	}
}
