package model

import (
	"cmp"
	"math"
	"slices"
)

// Animation is one clip of an armature.
type Animation struct {
	Name      string
	Frames    int
	FrameRate float64 // with the animation's own pace folded in
	Plays     int     // 0 for ever
	FadeIn    float32 // seconds
	Timelines []Timeline
	Reorders  []OrderKey
	Actions   []Action // by time
}

// Seconds returns the time of a frame.
func (a *Animation) Seconds(frame float64) float32 { return float32(frame / a.FrameRate) }

// Property is what a timeline changes.
type Property uint8

// The properties, and the numbers in their keys. They are whole values, not differences from the rest pose.
const (
	Position  Property = iota // of a bone: x, y
	Rotation                  // of a bone: rotation, skew
	Scale                     // of a bone: x, y
	BoneAlpha                 // of a bone: alpha
	Shown                     // of a slot: as Slot.Display
	Tint                      // of a slot: red, green, blue
	SlotAlpha                 // of a slot: Slot.Alpha times that of Slot.Color
	Deform                    // of a slot's Mesh: x and y for each point, or for each influence
	Reach                     // of an IK: 1 or −1 for its bend, and its weight

)

// zIndex is a property of a slot that ends up in Animation.Reorders.
const zIndex = 255

// Timeline is the keys of one property of one thing.
type Timeline struct {
	Property Property
	Target   int
	Mesh     *Mesh
	Track    Track
}

type timelineName struct {
	property Property
	target   int
	mesh     *Mesh
}

type animationReader struct {
	*armatureReader
	*Animation
	timelines map[timelineName]int
	zIndices  map[int]Track
}

func (r *armatureReader) readAnimation(v value, name string) Animation {
	r.spend(v, 1+len(r.Bones)+len(r.Slots), 64)
	a := &animationReader{r, &Animation{Name: name, FrameRate: r.frameRate}, map[timelineName]int{}, map[int]Track{}}
	a.readTiming(v)
	start := 0
	for _, frame := range v.Get("frame").Items() {
		a.readFrameActions(frame, start, None, None)
		start = min(start+readDuration(frame), MaxFrames+1)
	}
	for _, timeline := range v.Get("bone").Items() {
		if bone, ok := findOrWarn(a.bones, timeline.Get("name"), "bone"); ok {
			a.readBoneTimelines(timeline, bone)
		}
	}
	for _, timeline := range v.Get("slot").Items() {
		if slot, ok := findOrWarn(a.slots, timeline.Get("name"), "slot"); ok {
			a.readSlotTimelines(timeline, slot)
		}
	}
	a.readDeformations(v.Get("ffd"))
	for _, timeline := range v.Get("ik").Items() {
		a.readReach(timeline, func(frame value) (bool, value) { return frame.Get("bendPositive").Bool(true), frame.Get("weight") })
	}
	for _, timeline := range v.Get("timeline").Items() {
		a.readTypedTimeline(timeline)
	}
	a.readOrder(v)
	a.mergeAlphas(v)
	slices.SortStableFunc(a.Actions, func(p, q Action) int { return cmp.Compare(p.Frame, q.Frame) })
	return *a.Animation
}

func (a *animationReader) readTiming(v value) {
	frames := v.Get("duration").Number(0)
	if frames < 0 || frames > MaxFrames {
		v.Get("duration").Fail("%.0f frames are not between 0 and the limit of %d", frames, MaxFrames)
	}
	a.Frames, a.Plays = int(math.Ceil(frames)), max(0, v.Get("playTimes").Int(1))
	if a.Frames == 0 {
		a.Plays = 1
	}
	a.FadeIn = max(0, v.Get("fadeInTime").Float(0))
	if scale := v.Get("scale").Number(1); scale >= 1e-3 && scale <= 1e3 {
		a.FrameRate /= scale
	} else {
		v.Get("scale").Warn("ignored: an animation's scale must be between 0.001 and 1000")
	}
}

// set adds a track. Of two for one property, the later counts.
func (a *animationReader) set(property Property, target int, mesh *Mesh, track Track) {
	name, timeline := timelineName{property, target, mesh}, Timeline{property, target, mesh, track}
	switch i, known := a.timelines[name]; {
	case track == nil:
	case property == zIndex:
		a.zIndices[target] = track
	case known:
		a.Timelines[i] = timeline
	default:
		a.timelines[name], a.Timelines = len(a.Timelines), append(a.Timelines, timeline)
	}
}

