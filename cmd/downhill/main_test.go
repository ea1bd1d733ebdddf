package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/sample"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestOutputThatIsLostIsAFailure(t *testing.T) {
	for _, line := range []string{"world", "render -o -", "pick 275 226", "scenario colliders-100 --smoke", "learn read 1", "learn solution 1"} {
		var stderr strings.Builder
		assert.Equal(t, 1, run(t.Context(), strings.Fields(line), nil, fullDisk{}, &stderr), line)
		assert.Contains(t, stderr.String(), "downhill: the disk is full\n", line)
	}
}

func TestAnInterruptIsCalledThat(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, line := range []string{"render -o -", "scenario", "animate --copies 1"} {
		var stdout, stderr strings.Builder
		assert.Equal(t, 130, run(ctx, strings.Fields(line), nil, &stdout, &stderr), line)
		assert.Equal(t, "downhill: interrupted\n", stderr.String(), line)
		assert.Empty(t, stdout.String(), line)
	}
}

func TestNoPictureReplacesWhatItIsMadeFrom(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", sample.Figure()))
	t.Chdir("rambler")
	require.NoError(t, os.WriteFile("drawing", []byte("<svg/>"), 0o600))
	for name, original := range map[string]string{"atlas": "rambler_tex.json", "skeleton": "rambler_ske.json"} {
		require.NoError(t, os.Link(original, name))
	}
	for line, input := range map[string]string{
		"render - -o drawing":                        "drawing",
		"pose - --atlas atlas -o skeleton":           "skeleton",
		"pose skeleton --atlas atlas -o atlas":       "atlas",
		"pose rambler_ske.json -o atlas":             "atlas",
		"pose rambler_ske.json -o ./rambler_tex.png": "rambler_tex.png",
	} {
		before, err := os.ReadFile(input)
		require.NoError(t, err)
		stdin, err := os.Open(input)
		require.NoError(t, err)
		var stderr strings.Builder
		assert.Equal(t, 1, run(t.Context(), strings.Fields(line), stdin, io.Discard, &stderr), line)
		assert.Contains(t, stderr.String(), "it would replace", line)
		require.NoError(t, stdin.Close())
		after, err := os.ReadFile(input)
		require.NoError(t, err)
		assert.Equal(t, before, after, line)
	}
}

func TestAWarningShowsNoControlCharacterOfAFilesName(t *testing.T) {
	t.Chdir(t.TempDir())
	for command, text := range map[string]string{"world": "<svg/>", "pose": `{"version": "5.5", "armature": [{"path": [{}]}]}`} {
		require.NoError(t, os.WriteFile("a\x1b[2J\nb", []byte(text), 0o600))
		assert.Regexp(t, "^downhill: warning: a\ufffd\\[2J\ufffdb:.*\n$", outcomeOf(t, command, "a\x1b[2J\nb").stderr)
	}
}

func TestBadArgumentsAreRefusedBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("folder.png", 0o700))
	require.NoError(t, os.WriteFile("drawing", []byte("<svg/>"), 0o600))
	for line, want := range map[string]string{
		"render drawing -o ./drawing":           "cannot write ./drawing: it would replace drawing",
		"crossover --plot a.svg --save ./a.svg": "it would replace ./a.svg",
		"render -o folder.png":                  "cannot write folder.png: is a directory",
		"scenario --csv folder.png":             "cannot write folder.png: is a directory",
		"crossover --plot folder.png":           "cannot write folder.png: is a directory",
		"crossover --save absent/file":          "cannot write absent/file",
		"pick -5 20":                            "-5 looks like a flag: put -- before",
		"scenario --csv -":                      "name a file",
		"animate --moving 1%":                   `--moving "1%" is not a number, such as 0.01`,
		"scenario --seed -1":                    `--seed "-1" is not a whole number from 0 up`,
		"learn serve --port 99999":              `--port "99999" is out of range`,
		"world --viewport 8":                    "such as 800x600",
		"world a.svg b.svg":                     "usage: downhill world [FILE.svg]",
		"learn check 1 2":                       "usage: downhill learn check [N]",
		"world \x1b[2J.svg":                     "\ufffd[2J.svg",
	} {
		got := outcomeOf(t, strings.Fields(line)...)
		assert.Equal(t, 1, got.status, line)
		assert.Contains(t, got.stderr, want)
		assert.Equal(t, 1, strings.Count(got.stderr, "\n"), line)
		assert.Empty(t, got.stdout, line)
	}
}
