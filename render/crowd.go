package render

import (
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// crowds sorts the nodes in view by their Preparers.
type crowds struct {
	list   []crowd // those beyond its length keep their memory for the next
	places map[Preparer]int

	// These are by slot, and count for the slots in view. They are filled in tree order, so that a
	// sorted crowd, which lies scattered in memory, has little to read.
	marks  []crowdMark
	placed []draw.Placed // with worlds only for a mesh
	tile   slot.Tile     // the last that has been placed
}

type crowdMark struct {
	crowdKind
	node scenegraph.Node
}

// crowdKind is the same for nodes that can be drawn together.
type crowdKind struct {
	crowd    int32 // its place in the list, or noCrowd
	material uint32
}

const noCrowd = -1

type crowd struct {
	content     Preparer
	nodes       []scenegraph.Node // of which the first are taken
	room, taken int
}

// placeOf returns the place of a Preparer in the list, to which it adds a new one.
func (t *crowds) placeOf(c Preparer) int {
	// Among a few, comparing is faster than hashing.
	const few = 8
	for i := range t.list[:min(len(t.list), few)] {
		if t.list[i].content == c {
			return i
		}
	}
	if len(t.list) >= few {
		if place, known := t.places[c]; known {
			return place
		}
		if t.places == nil {
			t.places = map[Preparer]int{}
		}
		t.places[c] = len(t.list)
	}
	if len(t.list) == cap(t.list) {
		t.list = append(t.list, crowd{})
	} else {
		t.list = t.list[:len(t.list)+1]
	}
	added := &t.list[len(t.list)-1]
	added.content, added.room, added.taken = c, 0, 0
	return len(t.list) - 1
}

func (t *crowds) clear() {
	for i := range t.list {
		t.list[i].content = nil
	}
	t.list = t.list[:0]
	clear(t.places)
}

// markCrowds finds out which of s.slots belong to which Preparer.
func (s *Scene) markCrowds() {
	t := &s.crowds
	t.marks, t.placed = grow.Scratch(t.marks, s.nodes.SlotLimit()), grow.Scratch(t.placed, s.nodes.SlotLimit())
	t.tile = -1
	for slots := s.slots; len(slots) > 0; {
		preparer, ok := s.contents.ofID(s.nodes.ID(slots[0])).value.(Preparer)
		alike := s.markAlike(slots)
		if ok {
			s.joinCrowd(preparer, slots[:alike])
		}
		slots = slots[alike:]
	}
}

// contentBits compares faster than a Content does, and never panics. Equal contents may differ in it.
type contentBits struct{ kind, value uintptr }

func bitsOf(c *Content) contentBits { return *(*contentBits)(unsafe.Pointer(c)) }

// markAlike marks slots, as in no crowd yet, for as long as they have the content of the first, and returns how many.
func (s *Scene) markAlike(slots []slot.Slot) int {
	ids, paints, marks, contents := s.view.tiles.IDs, s.paints, s.crowds.marks, s.contents
	first, placed := bitsOf(&contents.ofID(ids[slots[0]]).value), s.crowds.placed[:len(marks)]
	for i, at := range slots {
		id, mark := ids[at], &marks[at]
		own := contents.ofID(id)
		if bitsOf(&own.value) != first {
			return i
		}
		mark.crowd = noCrowd
		if own.value != nil {
			mark.material, mark.node, placed[at].Color = paints[id].Material, own.node, paints[id].Color
		}
	}
	return len(slots)
}

func (s *Scene) joinCrowd(preparer Preparer, slots []slot.Slot) {
	t, place := &s.crowds, int32(noCrowd)
	for _, at := range slots {
		if !s.asksContent(at) {
			continue
		}
		if place == noCrowd {
			place = int32(t.placeOf(preparer))
			t.list[place].room += len(slots)
		}
		t.marks[at].crowd = place
		if tile := at.Tile(); tile != t.tile && s.emitter.sink == nil {
			t.tile = tile
			draw.PlaceTile(s.nodes.Kernel(), (*[kernel.Lanes]draw.Placed)(t.placed[tile.First():]), &s.view.tiles.Worlds[tile])
		}
	}
}

// prepareCrowds tells each Preparer its nodes, in the order of s.slots.
func (s *Scene) prepareCrowds() {
	t := &s.crowds
	if len(t.list) == 0 {
		return
	}
	for i := range t.list {
		t.list[i].nodes = grow.Scratch(t.list[i].nodes, t.list[i].room)
	}
	for slots := s.slots; len(slots) > 0; {
		if place := t.marks[slots[0]].crowd; place == noCrowd {
			slots = slots[1:]
		} else {
			slots = t.list[place].take(slots, t.marks)
		}
	}
	for _, crowd := range t.list {
		crowd.content.Prepare(crowd.nodes[:crowd.taken], s.emitter.Blend())
	}
}

// take lists the nodes of slots for as long as they are the crowd's, as the first is, and returns the rest.
func (c *crowd) take(slots []slot.Slot, marks []crowdMark) []slot.Slot {
	room, place := c.nodes[c.taken:], marks[slots[0]].crowd
	n := 0
	for ; n < len(room) && n < len(slots) && marks[slots[n]].crowd == place; n++ {
		room[n] = marks[slots[n]].node
	}
	c.taken += n
	return slots[n:]
}

// addPrepared emits nodes for as long as they are marked like the first, and returns how many.
func (w *meshWriter) addPrepared(slots []slot.Slot) (done int) {
	const ahead = draw.CrowdLanes
	s, t := w.scene, &w.scene.crowds
	mark := t.marks[slots[0]].crowdKind
	content, e := t.list[mark.crowd].content, &s.emitter
	for fetched := ahead; done < len(slots) && t.marks[slots[done]].crowdKind == mark; done += w.served {
		if done+ahead >= fetched && fetched < len(slots) {
			next := slots[fetched:min(fetched+ahead, len(slots))]
			draw.Fetch(s.nodes.Kernel(), t.marks, next)
			draw.Fetch(s.nodes.Kernel(), t.placed, next)
			fetched += ahead
		}
		at := slots[done]
		w.coming, w.served = slots[done:], 1
		e.begin(at, w.material, t.placed[at].Color)
		content.Emit(t.marks[at].node, e)
		e.flush()
	}
	w.coming = nil
	return done
}

// addAcross draws the node at hand and some that follow it, if they are alike enough, and reports whether it has.
func (w *meshWriter) addAcross(e *Emitter, p *Pieces, following int) bool {
	lanes, crowd, marks := &p.Lanes, &w.crowd, w.scene.crowds.marks
	if len(lanes.Numbers) == 0 || lanes.Width%draw.CrowdLanes != 0 || lanes.Lane < 0 || len(p.Colors)+len(p.Positions) > 0 ||
		e.colored || e.transformed || w.lens.anchored {
		return false
	}
	first, served := lanes.Lane%draw.CrowdLanes, 1
	for most := min(following, len(w.coming)-1, draw.CrowdLanes-1-first); served <= most && marks[w.coming[served]].crowdKind == marks[e.at].crowdKind; {
		served++
	}
	if served == 1 {
		return false
	}
	e.flush()
	p.fill(&w.pieces)
	w.pieces.SetLanes(lanes.Numbers, lanes.Width, lanes.Lane-first)
	crowd.Placed, crowd.Start, crowd.End, w.served = w.scene.crowds.placed, first, first+served, served
	for i, at := range w.coming[:served] {
		crowd.Slots[first+i] = at
	}
	w.beginPieces(e, 4*p.Count*(served+1))
	w.endQuads(draw.QuadsOfCrowd(w.scene.nodes.Kernel(), w.room(), &w.pieces, crowd))
	return true
}
