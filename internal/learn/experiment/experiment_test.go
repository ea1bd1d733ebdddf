package experiment

import (
	"context"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/scenegraph"
)

// inOrder runs each frame, and says that the first took 1 µs, the second 2 µs, and so on.
func inOrder(frames ...func()) []float64 {
	ns := make([]float64, len(frames))
	for i, frame := range frames {
		frame()
		ns[i] = 1000 * float64(i+1)
	}
	return ns
}

func small() Settings { return Settings{Size: MinSize, Dirty: 0.03, Packing: "scattered"} }

func ignore(int, int, string) {}

func run(t *testing.T, number int, c clock) report.Report {
	t.Helper()
	x, err := Find(strconv.Itoa(number))
	require.NoError(t, err)
	steps := 0
	result, err := x.runWith(t.Context(), small(), func(done, total int, _ string) {
		assert.True(t, done == steps && done < total)
		steps++
	}, c)
	require.NoError(t, err)
	assert.Greater(t, steps, 1, "it shows progress")
	if result.Chart != nil {
		_, err := result.Chart.SVG()
		assert.NoError(t, err)
	}
	for _, table := range result.Tables {
		for _, row := range table.Rows {
			assert.Len(t, row, len(table.Header))
		}
	}
	return result
}

func TestArmGivesThePublishedPositions(t *testing.T) {
	assert.Equal(t, [][]string{
		{"shoulder", "+0", "0 → 0", "0 → 0", "no"},
		{"elbow", "+5", "2 → 5", "2 → 5", "yes"},
		{"hand", "+1", "3 → 6", "3 → 6", "yes"},
	}, run(t, 1, inOrder).Tables[0].Rows)
}

func TestLevelsHaveNoLateParentsAndTheSameBits(t *testing.T) {
	rows := run(t, 2, inOrder).Tables[0].Rows
	assert.Equal(t, []string{"chains", "100", "10"}, rows[2][:3])
	for _, row := range rows {
		assert.Equal(t, []string{"0", "yes"}, row[3:5], row[0])
	}
}

func TestEverySubtreeIsASlice(t *testing.T) {
	assert.Equal(t, "1,000 of 1,000", run(t, 4, inOrder).Tables[0].Rows[0][1])
}

func TestOnlyParentsOnDifferentBranchesLeaveNoGoodOrder(t *testing.T) {
	rows := run(t, 7, inOrder).Tables[1].Rows
	assert.Equal(t, []string{"873", "873"}, rows[0][1:3]) // 1! + 2! + … + 6!
	assert.Equal(t, rows[1][1], rows[1][2])
	assert.NotEqual(t, "0", rows[2][1])
	assert.Equal(t, "0", rows[2][2])
}

func TestRatiosAreTheRightWayUp(t *testing.T) {
	for number, want := range map[int][]string{
		3:  {"by levels over flat loop", "0.67×", "0.67×", "26–51× (numpy)"},
		5:  {"0.1%", "0.50×", "0.50×", "0.50×", "510×"},
		8:  {"wide", "1.00", "2.00", "3.00", "0.33×"},
		9:  {"10,000", "1.00 µs", "1.00 µs", "2.00 µs", "0.50×"},
		10: {"0.01%", "1.00 µs", "2.00 µs", "3.00 µs", "incremental", "3.00"},
	} {
		if testing.Short() && (number == 3 || number == 9) {
			continue // Their sizes are fixed, and large.
		}
		tables := run(t, number, inOrder).Tables
		assert.Equal(t, want, tables[len(tables)-1].Rows[0], "experiment %d", number)
	}
}

func TestPackingCountsThePlacesThatThereAre(t *testing.T) {
	at := func(dirty float64) report.Report {
		result, err := All()[5].runWith(t.Context(), Settings{Size: MinSize, Dirty: dirty, Packing: "packed"}, ignore, inOrder)
		require.NoError(t, err)
		return result
	}
	few := at(0.01)
	assert.Equal(t, [][]string{{"nodes set", "1", "10", "10", ""}, {"by levels", "1.00 µs", "2.00 µs", "3.00 µs", "3.0×"}}, few.Tables[1].Rows[:2])
	assert.Contains(t, few.Notes[0], "10 nodes go stale as one subtree, as 10, and")
	one, all := at(MinDirty), at(1)
	assert.Equal(t, "Recomputing 1 of 1,000 nodes", one.Tables[0].Caption)
	assert.Equal(t, []string{"same work", "same work"}, []string{one.Tables[0].Rows[1][4], one.Tables[1].Rows[1][4]})
	assert.Equal(t, []string{"separate runs", "1", "1", "1", ""}, all.Tables[0].Rows[0])
	assert.Equal(t, []string{"same work", "3.0×"}, []string{all.Tables[0].Rows[1][4], all.Tables[1].Rows[1][4]})
	assert.Equal(t, "1 node", nodes(1))
}

