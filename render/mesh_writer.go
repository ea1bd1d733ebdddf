package render

import (
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// meshWriter fills a mesh, one material at a time.
type meshWriter struct {
	scene             *Scene
	mesh              *Mesh
	vertices, indices int  // written so far; the mesh's Vertices are as long as they may get
	mixed             bool // the indices are written, and not taken from those of quads alone

	job      kernel.QuadJob
	batch    Batch
	lens     *lens
	material *material
}

var quadIndices = [...]uint32{0, 1, 2, 0, 2, 3}

func (w *meshWriter) begin(s *Scene, mesh *Mesh, nodes int) {
	mesh.Vertices, mesh.Batches, mesh.mixedIndices = grow.Scratch(mesh.Vertices, 4*nodes), mesh.Batches[:0], mesh.mixedIndices[:0]
	t := &s.view.tiles
	*w = meshWriter{
		scene: s, mesh: mesh, mixed: s.uses(triangulating),
		job: kernel.QuadJob{Worlds: t.Worlds, Boxes: t.Boxes, IDs: t.IDs, Paints: s.paints, Snap: s.view.camera.Snap},
	}
	if !w.mixed {
		known := len(mesh.quadIndices) / len(quadIndices)
		mesh.quadIndices = appendQuadIndices(mesh.quadIndices, 4*known, nodes-known)
	}
}

func appendQuadIndices(indices []uint32, vertex, quads int) []uint32 {
	for v := uint32(vertex); quads > 0; v, quads = v+4, quads-1 {
		indices = append(indices, v+quadIndices[0], v+quadIndices[1], v+quadIndices[2], v+quadIndices[3], v+quadIndices[4], v+quadIndices[5])
	}
	return indices
}

func (w *meshWriter) end() {
	mesh, indices := w.mesh, w.mesh.quadIndices
	if w.mixed {
		indices = mesh.mixedIndices
	}
	mesh.Vertices, mesh.Indices = mesh.Vertices[:w.vertices], indices[:w.indices:w.indices]
	*w = meshWriter{}
}

// use turns to the material of the node in a slot, and reports whether the kernels can draw it.
func (w *meshWriter) use(at slot.Slot) bool {
	s := w.scene
	if number := s.paints[w.job.IDs[at]].Material; w.material == nil || number != w.job.Material {
		m := &s.materials.list[number]
		if w.material == nil || m.context != w.material.context {
			w.batch.Clip = s.placeClip(m.clip)
			w.lens = s.lensOf(m.space)
			if w.job.View, w.job.Scissor = w.lens.view, s.clips.list[w.batch.Clip].Scissor; w.job.Scissor.Empty() {
				w.job.Scissor.Min.X = float32(math.NaN())
			}
		}
		w.job.Material, w.material, w.batch.Texture, w.batch.BlendMode = number, m, m.texture, m.mode
	}
	return !w.material.triangles && !w.lens.anchored
}

// addRuns overwrites the runs.
func (w *meshWriter) addRuns(runs []kernel.Run) {
	// With what it is made from, such a mesh is more than a core's share of the last cache. A call
	// that streams waits for its stores at the end, so it must follow a long one.
	const streamedVertices, longCall = 1 << 18, 32
	s, large := w.scene, len(w.mesh.Vertices) >= streamedVertices
	for w.job.Stream = large; len(runs) > 0; {
		if w.use(slot.Slot(runs[0].Tile*kernel.Lanes) + slot.Slot(bits.TrailingZeros16(runs[0].Lanes))) {
			n, done := s.nodes.Kernel().QuadsOfRuns(w.room(), &w.job, runs)
			w.addQuads(n)
			if w.job.Stream = large && done >= longCall; done > 0 {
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
		if w.use(slots[0]) {
			n, done := w.scene.nodes.Kernel().QuadsOfSlots(w.room(), &w.job, slots)
			w.addQuads(n)
			slots = slots[done:]
		} else {
			w.addQuads(w.addNode(slots[0]))
			slots = slots[1:]
		}
	}
}

func (w *meshWriter) room() []kernel.Quad { return kernel.AsQuads(w.mesh.Vertices[w.vertices:]) }

// addNode draws what the kernels cannot, and returns the number of quads that it has left in the room.
func (w *meshWriter) addNode(at slot.Slot) int {
	s, quad := w.scene, &w.room()[0]
	switch s.placeQuad(quad, w.lens, at); {
	case !quad.Touches(&w.job.Scissor):
		return 0
	case w.material.triangles:
		w.addTriangles(at)
		return 0
	case w.job.Snap:
		quad.Snap()
	}
	quad.Fill(&s.paints[w.job.IDs[at]])
	return 1
}

func (w *meshWriter) addTriangles(at slot.Slot) {
	s, mesh, id := w.scene, w.mesh, w.job.IDs[at]
	surface, paint := s.surfaces.of(s.node(id)), &s.paints[id]
	points, first := surface.points(), w.vertices
	mesh.Vertices = slices.Grow(mesh.Vertices, len(points))[:len(mesh.Vertices)+len(points)]
	vertices := mesh.Vertices[first:][:len(points)]
	if w.lens.anchored {
		world := s.wideWorld(id)
		for i, p := range points {
			shown := w.lens.toScreen.apply(world.apply(point{float64(p.X), float64(p.Y)}))
			vertices[i].X, vertices[i].Y = float32(shown.x), float32(shown.y)
		}
	} else {
		var world affine.Matrix
		w.job.Worlds[at>>4].CopyTo(&world, int(at))
		for i, p := range points {
			x, y := kernel.Apply(&world, p.X, p.Y)
			vertices[i].X, vertices[i].Y = w.job.See(x, y)
		}
	}
	corner, size := paint.Region.Min, paint.Region.Max.Sub(paint.Region.Min)
	for i, uv := range surface.triangles.uvs[:len(points)] {
		v := &vertices[i]
		if v.U, v.V, v.Color = corner.X+float32(uv.X*size.X), corner.Y+float32(uv.Y*size.Y), paint.Color; w.job.Snap {
			v.X, v.Y = kernel.Snapped(v.X), kernel.Snapped(v.Y)
		}
	}
	for _, index := range surface.triangles.indices {
		mesh.mixedIndices = append(mesh.mixedIndices, uint32(first)+index)
	}
	w.vertices += len(points)
	w.addIndices(len(surface.triangles.indices))
}

// addQuads takes so many quads from the room.
func (w *meshWriter) addQuads(n int) {
	if w.mixed {
		w.mesh.mixedIndices = appendQuadIndices(w.mesh.mixedIndices, w.vertices, n)
	}
	w.vertices += 4 * n
	w.addIndices(n * len(quadIndices))
}

func (w *meshWriter) addIndices(n int) {
	if n == 0 {
		return
	}
	w.batch.Start, w.batch.End, w.indices = w.indices, w.indices+n, w.indices+n
	if batches := w.mesh.Batches; len(batches) > 0 {
		if last := &batches[len(batches)-1]; last.Clip == w.batch.Clip && last.Texture == w.batch.Texture && last.BlendMode == w.batch.BlendMode {
			last.End = w.indices
			return
		}
	}
	w.mesh.Batches = append(w.mesh.Batches, w.batch)
}
