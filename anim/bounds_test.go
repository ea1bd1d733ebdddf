package anim_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func TestBoundsThatTheProgramSetsStayAndHideNoPicture(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure := ask(s.playing(walker(), "walk"))
		s.Advance(0.5)
		pictures, shadow := s.drawnAt(), affine.Rect{Min: affine.Vec{X: -90, Y: -90}, Max: affine.Vec{X: -80, Y: -80}}
		own, _ := s.g.Bounds(figure)
		s.g.SetBounds(figure, own)
		require.Equal(t, pictures, s.drawnAt(), "the same bounds change nothing")

		s.g.SetBounds(figure, shadow)
		assert.Equal(t, append([]affine.Vec{shadow.Min}, pictures...), s.drawnAt())
		var list render.List
		s.scene.Draw(&list, render.Camera{Viewport: affine.Rect{Max: affine.Vec{X: 20, Y: 20}}})
		assert.Len(t, list.Items, len(pictures), "with the shadow out of view")

		require.NoError(t, s.Load(bytes.NewReader(s.saved()), s.Rig(figure)))
		for _, n := range []scenegraph.Node{figure, s.g.Clone(figure, s.g.Root(), nil)} {
			require.NoError(t, s.Layer(n, 1).Play("walk", anim.Playback{Additive: true}))
			require.NoError(t, s.Aim(s.Bone(n, "hand"), s.nodeAt(s.g.Root(), 0, 50), anim.Aim{}))
			s.Advance(0.1)
			box, _ := s.g.Bounds(n)
			assert.Equal(t, shadow, box)
		}
		assert.Len(t, s.items(), 2*(len(pictures)+1))
	})
}

func TestSettingBoundsIsAlikeOnAServerAndRollsBack(t *testing.T) {
	s, server := newStage(t), scenegraph.New()
	figure := s.Spawn(newRig(t, walker()), s.g.Root())
	twin, pictures := anim.NewAnimator(server, nil).Spawn(s.Rig(figure), server.Root()), s.drawnAt()
	nothing := affine.Rect{Min: affine.Vec{X: 1}}
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.g.SetBounds(figure, nothing)
	server.SetBounds(twin, nothing)
	assert.Equal(t, server.Checksum(), s.g.Checksum())
	assert.Equal(t, pictures, s.drawnAt())
	s.g.Restore(&before)
	assert.Equal(t, pictures, s.drawnAt())
	assert.Equal(t, 1, s.g.Len())
}
