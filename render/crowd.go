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

	// runs holds the length of each stretch of nodes of one kind, in drawing order. The mesh writer uses them up.
	runs []int32
	run  int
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
	written     int // of those taken, by the mesh writer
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
	added.content, added.room, added.taken, added.written = c, 0, 0, 0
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
		place := int32(noCrowd)
		if preparer, ok := s.contents.ofID(s.nodes.ID(slots[0])).value.(Preparer); ok {
			place = int32(t.placeOf(preparer))
		}
		alike := slots[:s.markAlike(slots, place)]
		slots = slots[len(alike):]
		if place != noCrowd {
			t.list[place].room += len(alike)
			s.unmarkUnseen(alike)
			s.placeCrowd(alike)
		}
	}
}

// contentBits compares faster than a Content does, and never panics. Equal contents may differ in it.
type contentBits struct{ kind, value uintptr }

func bitsOf(c *Content) contentBits { return *(*contentBits)(unsafe.Pointer(c)) }

// markAlike marks slots for as long as they have the content of the first, and returns how many.
func (s *Scene) markAlike(slots []slot.Slot, crowd int32) int {
	ids, paints, marks, contents := s.view.tiles.IDs, s.paints, s.crowds.marks, s.contents
	first, placed := bitsOf(&contents.ofID(ids[slots[0]]).value), s.crowds.placed[:len(marks)]
	for i, at := range slots {
		id, mark := ids[at], &marks[at]
		own := contents.ofID(id)
		if bitsOf(&own.value) != first {
			return i
		}
		mark.crowd = crowd
		if crowd != noCrowd {
			mark.material, mark.node, placed[at].Color = paints[id].Material, own.node, paints[id].Color
		}
	}
	return len(slots)
}

func (s *Scene) unmarkUnseen(slots []slot.Slot) {
	for i := 0; !s.emitter.asksAll && i < len(slots); i++ {
		if !s.touchesScissor(slots[i]) {
			s.crowds.marks[slots[i]].crowd = noCrowd
		}
	}
}

// placeCrowd takes the worlds that a mesh needs, for which the slots are in tree order.
func (s *Scene) placeCrowd(slots []slot.Slot) {
	t := &s.crowds
	for i := 0; s.emitter.sink == nil && i < len(slots); {
		tile := slots[i].Tile()
		if tile != t.tile {
			t.tile = tile
			draw.PlaceTile(s.nodes.Kernel(), (*[kernel.Lanes]draw.Placed)(t.placed[tile.First():]), &s.view.tiles.Worlds[tile])
		}
		for i < len(slots) && slots[i].Tile() == tile {
			i++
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
	t.runs, t.run = t.runs[:0], 0
	for slots := s.slots; len(slots) > 0; {
		n := 1
		if place := t.marks[slots[0]].crowd; place != noCrowd {
			n = t.list[place].take(slots, t.marks)
			t.runs = append(t.runs, int32(n))
		}
		slots = slots[n:]
	}
	for _, crowd := range t.list {
		if crowd.taken > 0 {
			crowd.content.Prepare(crowd.nodes[:crowd.taken], s.emitter.Blend())
		}
	}
}

// take lists the nodes of slots for as long as they are of the first one's kind, and returns how many.
func (c *crowd) take(slots []slot.Slot, marks []crowdMark) (n int) {
	room, kind := c.nodes[c.taken:], marks[slots[0]].crowdKind
	for ; n < len(room) && n < len(slots) && marks[slots[n]].crowdKind == kind; n++ {
		room[n] = marks[slots[n]].node
	}
	c.taken += n
	return n
}

// addPrepared emits nodes for as long as they are of the first one's kind, and returns how many.
func (w *meshWriter) addPrepared(slots []slot.Slot) int {
	const ahead = draw.CrowdLanes
	s, t := w.scene, &w.scene.crowds
	c, e := &t.list[t.marks[slots[0]].crowd], &s.emitter
	slots = slots[:min(len(slots), int(t.runs[t.run]))]
	t.runs[t.run] -= int32(len(slots))
	t.run += count(t.runs[t.run] == 0)
	nodes := c.nodes[c.written:][:len(slots)]
	c.written += len(slots)
	w.run, w.crowd.Placed, e.material = slots, t.placed, w.material
	for done, fetched := 0, ahead; done < len(slots); done += w.served {
		if done+ahead >= fetched && fetched < len(slots) {
			draw.Fetch(s.nodes.Kernel(), t.placed, slots[fetched:min(fetched+ahead, len(slots))])
			fetched += ahead
		}
		at := slots[done]
		w.done, w.served = done, 1
		e.begin(at, t.placed[at].Color)
		c.content.Emit(nodes[done], e)
		e.flush()
	}
	w.run, w.done = nil, 0
	return len(slots)
}

// addAcross draws the node at hand and some that follow it, if they are alike enough, and reports whether it has.
func (w *meshWriter) addAcross(e *Emitter, p *Pieces, following int) bool {
	lanes, crowd := &p.Lanes, &w.crowd
	if len(lanes.Numbers) == 0 || lanes.Width%draw.CrowdLanes != 0 || lanes.Lane < 0 || len(p.Colors)+len(p.Positions) > 0 ||
		e.colored || e.transformed || w.lens.anchored {
		return false
	}
	first := lanes.Lane % draw.CrowdLanes
	served := 1 + min(following, len(w.run)-w.done-1, draw.CrowdLanes-1-first)
	if served <= 1 {
		return false
	}
	e.flush()
	p.fill(&w.pieces)
	if first > 0 {
		w.pieces.SetLanes(lanes.Numbers, lanes.Width, lanes.Lane-first)
	}
	crowd.Start, crowd.End, w.served = first, first+served, served
	for i, at := range w.run[w.done:][:served] {
		crowd.Slots[first+i] = at
	}
	w.beginPieces(e, 4*p.Count*(served+1))
	w.endQuads(draw.QuadsOfCrowd(w.scene.nodes.Kernel(), w.room(), &w.pieces, crowd))
	return true
}
