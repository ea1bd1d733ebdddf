package main

import (
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/cmd/downhill/internal/animate"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/internal/lab/sample"
)

// besideTheSample makes a folder with the sample figure's files the working directory.
func besideTheSample(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", sample.Figure()))
	t.Chdir("rambler")
}

func printedPose(t *testing.T, line string) (p pose.Pose) {
	t.Helper()
	got := outcomeOf(t, strings.Fields("pose --json "+line)...)
	require.Zero(t, got.status, got.stderr)
	require.Empty(t, got.stderr)
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &p))
	return p
}

func TestPosePrintsTheMomentAskedFor(t *testing.T) {
	p := printedPose(t, "--animation walk --time 1.5")
	assert.Equal(t, "walk", p.Animation)
	assert.Equal(t, float32(1.5), p.Time)
	assert.Contains(t, p.Bones, pose.Bone{Name: "hips", Matrix: []float32{1, 0, 0, 1, 0, -82}})
	assert.Equal(t, "idle", printedPose(t, "").Animation)
	assert.Contains(t, printedPose(t, "--rest").Slots, pose.Slot{
		Name: "coat", Image: "coat", Points: []float32{-22, -140, 22, -140, 22, -78, -22, -78}, Color: []float32{1, 1, 1, 1},
	})

	table := outcomeOf(t, "pose", "--rest").stdout
	assert.Contains(t, table, "rambler, at rest\nIts animations: idle, walk, jump, wave\n")
	assert.Regexp(t, `\nhips +1.0000 +0.0000 +0.0000 +1.0000 +0.00 +-86.00\n`, table)
	assert.Regexp(t, `\ncoat +coat +1.00 1.00 1.00 1.00 +-22.0 -140.0 22.0 -78.0\n`, table)
}

func TestPoseReadsAFileOrStandardInputAlike(t *testing.T) {
	besideTheSample(t)
	want := outcomeOf(t, "pose", "--json")
	assert.Equal(t, want, outcomeOf(t, "pose", "--json", "rambler_ske.json"))
	skeleton, err := os.ReadFile("rambler_ske.json")
	require.NoError(t, err)
	var stdout, stderr strings.Builder
	status := run(t.Context(), strings.Fields("pose - --json --atlas rambler_tex.json"), strings.NewReader(string(skeleton)), &stdout, &stderr)
	assert.Equal(t, want, outcome{status, stdout.String(), stderr.String()})
}

func TestPoseListsWhatAFileHolds(t *testing.T) {
	table := outcomeOf(t, "pose", "--list").stdout
	for _, want := range []string{`armature rambler\n`, `bones \(18\) +root, hips,`, `images \(12\)`, `idle +3.00 s, loops, the default\n`, `jump +0.75 s, once\n`} {
		assert.Regexp(t, want, table)
	}
	var contents struct{ Armatures []struct{ Skins []string } }
	require.NoError(t, json.Unmarshal([]byte(outcomeOf(t, "pose", "--list", "--json").stdout), &contents))
	assert.Equal(t, []string{"default"}, contents.Armatures[0].Skins)
}

func TestPosePaintsWithTheAtlas(t *testing.T) {
	got := outcomeOf(t, "pose", "--rest", "--zoom", "2", "--transparent", "-o", "-")
	require.Zero(t, got.status, got.stderr)
	picture, err := png.Decode(strings.NewReader(got.stdout))
	require.NoError(t, err)
	counts, rows := map[color.Color]int{}, map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			counts[picture.At(x, y)]++
			rows[picture.At(x, y)] = y
		}
	}
	hat, coat, boot := color.NRGBA{0x4f, 0x8a, 0x5b, 0xff}, color.NRGBA{0xe8, 0x92, 0x3a, 0xff}, color.NRGBA{0x7a, 0x4a, 0x2a, 0xff}
	assert.Equal(t, color.NRGBA{}, picture.At(0, 0))
	assert.Greater(t, min(counts[hat], counts[coat], counts[boot]), 400)
	assert.IsIncreasing(t, []int{rows[hat], rows[coat], rows[boot]})
	assert.True(t, picture.Bounds().In(image.Rect(0, 0, 260, 440)), picture.Bounds())
}

func TestNamesFromAFileStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.json", []byte(`{"version": "5.5", "armature": [{"name": "\u001b[2J", "\u001b": 1,
		"bone": [{"name": "\"\u001b"}], "path": [{"name": "\u001b"}], "animation": [{"name": "\u001b"}]}]}`), 0o600))
	for _, line := range []string{"pose a.json", "pose a.json --list", "pose a.json --json", "animate a.json --copies 1 --moving 1 --frames 1"} {
		got := outcomeOf(t, strings.Fields(line)...)
		assert.Zero(t, got.status, got.stderr)
		assert.Contains(t, got.stderr, "downhill: warning: a.json: ")
		assert.NotContains(t, got.stdout+got.stderr, "\x1b", line)
	}
}

func TestRigCommandsRefuseBadInputInOneLine(t *testing.T) {
	besideTheSample(t)
	require.NoError(t, os.WriteFile("still.json", []byte(`{"version": "5.5", "armature": [{"name": "a"}]}`), 0o600))
	for line, want := range map[string]string{
		"pose absent.json":                         "absent.json: ",
		"pose rambler_tex.json":                    "this is an atlas",
		"pose --animation run":                     `there is no animation "run"; choose from "idle", "walk", "jump", "wave"`,
		"pose --armature x":                        `there is no armature "x"; choose from "rambler"`,
		"pose --skin x":                            `there is no skin "x"`,
		"pose --time -1":                           "--time -1 is not a number of seconds from 0 up",
		"pose --time NaN":                          "--time NaN is not",
		"pose --rest --time 1":                     "--rest and --time do not go together",
		"pose --zoom 2":                            "say where the picture goes",
		"pose --zoom 0 -o a.png":                   "--zoom 0 is not a positive number",
		"pose --zoom 500 -o a.png":                 "try a smaller --zoom",
		"pose --json -o -":                         "cannot both go to standard output",
		"pose -o a.jpg":                            "should end in .png",
		"pose --atlas rambler_tex.json":            "--atlas needs a skeleton",
		"pose still.json -o a.png":                 "there is no atlas to paint with",
		"pose rambler_ske.json -o rambler_tex.png": "it would replace rambler_tex.png",
		"animate still.json":                       `armature "a" has no animation to play`,
		"animate a.svg --animation walk":           "--animation is for a DragonBones skeleton",
		"animate --animation walk --copies 0":      "cannot make 0 copies",
	} {
		got := outcomeOf(t, strings.Fields(line)...)
		assert.Equal(t, 1, got.status, line)
		assert.Contains(t, got.stderr, want)
		assert.Equal(t, 1, strings.Count(got.stderr, "\n"), line)
		assert.Empty(t, got.stdout, line)
	}
	assert.NoFileExists(t, "a.png")
}

func TestAnimatePlaysACrowdOfWhichOnlyTheMovingAreRecomputed(t *testing.T) {
	besideTheSample(t)
	require.NoError(t, os.Rename("rambler_ske.json", "rambler"))
	got := outcomeOf(t, strings.Fields("animate rambler --copies 200 --moving 0.01 --frames 5 --json")...)
	require.Zero(t, got.status, got.stderr)
	var report animate.Report
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &report))
	assert.Equal(t, "walk", report.Animation)
	assert.Equal(t, 200*(1+18+17), report.Nodes)
	require.Len(t, report.Acts, 1)
	assert.Equal(t, 2, report.Acts[0].Moved)
	assert.Positive(t, report.Acts[0].Composed)
	assert.Less(t, report.Acts[0].Composed, float64(report.Nodes)/10)
}
