package model

import (
	"maps"
	"slices"
)

// slotMesh is a mesh in one of the slots that have it.
type slotMesh struct {
	slot int
	mesh *Mesh
}

// deformation is a timeline whose names have been looked up.
type deformation struct {
	source value
	slotMesh
	name meshName // without its slot
}

// readDeformations follows the runtime, which tells an animation's deformations apart by the name
// of their mesh alone. Of several with one name it keeps the hindmost slot's up to date, and
// reshapes the others only when it has another cause to: when they appear, or when their bones move.
func (a *animationReader) readDeformations(list value) {
	var found []deformation
	hindmost := map[meshName]int{}
	for _, timeline := range list.Items() {
		a.spend(timeline, 1, keyCost)
		if d, ok := a.findDeformation(timeline); ok {
			if slot, seen := hindmost[d.name]; !seen || a.Slots[d.slot].place < a.Slots[slot].place {
				hindmost[d.name] = d.slot
			}
			found = append(found, d)
		}
	}
	for _, d := range found {
		if first := hindmost[d.name]; d.slot != first && a.shownAtRest[d.slotMesh] && len(d.mesh.Influences) == 0 {
			d.source.Warn("left out for the slot %s, as in the reference runtime: the slot %s deforms a mesh of the same name; rename one",
				quote(a.Slots[d.slot].Name), quote(a.Slots[first].Name))
			continue
		}
		a.deform(d.source, d.slot, d.mesh)
	}
}

func (a *animationReader) findDeformation(timeline value) (deformation, bool) {
	slot, ok := findOrWarn(a.slots, timeline.Get("slot"), "slot")
	if !ok {
		return deformation{}, false
	}
	skin, name := nameOrDefault(timeline.Get("skin")), timeline.Get("name").Text("")
	mesh := a.meshes[meshName{a.skins.find(skin), slot, name}]
	if mesh == nil {
		timeline.Warn("left out: the slot %s has no mesh %s in the skin %s", quote(a.Slots[slot].Name), quote(name), quote(skin))
	}
	return deformation{timeline, slotMesh{slot, mesh}, meshName{a.skins.find(skin), None, name}}, mesh != nil && timeline.Get("frame").Len() > 0
}

// readNamedDeform reads a deformation that names only its mesh, and so applies in every slot that has one of that name.
func (a *animationReader) readNamedDeform(timeline value) {
	slots := a.meshSlots[timeline.Get("name").Text("")]
	if len(slots) == 0 {
		timeline.Warn("left out: there is no mesh %s", quote(timeline.Get("name").Text("")))
	}
	for _, slot := range slices.Sorted(maps.Keys(slots)) {
		a.spend(timeline, timeline.Size(), 8)
		a.deform(timeline, slot, slots[slot])
	}
}

func (a *animationReader) deform(timeline value, slot int, mesh *Mesh) {
	a.set(Deform, slot, mesh, a.readTrack(timeline, timeline.Get("frame"), channel{
		width: mesh.width(), extra: mesh.borrowers * (keyCost + 4*mesh.width()),
		read: func(frame value, _ int) []float32 { return mesh.readDeformation(frame) },
	}))
}
