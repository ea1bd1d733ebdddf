package anim_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

var unitBox = affine.Rect{Max: affine.Vec{X: 1, Y: 1}}

// walker has a body whose x and y are 10 times the time of "walk", and 100 in "stand".
func walker() *anim.RigData {
	walk := anim.Clip{
		Name: "walk", Duration: 1, Loop: true, Tracks: []anim.Track{track("body", anim.Position, 0, 0, 1, 10)},
		Events: []anim.Event{{Time: 1, Name: "c"}, {Time: 0, Name: "a"}, {Time: 0.5, Name: "b", Ints: []int{7}}},
	}
	twice := walk
	twice.Name, twice.Loop, twice.Times = "twice", false, 2
	return &anim.RigData{
		Name:  "walker",
		Bones: []anim.Bone{{Name: "body", Rest: anim.At(affine.Vec{})}, {Name: "hand", Parent: "body", Rest: anim.At(affine.Vec{X: 5}), Length: 5}},
		Slots: []anim.Slot{
			{Name: "glove", Bone: "hand", Images: []anim.Image{{Name: "open", Bounds: unitBox}, {Name: "fist", Bounds: unitBox, Transform: affine.Translate(affine.Vec{X: 2})}}},
			{Name: "coat", Bone: "body", Images: []anim.Image{{Bounds: unitBox}}},
		},
		Clips: []anim.Clip{walk, twice, {Name: "stand", Tracks: []anim.Track{track("body", anim.Position, 0, 100)}}},
	}
}

func (s stage) playing(data *anim.RigData, clip string) scenegraph.Node {
	figure := s.Spawn(newRig(s.t, data), s.g.Root())
	require.NoError(s.t, s.Play(figure, clip, 0))
	return figure
}

func (s stage) bodyX(figure scenegraph.Node) float32 { return s.g.Position(s.Bone(figure, "body")).X }

// heard advances by each step, and returns the names of the events.
func (s stage) heard(steps ...float32) (names string) {
	for _, dt := range steps {
		s.Advance(dt)
		for _, e := range s.Events() {
			names += e.Name
		}
	}
	return names
}

func TestEventsFireOnceWhateverTheSteps(t *testing.T) {
	for _, c := range []struct {
		clip  string
		speed float32
		want  string
	}{{"walk", 1, "abcabcabca"}, {"walk", -1, "cbacbacbac"}, {"twice", 1, "abcabc"}, {"twice", -1, "cbacba"}} {
		for seed := range 40 {
			d, s := newDice(seed), newStage(t)
			figure := s.Spawn(newRig(t, walker()), s.g.Root())
			s.SetSpeed(figure, c.speed)
			require.NoError(t, s.Play(figure, c.clip, 0))
			var steps []float32
			for left := float32(3.25); left > 0; left -= steps[len(steps)-1] {
				steps = append(steps, min(left, pick(d, 0, 0.25, 0.5, 1, 2, 4, d.ticks(50))))
			}
			require.Equal(t, c.want, s.heard(steps...), "%s at speed %v in steps %v", c.clip, c.speed, steps)
			assert.Equal(t, c.clip == "twice", s.Layer(figure, 0).Done())
		}
	}
}

func TestEventsAtTurnsSeeksAndFades(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	assert.Equal(t, "ab", s.heard(0.5))
	assert.Equal(t, anim.Fired{Node: figure, Clip: "walk", Event: anim.Event{Time: 0.5, Name: "b", Ints: []int{7}}}, s.Events()[1])
	assert.Empty(t, s.heard(-0.25), "turning on an event does not repeat it")
	s.Seek(figure, 0.75)
	assert.Empty(t, s.heard(0.125))
	assert.Equal(t, 1000, strings.Count(s.heard(1e30), "c"))
	require.NoError(t, s.Play(figure, "stand", 4))
	assert.Empty(t, s.heard(2), "the walk is fading out")
}

