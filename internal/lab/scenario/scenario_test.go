package scenario

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/engine/kernel"
)

func ExampleScenario_Start() {
	game := Colliders(100).Start(1)
	for range WarmUp + Frames {
		game.Frame()
	}
	fmt.Printf("%x\n", game.Checksum())
	// Output: cacd39117cf6c5ca
}

func played(game *Game, frames int) uint64 {
	for range frames {
		game.Frame()
	}
	return game.Checksum()
}

// golden is the checksum after 40 frames from seed 1, as the double loop plays them.
var golden = map[string]uint64{
	"colliders-100":  0xb89a36f43346d644,
	"colliders-500":  0x18b11a60db1624f6,
	"colliders-1500": 0x29be5e620db04019,
	"tilemap-arena":  0xbe45e140120a44d8,
	"particles":      0x4c2fc4bf5faac39d,
	"mixed-horde":    0x9a23d5abe325fff3,
	"bees":           0x893e166236ea53f5,
	"tilemap-stream": 0x18ec557218301823,
}

func TestASeedGivesOneChecksumOnEveryKernelAndMachine(t *testing.T) {
	for _, s := range All() {
		t.Run(s.Name, func(t *testing.T) {
			for _, k := range kernel.Available() {
				t.Setenv(kernel.EnvName, k.String())
				assert.Equal(t, golden[s.Name], played(s.Start(1), 40), "%v", k)
			}
		})
	}
}

func TestTheDoubleLoopPlaysTheSameGames(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow by design")
	}
	for _, s := range All() {
		assert.Equal(t, golden[s.Name], played(s.StartWith(1, NewNaive), 40), s.Name)
		assert.NotEqual(t, golden[s.Name], played(s.Start(2), 40), s.Name)
	}
}

func TestNoScenarioLosesABodyOrGoesQuiet(t *testing.T) {
	plan := Plan{Scenarios: All(), Seed: 1, Frames: Frames}
	if testing.Short() {
		plan.Scenarios, plan.Frames = []Scenario{All()[0], All()[3], All()[7]}, SmokeFrames
	}
	report, err := plan.Run(t.Context())
	require.NoError(t, err)
	for _, r := range report.Results {
		assert.Zero(t, r.Escaped, r.Name)
		assert.InEpsilon(t, r.FirstContacts, r.LastContacts, 0.2, r.Name)
		assert.LessOrEqual(t, r.Allocations, uint64(strayAllocations), r.Name)
		if r.Name != "particles" && r.Name != "bees" {
			assert.Greater(t, r.Requeries, plan.Frames, r.Name)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays thousands of frames")
	}
	for _, s := range All() {
		game := s.Start(1)
		// AllocsPerRun runs this once to warm up, and rounds a stray one of the runtime down.
		assert.Zero(t, testing.AllocsPerRun(2, func() {
			for range WarmUp {
				game.Frame()
			}
		}), s.Name)
	}
}

func TestCheckNamesEachProblem(t *testing.T) {
	sound := Result{Name: "sound", Ratio: 9, Budget: 10, FirstContacts: 100, LastContacts: 80}
	broken := Result{Name: "broken", Ratio: 11, Budget: 10, Allocations: 200, Escaped: 3, FirstContacts: 100, LastContacts: 79}
	sound.Problems, broken.Problems = sound.problems(), broken.problems()
	require.NoError(t, (&Report{Results: []Result{sound}}).Check())
	assert.EqualError(t, (&Report{Results: []Result{sound, broken}}).Check(), `broken: the median frame takes 11 yardsticks, and its budget is 10
broken: 200 allocations in frames that should need none
broken: 3 bodies left the arena
broken: the work is not steady: 100 contacts in the first 100 frames, and 79 in the last`)
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Plan{Scenarios: All(), Frames: MaxFrames}.Run(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}
