package anim_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/scenegraph"
)

// scene has one of everything that a file holds.
type scene struct {
	stage
	rig    *anim.Rig
	figure scenegraph.Node
}

func rider(t testing.TB) *anim.Rig {
	data := walker()
	data.Name, data.Slots[1].Images[0] = "rider", anim.Image{Rig: newRig(t, walker()), Clip: "twice"}
	data.Clips[0].Tracks = append(data.Clips[0].Tracks, track("glove", anim.Alpha, 0, 1, 1, 0))
	return newRig(t, data)
}

func newScene(t testing.TB) scene {
	s := scene{stage: newStage(t), rig: rider(t)}
	s.figure = s.Spawn(s.rig, s.g.Root())
	require.NoError(t, s.Play(s.figure, "walk", 0))
	require.NoError(t, s.Layer(s.figure, 2).Play("stand", anim.Playback{Fade: 2, Bones: []string{"hand"}}))
	require.NoError(t, s.SetImage(s.figure, "glove", "fist"))
	require.NoError(t, s.Aim(s.Bone(s.figure, "hand"), s.nodeAt(s.g.Root(), 3, 4), anim.Aim{Slack: 0.5}))
	s.SetNumber(s.figure, "zoom", 2)
	s.Start(anim.Sequence(anim.MoveTo(s.figure, affine.Vec{X: 8}, 1, anim.Polyline(affine.Vec{X: 0.5})), anim.Wait(1), anim.Signal(s.figure, "!")))
	s.Slot(s.Spawn(s.rig, s.g.Root()), "glove")
	s.Spawn(s.rig, s.g.Root())
	s.Advance(0.25)
	return s
}

func (s stage) saved() []byte {
	var file bytes.Buffer
	require.NoError(s.t, s.Save(&file))
	return file.Bytes()
}

func TestFixturesStillLoad(t *testing.T) {
	for _, name := range []string{"format1", "format2"} {
		s := scene{rig: rider(t)}
		s.stage = loadedGame(t, name, s.rig)
		s.figure = s.g.FirstChild(s.g.Root())
		assert.Equal(t, "stand", s.Layer(s.figure, 2).Clip())
		s.Advance(0.5)
		assert.Equal(t, float32(4), s.g.Position(s.figure).X)
		assert.Equal(t, float32(7.5), s.bodyX(s.Nested(s.figure, "coat")))
		assert.Equal(t, float32(0.25), s.scene.Style(s.Slot(s.figure, "glove")).Alpha)
		assert.Equal(t, 1, s.Shown(s.figure, "glove"))
		assert.NotZero(t, s.g.Rotation(s.Bone(s.figure, "hand")))
		assert.Contains(t, s.heard(2), "!")
	}
}

// loadedGame opens an animator's fixture, after that of its graph and scene.
func loadedGame(t testing.TB, name string, rigs ...*anim.Rig) stage {
	var file []byte
	for _, ending := range []string{".scene", ".animator"} {
		part, err := os.ReadFile("testdata/" + name + ending)
		require.NoError(t, err)
		file = append(file, part...)
	}
	return game{stage: stage{t: t}, rigs: rigs}.loaded(file).stage
}

func TestLoadNamesWhatIsMissingAndChangesNothing(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "twice")
	file := s.saved()
	s.Advance(0.5)
	before := s.saved()
	otherBones, otherClips, otherKeys := walker(), walker(), walker()
	otherBones.Bones = append(otherBones.Bones, anim.Bone{Name: "tail"})
	otherClips.Clips = otherClips.Clips[:1]
	otherKeys.Clips = []anim.Clip{{Name: "twice", Tracks: []anim.Track{track("body", anim.Position, 0, 0, 1, 40)}}}

	assert.EqualError(t, s.Load(bytes.NewReader(file)), `anim: Load: there is no rig "walker" among those given`)
	assert.ErrorContains(t, s.Load(bytes.NewReader(file), newRig(t, otherBones)), "has other bones")
	assert.ErrorContains(t, s.Load(bytes.NewReader(file), newRig(t, otherClips)), `there is no clip "twice"`)
	assert.ErrorContains(t, s.Load(bytes.NewReader(file), s.Rig(figure), newRig(t, otherKeys)), `two rigs are called "walker"`)
	assert.ErrorContains(t, newStage(t).Load(bytes.NewReader(file), s.Rig(figure)), "which the graph does not have")
	for size := range file {
		assert.Error(t, s.Load(bytes.NewReader(file[:size]), s.Rig(figure)))
	}
	assert.Equal(t, before, s.saved())

	require.NoError(t, s.Load(bytes.NewReader(file), newRig(t, otherKeys)))
	s.Advance(0.5)
	assert.Equal(t, float32(20), s.bodyX(figure))
	s.playing(walker(), "walk")
	assert.ErrorContains(t, s.Save(&bytes.Buffer{}), `two rigs are called "walker"`)
}

