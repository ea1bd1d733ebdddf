package render

import (
	"image/color"

	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Vertex is a corner of a quad, in 20 bytes.
type Vertex struct {
	// X and Y are on the screen.
	X, Y float32
	// U and V are a point of the node's region.
	U, V float32
	// Color is the inherited tint and alpha, each held to between 0 and 1, and premultiplied.
	Color color.RGBA
}

// Mesh is one frame as triangles. The zero Mesh is ready; use the same one for every
// frame, and a steady frame allocates nothing.
type Mesh struct {
	// Vertices holds four for each quad, from back to front. They start at the Min of
	// the node's bounds, and go on along its x axis. A node with [Triangles] has one for each point.
	Vertices []Vertex
	// Indices holds two triangles for each quad, or a node's own. Do not change them: they
	// are kept from frame to frame.
	Indices []uint32
	// Batches holds one draw call for each stretch of nodes with the same texture, blend mode and clip.
	Batches []Batch
	// Clips is as in a [List].
	Clips []Clip
	// Customs holds what the program is to draw itself, in the batches that have a Node.
	Customs []Custom

	quadIndices  []uint32 // as many as were ever needed
	mixedIndices []uint32 // for a frame with triangles
	groups       []*Mesh  // as many as were ever needed
}

// Batch is the part of a [Mesh] that one draw call takes.
type Batch struct {
	// Start and End delimit the batch's Indices.
	Start, End int
	// Clip is the place of its clip in Clips.
	Clip int
	// Texture and BlendMode are those of all its nodes.
	Texture   uint32
	BlendMode BlendMode
	// Node, unless it is the zero Node, has asked for this batch with [Emitter.Custom]. It has no
	// indices, and Custom is its place in Customs.
	Node   scenegraph.Node
	Custom int
}

// Custom is a piece that the program draws itself, and the content that has asked for it.
type Custom struct {
	Item
	Content Content
	// Group is nil unless the content is a [Group]. Draw it to a clear image of the screen's
	// coordinates, and that in the Item's colour, which its vertices leave out.
	Group *Mesh
}

// Quads fills mesh with one quad, or the node's triangles, for each item that [Scene.Draw]
// would list. It is several times faster than making them from the list, and corners that
// coincide in the world have the same bits on the screen, so tiles leave no cracks.
func (s *Scene) Quads(mesh *Mesh, camera Camera) {
	s.writeMesh(mesh, camera, slot.None)
	if s.uses(folding) {
		s.fillGroups(mesh, camera)
	}
}

// writeMesh leaves the meshes of Groups to be made. Open is the Group whose own this is, or none.
func (s *Scene) writeMesh(mesh *Mesh, camera Camera, open slot.ID) {
	s.look("Quads", &camera)
	s.cull(camera.Viewport)
	if s.uses(folding) {
		s.foldGroups(open)
	}
	w, reorders := &s.writer, s.reorders()
	if reorders || s.uses(preparing) {
		s.listSlots(s.runs)
	}
	defer s.endContents()
	s.openEmitter(camera.Viewport, nil)
	if reorders {
		s.arrange(open == slot.None)
	}
	s.prepareCrowds()
	if reorders {
		w.begin(s, mesh, len(s.slots))
		w.addSlots(s.slots)
	} else {
		w.begin(s, mesh, countLanes(s.runs))
		w.addRuns(s.runs)
	}
	w.end()
	mesh.Clips = append(mesh.Clips[:0], s.clips.list...)
}
