package main

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRenderWritesThePictureAndSaysWhatItLeftOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.png")
	stdout, stderr, status := runOnDrawing(t, `width="20" height="10"`, `<rect width="5" height="5" fill="red"/><text>a</text>`, "render", "-", "-o", path)
	require.Zero(t, status)
	assert.Empty(t, stdout)
	assert.Equal(t, "downhill: left out: text (1 element)\n", stderr)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	picture, err := png.Decode(strings.NewReader(string(data)))
	require.NoError(t, err)
	assert.Equal(t, image.Rect(0, 0, 20, 10), picture.Bounds())
	assert.Equal(t, color.RGBA{R: 255, A: 255}, picture.At(2, 2))
	assert.Equal(t, color.RGBA{R: 255, G: 255, B: 255, A: 255}, picture.At(8, 2))
}

func TestRenderFillsAGivenViewport(t *testing.T) {
	stdout, _, status := runOnDrawing(t, `width="20" height="10"`, "", "render", "-", "-o", "-", "--viewport", "30x40", "--transparent")
	require.Zero(t, status)
	picture, err := png.Decode(strings.NewReader(stdout))
	require.NoError(t, err)
	assert.Equal(t, image.Rect(0, 0, 30, 40), picture.Bounds())
	assert.Equal(t, color.NRGBA{}, picture.At(2, 2))
}

func TestRenderLeavesOutTheMarginsUnlessAViewportIsGiven(t *testing.T) {
	for flags, red := range map[string]image.Point{"": {2, 2}, "--viewport 100x50": {42, 22}} {
		args := append([]string{"render", "-", "-o", "-"}, strings.Fields(flags)...)
		stdout, _, status := runOnDrawing(t, `width="20" height="10" style="margin:20px auto"`, `<rect width="5" height="5" fill="red"/>`, args...)
		require.Zero(t, status)
		picture, err := png.Decode(strings.NewReader(stdout))
		require.NoError(t, err)
		assert.Equal(t, color.RGBA{R: 255, A: 255}, picture.At(red.X, red.Y), flags)
	}
}

func TestARefusedRenderLeavesTheOutputAlone(t *testing.T) {
	for name, want := range map[string]string{"old.png": "<stdin>: a picture of 99999x600 pixels passes the limit", "old.svg": "should end in .png"} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		_, stderr, status := runOnDrawing(t, `width="99999"`, "", "render", "-", "-o", path)
		assert.Equal(t, 1, status)
		assert.Contains(t, stderr, want)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "old", string(data))
	}
}
