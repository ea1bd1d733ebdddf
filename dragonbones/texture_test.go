package dragonbones_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// textureOf loads a figure whose picture has these bytes, or is missing for "".
func textureOf(t *testing.T, stem, picture string, options ...dragonbones.Option) uint32 {
	t.Helper()
	texts := map[string]string{stem + "_ske.json": skeleton(showing(`{"name": "plain"}`)), stem + "_tex.json": smallAtlas}
	if picture != "" {
		texts[stem+"_tex.png"] = picture
	}
	file, err := dragonbones.LoadFS(filesOf(texts), stem+"_ske.json", options...)
	require.NoError(t, err)
	return file.Atlases()[0].Texture
}

// Saved scenes hold these numbers, so they never change.
func TestATextureNumberFollowsFromNamesWhateverTheOrderOfLoading(t *testing.T) {
	want := map[string]uint32{"knight": 63355, "wolf": 12819}
	for _, stem := range []string{"wolf", "knight", "knight", "wolf"} {
		assert.Equal(t, want[stem], textureOf(t, stem, "a picture of a "+stem))
		assert.Equal(t, want[stem], textureOf(t, "moved/"+stem, "a picture of a "+stem))
	}
}

func TestNoTwoPicturesShareATextureNumberUnlessTheProgramSaysSo(t *testing.T) {
	red, blue := textureOf(t, "slime", "red"), textureOf(t, "slime", "blue")
	assert.NotEqual(t, red, blue)
	assert.Equal(t, blue, textureOf(t, "slime", "blue"))
	assert.NotEqual(t, textureOf(t, "red/slime", ""), textureOf(t, "blue/slime", ""), "the program may find the pictures itself")
	assert.Zero(t, textureOf(t, "slime", "red", dragonbones.WithFirstTexture(0)))
}

func TestPeersThatNumberAnAtlasDifferentlyShareChecksumsAndSaves(t *testing.T) {
	play := func(texture uint32) (*pose.Stage, *anim.Rig) {
		file, err := dragonbones.LoadFS(sample.Figure(), sample.FigureName, dragonbones.WithFirstTexture(texture))
		require.NoError(t, err)
		rig, err := file.Rig("")
		require.NoError(t, err)
		stage := pose.NewStage(file)
		for range 2 {
			figure, err := stage.Spawn(rig, "walk", 0.3)
			require.NoError(t, err)
			stage.Animator.Slot(figure, rig.Slots()[0])
		}
		stage.Animator.Spawn(rig, stage.Graph.Root())
		return stage, rig
	}
	ours, _ := play(7)
	theirs, rig := play(9)
	assert.Equal(t, ours.Graph.Checksum(), theirs.Graph.Checksum())

	var save bytes.Buffer
	require.NoError(t, errors.Join(scenegraph.Save(&save, ours.Graph), ours.Scene.Save(&save), ours.Animator.Save(&save)))
	g, err := scenegraph.Load(&save)
	require.NoError(t, err)
	scene := render.NewScene(g)
	require.NoError(t, errors.Join(scene.Load(&save), anim.NewAnimator(g, scene).Load(&save, rig)))
	var mesh render.Mesh
	scene.Quads(&mesh, render.NewCamera(800, 600))
	require.Len(t, mesh.Batches, 1)
	assert.Equal(t, uint32(9), mesh.Batches[0].Texture)
}
