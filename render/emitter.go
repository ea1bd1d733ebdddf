package render

import (
	"fmt"
	"image/color"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Emitter takes the pieces of one node from its [Content]. They lie in the node's space, and take its
// place in the order, its colour, clips, scroll and blending between steps. Corners that coincide
// in that space have the same bits on the screen.
//
// The setters hold for the pieces that follow, until Emit returns.
type Emitter struct {
	scene   *Scene
	screen  affine.Rect // the part that is asked about
	sink    pieceSink   // nil while a mesh is written
	asksAll bool        // culling has kept only contents that touch the screen

	at       slot.Slot
	material *material
	hasWide  bool
	wide     wide.Matrix

	texture              uint32
	mode                 BlendMode
	color                color.RGBA // the node's, times tint and alpha
	colored, transformed bool
	tint                 Tint // counts only if colored is set, as does alpha
	alpha                float32
	transform            affine.Matrix // counts only if transformed is set

	// Single quads wait in the scene's queue, for the vector loop. Room is 0 unless the next may join them.
	queued, room int
}

// pieceSink takes pieces one by one, as items whose Matrix leads to the node's space.
type pieceSink interface {
	// take may change the item's Matrix. Points are those of its Triangles.
	take(e *Emitter, piece *Item, points []affine.Vec)
}

// begin turns to a node that has the present material.
func (e *Emitter) begin(at slot.Slot, nodeColor color.RGBA) {
	e.at, e.texture, e.mode, e.color = at, e.material.texture, e.material.mode, nodeColor
	e.colored, e.transformed, e.hasWide = false, false, false
}

func (e *Emitter) id() slot.ID { return e.scene.view.tiles.IDs[e.at] }

// View returns the box around what is in view, in the node's space. Pieces outside it may be left out.
// It is as small as the node's clips make it, and for a pick it is hardly more than the point.
func (e *Emitter) View() affine.Rect {
	s := e.scene
	clip := s.placeClip(e.material.clip)
	screen, bounds := s.clips.list[clip].Scissor.Intersect(e.screen), e.Bounds()
	toScreen := e.wideMatrix()
	toNode, ok := toScreen.Inverse()
	if !ok || screen.Empty() {
		return bounds
	}
	margin := 0.0
	if !e.Drawing() {
		// The exact test is made in float32, and may take in what lies just outside.
		margin = float64((1 + math.Abs(toScreen.TX) + math.Abs(toScreen.TY) + math.Abs(float64(screen.Min.X)) + math.Abs(float64(screen.Min.Y))) * spareLevels * lossPerLevel)
	}
	center, half := toNode.ApplyBox(screen, margin)
	view := boxAround(center, half, 0)
	if !e.Drawing() {
		return view.Intersect(bounds)
	}
	return view
}

// Bounds returns the node's bounds.
func (e *Emitter) Bounds() affine.Rect { return e.scene.nodes.Bounds(e.at) }

// Region returns the node's region.
func (e *Emitter) Region() affine.Rect { return e.scene.paints[e.id()].Region }

// Matrix returns the transform from the node's space to the screen, by which a content can choose its detail.
func (e *Emitter) Matrix() affine.Matrix { return e.scene.screenMatrix(e.at) }

// Blend returns what [Scene.SetBlend] set, for a content whose pieces move between steps.
func (e *Emitter) Blend() float32 { return e.scene.motion.blend }

// Local returns the local matrix of any live node as it is drawn, between steps, for a content whose
// pieces follow other nodes.
func (e *Emitter) Local(n scenegraph.Node) (local affine.Matrix) {
	s := e.scene
	s.readShownLocal(&local, s.nodes.Slot(s.live("Emitter.Local", n)))
	return local
}

// Drawing reports whether the pieces are to be seen. If not, they are the shape by which the node is
// picked and measured, and a content may emit another: a label its box, or a hit area anything at all.
func (e *Emitter) Drawing() bool {
	_, probing := e.sink.(*probe)
	return !probing
}

// SetTexture replaces the node's texture.
func (e *Emitter) SetTexture(id uint32) {
	if id != e.texture {
		e.texture, e.room = id, 0
	}
}

// SetBlendMode replaces the node's blend mode.
func (e *Emitter) SetBlendMode(mode BlendMode) {
	if mode != e.mode {
		e.mode, e.room = mode, 0
	}
}

// SetColor sets a tint and an alpha that multiply the node's.
func (e *Emitter) SetColor(tint Tint, alpha float32) {
	e.tint, e.alpha, e.colored = tint, alpha, true
	e.color = premultiplied(e.fullColor())
}

// fullColor returns the unrounded colour of the next piece.
func (e *Emitter) fullColor() (Tint, float32) {
	tint, alpha := e.scene.colorOf(e.id())
	if e.colored {
		return tint.times(e.tint), alpha * e.alpha
	}
	return tint, alpha
}

// SetTransform places pieces in the node's space, as a child's local matrix would.
func (e *Emitter) SetTransform(m affine.Matrix) {
	// Copying a struct that was just written stalls the processor.
	t := &e.transform
	t.A, t.B, t.C, t.D, t.TX, t.TY, e.transformed, e.room = m.A, m.B, m.C, m.D, m.TX, m.TY, true, 0
}

// Quad emits a box that shows a region of the texture, as a child with those bounds would be drawn.
func (e *Emitter) Quad(bounds, region affine.Rect) {
	if e.queued >= e.room {
		e.firstQuad(bounds, region)
		return
	}
	q := &e.scene.queue[e.queued&(queueLength-1)]
	q.bounds, q.region, q.color = bounds, region, e.color
	e.queued++
}

func (e *Emitter) firstQuad(bounds, region affine.Rect) {
	switch {
	case e.sink == nil:
		e.scene.writer.beginPieces(e, 4*queueLength)
		e.room = queueLength
		e.Quad(bounds, region)
	case !bounds.Empty():
		e.sink.take(e, e.piece(bounds, region), nil)
	}
}

// flush draws the quads that wait.
func (e *Emitter) flush() {
	if e.queued > 0 {
		e.scene.writer.addQueue(e)
	}
}

// Quads emits many quads, faster than [Emitter.Quad] would. It keeps nothing of p.
func (e *Emitter) Quads(p *Pieces) {
	if p.Count <= 0 {
		return
	}
	if e.sink == nil {
		e.scene.writer.addPieces(e, p)
		return
	}
	job := &e.scene.writer.pieces
	p.fill(job)
	piece := e.piece(affine.Rect{}, affine.Rect{})
	commonTint, commonAlpha := piece.Tint, piece.Alpha
	for i := range p.Count {
		piece.Bounds, piece.Region = *job.Bounds.At(i), *job.Regions.At(i)
		if m := &piece.Matrix; e.transformed {
			var own affine.Matrix
			job.CopyMatrix(&own, i)
			*m = e.transform
			kernel.Inherit(m, &own, 0)
		} else {
			job.CopyMatrix(m, i)
		}
		if len(p.Colors) > 0 {
			tint, alpha := unmultiplied(*job.Colors.At(i))
			piece.Tint, piece.Alpha = commonTint.times(tint), commonAlpha*alpha
		}
		if !piece.Bounds.Empty() {
			e.sink.take(e, piece, nil)
		}
	}
}

// QuadsAcross is [Emitter.Quads] for a [Preparer] whose nodes differ only in their Lanes. It goes on to at most
// so many of the following nodes, each with the next lane, and draws eight to a vector operation. It
// returns how many of those it has drawn, which may be none, as when something else lies between.
// Emit is then not called for them, and must emit nothing more.
func (e *Emitter) QuadsAcross(p *Pieces, following int) int {
	if w := &e.scene.writer; e.sink == nil && p.Count > 0 && w.addAcross(e, p, following) {
		return w.served - 1
	}
	e.Quads(p)
	return 0
}

// Triangles emits a mesh that shows a region of the texture. Points, unless it is empty, deforms
// it, and must be as many as it has. They are not kept.
func (e *Emitter) Triangles(t *Triangles, points []affine.Vec, region affine.Rect) {
	switch {
	case t == nil || t.indices == nil:
		panic("render: Emitter.Triangles: the Triangles were not made by NewTriangles")
	case len(points) == 0:
		points = t.points
	case len(points) != len(t.points):
		panic(fmt.Sprintf("render: Emitter.Triangles: %d points for triangles that have %d", len(points), len(t.points)))
	}
	if e.sink == nil {
		e.scene.writer.addTriangles(e, t, points, &region)
		return
	}
	piece := e.piece(e.scene.boxOf(points), region)
	piece.Triangles = t
	e.sink.take(e, piece, points)
}

// Custom gives the node a batch to itself, in which the program draws what it likes: see [Mesh.Customs].
// It counts as a piece that fills the node's bounds.
func (e *Emitter) Custom() {
	piece := e.piece(e.Bounds(), e.Region())
	piece.Custom = true
	if e.sink == nil {
		e.scene.writer.addCustom(e, piece)
	} else {
		e.sink.take(e, piece, nil)
	}
}

// piece returns the scene's scratch item.
func (e *Emitter) piece(bounds, region affine.Rect) *Item {
	s := e.scene
	s.piece = Item{
		Node: s.node(e.id()), Matrix: affine.Identity(), Bounds: bounds, Region: region,
		Clip: s.placeClip(e.material.clip), Texture: e.texture, BlendMode: e.mode,
	}
	s.piece.Tint, s.piece.Alpha = e.fullColor()
	if e.transformed {
		s.piece.Matrix = e.transform
	}
	return &s.piece
}

// toScreen has a piece's matrix lead on to the screen.
func (e *Emitter) toScreen(piece *Item) {
	m, toScreen := &piece.Matrix, e.wideMatrix()
	var shown wide.Matrix
	shown.CopyFrom(m)
	under(&shown, toScreen, 0)
	shown.CopyTo(m)
}

// wideMatrix is Matrix in float64, worked out once for each node.
func (e *Emitter) wideMatrix() *wide.Matrix {
	if s := e.scene; !e.hasWide {
		e.wide, e.hasWide = s.wideScreenMatrix(s.lensOf(e.material.space), e.at), true
	}
	return &e.wide
}

func unmultiplied(c color.RGBA) (Tint, float32) {
	if c.A == 0 {
		return white, 0
	}
	alpha := float32(c.A)
	return Tint{float32(c.R) / alpha, float32(c.G) / alpha, float32(c.B) / alpha}, alpha / 255
}
