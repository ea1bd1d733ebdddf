package model

import "github.com/downhill/downhill/render"

// Slot is a place on a bone that shows one of its displays.
type Slot struct {
	Name    string
	Bone    int
	Display int // negative for none; past the end of a skin's list for the last
	Color   Color
	Alpha   float32 // multiplies Color's
	Blend   render.BlendMode
	zIndex  float32
	place   int // in Armature.Order
}

// Color holds the multipliers of red, green, blue and alpha.
type Color [4]float32

func (a *armatureReader) readSlots(list value) {
	a.spend(list, list.Len(), 256)
	for _, v := range list.Items() {
		name := v.Get("name").Text("")
		if name == "" {
			v.Fail(`it has no "name"`)
		}
		if !a.slots.add(v, name) {
			continue
		}
		if !v.Get("parent").Exists() {
			v.Fail(`it has no "parent" bone`)
		}
		warnOfUserData(v)
		if clip := a.readClip(v.Get("actions")); clip != "" {
			a.slotClips[len(a.Slots)] = clip
		}
		a.Slots = append(a.Slots, Slot{
			Name: name, Bone: a.needBone(v.Get("parent")), Display: v.Get("displayIndex").Int(0),
			Color: readColor(v.Get("color")), Alpha: v.Get("alpha").Float(1),
			Blend: readBlendMode(v.Get("blendMode")), zIndex: v.Get("zIndex").Float(0),
		})
	}
	a.Order = sortByZIndex(inOrder(len(a.Slots)), func(slot int) float32 { return a.Slots[slot].zIndex })
	for place, slot := range a.Order {
		a.Slots[slot].place = place
	}
}

func readColor(v value) (color Color) {
	for i, key := range [...]string{"rM", "gM", "bM", "aM"} {
		color[i] = float32(v.Get(key).Number(100) / 100)
	}
	for _, key := range [...]string{"rO", "gO", "bO", "aO"} {
		if v.Get(key).Number(0) != 0 {
			v.WarnOnce("left out: colour offsets are not supported; the multipliers apply")
		}
	}
	return color
}

// blendModes is in the order of the format's numbers.
var blendModes = []string{
	"normal", "add", "alpha", "darken", "difference", "erase", "hardlight",
	"invert", "layer", "lighten", "multiply", "overlay", "screen", "subtract",
}

func readBlendMode(v value) render.BlendMode {
	kind := readKind(v, blendModes...)
	if kind < 0 || kind >= len(blendModes) {
		v.Fail("blend mode %d is out of range: there are %d", kind, len(blendModes))
	}
	switch blendModes[kind] {
	case "add":
		return render.BlendAdd
	case "multiply":
		return render.BlendMultiply
	case "screen":
		return render.BlendScreen
	case "erase":
		return render.BlendErase
	case "normal", "layer":
	default:
		v.Warn("left out: the blend mode %q is not supported, so the slot is drawn normally", blendModes[kind])
	}
	return render.BlendNormal
}
