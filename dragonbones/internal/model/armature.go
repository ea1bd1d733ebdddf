package model

import (
	"slices"
	"strings"
)

// Armature is one figure.
type Armature struct {
	Name       string
	Bones      []Bone // parents first
	IKs        []IK   // in the order in which they apply
	Slots      []Slot
	Order      []int // the slots at rest, from back to front
	Skins      []Skin
	Animations []Animation
	// DefaultSkin and DefaultAnimation are None only if there is none to choose.
	DefaultSkin, DefaultAnimation int
	// Surfaces names the bones that bend what they carry, which no rig can do.
	Surfaces []string
	// Cost is its part of [File.Cost].
	Cost int
}

// Bone is a bone at rest.
type Bone struct {
	Name          string
	Parent        int
	Transform     Transform
	Length, Alpha float32

	InheritTranslation, InheritRotation, InheritScale, InheritReflection bool
}

// IK turns Bone, and with TwoBones its parent too, toward Target.
type IK struct {
	Name                   string
	Bone, Target           int
	TwoBones, BendPositive bool
	Weight                 float32
}

// armatureReader holds the names within one armature.
type armatureReader struct {
	*reader
	*Armature
	frameRate                            float64
	bones, iks, slots, skins, animations names
	listedBones                          []int // the bone at each place of the file's list, by which weights name it
	meshes                               map[meshName]*Mesh
	meshSlots                            map[string]map[int]*Mesh // by a mesh's name and its slot
	shownAtRest                          map[slotMesh]bool
	slotClips                            map[int]string // what a slot's first armature plays
}

func (r *reader) readArmature(v value, frameRate float64) *Armature {
	a := &armatureReader{
		reader:    r,
		Armature:  &Armature{Name: v.Get("name").Text(""), DefaultSkin: None, DefaultAnimation: None},
		frameRate: readFrameRate(v, frameRate),
		bones:     names{}, iks: names{}, slots: names{}, skins: names{}, animations: names{},
		meshes: map[meshName]*Mesh{}, meshSlots: map[string]map[int]*Mesh{}, shownAtRest: map[slotMesh]bool{}, slotClips: map[int]string{},
	}
	warnOfUserData(v)
	sources := a.readBones(limited(v.Get("bone"), MaxBones, "bones"))
	a.readIKs(limited(v.Get("ik"), MaxBones, "constraints"))
	a.sortBones(sources)
	a.readSlots(limited(v.Get("slot"), MaxSlots, "slots"))
	a.readSkins(v.Get("skin"))
	for _, path := range v.Get("path").Items() {
		path.Warn("left out: path constraints are not supported, so its bones keep their own keys")
	}
	for _, animation := range v.Get("animation").Items() {
		if name := nameOrDefault(animation.Get("name")); a.animations.add(animation, name) {
			a.Animations = append(a.Animations, a.readAnimation(animation, name))
			a.DefaultAnimation = 0
		}
	}
	for _, action := range a.readActions(v.Get("defaultActions"), Action{Kind: Play, Bone: None, Slot: None}) {
		if i := a.animations.find(action.Name); action.Kind == Play && i != None {
			a.DefaultAnimation = i
		}
	}
	return a.Armature
}

// readBones returns the source of each bone.
func (a *armatureReader) readBones(list value) (sources []value) {
	a.spend(list, list.Len(), 256)
	for _, v := range list.Items() {
		name := v.Get("name").Text("")
		if name == "" {
			v.Fail(`it has no "name"`)
		}
		isNew := a.bones.add(v, name)
		a.listedBones = append(a.listedBones, a.bones[name])
		if !isNew {
			continue
		}
		if readKind(v.Get("type"), "bone", "surface") != 0 {
			a.Surfaces = append(a.Surfaces, name)
		}
		warnOfUserData(v)
		sources = append(sources, v)
		a.Bones = append(a.Bones, Bone{
			Name: name, Parent: None, Transform: readTransform(v.Get("transform")),
			Length: v.Get("length").Float(0), Alpha: v.Get("alpha").Float(1),
			InheritTranslation: v.Get("inheritTranslation").Bool(true),
			InheritRotation:    v.Get("inheritRotation").Bool(true),
			InheritScale:       v.Get("inheritScale").Bool(true),
			InheritReflection:  v.Get("inheritReflection").Bool(true),
		})
	}
	for i, v := range sources {
		if parent := v.Get("parent"); parent.Text("") != "" {
			a.Bones[i].Parent = a.needBone(parent)
		}
	}
	return sources
}