func TestEventStartsAClip(t *testing.T) {
	s, data := newStage(t), walker()
	data.Clips[1].Events = []anim.Event{{Time: 1, Play: "stand"}, {Time: 0.5, Play: "no such clip"}}
	figure := s.playing(data, "twice")
	s.Advance(0.75)
	assert.Equal(t, "twice", s.Layer(figure, 0).Clip())
	s.Advance(0.5)
	assert.Equal(t, float32(100), s.bodyX(figure))
}

func TestFinishedClipHoldsItsEndAndCanBeWoundBack(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "twice")
	s.Advance(9)
	assert.Equal(t, float32(10), s.bodyX(figure))
	s.Layer(figure, 0).SetSpeed(-2)
	s.Advance(0.625)
	assert.Equal(t, float32(7.5), s.bodyX(figure))
	assert.Equal(t, float32(0.75), s.Layer(figure, 0).Time())
	assert.False(t, s.Layer(figure, 0).Done())
}

func TestFadeInterruptedOverAndOverNeverJumpsFar(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "stand")
	for i := range 60 {
		before := s.bodyX(figure)
		require.NoError(t, s.Play(figure, []string{"walk", "stand"}[i%2], 1))
		if i < 7 {
			assert.Equal(t, before, s.bodyX(figure))
		}
		assert.InDelta(t, before, s.bodyX(figure), 10)
		s.Advance(1.0 / 60)
	}
	s.Advance(1)
	assert.Equal(t, float32(100), s.bodyX(figure))
}

func TestPausedAndFinishedFiguresWriteNothing(t *testing.T) {
	s := newStage(t)
	paused, finished := s.playing(walker(), "walk"), s.playing(walker(), "twice")
	s.playing(walker(), "walk")
	s.Slot(paused, "coat")
	s.Bone(finished, "hand")
	s.Advance(5)
	s.SetSpeed(paused, 0)
	s.g.Update()
	assert.Equal(t, "b", s.heard(0.5), "the clock of the one without nodes runs")
	assert.Zero(t, s.g.Update().Composed)
	assert.Zero(t, s.bodyX(paused))
}

func TestPartsMayBeRemovedMovedAwayAndGivenPoses(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	body, shelf := s.Bone(figure, "body"), s.g.Add(s.g.Root(), affine.Translate(affine.Vec{Y: 100}))
	glove := s.Slot(figure, "glove")
	s.Bone(figure, "hand")
	s.g.Remove(glove)
	heir := s.g.Add(figure, affine.Identity())
	require.Equal(t, glove.Index(), heir.Index())
	require.NoError(t, s.g.Reparent(body, shelf))
	s.g.SetPivot(s.Slot(figure, "coat"), affine.Vec{X: 3})
	watcher := scenegraph.NewWatcher(s.g)
	watcher.Changes()

	s.Advance(0.5)
	assert.Equal(t, affine.Vec{X: 10, Y: 105}, s.g.WorldPosition(s.Bone(figure, "hand")))
	assert.Subset(t, watcher.Changes().Moved, []scenegraph.Node{body, s.Bone(figure, "hand"), s.Slot(figure, "coat")})
	assert.Equal(t, affine.Translate(affine.Vec{X: 5, Y: 5}), s.g.World(s.Slot(figure, "coat")))
	assert.Equal(t, affine.Identity(), s.g.Local(heir))
	assert.Zero(t, s.Slot(figure, "glove"))
	assert.NoError(t, s.g.Validate())
}

