package dragonbones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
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
