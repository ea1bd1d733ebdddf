package render

import (
	"math/bits"

	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Group is a [Content] for a node whose subtree is to be drawn as one picture, so that it fades, or takes
// a blend mode or a shader, as a whole. The node needs no bounds, and shows nothing of its own:
// to group a sprite or a figure, give it a parent.
//
// [Scene.Quads] gives the subtree a mesh of its own, in one [Custom] at the node's place in the order. So
// layers and sorts beneath the node order only that mesh. All other calls, picking too, see the subtree's
// nodes one by one, as if there were no Group.
type Group struct{}

// Emit emits nothing.
func (Group) Emit(scenegraph.Node, *Emitter) {}

// foldGroups replaces what lies in a Group with its node, in s.runs. The Group whose own mesh is being made is open.
func (s *Scene) foldGroups(open slot.ID) {
	shown := s.emptySlotSet()
	for _, run := range s.runs {
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			at := run.Tile.First() + slot.Slot(bits.TrailingZeros16(lanes))
			group := s.inherited.at(s.nodes.ID(at)).group
			for ; group != slot.None && group != open && s.nodes.Slot(group) >= s.view.subtree.Start; group = s.inherited.at(s.nodes.Parent(group)).group {
				at = s.nodes.Slot(group)
			}
			if s.nodes.ID(at) != open {
				shown.Add(int(at))
			}
		}
	}
	s.runs = s.runs[:0]
	for at := shown.Next(0); at >= 0; at = shown.Next(at + 1) {
		s.appendToRuns(slot.Slot(at))
	}
}

// appendToRuns adds a slot that follows all in s.runs.
func (s *Scene) appendToRuns(at slot.Slot) {
	if last := len(s.runs) - 1; last < 0 || s.runs[last].Tile != at.Tile() {
		s.runs = append(s.runs, draw.Run{Tile: at.Tile()})
	}
	s.runs[len(s.runs)-1].Lanes |= 1 << (at & 15)
}

// fillGroups makes the meshes of the Groups in a mesh.
func (s *Scene) fillGroups(mesh *Mesh, camera Camera) {
	filled := 0
	for i := range mesh.Customs {
		custom := &mesh.Customs[i]
		id := idOf(custom.Node)
		if s.inherited.at(id).group != id {
			continue
		}
		if filled == len(mesh.groups) {
			mesh.groups = append(mesh.groups, new(Mesh))
		}
		custom.Group, custom.Tint, camera.Only = mesh.groups[filled], white, custom.Node
		filled++
		if style := s.styles.of(custom.Node); style.OwnColored {
			custom.Tint = style.OwnTint
		}
		s.writeMesh(custom.Group, camera, id)
		s.fillGroups(custom.Group, camera)
		custom.Group.unfade(s.inherited.at(id).alpha)
	}
}

// unfade divides an alpha out of the colours. What rounding has lost is less than shows once their picture is faded again.
func (m *Mesh) unfade(alpha float32) {
	faded := uint32(premultiplied(white, alpha).A)
	if faded == 0 || faded == 255 {
		return
	}
	var raised [256]uint8
	for channel := range uint32(len(raised)) {
		raised[channel] = uint8(min((channel*255+faded/2)/faded, 255))
	}
	for i := range m.Vertices {
		c := &m.Vertices[i].Color
		c.R, c.G, c.B, c.A = raised[c.R], raised[c.G], raised[c.B], raised[c.A]
	}
	for i := range m.Customs {
		m.Customs[i].Alpha /= alpha
	}
}