func TestBoneThatKeepsItsSizeOutlastsAParentScaledToNothing(t *testing.T) {
	s, data := newStage(t), walker()
	data.Bones[1].Ignores = anim.IgnoreScale
	figure := s.playing(data, "walk")
	assert.Equal(t, s.Bone(figure, "body"), s.g.Parent(s.Bone(figure, "hand")))

	data.Clips[0].Tracks = []anim.Track{track("body", anim.Scale, 0, 0, 1, 1), track("body", anim.Rotation, 0, math.Pi/2)}
	figure = s.playing(data, "walk")
	hand := s.Bone(figure, "hand")
	s.checkWorld(hand, matrix{b: 1, c: -1}, "the hand")
	s.Advance(0.5)
	s.checkWorld(hand, matrix{b: 1, c: -1, y: 2.5}, "the hand")
	assert.Equal(t, s.Bone(figure, "body"), s.g.Parent(hand))
	s.Advance(0.5)
	s.checkWorld(hand, matrix{b: 1, c: -1}, "the hand")
}

func TestOneBoneThenTwoOnTheSameLimb(t *testing.T) {
	s := newStage(t)
	figure := s.Spawn(newRig(t, &anim.RigData{
		Bones: []anim.Bone{
			{Name: "toe", Parent: "shin", Rest: anim.At(affine.Vec{X: 40})}, {Name: "shin", Parent: "thigh", Rest: anim.At(affine.Vec{X: 30}), Length: 40},
			{Name: "thigh", Rest: anim.At(affine.Vec{})}, {Name: "sky", Rest: anim.At(affine.Vec{Y: -9})}, {Name: "pedal", Rest: anim.At(affine.Vec{X: 30, Y: 40})},
		},
		Constraints: []anim.Constraint{{Bone: "thigh", Target: "sky"}, {Bone: "shin", Target: "pedal", TwoBones: true}},
	}), s.g.Root())
	s.checkWorld(s.Bone(figure, "toe"), matrix{b: 1, c: -1, x: 30, y: 40}, "the toe")
}

func TestSetImageOverridesTheClipsUntilItIsTakenBack(t *testing.T) {
	s, data := newStage(t), walker()
	data.Clips[0].Tracks = []anim.Track{track("glove", anim.Shown, 0, 0, 0.5, -1)}
	figure := s.playing(data, "walk")
	require.NoError(t, s.SetImage(figure, "glove", "fist"))
	s.Advance(0.75)
	assert.Equal(t, 1, s.Shown(figure, "glove"))
	assert.Equal(t, affine.Vec{X: 7}, s.g.WorldPosition(s.Slot(figure, "glove")))
	require.NoError(t, s.SetImage(figure, "glove", ""))
	assert.Equal(t, -1, s.Shown(figure, "glove"))
	assert.ErrorIs(t, s.SetImage(figure, "glove", "claw"), anim.ErrUnknown)
	assert.Equal(t, []string{"open", "fist"}, s.Rig(figure).Images("glove"))
}

func TestNestedFigureRunsWhileItIsShown(t *testing.T) {
	s, data := newStage(t), walker()
	data.Slots[0].Images[1] = anim.Image{Rig: newRig(t, walker()), Clip: "twice"}
	data.Clips = []anim.Clip{{Name: "show", Duration: 1, Loop: true, Tracks: []anim.Track{track("glove", anim.Shown, 0, 0, 0.25, 1)}}, {Name: "stand"}}
	figure := s.playing(data, "show")
	assert.Zero(t, s.Nested(figure, "glove"))
	s.Advance(0.25)
	nested := s.Nested(figure, "glove")
	assert.True(t, s.g.Drawn(nested))
	s.SetSpeed(figure, 2)
	assert.Equal(t, "ab", s.heard(0.25))
	assert.Equal(t, float32(5), s.bodyX(nested))
	s.Seek(figure, 3.5)
	assert.Equal(t, float32(2.5), s.bodyX(nested), "it has been shown for a quarter of a second")

	s.Seek(figure, 0)
	assert.False(t, s.g.Drawn(nested))
	assert.Empty(t, s.heard(0.1))
	require.NoError(t, s.SetImage(figure, "glove", ""))
	s.Seek(figure, 0.5)
	require.NoError(t, s.Play(figure, "stand", 1))
	assert.Equal(t, "stand", s.Layer(nested, 0).Clip())
}

