package world

import (
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/examples/game/art"
)

// Wizard is the game's own hero.
var Wizard = Hero{Idle: "idle", Walk: "walk", Arm: "arm", Hand: "hand", Scale: 1, Rig: newRig(anim.RigData{
	Name: "wizard",
	Bones: []anim.Bone{
		bone("root", "", 0, 0), bone("left", "root", -5, -2), bone("right", "root", 5, -2), bone("body", "root", 0, -7),
		bone("cape", "body", -3, -20), bone("head", "body", 1, -20), bone("hat", "head", -1, -17),
		bone("arm", "body", 5, -14), bone("hand", "arm", 13, 0),
	},
	Slots: []anim.Slot{
		slot("root", art.Shadow), slot("cape", art.Cape), slot("left", art.Foot), slot("right", art.Foot),
		slot("body", art.Robe), slot("arm", art.Arm), slot("head", art.Head), slot("hat", art.Hat),
	},
	Clips: []anim.Clip{
		{Name: "idle", Loop: true, Tracks: []anim.Track{
			swing("body", anim.Scale, 1.6, value{1, 1}, value{1.03, 0.95}),
			swing("cape", anim.Rotation, 1.6, value{0}, value{0.12}),
		}},
		{Name: "walk", Loop: true, Tracks: []anim.Track{
			swing("left", anim.Position, 0.4, value{-8, -1}, value{6, -4}),
			swing("right", anim.Position, 0.4, value{8, -4}, value{-6, -1}),
			swing("body", anim.Position, 0.4, value{0, -7}, value{0, -10}),
			swing("cape", anim.Rotation, 0.4, value{0.4}, value{0.75}),
			swing("hat", anim.Rotation, 0.4, value{-0.14}, value{0.02}),
		}},
	},
})}

var mushrooms = [...]*anim.Rig{mushroom("red", art.Caps[0]), mushroom("orange", art.Caps[1]), mushroom("violet", art.Caps[2])}

func mushroom(name string, top art.Sprite) *anim.Rig {
	return newRig(anim.RigData{
		Name: name + " mushroom",
		Bones: []anim.Bone{
			bone("root", "", 0, 0), bone("left", "root", -5, -2), bone("right", "root", 4, -2),
			bone("stalk", "root", 0, -3), bone("cap", "stalk", 0, -15),
		},
		Slots: []anim.Slot{slot("root", art.Shadow), slot("left", art.Foot), slot("right", art.Foot), slot("stalk", art.Stalk), slot("cap", top)},
		Clips: []anim.Clip{{Name: "walk", Loop: true, Tracks: []anim.Track{
			swing("left", anim.Position, 0.6, value{-6, -1}, value{-3, -5}),
			swing("right", anim.Position, 0.6, value{5, -5}, value{2, -1}),
			swing("stalk", anim.Rotation, 0.6, value{-0.12}, value{0.12}),
			swing("cap", anim.Rotation, 0.6, value{-0.1}, value{0.1}),
		}}},
	})
}

func newRig(data anim.RigData) *anim.Rig {
	rig, err := anim.NewRig(data)
	must(err)
	return rig
}

func bone(name, parent string, x, y float32) anim.Bone {
	return anim.Bone{Name: name, Parent: parent, Rest: anim.At(vec(x, y))}
}

func slot(bone string, sprite art.Sprite) anim.Slot {
	return anim.Slot{Name: bone, Bone: bone, Images: []anim.Image{{Bounds: sprite.Bounds, Region: sprite.Region}}}
}

type value = [3]float32

// swing is a track that goes from one value to another and back.
func swing(bone string, property anim.Property, seconds float32, from, to value) anim.Track {
	ease := anim.InOut(anim.Sine)
	return anim.Track{Target: bone, Property: property, Keys: []anim.Key{
		{Value: from, Ease: ease}, {Time: seconds / 2, Value: to, Ease: ease}, {Time: seconds, Value: from},
	}}
}
