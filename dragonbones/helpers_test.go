package dragonbones_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/internal/lab/sample"
)

// smallAtlas has three images of 20 by 10 pixels: as it is, turned, and trimmed from 40 by 20.
const smallAtlas = `{"imagePath": "a_tex.png", "SubTexture": [
	{"name": "plain", "x": 1, "y": 2, "width": 20, "height": 10},
	{"name": "turned", "x": 30, "y": 2, "width": 10, "height": 20, "rotated": true},
	{"name": "trimmed", "x": 50, "y": 2, "width": 20, "height": 10, "frameX": -3, "frameY": -4, "frameWidth": 40, "frameHeight": 20}]}`

// oneSlot is the bones and slots of an armature with the slot "s" on the bone "b".
const oneSlot = `"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b"}]`

const triangle = `"type": "mesh", "vertices": [0,0, 10,0, 0,10], "uvs": [0,0, 1,0, 0,1], "triangles": [0,1,2]`

// skeleton returns a file at 10 frames a second with the armature "a", which has these members.
func skeleton(members string) string {
	return `{"version": "5.5", "frameRate": 10, "armature": [{"name": "a", ` + members + `}]}`
}

// showing returns the members of an armature whose one slot has these displays.
func showing(displays string) string {
	return oneSlot + `, "skin": [{"slot": [{"name": "s", "display": [` + displays + `]}]}]`
}

func filesOf(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func tryLoad(text string) (*dragonbones.File, error) {
	return dragonbones.LoadFS(filesOf(map[string]string{"a_ske.json": text, "a_tex.json": smallAtlas}), "a_ske.json")
}

func load(t *testing.T, text string) *dragonbones.File {
	t.Helper()
	file, err := tryLoad(text)
	require.NoError(t, err)
	return file
}

func poseOf(t *testing.T, file *dragonbones.File, armature, animation string, seconds float32) pose.Pose {
	t.Helper()
	rig, err := file.Rig(armature)
	require.NoError(t, err)
	stage := pose.NewStage(file)
	figure, err := stage.Spawn(rig, animation, seconds)
	require.NoError(t, err)
	return stage.Read(figure)
}

func sampleText(t testing.TB, name string) string {
	t.Helper()
	text, err := fs.ReadFile(sample.Figure(), "rambler/"+name)
	require.NoError(t, err)
	return string(text)
}

func warningsOf(file *dragonbones.File) (lines []string) {
	for _, w := range file.Warnings() {
		lines = append(lines, w.String())
	}
	return lines
}
