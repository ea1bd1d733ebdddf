package main

import (
	"bytes"
	"go/format"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// The guide is followed as a reader would: its commands are run in an empty folder, each step
// is built, and the last one is played.
func TestTheGuideLeadsToAMovingPickedAnimatedSprite(t *testing.T) {
	s := newScreen(t, 640, 480)
	root, err := testenv.ModuleRoot()
	require.NoError(t, err)
	guide, err := os.ReadFile(filepath.Join(root, "docs", "first-game.md"))
	require.NoError(t, err)
	steps, _, found := strings.Cut(string(guide), "\n## A larger game")
	require.True(t, found)

	dir, program, built := t.TempDir(), "", 0
	goCommand := func(args ...string) {
		command := exec.Command("go", args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.NoError(t, err, "go %v: %s", args, output)
	}
	for _, step := range strings.Split(steps, "\n## ") {
		before := program
		for _, block := range codeBlock.FindAllStringSubmatch(step, -1) {
			switch language, code := block[1], block[2]; language {
			case "go":
				program = code
			case "diff":
				program = patch(t, program, code)
			default:
				for line := range strings.Lines(code) {
					if words := strings.Fields(line); words[0] == "go" && words[1] != "run" {
						for i := range words {
							words[i] = strings.Replace(words[i], "/path/to/clone", root, 1)
						}
						goCommand(words[1:]...)
					}
				}
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o644))
		}
		if program != before {
			formatted, err := format.Source([]byte(program))
			require.NoError(t, err)
			require.Equal(t, string(formatted), program)
			goCommand("build", "-ldflags=-s", "-o", "game")
			built++
		}
	}
	require.Equal(t, 5, built)

	s.moveMouse(vec(10, 10))
	s.run(exec.Command(filepath.Join(dir, "game")))
	yellow, orange := color.RGBA{R: 255, G: 200, B: 60}, color.RGBA{R: 255, G: 140, B: 42}
	s.awaitColor("the bee", vec(324, 250), yellow)
	still := s.picture()
	s.await("the wings beat", func() bool { return !bytes.Equal(still.Pix, s.picture().Pix) })
	s.moveMouse(vec(324, 250))
	s.do("mousedown 1")
	s.awaitColor("the highlighted bee", vec(324, 250), orange)
	s.awaitFrames()
	s.moveMouse(vec(104, 110))
	s.awaitColor("the dragged bee", vec(104, 110), orange)
	s.do("mouseup 1 keydown Right")
	s.await("the bee has flown from under the mouse", func() bool {
		return count(s.picture(), image.Rect(200, 100, 640, 120), yellow) > 0
	})
}

// patch applies a diff, whose parts are divided by lines of "@@".
func patch(t *testing.T, program, diff string) string {
	for part := range strings.SplitSeq(diff, "@@\n") {
		var old, changed strings.Builder
		for line := range strings.Lines(part) {
			if line == "\n" {
				line = " \n"
			}
			if line[0] != '+' {
				old.WriteString(line[1:])
			}
			if line[0] != '-' {
				changed.WriteString(line[1:])
			}
		}
		require.Equal(t, 1, strings.Count(program, old.String()), "this should be in the program once:\n%s", &old)
		program = strings.Replace(program, old.String(), changed.String(), 1)
	}
	return program
}