func TestFigureBeneathANestedOneIsPosedAsThatAppears(t *testing.T) {
	s, data := newStage(t), walker()
	data.Slots[0].Images[1] = anim.Image{Rig: newRig(t, walker())}
	data.Clips[0].Tracks = append(data.Clips[0].Tracks, track("glove", anim.Shown, 0, 1, 0.25, 0, 0.5, 1))
	rider := s.playing(data, "walk")
	carrier := s.Spawn(s.Rig(rider), s.g.Root())
	require.NoError(t, s.Play(carrier, "walk", 0))
	require.NoError(t, s.g.Reparent(rider, s.Nested(carrier, "glove")))
	s.Advance(0.25)
	require.False(t, s.g.Drawn(rider))
	s.Advance(0.25)
	assert.Equal(t, float32(5), s.bodyX(rider))
}

func TestBoundNodesGetOnlyWhatHasATrack(t *testing.T) {
	s, data := newStage(t), walker()
	data.Slots = []anim.Slot{{Name: "body"}}
	data.Clips[0].Tracks = append(data.Clips[0].Tracks, track("body", anim.Alpha, 0, 1, 1, 0), track("body", anim.Order, 0, 3), track("hand", anim.Skew, 0, 0.5))
	door, handle := s.g.Add(s.g.Root(), affine.Identity()), s.g.Add(s.g.Root(), affine.Identity())
	s.g.SetPose(door, affine.Pose{Rotation: 7, Scale: affine.Vec{X: -1, Y: 1}, Pivot: affine.Vec{X: 2}})
	rig := newRig(t, data)
	assert.ErrorIs(t, s.Bind(rig, door, map[string]scenegraph.Node{"foot": door}), anim.ErrUnknown)
	require.NoError(t, s.Bind(rig, door, map[string]scenegraph.Node{"body": door, "hand": handle}))
	assert.ErrorIs(t, s.Bind(rig, door, nil), anim.ErrInvalid)
	require.NoError(t, s.Play(door, "walk", 0))
	s.Advance(0.25)
	assert.Equal(t, affine.Pose{Position: affine.Vec{X: 2.5, Y: 2.5}, Rotation: 7, Scale: affine.Vec{X: -1, Y: 1}, Pivot: affine.Vec{X: 2}}, s.g.Pose(door))
	assert.Equal(t, float32(0.75), s.scene.Style(door).Alpha)
	assert.Equal(t, float32(3), s.g.Z(door))
	s.checkWorld(handle, transform(0, 0.5, 1, 1), "the handle")

	s.g.Remove(handle)
	s.Advance(0.25)
	assert.Equal(t, float32(5), s.g.Position(door).X)
	data.Bones[1].Ignores = anim.IgnoreScale
	assert.ErrorIs(t, s.Bind(newRig(t, data), s.g.Root(), nil), anim.ErrInvalid)
}

func TestBoundNodeShowsImagesAndDeformsThem(t *testing.T) {
	s, sprite := newStage(t), anim.Slot{Name: "sprite", Images: []anim.Image{{Bounds: unitBox, Texture: 4}, {}}}
	sprite.Images[1].Mesh = &anim.Mesh{Points: make([]affine.Vec, 3), UVs: make([]affine.Vec, 3), Indices: []uint32{0, 1, 2}}
	n := s.nodeAt(s.g.Root(), 0, 0)
	require.NoError(t, s.Bind(newRig(t, &anim.RigData{Bones: []anim.Bone{{Name: "sprite"}}, Slots: []anim.Slot{sprite}, Clips: []anim.Clip{{Tracks: []anim.Track{
		track("sprite", anim.Shown, 0, 0, 0.5, 1), track("sprite", anim.Scale, 0, 1, 1, 3), track("sprite", anim.Tint, 0, 1, 1, 0),
		{Target: "sprite", Property: anim.Deform, Image: 1, Keys: []anim.Key{{}, {Time: 1, Offsets: []affine.Vec{{X: 8}}}}},
	}}}}), n, map[string]scenegraph.Node{"sprite": n}))
	require.NoError(t, s.Play(n, "", 0))
	assert.Equal(t, uint32(4), s.scene.Style(n).Texture)
	s.Advance(0.5)
	assert.Equal(t, []affine.Vec{{X: 4}, {}, {}}, s.scene.AppendPoints(nil, n))
	assert.Equal(t, affine.Vec{X: 2, Y: 2}, s.g.Scale(n))
	assert.Equal(t, render.Tint{R: 0.5, G: 0.5, B: 0.5}, s.scene.Style(n).Tint)
}

