package dragonbones

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones/internal/document"
	"github.com/downhill/downhill/dragonbones/internal/model"
)

// File is a skeleton and its atlases, read and checked. It holds nothing open, and any
// number of goroutines may use it.
type File struct {
	path     string
	size     int // of the JSON that was read
	model    *model.File
	atlases  []Atlas
	regions  map[string]placedRegion
	warnings []Warning

	building sync.Mutex
	rigs     map[rigName]*anim.Rig
}

// Armature describes one figure of a file.
type Armature struct {
	Name string
	// Bones has parents first, and Slots goes from back to front.
	Bones, Slots []string
	Skins        []string
	Animations   []Animation
	// DefaultAnimation is the one that the editor marked, or else the first, or "" if there is none.
	DefaultAnimation string
}

// Animation describes one clip of an armature.
type Animation struct {
	Name string
	// Duration is that of one play, in seconds.
	Duration float32
	// Plays is how often it plays, or 0 if it loops for ever.
	Plays int
	// FadeIn is the fade that its author chose, in seconds, for [anim.Animator.Play].
	FadeIn float32
}

// Warning tells of something in a file that was left out or changed.
type Warning struct {
	// Place is the way to it, such as `armature "hero", slot "cape"`, or "" for the whole file.
	File, Place, Message string
}

// String returns the warning as "file: place: message".
func (w Warning) String() string {
	if w.Place == "" {
		return w.File + ": " + w.Message
	}
	return w.File + ": " + w.Place + ": " + w.Message
}

// Warnings returns what was left out or changed. Past fifty in one JSON file, only the first of each further kind is kept.
func (f *File) Warnings() []Warning { return slices.Clone(f.warnings) }

// Version returns the version of the file's format, such as "5.5".
func (f *File) Version() string { return f.model.Version }

// Armatures describes all armatures, in the file's order. There is at least one.
func (f *File) Armatures() []Armature {
	return collect(f.model.Armatures, describe)
}

// Armature describes the armature of that name; "" is the one with the most bones.
func (f *File) Armature(name string) (Armature, error) {
	i, err := f.findArmature(name)
	if err != nil {
		return Armature{}, err
	}
	return describe(f.model.Armatures[i]), nil
}

func describe(a *model.Armature) Armature {
	described := Armature{
		Name:  a.Name,
		Bones: collect(a.Bones, func(b model.Bone) string { return b.Name }),
		Slots: collect(a.Order, func(slot int) string { return a.Slots[slot].Name }),
		Skins: collect(a.Skins, func(s model.Skin) string { return s.Name }),
		Animations: collect(a.Animations, func(c model.Animation) Animation {
			return Animation{c.Name, c.Seconds(float64(c.Frames)), c.Plays, c.FadeIn}
		}),
	}
	if a.DefaultAnimation != model.None {
		described.DefaultAnimation = a.Animations[a.DefaultAnimation].Name
	}
	return described
}

func (f *File) findArmature(name string) (int, error) {
	armatures := f.model.Armatures
	if name == "" {
		return slices.Index(armatures, slices.MaxFunc(armatures, func(a, b *model.Armature) int { return len(a.Bones) - len(b.Bones) })), nil
	}
	i, err := find("armature", name, collect(armatures, func(a *model.Armature) string { return a.Name }))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", f.path, err)
	}
	return i, nil
}

// find returns the place of a name, or an error that lists the names to choose from.
func find(kind, name string, names []string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("there is no %s %s, nor any other", kind, document.Quote(name))
	}
	return 0, fmt.Errorf("there is no %s %s; choose from %s", kind, document.Quote(name), listNames(names))
}

func listNames(names []string) string {
	const mostNamed = 8
	text := strings.Join(collect(names[:min(len(names), mostNamed)], document.Quote), ", ")
	if len(names) > mostNamed {
		text += fmt.Sprintf(" and %d more", len(names)-mostNamed)
	}
	return text
}

func collect[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
