package anim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
)

// dice gives numbers with few bits, which are the same on every architecture. Times are whole
// ticks, which add up exactly, so a step often ends right on a key.
type dice struct{ *rand.Rand }

const tick = 1.0 / 32

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 17))} }

func (d dice) oneIn(n int) bool       { return d.IntN(n) == 0 }
func (d dice) ticks(most int) float32 { return float32(d.IntN(most+1)) * tick }
func (d dice) vec(size float32) affine.Vec {
	return affine.Vec{X: d.between(-size, size), Y: d.between(-size, size)}
}

func (d dice) between(low, high float32) float32 {
	return low + float32((high-low)*(float32(d.IntN(1025))/1024))
}

func pick[T any](d dice, among ...T) T { return among[d.IntN(len(among))] }

func (d dice) ease() anim.Ease {
	return pick(d, anim.Ease{}, anim.Ease{}, anim.Ease{}, anim.Step(), anim.InOut(anim.Curve(d.IntN(10))),
		anim.Bezier(d.between(0, 1), d.between(0, 1), d.between(0, 1), d.between(0, 1)),
		anim.Polyline(affine.Vec{X: 0.25, Y: d.between(0, 1)}, affine.Vec{X: 0.75, Y: d.between(0, 1)}))
}

func (d dice) rig(name string) *anim.RigData {
	data := &anim.RigData{Name: name}
	for i := range 1 + d.IntN(14) {
		b := anim.Bone{Name: fmt.Sprint("bone ", i), Rest: anim.At(d.vec(30)), Length: d.between(10, 40)}
		b.Rest.Rotation = d.between(-4, 4)
		if i > 0 && !d.oneIn(5) {
			b.Parent = pick(d, data.Bones...).Name
		}
		if d.oneIn(3) {
			b.Rest.Scale, b.Rest.Skew = affine.Vec{X: pick[float32](d, -1, 0.75, 1.25), Y: pick[float32](d, -1.25, 0.75, 1)}, d.between(-0.4, 0.4)
		}
		b.Ignores = pick(d, 0, 0, anim.IgnoreScale, anim.Ignore(d.IntN(16)))
		data.Bones = append(data.Bones, b)
	}
	d.constrain(data)
	for i := range d.IntN(8) {
		s := anim.Slot{Name: fmt.Sprint("slot ", i), Bone: pick(d, data.Bones...).Name, Shown: d.IntN(3) - 1}
		s.Color = &anim.Color{Tint: render.Tint{R: d.between(0, 1), G: 1, B: 0.5}, Alpha: d.between(0, 1)}
		for j := range d.IntN(4) {
			s.Images = append(s.Images, d.image(data, fmt.Sprint("image ", j)))
		}
		data.Slots = append(data.Slots, s)
	}
	for i := range 3 {
		data.Clips = append(data.Clips, d.clip(data, fmt.Sprint("clip ", i)))
	}
	d.Shuffle(len(data.Bones), func(i, j int) { data.Bones[i], data.Bones[j] = data.Bones[j], data.Bones[i] })
	return data
}

// constrain takes each target from before the bones that it turns, which makes no cycle.
func (d dice) constrain(data *anim.RigData) {
	taken := map[string]bool{}
	for i, b := range data.Bones {
		c := anim.Constraint{Name: "aim of " + b.Name, Bone: b.Name, BendNegative: d.oneIn(2), Slack: pick[float32](d, 0, 0, 0.25, 1)}
		parent := slices.IndexFunc(data.Bones, func(p anim.Bone) bool { return p.Name == b.Parent })
		c.TwoBones = parent > 0 && !taken[b.Parent]
		if c.TwoBones {
			i = parent
		}
		if i > 0 && d.oneIn(3) {
			c.Target, taken[b.Name], taken[data.Bones[i].Name] = pick(d, data.Bones[:i]...).Name, true, true
			data.Constraints = append(data.Constraints, c)
		}
	}
}

