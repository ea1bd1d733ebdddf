package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// List is what to draw in one frame. The zero List is ready; use the same one for
// every frame, and a steady frame allocates nothing.
type List struct {
	// Items holds the nodes in view, from back to front.
	Items []Item
	// Clips holds the viewport, and after it the clips that the items refer to.
	Clips []Clip

	// For each item with triangles: its place in Items, and where its points begin.
	meshes, firstPoints []int
	points              []affine.Vec
}

// Item is one node to draw, or one piece of a node's [Content]. The fields are then those of the piece.
type Item struct {
	Node scenegraph.Node
	// Matrix takes the node's own space to the screen.
	Matrix affine.Matrix
	// Bounds is the node's box in its own space, and Region the part of a texture that fills it.
	Bounds, Region affine.Rect
	// Tint and Alpha are the products of the node's and all its ancestors', and of its own colour.
	Tint  Tint
	Alpha float32
	// Clip is the place of the innermost clip in the list's Clips: 0 if that is the viewport.
	Clip int
	// Texture and BlendMode are the node's own.
	Texture   uint32
	BlendMode BlendMode
	// Custom says that the program is to draw the item itself: see [Emitter.Custom].
	Custom bool
	// Triangles, unless it is nil, is drawn in place of the bounds, at [List.Points].
	Triangles *Triangles
}

// Points returns those of the Triangles of Items[i], as they are deformed, or nil if it has none. They
// last until the list is filled again.
func (l *List) Points(i int) []affine.Vec {
	mesh, found := slices.BinarySearch(l.meshes, i)
	if !found {
		return nil
	}
	return slices.Clip(l.points[l.firstPoints[mesh]:][:len(l.Items[i].Triangles.points)])
}

func (l *List) addPoints(item int, points []affine.Vec) {
	l.meshes, l.firstPoints, l.points = append(l.meshes, item), append(l.firstPoints, len(l.points)), append(l.points, points...)
}

func (l *List) reset() {
	l.Items, l.meshes, l.firstPoints, l.points = l.Items[:0], l.meshes[:0], l.firstPoints[:0], l.points[:0]
}

// take appends a piece that shows.
func (l *List) take(e *Emitter, piece *Item, points []affine.Vec) {
	s := e.scene
	e.toScreen(piece)
	var quad draw.Quad
	quad.Place(&piece.Matrix, &piece.Bounds)
	if scissor := &s.clips.list[piece.Clip].Scissor; scissor.Empty() || !quad.Touches(scissor) {
		return
	}
	if s.view.camera.Snap {
		piece.snap()
	}
	if piece.Triangles != nil {
		l.addPoints(len(l.Items), points)
	}
	l.Items = append(l.Items, *piece)
}

// Draw fills list with what the camera sees. Culling is by upright boxes, so a turned
// node that narrowly misses the view or its clip may be listed too. The order is by
// layer, and then that of the tree, with the children of sorting parents in their own.
func (s *Scene) Draw(list *List, camera Camera) {
	s.look("Draw", &camera)
	s.gather(camera.Viewport)
	defer s.endContents()
	s.beginContents(camera.Viewport, list)
	list.reset()
	items, n, emits := grow.Scratch(list.Items, len(s.slots)), 0, s.uses(emitting)
	for i, at := range s.slots {
		if emits && s.hasContent(at) {
			list.Items = items[:n]
			s.emit(at)
			n = len(list.Items)
			items = grow.AtLeast(list.Items[:cap(list.Items)], n+len(s.slots)-i)
		} else if item := &items[n]; s.fillItem(item, at) {
			if item.Triangles != nil {
				list.addPoints(n, s.surfaces.of(item.Node).points())
			}
			n++
		}
	}
	list.Items, list.Clips = items[:n], append(list.Clips[:0], s.clips.list...)
}

// fillItem reports whether the node shows.
func (s *Scene) fillItem(item *Item, at slot.Slot) bool {
	id, m, box := s.nodes.ID(at), &item.Matrix, &item.Bounds
	h, paint := s.inherited.at(id), &s.paints[id]
	item.Node, item.Clip = s.node(id), s.placeClip(h.clip)
	l, material := s.lensOf(h.space), &s.materials.list[paint.Material]
	s.place(m, l, at)
	s.view.tiles.Boxes[at>>4].CopyTo(box, int(at))
	item.Region, item.Tint, item.Alpha = paint.Region, h.tint, h.alpha
	item.Texture, item.BlendMode, item.Custom, item.Triangles = material.texture, material.mode, false, nil
	if h.features.has(ownColoring) {
		item.Tint, item.Alpha = s.colorOf(id)
	}
	if material.triangles {
		item.Triangles = s.surfaces.of(item.Node).triangles
	}
	if s.view.camera.Snap {
		var quad draw.Quad
		s.placeQuad(&quad, l, at)
		item.snapTo(&quad)
	}

	scissor := &s.clips.list[item.Clip].Scissor
	// The test is that of a mesh. Most nodes lie well inside, and one corner settles it.
	if !l.anchored {
		x, y := l.view.See(draw.ApplyLane(s.view.tiles.Worlds[at>>4].Lane(int(at)), box.Min.X, box.Min.Y))
		if scissor.Min.X <= x && x <= scissor.Max.X && scissor.Min.Y <= y && y <= scissor.Max.Y {
			return true
		}
	}
	var quad draw.Quad
	s.placeQuad(&quad, l, at)
	return !scissor.Empty() && quad.Touches(scissor)
}

// Quad returns the corners of the item's bounds as its Matrix places them, for renderers that
// make their own batches. They may differ by rounding from those of [Scene.Quads], which alone
// leave no cracks between neighbours.
func (item *Item) Quad() [4]Vertex {
	var vertices [4]Vertex
	quad := &draw.AsQuads(vertices[:])[0]
	quad.Place(&item.Matrix, &item.Bounds)
	quad.Fill(&draw.Paint{Region: item.Region, Color: premultiplied(item.Tint, item.Alpha)})
	return vertices
}
