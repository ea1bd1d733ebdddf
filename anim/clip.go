package anim

import "github.com/downhill/downhill/affine"

// Clip is a movement, such as a walk.
type Clip struct {
	Name string
	// Duration is in seconds. With 0, the clip lasts up to its last key or event.
	Duration float32
	// Loop repeats the clip for ever. Without it, the clip plays so many Times, or once for 0,
	// and then holds its end.
	Loop  bool
	Times int
	// FadeIn is the seconds over which it takes over when an [Event] plays it.
	FadeIn float32
	// Tracks has at most one for each property of a target.
	Tracks []Track
	Events []Event
}

// Track is the course of one property.
type Track struct {
	// Target names a bone, a slot or a constraint, as Property says.
	Target   string
	Property Property
	// Image is the index of the slot's mesh that a [Deform] track is for.
	Image int
	// Keys are in the order of their times, and two at one time make a jump. The first holds
	// before its time and the last after it, so a loop needs a closing key.
	Keys []Key
}

// Key is a track's value at one time.
type Key struct {
	Time float32
	// Value has as many numbers as the property. It replaces the value at rest. An angle takes
	// no shorter way, so one from 0 to 4π spins twice.
	Value [3]float32
	// Offsets is the value of a [Deform] key. They are added to the mesh's points, or in a skinned
	// one to the points of its weights, in order. Those left out at the end are zero.
	Offsets []affine.Vec
	// Ease leads from this key to the next.
	Ease Ease
}

// Property is what a track changes.
type Property uint8

// The properties. Shown, Order and Bend change in steps, whatever the keys' Ease.
const (
	Position  Property = iota // of a bone: x and y
	Rotation                  // of a bone
	Scale                     // of a bone: x and y
	Skew                      // of a bone
	BoneAlpha                 // of a bone: multiplies the alpha of the slots on it and beneath it
	Alpha                     // of a slot
	Tint                      // of a slot: red, green and blue
	Shown                     // of a slot: the index of its image, or −1 for none
	Order                     // of a slot: higher is further in front; at rest, the slot's index
	Deform                    // of a slot's mesh
	Slack                     // of a constraint
	Bend                      // of a constraint: 1, or −1 for BendNegative
)

func (p Property) steps() bool { return p == Shown || p == Order || p == Bend }

// Event is a named moment of a clip, such as a footfall.
type Event struct {
	Time float32
	Name string
	// These are for your own use. All who hear of the event share the slices.
	Bone    string
	Sound   bool
	Ints    []int
	Floats  []float32
	Strings []string
	// Play names a clip that the event starts: on the figure shown in Slot, or without a Slot on
	// this one. It fades in over its FadeIn, unless that figure plays nothing. A figure that has no
	// such clip goes on as it was.
	Slot, Play string
}
