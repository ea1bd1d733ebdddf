package render

import (
	"image/color"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Vertex is a corner of a quad, in 20 bytes.
type Vertex struct {
	// X and Y are on the screen.
	X, Y float32
	// U and V are a corner of the node's region.
	U, V float32
	// Color is the inherited tint and alpha, each held to between 0 and 1, and premultiplied.
	Color color.RGBA
}

// Mesh is one frame as triangles. The zero Mesh is ready; use the same one for every
// frame, and a steady frame allocates nothing.
type Mesh struct {
	// Vertices holds four for each quad, from back to front. They start at the Min of
	// the node's bounds, and go on along its x axis.
	Vertices []Vertex
	// Indices holds two triangles for each quad. Do not change them: they are kept
	// from frame to frame.
	Indices []uint32
	// Batches holds one draw call for each stretch of quads with the same clip. A
	// scene without clips needs at most one.
	Batches []Batch
	// Clips is as in a [List].
	Clips []Clip

	indices []uint32 // as many as were ever needed
}

// Batch is the part of a [Mesh] that one draw call takes.
type Batch struct {
	// Start and End delimit the batch's Indices.
	Start, End int
	// Clip is the place of its clip in Clips.
	Clip int
}

var quadIndices = [...]uint32{0, 1, 2, 0, 2, 3}

// Quads fills mesh with one quad for each item that [Scene.Draw] would list. It is
// several times faster than making them from the list.
func (s *Scene) Quads(mesh *Mesh, camera Camera) {
	s.look("Quads", &camera)
	mesh.Batches = mesh.Batches[:0]
	s.cull(camera.Viewport)
	candidates := 0
	for _, run := range s.runs {
		candidates += bits.OnesCount16(run.Lanes)
	}
	mesh.Vertices = grow.Scratch(mesh.Vertices, 4*candidates)
	quads, n := kernel.AsQuads(mesh.Vertices), 0

	if s.view.stored() && s.clipped == 0 && !s.reorders() {
		n = mesh.addBatch(0, s.quadsOfRuns(quads, camera.Viewport), 0)
	} else {
		s.listSlots()
		s.arrange()
		for slots := s.slots; len(slots) > 0; {
			clip, same := s.clipOf(s.nodes.ID(slots[0])), 1
			for same < len(slots) && (s.clipped == 0 || s.inherited[s.nodes.ID(slots[same])].clip == idOf(s.clips.list[clip].Node)) {
				same++
			}
			n = mesh.addBatch(n, s.quadsOfSlots(quads[n:], slots[:same], s.clips.list[clip].Scissor), clip)
			slots = slots[same:]
		}
	}

	for quad := len(mesh.indices) / len(quadIndices); quad < candidates; quad++ {
		for _, corner := range quadIndices {
			mesh.indices = append(mesh.indices, 4*uint32(quad)+corner)
		}
	}
	end := n * len(quadIndices)
	mesh.Vertices, mesh.Indices = mesh.Vertices[:4*n], mesh.indices[:end:end]
	mesh.Clips = append(mesh.Clips[:0], s.clips.list...)
}

// addBatch notes more quads after those before, and returns how many that makes.
func (m *Mesh) addBatch(before, more, clip int) int {
	start, end := before*len(quadIndices), (before+more)*len(quadIndices)
	if last := len(m.Batches) - 1; last >= 0 && m.Batches[last].Clip == clip {
		m.Batches[last].End = end
	} else if more > 0 {
		m.Batches = append(m.Batches, Batch{start, end, clip})
	}
	return before + more
}

func (s *Scene) quadsOfRuns(dst []kernel.Quad, scissor affine.Rect) int {
	job := kernel.QuadJob{Paints: s.paints, View: s.view.matrix, Scissor: scissor}
	return s.nodes.Quads(dst, job, s.runs)
}

func (s *Scene) quadsOfSlots(dst []kernel.Quad, slots []slot.Slot, scissor affine.Rect) (n int) {
	if scissor.Empty() {
		return 0
	}
	if !s.view.stored() {
		var m affine.Matrix
		var bounds affine.Rect
		for _, at := range slots {
			s.place(&m, &bounds, at)
			dst[n].Set(&m, &bounds, &s.paints[s.nodes.ID(at)])
			n += count(dst[n].Touches(&scissor))
		}
		return n
	}
	s.runs = s.runs[:0]
	for i, at := range slots {
		tile, lane := kernel.Locate(at)
		if last := len(s.runs) - 1; i > 0 && at > slots[i-1] && int(s.runs[last].Tile) == tile {
			s.runs[last].Lanes |= 1 << lane
		} else {
			s.runs = append(s.runs, kernel.Run{Tile: int32(tile), Lanes: 1 << lane})
		}
	}
	return s.quadsOfRuns(dst, scissor)
}