func TestFiguresAreDrawnWholeByTheirYAndBlendedBetweenSteps(t *testing.T) {
	s := newStage(t)
	s.scene.SetYSort(s.g.Root(), true)
	for range 13 { // so that the first figure's node and its parts lie in different tiles
		s.nodeAt(s.g.Root(), 0, 0)
	}
	front, back := s.playing(walker(), "walk"), s.playing(walker(), "stand")
	s.g.SetPosition(front, affine.Vec{Y: 1})
	s.Slot(front, "coat")
	s.Slot(back, "coat")
	sword := s.g.Add(s.Bone(front, "hand"), affine.Identity())
	s.g.SetBounds(sword, unitBox)
	for range 200 { // so that the step is a small part of the scene
		s.nodeAt(s.g.Root(), 0, 0)
	}
	s.Seek(front, 0.25)
	for range 2 {
		s.scene.BeginStep()
		s.Advance(0.25)
		s.g.UpdateWith(scenegraph.Full)
	}
	s.scene.SetBlend(0.5)

	var list render.List
	s.scene.Draw(&list, render.NewCamera(400, 400))
	var nodes []scenegraph.Node
	for _, item := range list.Items {
		nodes = append(nodes, item.Node)
	}
	require.Equal(t, []scenegraph.Node{s.Slot(back, "glove"), s.Slot(back, "coat"), s.Slot(front, "glove"), s.Slot(front, "coat"), sword}, nodes)
	for _, item := range []render.Item{list.Items[2], list.Items[4]} {
		assert.Equal(t, affine.Vec{X: 11.25, Y: 7.25}, item.Matrix.Offset())
	}
}

func TestNewImageDoesNotSwingInBetweenSteps(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	s.Slot(figure, "glove")
	s.scene.BeginStep()
	require.NoError(t, s.SetImage(figure, "glove", "fist"))
	s.scene.SetBlend(0.5)
	assert.Equal(t, affine.Vec{X: 7}, s.scene.ScreenMatrix(render.NewCamera(400, 400), s.Slot(figure, "glove")).Offset())
}

func TestMisuseIsNamed(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	assert.EqualError(t, s.Play(figure, "run", 0), `anim: Play: rig "walker": there is no clip "run"`)
	assert.ErrorIs(t, s.Layer(figure, 1).Play("walk", anim.Playback{Bones: []string{"tail"}}), anim.ErrUnknown)
	assert.ErrorIs(t, s.Play(figure, "stand", nan), anim.ErrInvalid)
	assert.Equal(t, "walk", s.Layer(figure, 0).Clip())
	assert.PanicsWithValue(t, "anim: Seek: node 0v0 is no figure", func() { s.Seek(s.g.Root(), 0) })
	assert.PanicsWithValue(t, "anim: Advance: a number is NaN or infinite", func() { s.Advance(nan) })
	assert.PanicsWithValue(t, "anim: Layer: there is no layer 4, only 0 to 3", func() { s.Layer(figure, 4) })
	s.g.Remove(figure)
	assert.PanicsWithValue(t, "anim: Play: node 1v0 is dead", func() { _ = s.Play(figure, "walk", 0) })
	s.Close()
	assert.PanicsWithValue(t, "anim: Advance: the Animator is closed, or was not made by NewAnimator", func() { s.Advance(0) })
}

var nan = float32(math.NaN())
