package render

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/system/wide"
)

// The mesh writer's side of an Emitter. It has turned to the node's material.

// beginPieces makes room for so many vertices, and sets the world that leads to them.
func (w *meshWriter) beginPieces(e *Emitter, vertices int) {
	e.flush()
	if need := w.reserved + vertices; need > len(w.mesh.Vertices) {
		w.mesh.Vertices = grow.Exactly(w.mesh.Vertices, max(need, len(w.mesh.Vertices)*3/2))
	}
	w.batch.Texture, w.batch.BlendMode = e.texture, e.mode
	if w.lens.anchored {
		w.world = *w.scene.wideWorld(e.id())
		if e.transformed {
			local := wide.MatrixOf(e.transform)
			under(&local, &w.world, 0)
			w.world = local
		}
		return
	}
	world := &w.pieces.World
	if w.run != nil {
		*world = w.scene.crowds.placed[e.at].World
	} else {
		w.job.Worlds[e.at>>4].CopyTo(world, int(e.at))
	}
	if e.transformed {
		kernel.Inherit(world, &e.transform, 0)
	}
}

// place takes a point of a piece to the screen.
func (w *meshWriter) place(x, y float32) (screenX, screenY float32) {
	if w.lens.anchored {
		p := w.lens.toScreen.Apply(w.world.Apply(wide.Pt(float64(x), float64(y))))
		return float32(p.X), float32(p.Y)
	}
	return w.job.See(draw.Apply(&w.pieces.World, x, y))
}

// placeCorners takes a quad that lies in the node's space to the screen, and reports whether it shows.
func (w *meshWriter) placeCorners(q *draw.Quad) bool {
	for i := range q {
		q[i].X, q[i].Y = w.place(q[i].X, q[i].Y)
	}
	return q.Touches(&w.job.Scissor)
}

// endQuads takes so many quads of pieces from the room.
func (w *meshWriter) endQuads(n int) {
	if w.job.Snap {
		draw.SnapQuads(w.scene.nodes.Kernel(), w.room()[:n])
	}
	w.reserved += 4 * n
	w.addQuads(n)
}

const queueLength = 64

type queuedQuad struct {
	bounds, region affine.Rect
	color          color.RGBA
}

// addQueue draws quads with the world and the batch that were set for the first.
func (w *meshWriter) addQueue(e *Emitter) {
	job, first := &w.pieces, &w.scene.queue[0]
	const stride = unsafe.Sizeof(*first)
	job.Count, e.queued, e.room = e.queued, 0, 0
	job.Bounds.First, job.Regions.First, job.Colors.First = &first.bounds, &first.region, &first.color
	job.Bounds.Stride, job.Regions.Stride, job.Colors.Stride = stride, stride, stride
	job.SetMatrices(nil)
	w.addJob()
}

func (w *meshWriter) addPieces(e *Emitter, p *Pieces) {
	e.flush()
	job := &w.pieces
	p.fill(job)
	w.beginPieces(e, 4*p.Count)
	if len(p.Colors) == 0 {
		job.Colors.First = &e.color
	} else if e.color != opaqueWhite {
		job.Colors.First = &w.scene.modulate(p.Colors[:min(len(p.Colors), p.Count)], e.color)[0]
	}
	w.addJob()
}

func (w *meshWriter) addJob() {
	job := &w.pieces
	if !w.lens.anchored {
		w.endQuads(draw.QuadsOfPieces(w.scene.nodes.Kernel(), w.room(), job))
		return
	}
	quads, n := w.room(), 0
	for i := range job.Count {
		var m affine.Matrix
		job.CopyMatrix(&m, i)
		bounds, q := job.Bounds.At(i), &quads[n]
		q.Place(&m, bounds)
		if !bounds.Empty() && w.placeCorners(q) {
			q.Fill(&draw.Paint{Region: *job.Regions.At(i), Color: *job.Colors.At(i)})
			n++
		}
	}
	w.endQuads(n)
}

// modulate returns the products of some colours and one other, in the scene's scratch memory.
func (s *Scene) modulate(colors []color.RGBA, by color.RGBA) []color.RGBA {
	times := func(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 128) * 257 >> 16) }
	s.colors = grow.Scratch(s.colors, len(colors))
	for i, c := range colors {
		s.colors[i] = color.RGBA{R: times(c.R, by.R), G: times(c.G, by.G), B: times(c.B, by.B), A: times(c.A, by.A)}
	}
	return s.colors
}

func (w *meshWriter) addTriangles(e *Emitter, t *Triangles, points []affine.Vec, region *affine.Rect) {
	w.beginPieces(e, len(points))
	mesh, first := w.mesh, w.vertices
	if !w.mixed {
		w.mixed, mesh.mixedIndices = true, append(mesh.mixedIndices[:0], mesh.indicesOfQuads(first/4)...)
	}
	k, vertices := w.scene.nodes.Kernel(), draw.AsVertices(mesh.Vertices[first:][:len(points)])
	paint := draw.PointPaint{Corner: region.Min, Size: region.Max.Sub(region.Min), Color: e.color}
	if w.lens.anchored {
		for i, p := range points {
			vertices[i].X, vertices[i].Y = w.place(p.X, p.Y)
			paint.Apply(&vertices[i], t.uvs[i])
		}
	} else {
		draw.VerticesOfPoints(k, vertices, &w.pieces, &paint, points, t.uvs)
	}
	for i := 0; w.job.Snap && i < len(vertices); i++ {
		vertices[i].X, vertices[i].Y = draw.Snapped(vertices[i].X), draw.Snapped(vertices[i].Y)
	}
	draw.ShiftIndices(k, w.moreIndices(len(t.indices)), t.indices, first)
	w.vertices, w.reserved = first+len(points), w.reserved+len(points)
	w.addIndices(len(t.indices))
}

func (w *meshWriter) addCustom(e *Emitter, piece *Item) {
	e.flush()
	e.toScreen(piece)
	if w.job.Snap {
		piece.snap()
	}
	mesh := w.mesh
	mesh.Batches = append(mesh.Batches, Batch{
		Start: w.indices, End: w.indices, Clip: piece.Clip, Texture: piece.Texture, BlendMode: piece.BlendMode, Node: piece.Node, Custom: len(mesh.Customs),
	})
	mesh.Customs = append(mesh.Customs, Custom{Item: *piece, Content: w.scene.contents.of(piece.Node)})
}
