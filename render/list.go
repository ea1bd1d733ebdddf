package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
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
}

// Item is one node to draw.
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
	// Triangles, unless it is nil, is drawn in place of the bounds: see [Scene.AppendPoints].
	Triangles *Triangles
}

// Draw fills list with what the camera sees. Culling is by upright boxes, so a turned
// node that narrowly misses the view or its clip may be listed too. The order is by
// layer, and then that of the tree, with the children of sorting parents in their own.
func (s *Scene) Draw(list *List, camera Camera) {
	s.look("Draw", &camera)
	s.gather(camera.Viewport)
	items, n := grow.Scratch(list.Items, len(s.slots)), 0
	for _, at := range s.slots {
		n += count(s.fillItem(&items[n], at))
	}
	list.Items, list.Clips = items[:n], append(list.Clips[:0], s.clips.list...)
}

// fillItem reports whether the node shows.
func (s *Scene) fillItem(item *Item, at slot.Slot) bool {
	id, m, box := s.nodes.ID(at), &item.Matrix, &item.Bounds
	h, paint := &s.inherited[id], &s.paints[id]
	item.Node, item.Clip = s.node(id), s.placeClip(h.clip)
	l, material := s.lensOf(h.space), &s.materials.list[paint.Material]
	s.place(m, l, at)
	s.view.tiles.Boxes[at>>4].CopyTo(box, int(at))
	item.Region, item.Tint, item.Alpha = paint.Region, h.tint, h.alpha
	item.Texture, item.BlendMode, item.Triangles = material.texture, material.mode, nil
	if h.features.has(ownColoring) {
		style := s.styles.of(item.Node)
		item.Tint, item.Alpha = h.tint.times(style.OwnTint), h.alpha*style.OwnAlpha
	}
	if material.triangles {
		item.Triangles = s.surfaces.of(item.Node).triangles
	}

	scissor := &s.clips.list[item.Clip].Scissor
	x, y := kernel.Apply(m, box.Min.X, box.Min.Y)
	if s.view.camera.Snap {
		m.TX, m.TY = m.TX+(kernel.Snapped(x)-x), m.TY+(kernel.Snapped(y)-y)
	}
	// The test is that of a mesh. Most nodes lie well inside, and one corner settles it.
	if !l.anchored {
		x, y = s.view.tiles.Worlds[at>>4].ApplyLane(int(at), box.Min.X, box.Min.Y)
		if x, y = l.view.See(x, y); scissor.Min.X <= x && x <= scissor.Max.X && scissor.Min.Y <= y && y <= scissor.Max.Y {
			return true
		}
	}
	var quad kernel.Quad
	s.placeQuad(&quad, l, at)
	return !scissor.Empty() && quad.Touches(scissor)
}

// Quad returns the corners of the item's bounds as its Matrix places them, for renderers that
// make their own batches. They may differ by rounding from those of [Scene.Quads], which alone
// leave no cracks between neighbours.
func (item *Item) Quad() [4]Vertex {
	var vertices [4]Vertex
	quad := &kernel.AsQuads(vertices[:])[0]
	quad.Place(&item.Matrix, &item.Bounds)
	quad.Fill(&kernel.Paint{Region: item.Region, Color: premultiplied(item.Tint, item.Alpha)})
	return vertices
}
