package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/lab/survey"
	"github.com/downhill/downhill/scenegraph"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func outcomeOf(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestCrossoverWritesJSONAPlotAndAProfile(t *testing.T) {
	t.Chdir(t.TempDir())
	got := outcomeOf(t, "crossover", "--quick", "--nodes", "300", "--json", "--plot", "p.svg", "--save", "costs.json")
	require.Zero(t, got.status, got.stderr)
	var result survey.Result
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &result))
	assert.Equal(t, 300, result.Nodes)
	assert.Len(t, result.Curves, 5)
	picture, err := os.ReadFile("p.svg")
	require.NoError(t, err)
	assert.Contains(t, string(picture), "the full sweep takes over")

	got = outcomeOf(t, "crossover", "--quick", "--nodes", "300", "--profile", "costs.json")
	assert.Contains(t, got.stdout, "stale, scattered")
	assert.Empty(t, got.stderr)
}

func TestCrossoverWarnsOfAnotherMachinesProfile(t *testing.T) {
	path, profile := filepath.Join(t.TempDir(), "costs.json"), crossover.BuiltIn("go")
	profile.CPU = "Z80\x1b[2J"
	require.NoError(t, saveProfile(path, profile))
	got := outcomeOf(t, "crossover", "--quick", "--nodes", "100", "--profile", path)
	assert.Zero(t, got.status)
	assert.Contains(t, got.stderr, `was measured on "Z80\x1b[2J"`)
}

func TestCrossoverRefusesBadFlagsBeforeMeasuring(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("cut.json", []byte(`{"format": "downh`), 0o600))
	for flag, want := range map[string]string{
		"--nodes=5":             "choose from 100 to",
		"--shape=round":         `no shape is called "round"`,
		"--plot=p.gif":          "must end in .svg or .png",
		"--plot=nowhere/p.png":  "cannot write nowhere/p.png",
		"--profile=cut.json":    "cut.json: damaged profile",
		"--profile=absent.json": "absent.json",
	} {
		got := outcomeOf(t, "crossover", flag)
		assert.Equal(t, 1, got.status, flag)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}

func TestVersionNamesTheBuildAndTheKernel(t *testing.T) {
	assert.Regexp(t, `^downhill version \S+ \(go.*, kernel `+scenegraph.Kernel()+`\)\n$`, outcomeOf(t, "--version").stdout)
}
