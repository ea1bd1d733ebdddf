package animate

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

func ExampleReport_Print() {
	Report{Kernel: "go", Elements: 500, Copies: 2000, Nodes: 1_000_000, Acts: []Act{
		{Name: "1% of the elements", Composed: 10_000, IncrementalFrames: 60, Auto: 2e5, Full: 4e6, Incremental: 2e5},
	}}.Print(os.Stdout)
	// Output:
	// Scene    1,000,000 nodes: 2,000 × a drawing of 500
	// Kernel   go
	//
	//                             nodes  the planner    median │   always       always
	// what moves             recomputed  chose           frame │ sweeping  incremental
	// ─────────────────────────────────────────────────────────┼──────────────────────
	// 1% of the elements         10,000  incremental    200 µs │  4.00 ms       200 µs
	//
	// A frame is the setters and Update. All three ways gave the same bits.
}

func drawing(t *testing.T) *svg.Drawing {
	t.Helper()
	g := scenegraph.New()
	d, err := svg.Load(g, g.Root(), strings.NewReader(`<svg xmlns="http://www.w3.org/2000/svg">
		<g transform="rotate(30)"><circle r="1"/><circle r="2"/></g><circle r="3"/></svg>`))
	require.NoError(t, err)
	return d
}

func TestTourGoesFromNoWorkToTheFullSweep(t *testing.T) {
	report, err := Plan{Copies: new(4000), Frames: 10}.Run(t.Context(), drawing(t))
	require.NoError(t, err)
	require.Equal(t, 20_000, report.Nodes)
	var moved []int
	for _, a := range report.Acts {
		moved = append(moved, a.Moved)
		assert.GreaterOrEqual(t, a.Composed, float64(a.Moved), a.Name)
	}
	require.Equal(t, []int{0, 1, 1, 200, 2000, 20_000}, moved)
	assert.Equal(t, "no work", report.Acts[0].choice())
	assert.Equal(t, "incremental", report.Acts[1].choice())
	assert.Equal(t, "full sweep", report.Acts[5].choice())
}

func TestStagesDisagreeOnceOnlyOneHasMoved(t *testing.T) {
	first, second := newStage(drawing(t), 2), newStage(drawing(t), 2)
	require.Equal(t, []int32{-1, 0, 1, 1, 0, -1, 5, 6, 6, 5}, first.scene().Parents)
	moves := first.scene().Scatter(0.1)
	first.begin(&moves)
	first.play()
	assert.False(t, first.agrees(second))
	first.begin(nil)
	assert.True(t, first.agrees(second))
}

func TestBadPlansAreRefusedWithTheRange(t *testing.T) {
	for want, plan := range map[string]Plan{
		"0 frames":                     {},
		"0 copies":                     {Frames: 1, Copies: new(0)},
		"choose from 1 to 1000000":     {Frames: 1, Copies: new(math.MaxInt)},
		"a fraction of 5: choose from": {Frames: 1, Moving: new(5.0)},
		"a fraction of NaN":            {Frames: 1, Moving: new(math.NaN())},
	} {
		_, err := plan.Run(t.Context(), drawing(t))
		assert.ErrorContains(t, err, want)
	}
}