func (a *animationReader) readSlotTimelines(timeline value, slot int) {
	both := timeline.Get("frame") // before format 5.5
	a.set(Shown, slot, nil, a.readTrack(timeline, timeline.Get("displayFrame").Or(both), a.shown(slot)))
	a.set(Tint, slot, nil, a.readTrack(timeline, timeline.Get("colorFrame").Or(both), tint))
}

func (a *animationReader) shown(slot int) channel {
	return channel{width: 1, steps: true, read: func(frame value, start int) []float32 {
		a.readFrameActions(frame, start, a.Slots[slot].Bone, slot)
		return []float32{float32(frame.Get("value").Or(frame.Get("displayIndex")).Int(0))}
	}}
}

var tint = channel{width: 4, extra: keyCost, read: func(frame value, _ int) []float32 {
	source := frame.Get("value")
	if !source.IsObject() {
		source = frame.Get("color")
	}
	color := readColor(source)
	return color[:]
}}

// readReach reads the keys of an IK, which the runtime does not ease.
func (a *animationReader) readReach(timeline value, read func(frame value) (bendPositive bool, weight value)) {
	ik, ok := findOrWarn(a.iks, timeline.Get("name"), "constraint")
	if !ok {
		return
	}
	if a.IKs[ik].Name == "" {
		timeline.Warn("left out: its constraint has no name")
		return
	}
	a.set(Reach, ik, nil, a.readTrack(timeline, timeline.Get("frame"), channel{width: 2, steps: true, read: func(frame value, _ int) []float32 {
		bendPositive, weight := read(frame)
		key := []float32{-1, float32(readHundredths(weight, 1))}
		if bendPositive {
			key[0] = 1
		}
		return key
	}}))
}

// The numbers of the timelines of format 5.6.
const (
	typeTranslate = 11
	typeRotate    = 12
	typeScale     = 13
	typeDisplay   = 20
	typeColor     = 21
	typeDeform    = 22
	typeZIndex    = 23
	typeSlotAlpha = 24
	typeIK        = 30
	typeProgress  = 40
	typeWeight    = 41
	typeParameter = 42
	typeSurface   = 50
	typeBoneAlpha = 60
)

func (a *animationReader) readTypedTimeline(timeline value) {
	read := func(property Property, among names, kind string, channelOf func(target int) channel) {
		if target, ok := findOrWarn(among, timeline.Get("name"), kind); ok {
			a.set(property, target, nil, a.readTrack(timeline, timeline.Get("frame"), channelOf(target)))
		}
	}
	single := func(absent float64) func(int) channel {
		return func(int) channel {
			return channel{width: 1, read: func(frame value, _ int) []float32 {
				return []float32{float32(readHundredths(frame.Get("value"), absent))}
			}}
		}
	}
	switch kind := timeline.Get("type").Int(0); kind {
	case typeTranslate:
		read(Position, a.bones, "bone", a.position)
	case typeRotate:
		read(Rotation, a.bones, "bone", a.plainRotation)
	case typeScale:
		read(Scale, a.bones, "bone", a.scale)
	case typeBoneAlpha:
		read(BoneAlpha, a.bones, "bone", single(1))
	case typeDisplay:
		read(Shown, a.slots, "slot", a.shown)
	case typeColor:
		read(Tint, a.slots, "slot", func(int) channel { return tint })
	case typeZIndex:
		read(zIndex, a.slots, "slot", single(0))
	case typeSlotAlpha:
		read(SlotAlpha, a.slots, "slot", single(1))
	case typeDeform:
		a.readNamedDeform(timeline)
	case typeIK:
		a.readReach(timeline, func(frame value) (bool, value) { return frame.Get("x").Number(1) > 0, frame.Get("y") })
	case typeProgress, typeWeight, typeParameter:
		timeline.Warn("left out: timelines that drive other animations are not supported")
	case typeSurface: // Its armature is refused.
	default:
		timeline.Warn("left out: timelines of type %d are not supported", kind)
	}
}
