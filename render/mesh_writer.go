package render

import (
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/internal/system/wide"
)

// meshWriter fills a mesh, one material at a time.
type meshWriter struct {
	scene             *Scene
	mesh              *Mesh
	vertices, indices int  // written so far; the mesh's Vertices are as long as they may get
	reserved          int  // vertices for every node's quad, and for the pieces so far
	mixed             bool // the indices are written, and not taken from those of quads alone

	job      draw.QuadJob
	batch    Batch
	lens     *lens
	material *material

	pieces       draw.PieceJob
	world        wide.Matrix // takes the place of the pieces' World under an anchored camera
	run          []slot.Slot // the nodes of one kind that a Preparer is being asked for
	done, served int         // of those: before the present call of Emit, and by it
	crowd        draw.Crowd
}

const indicesInQuad = 6

func (w *meshWriter) begin(s *Scene, mesh *Mesh, nodes int) {
	clear(mesh.Customs)
	mesh.Vertices, mesh.Batches, mesh.Customs = grow.Scratch(mesh.Vertices, 4*nodes), mesh.Batches[:0], mesh.Customs[:0]
	mesh.Vertices = mesh.Vertices[:cap(mesh.Vertices)]
	t := &s.view.tiles
	*w = meshWriter{
		scene: s, mesh: mesh, reserved: 4 * nodes,
		job: draw.QuadJob{Worlds: t.Worlds, Boxes: t.Boxes, IDs: t.IDs, Paints: s.paints, Snap: s.view.camera.Snap},
	}
}

func (w *meshWriter) end() {
	mesh, indices := w.mesh, w.mesh.mixedIndices
	if !w.mixed {
		indices = mesh.indicesOfQuads(w.vertices / 4)
	}
	mesh.Vertices, mesh.Indices = mesh.Vertices[:w.vertices], indices[:w.indices:w.indices]
	*w = meshWriter{}
}

// indicesOfQuads returns those of a mesh that has only quads.
func (m *Mesh) indicesOfQuads(quads int) []uint32 {
	if known := len(m.quadIndices); indicesInQuad*quads > known {
		m.quadIndices = grow.Exactly(m.quadIndices, indicesInQuad*max(quads, len(m.Vertices)/4))
		setQuadIndices(m.quadIndices[known:], known/indicesInQuad*4)
	}
	return m.quadIndices[:indicesInQuad*quads]
}

func setQuadIndices(indices []uint32, vertex int) {
	for v := uint32(vertex); len(indices) >= indicesInQuad; v, indices = v+4, indices[indicesInQuad:] {
		indices[0], indices[1], indices[2], indices[3], indices[4], indices[5] = v, v+1, v+2, v, v+2, v+3
	}
}

// moreIndices returns room for the next indices of a mixed mesh.
func (w *meshWriter) moreIndices(n int) []uint32 {
	w.mesh.mixedIndices = slices.Grow(w.mesh.mixedIndices, n)[:w.indices+n]
	return w.mesh.mixedIndices[w.indices:]
}

// use turns to the material of the node in a slot, and reports whether the kernels can draw it.
func (w *meshWriter) use(at slot.Slot) bool {
	s := w.scene
	if number := s.paints[w.job.IDs[at]].Material; w.material == nil || number != w.job.Material {
		m := &s.materials.list[number]
		if w.material == nil || m.context != w.material.context {
			w.batch.Clip = s.placeClip(m.clip)
			w.lens = s.lensOf(m.space)
			w.job.Projection, w.job.Scissor = w.lens.view, s.clips.list[w.batch.Clip].Scissor
			if w.job.Scissor.Empty() {
				w.job.Scissor.Min.X = float32(math.NaN())
			}
			w.pieces.Projection, w.pieces.Scissor = w.job.Projection, w.job.Scissor
		}
		w.job.Material, w.material, w.batch.Texture, w.batch.BlendMode = number, m, m.texture, m.mode
	}
	return w.material.quad() && !w.lens.anchored
}

