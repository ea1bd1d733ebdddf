package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/scenario"
)

func TestScenarioWritesJSONAndARowForEachFrame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "frames.csv")
	got := outcomeOf(t, "scenario", "colliders-100", "colliders-100", "--smoke", "--json", "--csv", file)
	require.Zero(t, got.status, got.stderr)
	var report scenario.Report
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &report))
	require.Len(t, report.Results, 1)
	r := report.Results[0]
	assert.Equal(t, 100, r.Nodes)
	assert.IsNonDecreasing(t, []float64{r.MedianNanos, r.P95Nanos, r.WorstNanos})

	text, err := os.ReadFile(file)
	require.NoError(t, err)
	rows := strings.Fields(string(text))
	require.Len(t, rows, 1+scenario.SmokeFrames)
	assert.Equal(t, "scenario,frame,nanos,contacts", rows[0])
	assert.Regexp(t, `^colliders-100,200,\d+,\d+$`, rows[200])

	assert.Contains(t, outcomeOf(t, "scenario", "colliders-100", "--frames=200").stdout, r.Checksum)
	assert.NotContains(t, outcomeOf(t, "scenario", "colliders-100", "--smoke", "--seed=2").stdout, r.Checksum)
}

func TestScenarioRefusesBadInput(t *testing.T) {
	for argument, want := range map[string]string{
		"wasps":                   `there is no scenario "wasps"; choose from colliders-100,`,
		"--frames=5":              "cannot measure 5 frames: choose from 200 to 100000",
		"--csv=absent/frames.csv": "cannot write absent/frames.csv",
	} {
		got := outcomeOf(t, "scenario", argument)
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}
