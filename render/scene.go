package render

import (
	"fmt"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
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
	nodes      store.View
	watcher    *scenegraph.Watcher
	hearsMoves bool
	styles     *scenegraph.Column[ownStyle]

	// These are by ID, because slots move.
	inherited []inherited
	paints    []kernel.Paint
	restyled  bitset.Set

	layered, clipped int   // nodes that inherit a layer or a clip
	deepest          int32 // no node has ever lain deeper

	sorting sorting
	motion  motion
	damage  damage

	// These are rebuilt by each call, and kept for their memory.
	view     view
	clips    clips
	runs     []kernel.Run
	slots    []slot.Slot
	slotSet  bitset.Set
	arranger arranger
	polygon  polygon
}

// NewScene returns a scene in which every node of g has the default [Style]. It lives
// as long as g, unless it is closed.
func NewScene(g *scenegraph.Graph) *Scene {
	s := &Scene{graph: g, nodes: store.ViewOf(g), watcher: scenegraph.NewTreeWatcher(g), styles: scenegraph.NewColumn[ownStyle](g)}
	s.motion.blend = 1
	s.sorting.parents = map[slot.ID]*siblings{}
	s.grow()
	s.inherited[slot.None] = inherited{tint: white, alpha: 1}
	return s
}

// Close frees the scene's memory, and leaves the graph as it is. The Scene must not
// be used afterwards.
func (s *Scene) Close() {
	if s.graph != nil {
		s.watcher.Close()
		s.styles.Close()
		*s = Scene{}
	}
}

// sync updates the graph, and tells each part of the scene what has changed.
func (s *Scene) sync(call string) {
	s.checkOpen(call)
	s.graph.Update()
	changes := s.watcher.Changes()
	s.grow()
	s.inherit(&changes)
	s.noteOrder(&changes)
	s.noteMotion(&changes)
	s.noteDamage(&changes)
	if len(s.sorting.parents) > 0 {
		s.hearMoves()
	}
}

// hearMoves starts the lists of what moved, which only sorting, interpolation and damage
// need, so that other scenes do not pay for them. The scene must be in sync.
func (s *Scene) hearMoves() {
	if !s.hearsMoves {
		s.watcher.Close()
		s.watcher, s.hearsMoves = scenegraph.NewWatcher(s.graph), true
		s.watcher.Changes()
	}
}

// grow makes room for every ID in use.
func (s *Scene) grow() {
	if ids := s.nodes.IDLimit(); ids > len(s.inherited) {
		ids += ids / 4
		s.inherited = grow.Exactly(s.inherited, ids)
		s.paints = grow.Exactly(s.paints, ids)
		s.restyled.Resize(ids)
	}
}

// fit gives a slice that is made on first use room for every ID.
func fit[T any](s *Scene, byID *[]T) {
	if len(*byID) != len(s.inherited) {
		*byID = grow.Exactly(*byID, len(s.inherited))
	}
}

// emptySlotSet returns the scene's scratch set, with room for every slot.
func (s *Scene) emptySlotSet() *bitset.Set {
	s.slotSet.Clear()
	s.slotSet.Resize(s.nodes.SlotLimit())
	return &s.slotSet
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
	if s.checkOpen(call); !s.graph.Alive(n) {
		panic(fmt.Sprintf("render: %s: node %v is dead", call, n))
	}
	return idOf(n)
}

func (s *Scene) checkOpen(call string) {
	if s.graph == nil {
		panic("render: " + call + ": the Scene is closed, or was not made by NewScene")
	}
}