// addRuns overwrites the runs.
func (w *meshWriter) addRuns(runs []draw.Run) {
	// With what it is made from, such a mesh is more than a core's share of the last cache. A call
	// that streams waits for its stores at the end, so it must follow a long one.
	const streamedVertices, longCall = 1 << 18, 32
	s, large := w.scene, w.reserved >= streamedVertices
	for w.job.Stream = large; len(runs) > 0; {
		if w.use(runs[0].Tile.First() + slot.Slot(bits.TrailingZeros16(runs[0].Lanes))) {
			n, done := draw.QuadsOfRuns(s.nodes.Kernel(), w.room(), &w.job, runs)
			w.addQuads(n)
			w.job.Stream = large && done >= longCall
			if done > 0 {
				runs = runs[done:]
				continue
			}
		}
		// A tile of several materials is not worth placing again for each.
		s.listSlots(runs[:1])
		w.addSlots(s.slots)
		runs = runs[1:]
	}
}

func (w *meshWriter) addSlots(slots []slot.Slot) {
	for len(slots) > 0 {
		done := 1
		switch {
		case w.use(slots[0]):
			var n int
			n, done = draw.QuadsOfSlots(w.scene.nodes.Kernel(), w.room(), &w.job, slots)
			w.addQuads(n)
		case !w.material.content:
			w.addNode(slots[0])
		case len(w.scene.crowds.list) > 0 && w.scene.crowds.marks[slots[0]].crowd != noCrowd:
			done = w.addPrepared(slots)
		case w.scene.uses(folding) && w.scene.inherited.at(w.job.IDs[slots[0]]).features.has(folding):
			w.scene.emitter.material = w.material
			w.scene.emitter.begin(slots[0], opaqueWhite)
			w.scene.emitter.Custom()
		default:
			w.scene.emit(slots[0])
		}
		slots = slots[done:]
	}
}

func (w *meshWriter) room() []draw.Quad { return draw.AsQuads(w.mesh.Vertices[w.vertices:]) }

// addNode draws what the kernels cannot.
func (w *meshWriter) addNode(at slot.Slot) {
	s, id, quad := w.scene, w.job.IDs[at], &w.room()[0]
	s.placeQuad(quad, w.lens, at)
	switch paint := &s.paints[id]; {
	case !quad.Touches(&w.job.Scissor):
	case w.material.triangles:
		surface := s.surfaces.of(s.node(id))
		s.emitter.material = w.material
		s.emitter.begin(at, paint.Color)
		w.addTriangles(&s.emitter, surface.triangles, surface.points(), &paint.Region)
	default:
		quad.Fill(paint)
		w.endQuads(1)
	}
}

// addQuads takes so many quads from the room.
func (w *meshWriter) addQuads(n int) {
	if w.mixed {
		draw.ShiftIndices(w.scene.nodes.Kernel(), w.moreIndices(n*indicesInQuad), w.mesh.indicesOfQuads(n), w.vertices)
	}
	w.vertices += 4 * n
	w.addIndices(n * indicesInQuad)
}

func (w *meshWriter) addIndices(n int) {
	if n == 0 {
		return
	}
	w.indices += n
	if batches := w.mesh.Batches; len(batches) > 0 {
		if last := &batches[len(batches)-1]; last.Clip == w.batch.Clip && last.Texture == w.batch.Texture && last.BlendMode == w.batch.BlendMode && last.Start < last.End {
			last.End = w.indices
			return
		}
	}
	w.mesh.Batches = append(w.mesh.Batches, Batch{})
	added := &w.mesh.Batches[len(w.mesh.Batches)-1]
	added.Start, added.End, added.Clip, added.Texture, added.BlendMode = w.indices-n, w.indices, w.batch.Clip, w.batch.Texture, w.batch.BlendMode
}
