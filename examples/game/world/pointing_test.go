package world

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/scenegraph"
)

// Points on two crates, from the camp.
var crateA, crateB = vec(170, -10), vec(30, -160)

// hold plays some frames with the mouse at a point from the camp, and returns the last input.
func hold(w *World, frames int, at affine.Vec, buttons pointer.Buttons, others ...pointer.State) (input Input) {
	for range frames {
		w.Look(1)
		w.Point(append([]pointer.State{{At: w.Camera.ToScreen(Camp.Add(at)), Buttons: buttons}}, others...))
		input = w.TakeInput()
		w.Step(input)
	}
	return input
}

func requireHeldAt(t *testing.T, w *World, box scenegraph.Node, at affine.Vec) {
	t.Helper()
	require.InDelta(t, 0, w.Graph.Position(box).Distance(Camp.Add(at).Add(vec(0, 10))), 0.01)
}

func TestAQuickDragMovesACrateAndFiresNothing(t *testing.T) {
	w := New(Wizard, 0)
	hold(w, 1, crateA, 0)
	box := w.Router.Hovered(0)
	w.Point([]pointer.State{{At: w.Camera.ToScreen(Camp.Add(crateA)), Buttons: pointer.Primary}})
	assert.False(t, hold(w, 1, vec(170, 40), 0).Fire)
	requireHeldAt(t, w, box, vec(170, 40))
	assert.Zero(t, w.TakeInput().Held)
}

func TestAHeldCrateStaysUnderThePointerThroughARewindIntoAnotherDrag(t *testing.T) {
	w := New(Wizard, 0)
	hold(w, 5, crateA, pointer.Primary)
	hold(w, 70, vec(170, 100), pointer.Primary)
	hold(w, 5, vec(170, 100), 0)
	box := hold(w, 5, crateB, pointer.Primary).Held
	hold(w, 5, vec(-100, -100), pointer.Primary)
	w.Rewind(40)
	requireHeldAt(t, w, box, vec(-100, -100))
	hold(w, 3, vec(-100, -90), pointer.Primary)
	requireHeldAt(t, w, box, vec(-100, -90))
}

func TestACrateCanBeTakenFromBehindAnything(t *testing.T) {
	w := New(Wizard, 0)
	box := hold(w, 1, crateA, pointer.Primary).Held
	places := []affine.Vec{vec(30, -40)} // in the fire's glow
	for n := range w.Graph.Children(w.Things) {
		if tree := w.Graph.Position(n).Sub(Camp); w.actors.Get(n).Kind == scenery && tree.Len() > 2*campRadius && tree.Len() < 400 && tree.Y < 0 && tree.Y > -170 {
			places = append(places, tree.Add(vec(40, -105)))
		}
	}
	require.Greater(t, len(places), 1)
	for _, at := range places {
		hold(w, 1, at, pointer.Primary)
		hold(w, 2, at, 0)
		require.Equal(t, box, hold(w, 1, at, pointer.Primary).Held, "at %v", at)
	}
}

func TestAPressEndsWithItsOwnReleaseOnly(t *testing.T) {
	w, grass := New(Wizard, 0), vec(-200, 0)
	hold(w, 70, grass, pointer.Primary)
	require.False(t, hold(w, 2, grass, 0).Fire)
	hold(w, 5, grass, pointer.Primary)
	w.Rewind(40)
	assert.True(t, hold(w, 3, grass, pointer.Primary).Fire)

	hold(w, 1, grass, pointer.Primary, pointer.State{ID: 1, At: vec(100, 100), Buttons: pointer.Primary})
	input := hold(w, 3, grass, pointer.Primary, pointer.State{ID: 1, At: vec(100, 100)})
	assert.True(t, input.Fire)
	assert.InDelta(t, 0, input.Aim.Distance(Camp.Add(grass)), 0.01)

	hold(w, 2, crateA, 0)
	box := hold(w, 1, crateA, pointer.Primary).Held
	hold(w, 1, crateA, pointer.Primary|pointer.Secondary)
	hold(w, 3, vec(170, 100), pointer.Primary)
	requireHeldAt(t, w, box, vec(170, 100))
}

func TestWavingThePointerOverACrateCostsTheHistoryNothing(t *testing.T) {
	w := New(Wizard, 2000)
	hold(w, 400, vec(0, 100), 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 50 {
		hold(w, 1, crateA, 0)
		hold(w, 1, vec(0, 100), 0)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(5<<20), "a snapshot takes about 1 MB")
}
