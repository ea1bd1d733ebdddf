package render

import (
	"iter"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Hit is a node under a point.
type Hit struct {
	Node scenegraph.Node
	// Local is the point in the node's own space.
	Local affine.Vec
}

// Pick appends the nodes whose bounds, triangles or pieces hold a point of the screen, front first: the
// reverse of the draw list. It is exact for turned and sheared bounds and clips, edges
// included, and finds nothing outside the viewport or in a node that is scaled flat.
//
// For a finer shape than the bounds, pass keep: it is asked about each such node,
// and keeps those for which it returns true. It may be nil.
func (s *Scene) Pick(dst []Hit, camera Camera, screen affine.Vec, keep func(Hit) bool) []Hit {
	s.look("Pick", &camera)
	spot := affine.Rect{Min: screen, Max: screen}
	s.gather(spot.Intersect(camera.Viewport))
	s.probeContents(holdsPoint, spot)
	before := len(dst)
	for _, at := range slices.Backward(s.slots) {
		id := s.nodes.ID(at)
		local, ok := within(screen, s.screenMatrix(at), s.extent(at))
		if ok && s.inherited.at(id).features.has(triangulating) {
			ok = s.surfaces.of(s.node(id)).holds(local)
		}
		if ok && s.clipsLeave(s.clipOf(id), screen) {
			dst = append(dst, Hit{s.node(id), local})
		}
	}
	return filter(dst, before, keep)
}

// PickRect appends the nodes whose bounds, triangles or pieces, within their clips and the viewport, share a
// point with a box on the screen, front first. It is exact as [Scene.Pick] is. Any two
// opposite corners will do for the box, as a drag gives them.
//
// For a finer shape, or to select only what is enclosed, pass keep, which may be nil.
// [Scene.ScreenMatrix] tells it where a node is.
func (s *Scene) PickRect(dst []scenegraph.Node, camera Camera, screen affine.Rect, keep func(scenegraph.Node) bool) []scenegraph.Node {
	s.look("PickRect", &camera)
	return s.pickRect(dst, between(screen.Min, screen.Max).Intersect(camera.Viewport), keep)
}

// Marquee is [Scene.PickRect] for a selection that goes on while the camera scrolls or zooms. It
// takes two opposite corners in the world, as [Camera.ToWorld] gave them, and also finds what lies
// outside the viewport. The box between them is upright on the screen.
func (s *Scene) Marquee(dst []scenegraph.Node, camera Camera, from, to affine.Vec, keep func(scenegraph.Node) bool) []scenegraph.Node {
	s.look("Marquee", &camera)
	s.clips.reset(allFinite)
	return s.pickRect(dst, between(camera.ToScreen(from), camera.ToScreen(to)).Intersect(allFinite), keep)
}

func between(a, b affine.Vec) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: min(a.X, b.X), Y: min(a.Y, b.Y)}, Max: affine.Vec{X: max(a.X, b.X), Y: max(a.Y, b.Y)}}
}

func (s *Scene) pickRect(dst []scenegraph.Node, screen affine.Rect, keep func(scenegraph.Node) bool) []scenegraph.Node {
	s.gather(screen)
	s.probeContents(touchesBox, screen)
	before := len(dst)
	for _, at := range slices.Backward(s.slots) {
		for range s.shownParts(at, screen) {
			dst = append(dst, s.node(s.nodes.ID(at)))
			break
		}
	}
	return filter(dst, before, keep)
}

// shownParts yields what the clips and a box on the screen leave of a node's bounds, or of each of its triangles.
func (s *Scene) shownParts(at slot.Slot, screen affine.Rect) iter.Seq[*polygon] {
	return func(yield func(*polygon) bool) {
		id := s.nodes.ID(at)
		var shape surface
		if s.inherited.at(id).features.has(triangulating) {
			shape = *s.surfaces.of(s.node(id))
		}
		s.eachPart(&shape, s.nodes.Bounds(at), wide.MatrixOf(s.screenMatrix(at)), s.clipOf(id), screen, yield)
	}
}

// eachPart yields what a clip and a box on the screen leave of each triangle of a shape, or of its bounds if it has none.
func (s *Scene) eachPart(shape *surface, bounds affine.Rect, m wide.Matrix, clip int, screen affine.Rect, yield func(*polygon) bool) {
	p, parts := &s.polygon, 1
	if shape.triangles != nil {
		parts = len(shape.triangles.indices) / 3
	}
	for i := range parts {
		if shape.triangles == nil {
			p.setBox(bounds)
		} else {
			p.setTriangle(shape.triangle(i))
		}
		p.transform(m)
		if p.cut(screen) && s.clipsLeavePolygon(clip) && !yield(p) {
			return
		}
	}
}

// filter runs the user's hook last, when it is free to call the scene and edit the graph.
func filter[T any](found []T, from int, keep func(T) bool) []T {
	if keep == nil {
		return found
	}
	kept := found[:from]
	for _, each := range found[from:] {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

// within returns a point of the screen as seen from m, and whether it lies in box.
func within(screen affine.Vec, m affine.Matrix, box affine.Rect) (affine.Vec, bool) {
	local, ok := affine.Matrix{TX: screen.X, TY: screen.Y}.RelativeTo(m)
	return local.Offset(), ok && box.Contains(local.Offset())
}

// clipsLeave tests each clip once in a pick, however many nodes it holds.
func (s *Scene) clipsLeave(place int, screen affine.Vec) bool {
	c := &s.clips
	for len(c.leave) <= place {
		clip := &c.list[len(c.leave)]
		_, ok := within(screen, clip.Matrix, clip.Box)
		c.leave = append(c.leave, ok && c.leave[clip.Outer])
	}
	return c.leave[place]
}

func (s *Scene) clipsLeavePolygon(place int) bool {
	for ; place > 0; place = s.clips.list[place].Outer {
		clip := &s.clips.list[place]
		if clip.Exact {
			return !clip.Scissor.Empty() && s.polygon.cut(clip.Scissor)
		}
		toScreen := wide.MatrixOf(clip.Matrix)
		toLocal, ok := toScreen.Inverse()
		s.polygon.transform(toLocal)
		if !ok || clip.Box.Empty() || !s.polygon.cut(clip.Box) {
			return false
		}
		s.polygon.transform(toScreen)
	}
	return true
}