func (a *armatureReader) needBone(name value) int {
	bone := a.bones.find(name.Text(""))
	if bone == None {
		name.Fail("there is no bone %s", quote(name.Text("")))
	}
	return bone
}

// findOrWarn returns what a name stands for. The runtime passes over what names nothing, and editors leave such things behind.
func findOrWarn(among names, name value, kind string) (int, bool) {
	i := among.find(name.Text(""))
	if i == None {
		name.Warn("left out: there is no %s %s", kind, quote(name.Text("")))
	}
	return i, i != None
}

func (a *armatureReader) readIKs(list value) {
	a.spend(list, list.Len(), 128)
	for _, v := range list.Items() {
		bone, hasBone := findOrWarn(a.bones, v.Get("bone"), "bone")
		target, hasTarget := findOrWarn(a.bones, v.Get("target"), "bone")
		name := v.Get("name").Text("")
		if !hasBone || !hasTarget || !a.iks.add(v, name) {
			continue
		}
		chain := v.Get("chain").Int(0)
		if chain > 1 {
			v.Get("chain").Warn("only two of the chain's %d bones turn", chain+1)
		}
		a.IKs = append(a.IKs, IK{
			Name: name, Bone: bone, Target: target, TwoBones: chain > 0 && a.Bones[bone].Parent != None,
			BendPositive: v.Get("bendPositive").Bool(true), Weight: v.Get("weight").Float(1),
		})
	}
}

// firstBone returns the upper one of the bones that a constraint turns.
func (a *Armature) firstBone(ik IK) int {
	if ik.TwoBones {
		return a.Bones[ik.Bone].Parent
	}
	return ik.Bone
}

// sortBones puts each bone after its parent and after the targets that turn it, and renumbers all that names a bone.
func (a *armatureReader) sortBones(sources []value) {
	places := a.placeBones(sources)
	sorted := make([]Bone, len(a.Bones))
	for i, bone := range a.Bones {
		if bone.Parent != None {
			bone.Parent = places[bone.Parent]
		}
		sorted[places[i]], a.bones[bone.Name] = bone, places[i]
	}
	a.Bones = sorted
	for i, bone := range a.listedBones {
		a.listedBones[i] = places[bone]
	}
	for i, ik := range a.IKs {
		a.IKs[i].Bone, a.IKs[i].Target = places[ik.Bone], places[ik.Target]
	}
	slices.SortStableFunc(a.IKs, func(p, q IK) int { return a.firstBone(p) - a.firstBone(q) })
	for i, ik := range a.IKs {
		a.iks[ik.Name] = i
	}
}

func (a *armatureReader) placeBones(sources []value) []int {
	const waiting = -2
	needs := make([][]int, len(a.Bones))
	for i, bone := range a.Bones {
		if bone.Parent != None {
			needs[i] = []int{bone.Parent}
		}
	}
	for _, ik := range a.IKs {
		needs[a.firstBone(ik)] = append(needs[a.firstBone(ik)], ik.Target)
	}
	places, placed := slices.Repeat([]int{None}, len(a.Bones)), 0
	var path []int
	var place func(bone int)
	place = func(bone int) {
		if places[bone] == waiting {
			a.failOnCycle(sources[bone], path[slices.Index(path, bone):])
		}
		if places[bone] != None {
			return
		}
		places[bone], path = waiting, append(path, bone)
		for _, needed := range needs[bone] {
			place(needed)
		}
		places[bone], path = placed, path[:len(path)-1]
		placed++
	}
	for bone := range a.Bones {
		place(bone)
	}
	return places
}

func (a *armatureReader) failOnCycle(at value, cycle []int) {
	const mostShown = 6
	var text strings.Builder
	for i, bone := range cycle {
		next, link := cycle[(i+1)%len(cycle)], " is a child of "
		if a.Bones[bone].Parent != next {
			link = " reaches for "
		}
		if i < mostShown || i == len(cycle)-1 {
			text.WriteString(", " + quote(a.Bones[bone].Name) + link + quote(a.Bones[next].Name))
		} else if i == mostShown {
			text.WriteString(", …")
		}
	}
	at.Fail("the bones form a cycle: %s", text.String()[len(", "):])
}
