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
	// Tint and Alpha are the products of the node's own and all its ancestors'.
	Tint  Tint
	Alpha float32
	// Clip is the place of the innermost clip in the list's Clips: 0 if that is the viewport.
	Clip int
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
	s.place(m, box, at)
	h := &s.inherited[id]
	item.Node, item.Clip = s.node(id), s.clipOf(id)
	item.Region = s.paints[id].Region
	item.Tint, item.Alpha = h.tint, h.alpha

	// Most nodes lie well inside, and one corner settles it.
	scissor := &s.clips.list[item.Clip].Scissor
	x, y := float32(m.A*box.Min.X)+float32(m.C*box.Min.Y)+m.TX, float32(m.B*box.Min.X)+float32(m.D*box.Min.Y)+m.TY
	return scissor.Min.X <= x && x <= scissor.Max.X && scissor.Min.Y <= y && y <= scissor.Max.Y || m.ApplyRect(*box).Overlaps(*scissor)
}

// Quad returns the item's corners as [Scene.Quads] would, for renderers that make their
// own batches, such as one for each texture.
func (item *Item) Quad() [4]Vertex {
	var quad [4]Vertex
	paint := kernel.Paint{Region: item.Region, Color: premultiplied(item.Tint, item.Alpha)}
	kernel.AsQuads(quad[:])[0].Set(&item.Matrix, &item.Bounds, &paint)
	return quad
}
