package crossover_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/crossover"
)

func ExamplePlanner_Plan() {
	planner, err := crossover.NewPlanner(crossover.Profile{
		Costs: []crossover.Costs{{Slots: 10_000, Sweep: 1, Stale: 1, Range: 50}},
	})
	if err != nil {
		panic(err)
	}
	// The same number of stale slots, packed and scattered.
	fmt.Printf("%+v\n", planner.Plan(crossover.Frame{Slots: 10_000, Stale: 4000, Ranges: 1}))
	fmt.Printf("%+v\n", planner.Plan(crossover.Frame{Slots: 10_000, Stale: 4000, Ranges: 250}))
	// Output:
	// {Sweep:false SweepNanos:10000 IncrementalNanos:4050}
	// {Sweep:true SweepNanos:10000 IncrementalNanos:16500}
}

func givenProfile() crossover.Profile {
	return crossover.Profile{CPU: "Example CPU", Kernel: "avx2", Handoff: 50_000, Scaling: 0.75, Costs: []crossover.Costs{
		{Slots: 1000, Sweep: 1, Stale: 1.25, Range: 10, Mark: 5, Neighbor: 2, Leaf: 4, Turn: 8, Shallow: 0.5},
		{Slots: 101_000, Sweep: 3, Stale: 3.25, Range: 110, Mark: 25, Neighbor: 3, Leaf: 14, Turn: 28, Shallow: 1.5},
	}}
}

func givenPlanner(t *testing.T) *crossover.Planner {
	t.Helper()
	planner, err := crossover.NewPlanner(givenProfile())
	require.NoError(t, err)
	return planner
}

func TestCostsAreInterpolatedBetweenSizesAndHeldBeyond(t *testing.T) {
	planner := givenPlanner(t)
	for slots, want := range map[int]crossover.Plan{
		500:       {SweepNanos: 500, IncrementalNanos: 125 + 20 + 20},
		51_000:    {SweepNanos: 102_000, IncrementalNanos: 225 + 120 + 60},
		1_000_000: {SweepNanos: 3e6, IncrementalNanos: 325 + 220 + 100},
	} {
		assert.Equal(t, want, planner.Plan(crossover.Frame{Slots: slots, Stale: 100, Ranges: 2, Marks: 4}))
	}
}

func TestTurnedLeavesWorkersAndShallownessMoveTheCrossover(t *testing.T) {
	planner, frame := givenPlanner(t), crossover.Frame{Slots: 101_000, Stale: 10_000, Ranges: 10_000, Leaves: 10_000, Neighbors: 20_000}
	assert.Equal(t, crossover.Plan{SweepNanos: 303_000, IncrementalNanos: 140_000 + 60_000}, planner.Plan(frame))
	turned, shared := frame, frame
	turned.Turned, shared.Workers = 5000, 2
	assert.Equal(t, crossover.Plan{Sweep: true, SweepNanos: 303_000, IncrementalNanos: 340_000}, planner.Plan(turned))
	assert.True(t, planner.Plan(shared).Sweep)
	frame.Shallow = true
	assert.Equal(t, crossover.Plan{Sweep: true, SweepNanos: 151_500, IncrementalNanos: 200_000}, planner.Plan(frame))
}

func TestAlternatingFramesEachGetTheirOwnChoice(t *testing.T) {
	for _, kernel := range []string{"go", "avx2", "avx512", "neon", "wasm", "unknown"} {
		planner, err := crossover.NewPlanner(crossover.BuiltIn(kernel))
		require.NoError(t, err)
		for slots := 1000; slots <= 10_000_000; slots *= 10 {
			for range 3 {
				assert.False(t, planner.Plan(crossover.Frame{Slots: slots, Stale: 16, Ranges: 1}).Sweep)
				assert.True(t, planner.Plan(crossover.Frame{Slots: slots, Stale: slots, Ranges: 1}).Sweep)
			}
		}
	}
}

func TestEachWorkerMustSaveItsHandoff(t *testing.T) {
	planner := givenPlanner(t)
	assert.Equal(t, 1, planner.Workers(90_000, 8))
	assert.Equal(t, 2, planner.Workers(110_000, 8))
	assert.Equal(t, 8, planner.Workers(1e9, 8))

	free := givenProfile()
	free.Handoff = 0
	planner, err := crossover.NewPlanner(free)
	require.NoError(t, err)
	assert.Equal(t, 1024, planner.Workers(1e9, math.MaxInt))
}

func fixture(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/profile-v2.json")
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestFormatOneGetsBuiltInValuesForTheCostsThatItLacks(t *testing.T) {
	file, err := os.Open("testdata/profile-v1.json")
	require.NoError(t, err)
	defer file.Close() //nolint:errcheck // It is only read.
	loaded, err := crossover.Load(file)
	require.NoError(t, err)
	builtIn := crossover.BuiltIn("avx2")
	want := givenProfile().Costs[0]
	want.Neighbor, want.Leaf, want.Turn = builtIn.Costs[0].Neighbor, builtIn.Costs[0].Leaf, builtIn.Costs[0].Turn
	want.Shallow = builtIn.Costs[0].Shallow
	assert.Equal(t, want, loaded.Costs[0])
	assert.Equal(t, 110.0, loaded.Costs[1].Range)
	assert.Equal(t, builtIn.Scaling, loaded.Scaling)
}

func TestFormatTwoIsWrittenAndReadInEverySpelling(t *testing.T) {
	var saved strings.Builder
	require.NoError(t, givenProfile().Save(&saved))
	text := fixture(t)
	assert.Equal(t, text, saved.String())
	for _, spelling := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n")} {
		loaded, err := crossover.Load(strings.NewReader(spelling))
		require.NoError(t, err)
		assert.Equal(t, givenProfile(), loaded)
	}
}

func TestBadProfilesAreRefusedWithTheCause(t *testing.T) {
	text := fixture(t)
	for want, bad := range map[string]string{
		"damaged profile":        text[:len(text)/2],
		"version 3, newer":       strings.Replace(text, `"version": 2`, `"version": 3`, 1),
		"not a downhill profile": "{}",
		`unknown field "rnge"`:   strings.Replace(text, "range", "rnge", 1),
		"impossible costs":       strings.Replace(text, `"mark": 5`, `"mark": -5`, 1),
		"sizes must rise":        strings.Replace(text, "101000", "10", 1),
		"larger than 1 MiB":      text + strings.Repeat(" ", 1<<20),
	} {
		_, err := crossover.Load(strings.NewReader(bad))
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyThisCPUAndKernelCountAsMeasuredHere(t *testing.T) {
	profile := givenProfile()
	assert.False(t, profile.MeasuredHere("avx2"))
	profile.CPU = crossover.CPU()
	assert.True(t, profile.MeasuredHere("avx2"))
	assert.False(t, profile.MeasuredHere("go"))
	assert.False(t, crossover.BuiltIn("go").MeasuredHere("go"))
}

func FuzzLoad(f *testing.F) {
	var seed strings.Builder
	require.NoError(f, givenProfile().Save(&seed))
	f.Add(seed.String(), uint32(5000))
	f.Fuzz(func(t *testing.T, text string, size uint32) {
		profile, err := crossover.Load(strings.NewReader(text))
		if err != nil {
			return
		}
		planner, err := crossover.NewPlanner(profile)
		require.NoError(t, err)
		frame := crossover.Frame{Slots: int(size >> 1), Stale: int(size >> 4), Ranges: 1}
		plan := planner.Plan(frame)
		require.False(t, math.IsNaN(plan.SweepNanos-plan.IncrementalNanos))
	})
}
