// Package model reads the JSON of DragonBones into plain data: names are resolved
// to indices, indices are checked, and keys hold whole values at known times.
// Where the format's description is silent, it does as the reference runtime does.
package model

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/downhill/downhill/dragonbones/internal/document"
)

// The limits on what a file describes.
const (
	MaxArmatures = 10_000
	MaxBones     = 10_000 // in an armature
	MaxSlots     = 10_000 // in an armature
	MaxFrames    = 1_000_000
	MaxNesting   = 16
	MaxParts     = 65_536 // bones, slots and displays in a figure, nested ones included
	// MaxCost bounds the memory that a file comes to, in bytes, and with it the time.
	MaxCost = 128 << 20
)

// None stands for no bone, slot, display or animation.
const None = -1

type value = document.Value

var quote = document.Quote

// File is a skeleton file.
type File struct {
	Name, Version string
	Armatures     []*Armature
	Atlases       []Atlas // those inside the file itself
	Cost          int     // of [MaxCost]
}

// SpareBytes returns an armature's share of what the file leaves of [MaxCost]. It is at least 1.
func (f *File) SpareBytes(a *Armature) int {
	return max(1, int(int64(MaxCost-f.Cost)*int64(a.Cost)/int64(max(1, f.Cost))))
}

// reader holds what the parts of one file share.
type reader struct {
	cost      int
	armatures names
}

// spend counts memory before it is taken: a few bytes of a file can stand for a great many numbers.
func (r *reader) spend(at value, count, bytesEach int) {
	if count > (MaxCost-r.cost)/max(1, bytesEach) {
		at.Fail("the file's keys, curves and meshes come to more than the limit of %d MiB", MaxCost>>20)
	}
	r.cost += count * bytesEach
}

// Read reads the outermost value of a skeleton file.
func Read(root value) *File {
	checkKind(root)
	f := &File{Name: root.Get("name").Text(""), Version: readVersion(root)}
	if root.Get("isGlobal").Bool(false) {
		root.Get("isGlobal").Warn("ignored: each transform is taken as relative to its parent")
	}
	warnOfUserData(root)
	r := &reader{armatures: names{}}
	var sources []value
	for _, v := range limited(root.Get("armature"), MaxArmatures, "armatures").Items() {
		if r.armatures.add(v, v.Get("name").Text("")) {
			sources = append(sources, v)
		}
	}
	if len(sources) == 0 {
		root.Fail("the file holds no armature")
	}
	rate := readFrameRate(root, 24)
	for _, v := range sources {
		a := r.readArmature(v, rate)
		a.Cost, f.Cost = r.cost-f.Cost, r.cost
		f.Armatures = append(f.Armatures, a)
	}
	checkNesting(f.Armatures, sources)
	for _, v := range limited(root.Get("textureAtlas"), MaxAtlases, "atlases").Items() {
		f.Atlases = append(f.Atlases, ReadAtlas(v))
	}
	return f
}

func checkKind(root value) {
	switch {
	case root.IsObject() && root.Get("armature").Exists():
	case root.IsObject() && root.Get("SubTexture").Exists():
		root.Fail("this is an atlas; give the skeleton, whose name usually ends in _ske.json")
	case root.IsObject() && root.Get("skeleton").Exists() && root.Get("bones").Exists():
		root.Fail("this is a Spine file; export it as DragonBones JSON")
	default:
		root.Fail(`not a DragonBones file: it has no "armature"`)
	}
}

func readVersion(root value) string {
	for _, key := range [...]string{"version", "compatibleVersion"} {
		number, _ := strconv.ParseFloat(strings.TrimSpace(root.Get(key).Text("")), 64)
		if slices.Contains([]float64{4, 4.5, 5, 5.5, 5.6}, number) {
			return root.Get("version").Or(root.Get(key)).Text("")
		}
	}
	version := root.Get("version")
	if !version.Exists() {
		version.Fail(`the file has no "version"; formats 4.5 to 5.6 are read`)
	}
	version.Fail("format %s is not read; export the file in a format from 4.5 to 5.6", quote(version.Text("")))
	return ""
}

func readFrameRate(v value, absent float64) float64 {
	rate := v.Get("frameRate").Number(absent)
	if rate == 0 {
		return 24
	}
	if rate < 0.01 || rate > 10_000 {
		v.Get("frameRate").Fail("%g frames a second is not between 0.01 and 10000", rate)
	}
	return rate
}

// warnOfUserData is for the file, an armature, a bone or a slot.
func warnOfUserData(v value) {
	if data := v.Get("userData"); !data.IsHollow() {
		data.Warn("left out, as in the reference runtime: only events carry data of your own")
	}
}

// limited returns a list unless it is too long.
func limited(list value, most int, what string) value {
	if n := list.Len(); n > most {
		list.Fail("%d %s are more than the limit of %d", n, what, most)
	}
	return list
}

// names numbers the things of one kind.
type names map[string]int

// add reports whether the name is new. Of two things with one name, the first counts.
func (n names) add(v value, name string) bool {
	if _, taken := n[name]; taken {
		v.Warn("left out: an earlier one has the same name")
		return false
	}
	n[name] = len(n)
	return true
}

func (n names) find(name string) int {
	if i, ok := n[name]; ok {
		return i
	}
	return None
}

// nameOrDefault returns the name of a skin or an animation.
func nameOrDefault(v value) string {
	if name := v.Text(""); name != "" {
		return name
	}
	return "default"
}

// readKind returns the number of a kind that is given by its number or by its name in any case.
// The runtime takes an unknown name for the first kind.
func readKind(v value, kinds ...string) int {
	if !v.IsText() {
		return v.Int(0)
	}
	name := strings.ToLower(v.Text(""))
	if number, err := strconv.Atoi(name); err == nil {
		return number
	}
	kind := slices.Index(kinds, name)
	if kind < 0 && name != "" {
		v.Warn("%s is unknown, and taken as %q", quote(name), kinds[0])
	}
	return max(0, kind)
}

// round rounds halves up, as JavaScript does.
func round(x float64) float64 { return math.Floor(x + 0.5) }