func TestCrossoverLiesWhereTheTimesCross(t *testing.T) {
	calls := 0
	rows := run(t, 5, func(...func()) []float64 {
		fraction := []float64{0.001, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1}[calls/3]
		slope := []float64{2, 4, 0.5}[calls%3]
		calls++
		return []float64{1000, 1000 * slope * fraction}
	}).Tables[0].Rows
	assert.Equal(t, []string{"crossover", "50%", "25%", "none", "about 67%"}, rows[len(rows)-1])
}

func TestNotesFollowTheMeasurements(t *testing.T) {
	// scripted gives the last frame of each race the next of these times, and the others 1 µs.
	scripted := func(last ...float64) clock {
		return func(frames ...func()) []float64 {
			ns := append(slices.Repeat([]float64{1000}, len(frames)-1), last[0])
			last = last[1:]
			return ns
		}
	}
	assert.Contains(t, run(t, 8, scripted(500, 800, 100, 2000, 900)).Notes[1], "best on chains (10×) and worst on random (0.50×)")
	assert.Contains(t, run(t, 6, scripted(9000, 3000, 2000, 4000)).Notes[1], "is 9.0× for composing alone, and from 2.0× to 4.0× for whole frames")
	if !testing.Short() {
		assert.Contains(t, run(t, 9, scripted(100, 4000, 1000, 3000, 9000, 2000)).Notes[1], "90× as long in the rebuilt array, 1.0× with pointers and 0.50× in the engine")
	}
}

func TestPlanSaysWhenASampleDecided(t *testing.T) {
	explain := func(fraction float64) string {
		var stats scenegraph.Stats
		frame := engineFrame(shapes.Random.Workload(100_000, shapes.Scattered, fraction), scenegraph.Auto, &stats)
		frame()
		frame()
		return explainPlan(fraction, stats)
	}
	assert.Regexp(t, `chose incremental, .* by a sweep and .* by ranges\.$`, explain(0.001))
	assert.Regexp(t, `chose full, .* by ranges\. It went by a sample of the moved nodes.*$`, explain(0.8))
}

func TestEngineFramesMoveWhatTheWorkloadSays(t *testing.T) {
	for _, packing := range shapes.Packings() {
		var stats scenegraph.Stats
		frame := engineFrame(shapes.Random.Workload(10_000, packing, 0.01), scenegraph.Incremental, &stats)
		for range 3 {
			frame()
			assert.True(t, 100 <= stats.Composed && stats.Composed < 5_000, "%v composed %d", packing, stats.Composed)
		}
	}
}

func TestCancellingStopsEveryExperiment(t *testing.T) {
	for _, x := range All() {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := x.runWith(ctx, small(), func(int, int, string) { cancel() }, nil)
		assert.ErrorIs(t, err, context.Canceled, x.Title)
	}
}

func TestSettingsBeyondTheSlidersAreRefused(t *testing.T) {
	for cause, s := range map[string]Settings{
		"size 0":          {Dirty: 1, Packing: "packed"},
		"size 2000000":    {Size: 2 * MaxSize, Dirty: 1, Packing: "packed"},
		"dirty 50":        {Size: MinSize, Dirty: 50, Packing: "packed"},
		"dirty NaN":       {Size: MinSize, Dirty: math.NaN(), Packing: "packed"},
		`packing "tight"`: {Size: MinSize, Dirty: 1, Packing: "tight"},
	} {
		_, err := All()[0].Run(t.Context(), s, ignore)
		assert.ErrorContains(t, err, cause)
	}
}

func ExampleExperiment_Run() {
	x, _ := Find("1")
	result, _ := x.Run(context.Background(), x.Defaults, ignore)
	report.Report{Tables: result.Tables}.Print(os.Stdout)
	// Output:
	// The elbow's offset goes from +2 to +5
	//
	//   joint     offset  our position  published  changed
	//   shoulder      +0         0 → 0      0 → 0       no
	//   elbow         +5         2 → 5      2 → 5      yes
	//   hand          +1         3 → 6      3 → 6      yes
}
