package dragonbones

import (
	"cmp"
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones/internal/document"
	"github.com/downhill/downhill/dragonbones/internal/model"
	"github.com/downhill/downhill/render"
)

type rigName struct{ armature, skin int }

// Rig returns an armature in its default skin; "" is the one with the most bones. Each call
// with one name gives the same rig. Its images have the names that they have in the atlas,
// and their regions are in pixels. An armature with a surface is refused.
func (f *File) Rig(armature string) (*anim.Rig, error) { return f.RigWithSkin(armature, "") }

// RigWithSkin is [File.Rig] in another skin; "" is the default one. Slots that the skin does not
// name look as in the default skin. The rig is then named "armature/skin".
func (f *File) RigWithSkin(armature, skin string) (*anim.Rig, error) {
	i, err := f.findArmature(armature)
	if err != nil {
		return nil, err
	}
	a := f.model.Armatures[i]
	name := rigName{i, a.DefaultSkin}
	if skin != "" {
		name.skin, err = find("skin", skin, describe(a).Skins)
		if err != nil {
			return nil, fmt.Errorf("%s: armature %s: %w", f.path, document.Quote(a.Name), err)
		}
	}
	f.building.Lock()
	defer f.building.Unlock()
	rig, err := f.rig(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return rig, nil
}

func (f *File) rig(name rigName) (*anim.Rig, error) {
	if rig := f.rigs[name]; rig != nil {
		return rig, nil
	}
	a := f.model.Armatures[name.armature]
	if len(a.Surfaces) > 0 {
		return nil, fmt.Errorf("armature %s: surfaces are not supported, and it has %s", document.Quote(a.Name), listNames(a.Surfaces))
	}
	b := builder{file: f, armature: a, displays: a.Displays(name.skin)}
	data := anim.RigData{
		Name: a.Name, Bones: collect(a.Bones, b.bone), Constraints: collect(a.IKs, b.constraint), MaxTableBytes: f.model.SpareBytes(a),
	}
	if name.skin != a.DefaultSkin {
		data.Name += "/" + a.Skins[name.skin].Name
	}
	for _, slot := range a.Order {
		built, err := b.slot(slot)
		if err != nil {
			return nil, err
		}
		data.Slots = append(data.Slots, built)
	}
	data.Clips = collect(a.Animations, b.clip)
	rig, err := anim.NewRig(data)
	if err != nil {
		return nil, err
	}
	if f.rigs == nil {
		f.rigs = map[rigName]*anim.Rig{}
	}
	f.rigs[name] = rig
	return rig, nil
}

// builder describes an armature in one skin to package anim.
type builder struct {
	file     *File
	armature *model.Armature
	displays [][]model.Display // by slot
}

func (b builder) boneName(bone int) string {
	if bone == model.None {
		return ""
	}
	return b.armature.Bones[bone].Name
}

func (b builder) bone(bone model.Bone) anim.Bone {
	t := bone.Transform
	built := anim.Bone{Name: bone.Name, Parent: b.boneName(bone.Parent), Length: bone.Length, Rest: anim.Transform{
		Position: affine.Vec{X: float32(t.X), Y: float32(t.Y)},
		Scale:    affine.Vec{X: float32(t.ScaleX), Y: float32(t.ScaleY)},
		Rotation: float32(t.Rotation), Skew: float32(t.Skew),
	}}
	if built.Rest.Scale == (affine.Vec{}) {
		// That would count as left out.
		built.Rest.Scale.X = float32(math.Copysign(0, -1))
	}
	for flag, inherited := range map[anim.Ignore]bool{
		anim.IgnorePosition: bone.InheritTranslation, anim.IgnoreRotation: bone.InheritRotation,
		anim.IgnoreScale: bone.InheritScale, anim.IgnoreMirror: bone.InheritReflection,
	} {
		if !inherited {
			built.Ignores |= flag
		}
	}
	return built
}

func (b builder) constraint(ik model.IK) anim.Constraint {
	return anim.Constraint{
		Name: ik.Name, Bone: b.boneName(ik.Bone), Target: b.boneName(ik.Target),
		TwoBones: ik.TwoBones, BendNegative: !ik.BendPositive, Slack: 1 - ik.Weight,
	}
}

// shown applies the runtime's rule that an index past the last display means the last.
func (b builder) shown(slot, display int) int {
	return max(model.None, min(display, len(b.displays[slot])-1))
}

func (b builder) slot(index int) (anim.Slot, error) {
	slot := b.armature.Slots[index]
	built := anim.Slot{
		Name: slot.Name, Bone: b.boneName(slot.Bone), Shown: b.shown(index, slot.Display), Blend: slot.Blend,
		Color: &anim.Color{Tint: render.Tint{R: slot.Color[0], G: slot.Color[1], B: slot.Color[2]}, Alpha: slot.Color[3] * slot.Alpha},
	}
	for _, d := range b.displays[index] {
		image := anim.Image{Name: d.Path, Transform: d.Matrix}
		if d.Matrix == (affine.Matrix{}) { // A rig would take that for the identity.
			image.Transform.A = 1e-20
		}
		var err error
		switch region, found := b.file.regions[d.Path]; {
		case d.Kind == model.Nested:
			image.Rig, image.Clip, err = b.nested(d)
		case d.Kind == model.Image && found:
			var upright affine.Matrix
			image.Bounds, upright = region.Place(d.Pivot)
			image.Transform, image.Region, image.Texture = image.Transform.Mul(upright), region.Box, b.file.atlases[region.atlas].Texture
		case d.Kind == model.Meshed && found && len(d.Mesh.Indices) > 0:
			image.Mesh, image.Region, image.Texture = b.mesh(d.Mesh, region.Region), region.Box, b.file.atlases[region.atlas].Texture
		}
		if err != nil {
			return built, err
		}
		built.Images = append(built.Images, image)
	}
	return built, nil
}

func (b builder) nested(d model.Display) (rig *anim.Rig, clip string, err error) {
	a := b.file.model.Armatures[d.Armature]
	rig, err = b.file.rig(rigName{d.Armature, a.DefaultSkin})
	if err != nil {
		return nil, "", err
	}
	if a.DefaultAnimation != model.None {
		clip = cmp.Or(d.Clip, a.Animations[a.DefaultAnimation].Name)
	}
	if _, ok := rig.Duration(clip); !ok {
		clip = ""
	}
	return rig, clip, nil
}

func (b builder) mesh(m *model.Mesh, region model.Region) *anim.Mesh {
	built := &anim.Mesh{UVs: region.UVs(m.UVs), Indices: m.Indices}
	if len(m.Influences) == 0 {
		built.Points = m.Vertices
		return built
	}
	built.Weights = make([][]anim.Weight, len(m.UVs))
	for _, in := range m.Influences {
		built.Weights[in.Point] = append(built.Weights[in.Point], anim.Weight{Bone: b.boneName(in.Bone), Point: in.Offset, Weight: in.Weight})
	}
	return built
}
