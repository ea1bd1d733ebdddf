package dragonbones

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones/internal/model"
)

// clipBuilder describes one animation to package anim.
type clipBuilder struct {
	builder
	animation *model.Animation
	tracks    []anim.Track
}

func (b builder) clip(a model.Animation) anim.Clip {
	c := clipBuilder{builder: b, animation: &a}
	for _, timeline := range a.Timelines {
		c.addTimeline(timeline)
	}
	c.addOrder()
	clip := anim.Clip{Name: a.Name, Duration: a.Seconds(float64(a.Frames)), Loop: a.Plays == 0, Times: a.Plays, FadeIn: a.FadeIn, Tracks: c.tracks}
	for _, action := range a.Actions {
		clip.Events = append(clip.Events, c.event(action))
	}
	return clip
}

func (c *clipBuilder) addTimeline(t model.Timeline) {
	add := func(target string, property anim.Property, value func([]float32) [3]float32) {
		keys := c.keys(t.Track, func(key *anim.Key, numbers []float32) { key.Value = value(numbers) })
		// Formats before 5.5 key every property of a bone, moving or not.
		if !slices.ContainsFunc(keys, func(key anim.Key) bool { return key.Value != keys[0].Value }) {
			keys = keys[:1]
		}
		c.tracks = append(c.tracks, anim.Track{Target: target, Property: property, Keys: keys})
	}
	part := func(from, to int) func([]float32) [3]float32 {
		return func(numbers []float32) (value [3]float32) {
			copy(value[:], numbers[from:to])
			return value
		}
	}
	a := c.armature
	switch t.Property {
	case model.Position:
		add(a.Bones[t.Target].Name, anim.Position, part(0, 2))
	case model.Rotation:
		add(a.Bones[t.Target].Name, anim.Rotation, part(0, 1))
		add(a.Bones[t.Target].Name, anim.Skew, part(1, 2))
	case model.Scale:
		add(a.Bones[t.Target].Name, anim.Scale, part(0, 2))
	case model.BoneAlpha:
		add(a.Bones[t.Target].Name, anim.BoneAlpha, part(0, 1))
	case model.Shown:
		add(a.Slots[t.Target].Name, anim.Shown, func(n []float32) [3]float32 { return [3]float32{float32(c.shown(t.Target, int(n[0])))} })
	case model.Tint:
		add(a.Slots[t.Target].Name, anim.Tint, part(0, 3))
	case model.SlotAlpha:
		add(a.Slots[t.Target].Name, anim.Alpha, part(0, 1))
	case model.Reach:
		add(a.IKs[t.Target].Name, anim.Bend, func(n []float32) [3]float32 { return [3]float32{n[0]} })
		add(a.IKs[t.Target].Name, anim.Slack, func(n []float32) [3]float32 { return [3]float32{1 - n[1]} })
	case model.Deform:
		c.addDeformation(t)
	}
}

func (c *clipBuilder) keys(track model.Track, set func(key *anim.Key, numbers []float32)) []anim.Key {
	return collect(track, func(key model.Key) anim.Key {
		built := anim.Key{Time: c.animation.Seconds(key.Frame), Ease: ease(key.Ease)}
		set(&built, key.Value)
		return built
	})
}

func ease(e model.Ease) anim.Ease {
	if !e.Moves {
		return anim.Step()
	}
	if len(e.Samples) == 0 {
		return anim.Ease{}
	}
	points := make([]affine.Vec, len(e.Samples))
	for i, sample := range e.Samples {
		points[i] = affine.Vec{X: float32(i+1) / float32(len(points)+1), Y: sample}
	}
	return anim.Polyline(points...)
}

// addDeformation adds a track for each display of the slot that has the timeline's mesh.
func (c *clipBuilder) addDeformation(t model.Timeline) {
	var keys []anim.Key
	for i, d := range c.displays[t.Target] {
		if _, found := c.file.regions[d.Path]; !found || d.Mesh != t.Mesh || !d.Deforms || len(d.Mesh.Indices) == 0 {
			continue
		}
		if keys == nil {
			keys = c.keys(t.Track, func(key *anim.Key, numbers []float32) { key.Offsets = model.Pairs(numbers) })
		}
		c.tracks = append(c.tracks, anim.Track{Target: c.armature.Slots[t.Target].Name, Property: anim.Deform, Image: i, Keys: keys})
	}
}

// addOrder adds a track for each slot that ever leaves its place.
func (c *clipBuilder) addOrder() {
	if len(c.animation.Reorders) == 0 {
		return
	}
	keys, moves := make([][]anim.Key, len(c.armature.Slots)), make([]bool, len(c.armature.Slots))
	for _, order := range c.animation.Reorders {
		for place, slot := range order.Slots {
			key := anim.Key{Time: c.animation.Seconds(order.Frame), Value: [3]float32{float32(place)}, Ease: anim.Step()}
			if n := len(keys[slot]); n == 0 || keys[slot][n-1].Value != key.Value {
				keys[slot] = append(keys[slot], key)
			}
			moves[slot] = moves[slot] || c.armature.Order[place] != slot
		}
	}
	for slot := range keys {
		if moves[slot] {
			c.tracks = append(c.tracks, anim.Track{Target: c.armature.Slots[slot].Name, Property: anim.Order, Keys: keys[slot]})
		}
	}
}

func (c *clipBuilder) event(action model.Action) anim.Event {
	event := anim.Event{
		Time: c.animation.Seconds(float64(action.Frame)), Name: action.Name, Bone: c.boneName(action.Bone),
		Ints: action.Ints, Floats: action.Floats, Strings: action.Strings, Sound: action.Kind == model.Sound,
	}
	if action.Slot != model.None {
		event.Slot = c.armature.Slots[action.Slot].Name
	}
	if action.Kind == model.Play {
		event.Name, event.Play = "", action.Name
	}
	return event
}
