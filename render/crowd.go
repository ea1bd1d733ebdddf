package render

import (
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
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
	placed []draw.Placed // only for a mesh
}

// crowdMark is the same for nodes that can be drawn together.
type crowdMark struct {
	crowd    int32 // its place in the list, or noCrowd
	material uint32
}

const noCrowd = -1

type crowd struct {
	content Preparer
	nodes   []scenegraph.Node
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
	added.content, added.nodes = c, added.nodes[:0]
	return len(t.list) - 1
}

func (t *crowds) clear() {
	for i := range t.list {
		t.list[i].content = nil
	}
	t.list = t.list[:0]
	clear(t.places)
}

// contentBits compares faster than a Content does, and never panics. Equal contents may differ in it.
type contentBits struct{ kind, value uintptr }

// markCrowds finds out which of s.slots belong to which Preparer.
func (s *Scene) markCrowds() {
	t, writes := &s.crowds, s.emitter.sink == nil
	t.marks = grow.Scratch(t.marks, s.nodes.SlotLimit())
	if writes {
		t.placed = grow.Scratch(t.placed, len(t.marks))
	}
	var last contentBits
	its, marks, ids, pages := int32(noCrowd), t.marks, s.view.tiles.IDs, s.contents.pages
	for _, at := range s.slots {
		id, mark := uint(ids[at]), &marks[at]
		mark.crowd = noCrowd
		if id/nodesInPage >= uint(len(pages)) || pages[id/nodesInPage] == nil {
			continue
		}
		content := &pages[id/nodesInPage].entries[id%nodesInPage].value
		if *content == nil || !s.asksContent(at) {
			continue
		}
		if bits := *(*contentBits)(unsafe.Pointer(content)); bits != last {
			last, its = bits, noCrowd
			if preparer, ok := (*content).(Preparer); ok {
				its = int32(t.placeOf(preparer))
			}
		}
		paint := &s.paints[id]
		mark.crowd, mark.material = its, paint.Material
		if writes {
			placed := &t.placed[at]
			s.view.tiles.Worlds[at>>4].CopyTo(&placed.World, int(at))
			placed.Color = paint.Color
		}
	}
}

// prepareCrowds tells each Preparer its nodes, in the order of s.slots.
func (s *Scene) prepareCrowds() {
	t := &s.crowds
	if len(t.list) == 0 {
		return
	}
	for slots := s.slots; len(slots) > 0; {
		place := t.marks[slots[0]].crowd
		if place == noCrowd {
			slots = slots[1:]
			continue
		}
		nodes := t.list[place].nodes
		for ; len(slots) > 0 && t.marks[slots[0]].crowd == place; slots = slots[1:] {
			nodes = append(nodes, scenegraph.Node(s.nodes.Handle(s.nodes.ID(slots[0]))))
		}
		t.list[place].nodes = nodes
	}
	for _, crowd := range t.list {
		crowd.content.Prepare(crowd.nodes, s.emitter.Blend())
	}
}

// addPrepared emits nodes for as long as they are marked like the first, and returns how many.
func (w *meshWriter) addPrepared(slots []slot.Slot) (done int) {
	const ahead = draw.CrowdLanes
	s, t := w.scene, &w.scene.crowds
	mark := t.marks[slots[0]]
	content, e := t.list[mark.crowd].content, &s.emitter
	for fetched := ahead; done < len(slots) && t.marks[slots[done]] == mark; done += w.served {
		if done+ahead >= fetched && fetched < len(slots) {
			draw.Fetch(s.nodes.Kernel(), t.placed, slots[fetched:min(fetched+ahead, len(slots))])
			fetched += ahead
		}
		at := slots[done]
		w.coming, w.served = slots[done:], 1
		e.begin(at, w.material, t.placed[at].Color)
		content.Emit(s.node(s.nodes.ID(at)), e)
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
	for most := min(following, len(w.coming)-1, draw.CrowdLanes-1-first); served <= most && marks[w.coming[served]] == marks[e.at]; {
		served++
	}
	if served == 1 {
		return false
	}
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
