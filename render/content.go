package render

import (
	"fmt"
	"reflect"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Content makes the quads and triangles of a node when they are seen. Any number of nodes may share one.
type Content interface {
	// Emit gives out the pieces of n, from back to front. It is called only if a camera sees n's
	// bounds, which must hold them all, and may be called several times in a frame: to draw, to
	// pick, and for each camera. So it must not change anything that a game depends on.
	//
	// It may read the graph, [Scene.Style] and [Scene.Content]. It must not edit or update the
	// graph, call the scene otherwise, or keep out.
	Emit(n scenegraph.Node, out *Emitter)
}

// Blank is the [Content] of a node that has bounds, as for collisions, and shows nothing. Its children still show.
type Blank struct{}

// Emit gives out nothing.
func (Blank) Emit(scenegraph.Node, *Emitter) {}

// Preparer is a [Content] that works on many nodes at once. It must be comparable, as a pointer is.
type Preparer interface {
	Content
	// Prepare is told all the nodes for which Emit is about to be called, once each and in that
	// order, but for those that [Emitter.QuadsAcross] draws. The slice lasts until the last of these
	// calls. Blend is that between steps. What Emit must not do, Prepare must not either.
	Prepare(nodes []scenegraph.Node, blend float32)
}

// SetContent has n show what c emits, in place of its quad or its triangles. With nil it shows
// those again. The node needs bounds that hold all the pieces: see [scenegraph.Graph.SetBounds].
//
// Snapshots and clones refer to the same c, and copy nothing inside it. Files leave it out.
func (s *Scene) SetContent(n scenegraph.Node, c Content) {
	s.edit("SetContent", n)
	if _, prepares := c.(Preparer); prepares && !reflect.ValueOf(c).Comparable() {
		panic(fmt.Sprintf("render: SetContent: a Preparer must be comparable, and %T is not: pass a pointer", c))
	}
	s.setContent(n, c)
}

// Content returns what [Scene.SetContent] set, or nil.
func (s *Scene) Content(n scenegraph.Node) Content {
	s.live("Content", n)
	return s.contents.of(n)
}

// setContent needs a node that has a style.
func (s *Scene) setContent(n scenegraph.Node, c Content) {
	if c != nil || s.contents.of(n) != nil {
		*s.contents.change(n, &noEntry.value) = c
		s.damage.touch(s, idOf(n))
	}
}

// forgetContents lets go of those whose nodes came and went since the last sync, of which a watcher tells nothing.
func (s *Scene) forgetContents() {
	for id := s.restyled.Next(0); id >= 0 && id < len(s.contents.pages)*nodesInPage; id = s.restyled.Next(id + 1) {
		if page := s.contents.pageOrNil(id / nodesInPage); page != nil {
			if own := &page.entries[id%nodesInPage]; own.value != nil && !s.graph.Alive(own.node) {
				*own, page.version = entry[Content]{}, 0
			}
		}
	}
}

// contents holds the nodes' contents.
type contents struct{ paged[Content] }

func (t *contents) of(n scenegraph.Node) Content { return *t.find(n, &noEntry.value) }

var noEntry entry[Content]

// ofID returns an entry that must not be changed. The scene must be in sync.
func (t *contents) ofID(id slot.ID) *entry[Content] {
	if page := t.pageOrNil(int(uint32(id) / nodesInPage)); page != nil {
		return &page.entries[uint32(id)%nodesInPage]
	}
	return &noEntry
}

func (s *Scene) hasContent(at slot.Slot) bool {
	return s.materials.list[s.paints[s.nodes.ID(at)].Material].content
}

// asksContent reports whether the content in a slot, which culling has kept, may show in the emitter's part of the screen.
func (s *Scene) asksContent(at slot.Slot) bool { return s.emitter.asksAll || s.touchesScissor(at) }

func (s *Scene) touchesScissor(at slot.Slot) bool {
	h := s.inherited.at(s.nodes.ID(at))
	l := s.lensOf(h.space)
	if h.clip == slot.None && l.view.Upright && !l.anchored {
		return true
	}
	var quad draw.Quad
	s.placeQuad(&quad, l, at)
	clip := s.placeClip(h.clip)
	scissor := s.clips.list[clip].Scissor.Intersect(s.emitter.screen)
	return !scissor.Empty() && quad.Touches(&scissor)
}

// beginContents readies the emitter for a part of the screen, and tells each Preparer which of
// s.slots it is about to be asked for. The pieces go to sink, or with nil to the mesh writer. Defer endContents.
func (s *Scene) beginContents(screen affine.Rect, sink pieceSink) {
	s.openEmitter(screen, sink)
	s.prepareCrowds()
}

// openEmitter is the part of beginContents for which the slots need not be in order yet.
func (s *Scene) openEmitter(screen affine.Rect, sink pieceSink) {
	world := &s.view.world
	s.emitter = Emitter{scene: s, screen: screen, sink: sink, asksAll: world.view.Upright && !world.anchored && !s.uses(emittingInClip)}
	s.emitting = true
	if s.uses(preparing) {
		s.markCrowds()
	}
}

func (s *Scene) endContents() {
	s.emitter, s.emitting = Emitter{}, false
	if !s.uses(emitting) {
		return
	}
	s.writer, s.piece = meshWriter{}, Item{}
	s.crowds.clear()
	if !s.nodes.Idle() {
		panic("render: a Content has edited the graph, which it may only read")
	}
}

// emit asks the content in a slot for its pieces, if they may show.
func (s *Scene) emit(at slot.Slot) {
	if s.asksContent(at) {
		id := s.view.tiles.IDs[at]
		paint, own := &s.paints[id], s.contents.ofID(id)
		s.emitter.material = &s.materials.list[paint.Material]
		s.emitter.begin(at, paint.Color)
		own.value.Emit(own.node, &s.emitter)
		s.emitter.flush()
	}
}