// FuzzLoad changes the sections, and gives them right checksums.
func FuzzLoad(f *testing.F) {
	format := sections.Format{Signature: "DHANIMAT", Version: 2}
	data, err := format.ReadKnown(bytes.NewReader(newScene(f).saved()), "FIGU", "RUNS", "AIMS", "NUMS")
	require.NoError(f, err)
	f.Add(data[0], data[1], data[2], data[3])
	f.Fuzz(func(t *testing.T, figures, tweens, aims, numbers []byte) {
		var file bytes.Buffer
		require.NoError(t, format.Write(&file, []sections.Section{{Tag: "FIGU", Data: figures}, {Tag: "RUNS", Data: tweens}, {Tag: "NUMS", Data: numbers}, {Tag: "AIMS", Data: aims}}))
		s := newScene(t)
		if before := s.saved(); s.Load(&file, s.rig) != nil {
			require.Equal(t, before, s.saved())
		}
		for _, dt := range []float32{0.3, 5, -7} {
			s.Advance(dt)
			s.g.Clone(s.figure, s.g.Root(), nil)
		}
		if s.Rig(s.figure) != nil {
			s.Seek(s.figure, 0.5)
		}
		require.NoError(t, s.g.Validate())
		require.NoError(t, s.Load(bytes.NewReader(s.saved()), s.rig))
	})
}

// juggler has a ball that is drawn behind its body in "toss", and a hand that keeps its size.
func juggler() *anim.RigData {
	picture := []anim.Image{{Bounds: affine.Rect{Max: affine.Vec{X: 10, Y: 10}}, Texture: 1}}
	return &anim.RigData{
		Name:  "juggler",
		Bones: []anim.Bone{{Name: "body", Rest: anim.At(affine.Vec{})}, {Name: "hand", Parent: "body", Rest: anim.At(affine.Vec{X: 5}), Ignores: anim.IgnoreScale}},
		Slots: []anim.Slot{{Name: "body", Bone: "body", Images: picture}, {Name: "ball", Bone: "hand", Images: slices.Clone(picture)}},
		Clips: []anim.Clip{{Name: "toss", Tracks: []anim.Track{track("ball", anim.Order, 0, -1, 0.5, 1, 1, -1)}}},
	}
}

func TestSavedGameTakesNewArtAndNewClips(t *testing.T) {
	changed := juggler()
	changed.Slots[0].Images[0] = anim.Image{Bounds: affine.Rect{Max: affine.Vec{X: 64, Y: 64}}, Texture: 2, Transform: affine.Translate(affine.Vec{Y: 3})}
	changed.Clips = append(changed.Clips, anim.Clip{Name: "vanish", Tracks: []anim.Track{track("ball", anim.Order, 0, 9), track("body", anim.Scale, 0, 0)}})
	rig := newRig(t, changed)
	old := loadedGame(t, "juggler1", rig)
	games := map[string]stage{"version 1": old, "saved again": game{stage: old, rigs: []*anim.Rig{rig}}.loaded(game{stage: old}.save()).stage}
	for name, s := range games {
		figure := s.g.FirstChild(s.g.Root())
		_, bounded := s.g.Bounds(figure)
		assert.False(t, bounded, name)
		assert.Nil(t, s.scene.Content(figure), name)
	}
	for _, form := range forms {
		s := newStage(t)
		form.ask(s, s.playing(juggler(), "toss"))
		games[form.name] = game{stage: s, rigs: []*anim.Rig{rig}}.loaded(game{stage: s}.save()).stage
	}
	for name, s := range games {
		for _, want := range [][]uint32{{1, 2}, {2, 1}, {1, 2}} {
			var textures []uint32
			for _, item := range s.items() {
				textures = append(textures, item.Texture)
			}
			assert.Equal(t, want, textures, name)
			s.Advance(0.5)
		}
		box, _ := s.scene.ShownBounds(s.g.Root())
		assert.Equal(t, affine.Rect{Max: affine.Vec{X: 64, Y: 67}}, box, name)
	}
}

func TestFormat1RefusesAnotherRig(t *testing.T) {
	file, err := os.ReadFile("testdata/juggler1.animator")
	require.NoError(t, err)
	other := juggler()
	other.Slots[0].Images[0].Name = "coat"
	assert.ErrorContains(t, loadedGame(t, "juggler1", newRig(t, juggler())).Load(bytes.NewReader(file), newRig(t, other)), "has other bones, slots or images")
}
