package model

import (
	"iter"

	"github.com/downhill/downhill/affine"
)

// Skin says what slots can show.
type Skin struct {
	Name  string
	Slots []SkinSlot // a slot comes at most once
}

// SkinSlot is the displays of one slot.
type SkinSlot struct {
	Slot     int
	Displays []Display
}

// DisplayKind says what a Display is.
type DisplayKind uint8

// The kinds of display.
const (
	Empty DisplayKind = iota
	Image
	Meshed
	Nested
)

// Display is one thing that a slot can show.
type Display struct {
	Kind   DisplayKind
	Path   string // the name in the atlas, or of the armature
	Matrix affine.Matrix

	Pivot affine.Vec // of an Image, as fractions of its untrimmed size

	Mesh    *Mesh
	Deforms bool // whether the keys of Mesh apply

	Armature int
	Clip     string // what the armature plays when it appears; "" for its default
}

// Displays returns what each slot can show in a skin, which has the default skin's for the slots that it does not name.
func (a *Armature) Displays(skin int) [][]Display {
	displays := make([][]Display, len(a.Slots))
	for _, i := range [...]int{a.DefaultSkin, skin} {
		if i != None {
			for _, s := range a.Skins[i].Slots {
				displays[s.Slot] = s.Displays
			}
		}
	}
	return displays
}

// AllDisplays yields the displays of all skins.
func (a *Armature) AllDisplays() iter.Seq[Display] {
	return func(yield func(Display) bool) {
		for _, skin := range a.Skins {
			for _, slot := range skin.Slots {
				for _, d := range slot.Displays {
					if !yield(d) {
						return
					}
				}
			}
		}
	}
}

// meshName finds a mesh. With None for the slot, it is the skin's first of that name.
type meshName struct {
	skin, slot int
	name       string
}

// borrower is a display that shares the mesh of another, which may come later in the file.
type borrower struct {
	source               value
	skin, entry, display int
}

func (a *armatureReader) readSkins(list value) {
	var borrowers []borrower
	for _, v := range list.Items() {
		name := nameOrDefault(v.Get("name"))
		if !a.skins.add(v, name) {
			continue
		}
		a.spend(v, 1, 256)
		if a.DefaultSkin == None || name == "default" {
			a.DefaultSkin = len(a.Skins)
		}
		a.Skins = append(a.Skins, Skin{Name: name})
		borrowers = append(borrowers, a.readSkin(v, len(a.Skins)-1)...)
	}
	for _, b := range borrowers {
		a.lendMesh(b)
	}
	for _, skin := range a.Skins {
		for _, s := range skin.Slots {
			if i := min(a.Slots[s.Slot].Display, len(s.Displays)-1); i >= 0 {
				a.shownAtRest[slotMesh{s.Slot, s.Displays[i].Mesh}] = true
			}
		}
	}
}

func (a *armatureReader) readSkin(v value, index int) (borrowers []borrower) {
	skin, entries := &a.Skins[index], map[int]int{}
	for _, listed := range v.Get("slot").Items() {
		slot, ok := findOrWarn(a.slots, listed.Get("name"), "slot")
		if !ok || listed.Get("display").Len() == 0 {
			continue
		}
		if _, ok := entries[slot]; !ok {
			entries[slot], skin.Slots = len(skin.Slots), append(skin.Slots, SkinSlot{Slot: slot})
		}
		entry := &skin.Slots[entries[slot]]
		for _, source := range listed.Get("display").Items() {
			a.spend(source, 1, 512)
			d := a.readDisplay(source)
			switch {
			case d.Kind == Nested && !source.Get("actions").Exists() && len(entry.Displays) == a.Slots[slot].Display:
				d.Clip = a.slotClips[slot]
			case d.Kind == Meshed && d.Mesh == nil:
				borrowers = append(borrowers, borrower{source, index, entries[slot], len(entry.Displays)})
			case d.Kind == Meshed:
				a.nameMesh(meshName{index, slot, source.Get("name").Text("")}, d.Mesh)
			}
			entry.Displays = append(entry.Displays, d)
		}
	}
	return borrowers
}

func (a *armatureReader) nameMesh(name meshName, mesh *Mesh) {
	for _, name := range [...]meshName{name, {name.skin, None, name.name}} {
		if a.meshes[name] == nil {
			a.meshes[name] = mesh
		}
	}
	if a.meshSlots[name.name] == nil {
		a.meshSlots[name.name] = map[int]*Mesh{}
	}
	if a.meshSlots[name.name][name.slot] == nil {
		a.meshSlots[name.name][name.slot] = mesh
	}
}

func (a *armatureReader) lendMesh(b borrower) {
	entry := a.Skins[b.skin].Slots[b.entry]
	skinName, name := nameOrDefault(b.source.Get("skin")), b.source.Get("share").Text("")
	skin := a.skins.find(skinName)
	mesh := a.meshes[meshName{skin, entry.Slot, name}]
	if mesh == nil {
		mesh = a.meshes[meshName{skin, None, name}]
	}
	if mesh == nil {
		b.source.Get("share").Fail("the skin %s has no mesh %s", quote(skinName), quote(name))
	}
	a.spend(b.source, len(mesh.UVs)+len(mesh.Influences)+len(mesh.Indices)/3, 32)
	entry.Displays[b.display].Mesh = mesh
	mesh.borrowers++
	a.nameMesh(meshName{b.skin, entry.Slot, b.source.Get("name").Text("")}, mesh)
}

func (a *armatureReader) readDisplay(v value) Display {
	if !v.Exists() {
		return Display{}
	}
	d := Display{Path: v.Get("path").Text(""), Matrix: readTransform(v.Get("transform")).Matrix()}
	if d.Path == "" {
		d.Path = v.Get("name").Text("")
	}
	switch kind := readKind(v.Get("type"), "image", "armature", "mesh", "boundingbox", "path"); kind {
	case 0:
		d.Kind, d.Pivot = Image, affine.Vec{X: 0.5, Y: 0.5}
		if pivot := v.Get("pivot"); pivot.Exists() {
			d.Pivot = affine.Vec{X: pivot.Get("x").Float(0), Y: pivot.Get("y").Float(0)}
		}
	case 1:
		d.Armature = a.armatures.find(d.Path)
		if d.Armature == None {
			v.Warn("left out: there is no armature %s", quote(d.Path))
			break
		}
		d.Kind, d.Clip = Nested, a.readClip(v.Get("actions"))
	case 2:
		d.Kind, d.Deforms = Meshed, v.Get("inheritDeform").Or(v.Get("inheritFFD")).Bool(true)
		if v.Get("share").Text("") == "" {
			d.Mesh = a.readMesh(v)
		}
	case 3:
		v.Warn("left out: bounding boxes are not supported")
	case 4:
		v.Warn("left out: paths are not supported")
	default:
		v.Get("type").Fail("display type %d is out of range: there are 5", kind)
	}
	return d
}
