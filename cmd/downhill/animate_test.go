package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/cmd/downhill/internal/animate"
	"github.com/downhill/downhill/scenegraph"
)

func TestAnimateMovesTheFractionAskedFor(t *testing.T) {
	got := outcomeOf(t, "animate", "--copies", "4", "--moving", "0.25", "--frames", "7", "--json")
	require.Zero(t, got.status, got.stderr)
	var report animate.Report
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &report))
	assert.Equal(t, scenegraph.Kernel(), report.Kernel)
	assert.Equal(t, 4*report.Elements, report.Nodes)
	require.Len(t, report.Acts, 1)
	assert.Equal(t, report.Elements, report.Acts[0].Moved)
	assert.Equal(t, 7, report.Acts[0].FullFrames+report.Acts[0].IncrementalFrames)
}

func TestAnimateRefusesBadInput(t *testing.T) {
	for argument, want := range map[string]string{
		"absent.svg":    "absent.svg",
		"--copies=0":    "cannot make 0 copies",
		"--moving=-0.1": "cannot move a fraction of -0.1",
	} {
		got := outcomeOf(t, "animate", argument)
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.stderr, want)
	}
}
