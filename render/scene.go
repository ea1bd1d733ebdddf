package render

import (
	"fmt"
	"image/color"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Scene holds what a graph's nodes need for drawing besides transforms and bounds.
// Its answers are never stale: each call that needs to updates the graph first.
// It is for one goroutine at a time, even to read. A call with a dead node panics.
type Scene struct {
	graph      *scenegraph.Graph
	nodes      draw.View
	attachment *scenegraph.Attachment
	watcher    *scenegraph.Watcher
	hearsMoves bool
	unreported bool // triangles or a comparator may have been given to a node that is removed before the watcher reports it

	styles    styles
	surfaces  surfaces
	overhangs overhangs
	contents  contents
	emitting  bool // a content may be running

	// These follow from the styles. They are by ID, because slots move.
	inherited sparse[inherited]
	units     []unit
	paints    []draw.Paint
	restyled  bitset.Set
	spaces    bitset.Set // nodes in screen space, or scrolled

	materials materials
	users     [featureCount]int // how many nodes have each feature
	deepest   int32             // no node has ever lain deeper

	sorting sorting
	motion  motion
	damage  damage
	buffers []*Instances

	scratch
}

// scratch is rebuilt by each call, and kept for its memory.
type scratch struct {
	view     view
	clips    clips
	runs     []draw.Run
	slots    []slot.Slot
	slotSet  bitset.Set
	open     []openSpace
	arranger arranger
	polygon  polygon
	writer   meshWriter

	emitter  Emitter
	crowds   crowds
	queue    [queueLength]queuedQuad
	piece    Item
	colors   []color.RGBA
	measured bitset.Set // by slot: the contents that ShownBounds has asked
	probe    probe
	tiles    tilePainter
}

// NewScene returns a scene in which every node of g has the default [Style]. It lives
// as long as g, unless it is closed, and takes part in g's snapshots and in [scenegraph.Graph.Clone].
func NewScene(g *scenegraph.Graph) *Scene {
	s := &Scene{graph: g, nodes: draw.ViewOf(g), watcher: scenegraph.NewTreeWatcher(g)}
	s.motion.blend = 1
	s.sorting.parents = map[slot.ID]*siblings{}
	s.materials.reset()
	s.grow()
	*s.inherited.edit(slot.None) = inherited{tint: white, alpha: 1, color: premultiplied(white, 1)}
	s.attach()
	return s
}

// Close frees the scene's memory, and leaves the graph as it is. The Scene and its
// [Instances] must not be used afterwards.
func (s *Scene) Close() {
	if s.graph == nil {
		return
	}
	for len(s.buffers) > 0 {
		s.buffers[0].Close()
	}
	s.watcher.Close()
	if s.overhangs.watcher != nil {
		s.overhangs.watcher.Close()
	}
	s.attachment.Close()
	s.motion.stop()
	*s = Scene{}
}

// sync updates the graph, and tells each part of the scene what has changed.
func (s *Scene) sync(call string) {
	s.checkOpen(call)
	s.checkNotEmitting(call)
	s.graph.Update()
	changes := s.watcher.Changes()
	s.grow()
	s.forgetContents()
	s.inherit(&changes)
	s.noteOrder(&changes)
	s.noteMotion(&changes)
	s.noteDamage(&changes)
	if s.damage.restoring {
		s.forgetMeasures()
	}
}

// hearMoves starts the lists of what moved, which only damage
// needs, so that other scenes do not pay for them. The scene must be in sync.
func (s *Scene) hearMoves() {
	if !s.hearsMoves {
		s.watcher.Close()
		s.watcher, s.hearsMoves = scenegraph.NewWatcher(s.graph), true
		s.watcher.Changes()
	}
}

// grow makes room for every ID in use.
func (s *Scene) grow() {
	if ids := s.nodes.IDLimit(); ids > len(s.paints) {
		s.resize(ids + ids/4)
	}
}

func (s *Scene) resize(ids int) {
	s.inherited.resize(ids)
	s.units, s.paints = grow.Exactly(s.units, ids), grow.Exactly(s.paints, ids)
	s.restyled.Resize(ids)
	s.spaces.Resize(ids)
	s.overhangs.ids.Resize(ids)
	for _, buffer := range s.buffers {
		buffer.displaced.Resize(ids)
	}
}

// fit gives a slice that is made on first use room for every ID.
func fit[T any](s *Scene, byID *[]T) {
	if len(*byID) != len(s.paints) {
		*byID = grow.Exactly(*byID, len(s.paints))
	}
}

// emptySlotSet returns the scene's scratch set, with room for every slot.
func (s *Scene) emptySlotSet() *bitset.Set {
	s.slotSet.Clear()
	s.slotSet.Resize(s.nodes.SlotLimit())
	return &s.slotSet
}

// eachSubtree visits, in tree order, the slots of the outermost subtrees of the live IDs in a set.
func (s *Scene) eachSubtree(ids *bitset.Set, visit func(kernel.Slice)) {
	if ids.Next(0) < 0 {
		return
	}
	tops := s.emptySlotSet()
	for id := ids.Next(0); id >= 0; id = ids.Next(id + 1) {
		if s.nodes.Has(slot.ID(id)) {
			tops.Add(int(s.nodes.Slot(slot.ID(id))))
		}
	}
	for at := tops.Next(0); at >= 0; {
		start, end := s.nodes.Subtree(s.nodes.ID(slot.Slot(at)))
		visit(kernel.Slice{Start: start, End: end})
		at = tops.Next(int(end))
	}
}

func idOf(n scenegraph.Node) slot.ID { return store.Handle(n).ID() }

func (s *Scene) node(id slot.ID) scenegraph.Node {
	if id == slot.None {
		return scenegraph.Node{}
	}
	return scenegraph.Node(s.nodes.Handle(id))
}

// live returns n's ID, or panics in the name of call.
func (s *Scene) live(call string, n scenegraph.Node) slot.ID {
	s.checkOpen(call)
	if !s.graph.Alive(n) {
		panic(fmt.Sprintf("render: %s: node %v is dead", call, n))
	}
	return idOf(n)
}

func (s *Scene) checkOpen(call string) {
	if s.graph == nil {
		panic("render: " + call + ": the Scene is closed, or was not made by NewScene")
	}
}

func (s *Scene) checkNotEmitting(call string) {
	if s.emitting {
		panic("render: " + call + ": called by a Content, which may only read the graph, styles and contents")
	}
}

// Graph returns the graph that the scene draws.
func (s *Scene) Graph() *scenegraph.Graph { return s.graph }
