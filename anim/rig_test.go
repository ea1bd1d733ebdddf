package anim_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/internal/lab/testenv"
)

func TestFaultyDescriptionIsRefusedWithPlaceAndCause(t *testing.T) {
	triangle := func(change func(*anim.Mesh)) func(*anim.RigData) {
		return func(d *anim.RigData) {
			d.Slots[0].Images[0].Mesh = &anim.Mesh{Points: make([]affine.Vec, 3), UVs: make([]affine.Vec, 3), Indices: []uint32{0, 1, 2}}
			change(d.Slots[0].Images[0].Mesh)
		}
	}
	withTrack := func(track anim.Track) func(*anim.RigData) {
		return func(d *anim.RigData) { d.Clips[2].Tracks = append(d.Clips[2].Tracks, track) }
	}
	withEase := func(ease anim.Ease) func(*anim.RigData) {
		return func(d *anim.RigData) { d.Clips[2].Tracks[0].Keys[0].Ease = ease }
	}
	withConstraint := func(c anim.Constraint) func(*anim.RigData) {
		return func(d *anim.RigData) { d.Constraints = append(d.Constraints, c) }
	}
	for _, c := range []struct {
		kind   error
		text   string
		change func(*anim.RigData)
	}{
		{anim.ErrUnknown, `bone "hand": its parent: there is no bone "arm"`, func(d *anim.RigData) { d.Bones[1].Parent = "arm" }},
		{anim.ErrCycle, `bone "body" depends on bone "hand", which depends on bone "body"`, func(d *anim.RigData) { d.Bones[0].Parent = "hand" }},
		{anim.ErrCycle, `constraint "look", which depends on bone "hand"`, withConstraint(anim.Constraint{Name: "look", Bone: "body", Target: "hand"})},
		{anim.ErrUnknown, `on bone "hand": its target: there is no bone "sun"`, withConstraint(anim.Constraint{Bone: "hand", Target: "sun"})},
		{anim.ErrInvalid, `the bone has no parent`, withConstraint(anim.Constraint{Bone: "body", Target: "hand", TwoBones: true})},
		{anim.ErrInvalid, `bone "body": there are two of that name`, func(d *anim.RigData) { d.Bones[1].Name = "body" }},
		{anim.ErrInvalid, `bone "hand": a number is NaN`, func(d *anim.RigData) { d.Bones[1].Rest.Skew = nan }},
		{anim.ErrUnknown, `slot "coat": there is no bone "back"`, func(d *anim.RigData) { d.Slots[1].Bone = "back" }},
		{anim.ErrInvalid, `image 0 ("open"): the mesh has 3 UVs, but 2 points`, triangle(func(m *anim.Mesh) { m.Points = m.Points[:2] })},
		{anim.ErrInvalid, `vertex 0 has no weights`, triangle(func(m *anim.Mesh) { m.Weights = make([][]anim.Weight, 3) })},
		{anim.ErrUnknown, `vertex 0: there is no bone "x"`, triangle(func(m *anim.Mesh) { m.Weights = [][]anim.Weight{{{Bone: "x"}}, nil, nil} })},
		{anim.ErrInvalid, `image 0 ("open"): render: NewTriangles`, triangle(func(m *anim.Mesh) { m.Indices[2] = 3 })},
		{anim.ErrUnknown, `there is no clip "fly"`, func(d *anim.RigData) { d.Slots[1].Images[0] = anim.Image{Rig: newRig(t, walker()), Clip: "fly"} }},
		{anim.ErrUnknown, `clip "stand": track 1 ("hand"): there is no slot "hand"`, withTrack(track("hand", anim.Tint, 0, 1))},
		{anim.ErrInvalid, `an earlier track has the same target and property`, withTrack(track("body", anim.Position, 0, 1))},
		{anim.ErrInvalid, `it has no keys`, withTrack(track("body", anim.Scale))},
		{anim.ErrInvalid, `key 1: its time 1 lies before 2`, withTrack(track("body", anim.Scale, 2, 1, 1, 1))},
		{anim.ErrInvalid, `image 0 of the slot is no mesh`, withTrack(track("coat", anim.Deform, 0, 0))},
		{anim.ErrInvalid, `there is no Property 99`, withTrack(track("coat", 99, 0, 0))},
		{anim.ErrInvalid, `has an x outside 0 to 1`, withEase(anim.Bezier(2, 0, 1, 1))},
		{anim.ErrInvalid, `does not rise from 0 to 1`, withEase(anim.Polyline(affine.Vec{X: 2}))},
		{anim.ErrInvalid, `event "c" at 1 seconds lies outside the clip`, func(d *anim.RigData) { d.Clips[0].Duration = 0.75 }},
		{anim.ErrInvalid, `more than 65536 nodes`, func(d *anim.RigData) { d.Bones = make([]anim.Bone, 1<<16) }},
	} {
		data := walker()
		c.change(data)
		_, err := anim.NewRig(*data)
		assert.ErrorIs(t, err, c.kind, c.text)
		assert.ErrorContains(t, err, c.text)
		assert.ErrorContains(t, err, `anim: rig "walker": `)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for copies, want := range map[int]string{1: "nested more than 16 deep", 9: "more than 65536 nodes"} {
		rig, err := anim.NewRig(anim.RigData{})
		for depth := 0; err == nil && depth < 20; depth++ {
			images := make([]anim.Image, copies)
			for i := range images {
				images[i].Rig = rig
			}
			rig, err = anim.NewRig(anim.RigData{Slots: []anim.Slot{{Images: images}}})
		}
		assert.ErrorContains(t, err, want)
	}
}

func TestRigKeepsNoneOfItsDescription(t *testing.T) {
	s, data := newStage(t), walker()
	figure := s.playing(data, "walk")
	data.Clips[0].Tracks[0].Keys[1].Value[0], data.Clips[0].Events[2].Ints[0] = 99, 99
	s.Advance(0.5)
	assert.Equal(t, float32(5), s.bodyX(figure))
	assert.Equal(t, []int{7}, s.Events()[1].Ints)

	rig := s.Rig(figure)
	assert.Equal(t, [][]string{{"body", "hand"}, {"glove", "coat"}, {"walk", "twice", "stand"}}, [][]string{rig.Bones(), rig.Slots(), rig.Clips()})
	duration, ok := rig.Duration("twice")
	assert.True(t, ok)
	assert.Equal(t, float32(1), duration)
}

// Every track of this chain has times of its own, which are too many to merge.
func TestLongChainWithScatteredKeys(t *testing.T) {
	const bones = 3000
	data := &anim.RigData{Clips: []anim.Clip{{Name: "grow"}}}
	for i := range bones {
		data.Bones = append(data.Bones, anim.Bone{Name: fmt.Sprint(i), Parent: fmt.Sprint(i + 1), Rest: anim.At(affine.Vec{})})
		data.Clips[0].Tracks = append(data.Clips[0].Tracks, track(fmt.Sprint(i), anim.Position, float32(i), 0, float32(i+1), 1))
	}
	data.Bones[bones-1].Parent = ""
	s := newStage(t)
	figure := s.playing(data, "grow")
	s.Advance(1234.5)
	require.Equal(t, float32(1234.5), s.g.WorldPosition(s.Bone(figure, "0")).X)
}

func TestManualShowsTheRigOfTheExample(t *testing.T) {
	const start, end = "anim.NewRig(", `"hit"`
	assert.Equal(t, testenv.Excerpt(t, "example_test.go", start, end), testenv.Excerpt(t, "../docs/animation.md", start, end))
}

func TestClipsTimesAnimatedNumbersAreLimited(t *testing.T) {
	data := anim.RigData{Clips: make([]anim.Clip, 1<<12+1)}
	for i := range data.Clips {
		data.Clips[i].Name = fmt.Sprint(i)
	}
	for i := range 1 << 11 {
		data.Bones = append(data.Bones, anim.Bone{Name: fmt.Sprint(i)})
		data.Clips[0].Tracks = append(data.Clips[0].Tracks, track(fmt.Sprint(i), anim.Position, 0, 1))
	}
	_, err := anim.NewRig(data)
	assert.ErrorContains(t, err, "more than 16777216 in all")
}

func TestAScaleThatIsLeftOutIsOne(t *testing.T) {
	s, at := newStage(t), affine.Vec{X: 3, Y: 4}
	figure := s.Spawn(newRig(t, &anim.RigData{Bones: []anim.Bone{
		{Name: "placed", Rest: anim.Transform{Position: at}},
		{Name: "flat", Rest: anim.Transform{Scale: affine.Vec{X: 2}}},
		{Name: "gone", Rest: anim.Transform{Scale: affine.Vec{X: float32(math.Copysign(0, -1))}}},
	}}), s.g.Root())
	assert.Equal(t, affine.Translate(at), s.BoneWorld(figure, "placed"))
	assert.Equal(t, affine.Translate(at), anim.Transform{Position: at}.Matrix())
	assert.Equal(t, affine.Matrix{A: 2}, s.BoneWorld(figure, "flat"))
	assert.Zero(t, s.BoneWorld(figure, "gone"))
}