func (d dice) image(data *anim.RigData, name string) anim.Image {
	image := anim.Image{Name: name, Texture: d.Uint32N(4), Bounds: affine.Rect{Min: d.vec(4), Max: affine.Vec{X: 9, Y: 9}}}
	image.Transform = anim.Transform{Position: d.vec(9), Scale: affine.Vec{X: 1, Y: -2}, Rotation: d.between(-3, 3)}.Matrix()
	if d.oneIn(2) {
		return image
	}
	image.Mesh = &anim.Mesh{Indices: []uint32{0, 1, 2}}
	skinned := d.oneIn(2)
	for range 3 + d.IntN(8) {
		image.Mesh.UVs = append(image.Mesh.UVs, d.vec(1))
		if !skinned {
			image.Mesh.Points = append(image.Mesh.Points, d.vec(20))
			continue
		}
		var weights []anim.Weight
		for range 1 + d.IntN(3) {
			weights = append(weights, anim.Weight{Bone: pick(d, data.Bones...).Name, Point: d.vec(20), Weight: d.between(0, 0.6)})
		}
		image.Mesh.Weights = append(image.Mesh.Weights, weights)
	}
	return image
}

func (d dice) clip(data *anim.RigData, name string) anim.Clip {
	clip := anim.Clip{Name: name, Duration: tick + d.ticks(40), Loop: d.oneIn(2), Times: d.IntN(3)}
	add := func(odds int, target string, property anim.Property, image int, value func(*anim.Key)) {
		if !d.oneIn(odds) {
			return
		}
		track, time := anim.Track{Target: target, Property: property, Image: image}, d.ticks(3)
		for range 1 + d.IntN(4) {
			key := anim.Key{Time: time, Ease: d.ease()}
			value(&key)
			track.Keys, time = append(track.Keys, key), time+d.ticks(16)
		}
		clip.Tracks = append(clip.Tracks, track)
	}
	between := func(low, high float32) func(*anim.Key) {
		return func(k *anim.Key) {
			k.Value = [3]float32{d.between(low, high), d.between(low, high), d.between(low, high)}
		}
	}
	among := func(values ...float32) func(*anim.Key) { return func(k *anim.Key) { k.Value[0] = pick(d, values...) } }
	for _, b := range data.Bones {
		add(2, b.Name, anim.Position, 0, between(-30, 30))
		add(2, b.Name, anim.Rotation, 0, between(-5, 5))
		add(6, b.Name, anim.Scale, 0, between(0.6, 1.4))
		add(6, b.Name, anim.Skew, 0, between(-0.4, 0.4))
		add(30, b.Name, anim.BoneAlpha, 0, between(0, 1))
	}
	for _, s := range data.Slots {
		add(4, s.Name, anim.Alpha, 0, between(0, 1))
		add(4, s.Name, anim.Tint, 0, between(0, 1))
		add(3, s.Name, anim.Shown, 0, among(-1, 0, 1, 2))
		add(8, s.Name, anim.Order, 0, among(0, 1, 2, 5, 9))
		for i, image := range s.Images {
			if image.Mesh != nil {
				add(2, s.Name, anim.Deform, i, func(k *anim.Key) {
					for range d.IntN(offsetsOf(image.Mesh) + 1) {
						k.Offsets = append(k.Offsets, d.vec(5))
					}
				})
			}
		}
	}
	for _, c := range data.Constraints {
		add(3, c.Name, anim.Slack, 0, among(0, 0, 0.5, 1))
		add(3, c.Name, anim.Bend, 0, among(-1, 1))
	}
	for i := range d.IntN(3) {
		clip.Events = append(clip.Events, anim.Event{Name: fmt.Sprint("event ", i), Time: min(d.ticks(40), clip.Duration)})
	}
	return clip
}

func (d dice) playback(data *anim.RigData) anim.Playback {
	how := anim.Playback{Fade: pick[float32](d, 0, 0.25, 1), Start: tick + d.ticks(20), Additive: d.oneIn(5), Loop: d.oneIn(5)}
	how.Once = !how.Loop && d.oneIn(5)
	if d.oneIn(3) {
		how.Bones = []string{pick(d, data.Bones...).Name, pick(d, data.Bones...).Name}
	}
	return how
}
