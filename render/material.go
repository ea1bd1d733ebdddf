package render

import "github.com/downhill/downhill/internal/slot"

// context is what a node inherits that decides where, and whether, it shows.
type context struct {
	clip   slot.ID // the nearest node, from this one up, that clips
	space  slot.ID // the nearest that is in screen space, or scrolled
	groups uint32
}

// material is all that nodes must share to be drawn by one call of a kernel.
type material struct {
	context
	texture   uint32
	mode      BlendMode
	triangles bool
	content   bool
	blank     bool // the content is a [Blank]
}

// quad reports whether a node shows its own quad.
func (m *material) quad() bool { return !m.triangles && !m.content }

// materials gives each material a number, so that a kernel compares only that. The zero material has 0.
type materials struct {
	list    []material
	numbers map[material]uint32
	latest  uint32
}

func (t *materials) reset() {
	t.list, t.numbers, t.latest = []material{{}}, map[material]uint32{{}: 0}, 0
}

func (t *materials) number(m material) uint32 {
	if t.list[t.latest] != m {
		var known bool
		t.latest, known = t.numbers[m]
		if !known {
			t.latest = uint32(len(t.list))
			t.list, t.numbers[m] = append(t.list, m), t.latest
		}
	}
	return t.latest
}

// outgrown reports whether most numbers must be out of use, as each node has at most two.
func (t *materials) outgrown(ids int) bool { return len(t.list) > 4*ids+256 }

// renumberMaterials forgets the materials that no node has.
func (s *Scene) renumberMaterials() {
	old := s.materials.list
	s.materials.reset()
	for id := range s.paints {
		paint, h := &s.paints[id], s.inherited.at(slot.ID(id))
		if !s.nodes.Has(slot.ID(id)) {
			paint.Material, h.material = 0, 0
			continue
		}
		paint.Material, h.material = s.materials.number(old[paint.Material]), s.materials.number(old[h.material])
	}
	for _, buffer := range s.buffers {
		buffer.refill = true
	}
}
