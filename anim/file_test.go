package anim_test

import (
	"bytes"
	"os"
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

func newScene(t testing.TB) scene {
	s, data := scene{stage: newStage(t)}, walker()
	data.Name, data.Slots[1].Images[0] = "rider", anim.Image{Rig: newRig(t, walker()), Clip: "twice"}
	data.Clips[0].Tracks = append(data.Clips[0].Tracks, track("glove", anim.Alpha, 0, 1, 1, 0))
	s.figure = s.playing(data, "walk")
	s.rig = s.Rig(s.figure)
	require.NoError(t, s.Layer(s.figure, 2).Play("stand", anim.Playback{Fade: 2, Bones: []string{"hand"}}))
	require.NoError(t, s.SetImage(s.figure, "glove", "fist"))
	require.NoError(t, s.Aim(s.Bone(s.figure, "hand"), s.nodeAt(s.g.Root(), 3, 4), anim.Aim{Slack: 0.5}))
	s.SetNumber(s.figure, "zoom", 2)
	s.Start(anim.Sequence(anim.MoveTo(s.figure, affine.Vec{X: 8}, 1, anim.Polyline(affine.Vec{X: 0.5})), anim.Wait(1), anim.Signal(s.figure, "!")))
	s.Advance(0.25)
	return s
}

func (s stage) saved() []byte {
	var file bytes.Buffer
	require.NoError(s.t, s.Save(&file))
	return file.Bytes()
}

func TestFixtureOfFormat1StillLoads(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.animator")
	require.NoError(t, err)
	s := newScene(t)
	s.Close()
	s.Animator = anim.NewAnimator(s.g, s.scene)
	require.NoError(t, s.Load(bytes.NewReader(file), s.rig))
	assert.Equal(t, "stand", s.Layer(s.figure, 2).Clip())
	assert.True(t, s.Running(1))
	s.Advance(0.5)
	assert.Equal(t, float32(4), s.g.Position(s.figure).X)
	assert.Equal(t, float32(7.5), s.bodyX(s.Nested(s.figure, "coat")))
	assert.Equal(t, float32(0.25), s.scene.Style(s.Slot(s.figure, "glove")).Alpha)
	assert.Equal(t, 1, s.Shown(s.figure, "glove"))
	assert.NotZero(t, s.g.Rotation(s.Bone(s.figure, "hand")))
	assert.Contains(t, s.heard(2), "!")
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
	data, err := format.ReadKnown(bytes.NewReader(newScene(f).saved()), "FIGS", "RUNS", "AIMS", "NUMS")
	require.NoError(f, err)
	f.Add(data[0], data[1], data[2], data[3])
	f.Fuzz(func(t *testing.T, figures, tweens, aims, numbers []byte) {
		var file bytes.Buffer
		require.NoError(t, format.Write(&file, []sections.Section{{Tag: "FIGS", Data: figures}, {Tag: "RUNS", Data: tweens}, {Tag: "NUMS", Data: numbers}, {Tag: "AIMS", Data: aims}}))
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
