package world

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

// script takes the wand, and then walks in circles through the crowd, firing all round.
func script(w *World) Input {
	turn := float32(w.Steps%600) / 600 * 6.2831855
	return Input{
		Use: w.Steps == 0, Fire: true,
		Walk: vec(0, -1).Rotate(turn), Aim: w.Graph.Position(w.Hero).Add(vec(200, 0).Rotate(float32(5 * turn))),
	}
}

func play(w *World, steps int) (inputs []Input) {
	for range steps {
		inputs = append(inputs, script(w))
		w.Step(inputs[len(inputs)-1])
	}
	return inputs
}

// outcome is all that a player could tell two games apart by.
type outcome struct {
	State
	checksum uint64
	picture  []render.Vertex
}

func outcomeOf(w *World) outcome {
	w.Look(1)
	return outcome{w.State, w.Graph.Checksum(), slices.Clone(w.View.Vertices)}
}

func requireOutcome(t *testing.T, want outcome, w *World) {
	t.Helper()
	got := outcomeOf(w)
	require.Equal(t, want.State, got.State)
	require.Equal(t, want.checksum, got.checksum)
	require.True(t, slices.Equal(want.picture, got.picture), "the pictures differ")
}

func TestARewindOf300StepsReplaysToTheSameChecksum(t *testing.T) {
	w := New(Wizard, 2000)
	play(w, 107)
	before := outcomeOf(w)
	inputs := play(w, 300)
	after := outcomeOf(w)
	require.Greater(t, after.Score, before.Score+10)

	for _, steps := range []int{2, 2, 196, 100} {
		require.Equal(t, steps, w.Rewind(steps))
	}
	requireOutcome(t, before, w)
	for _, input := range inputs {
		w.Step(input)
	}
	requireOutcome(t, after, w)
}

func TestARewindTakesBackNewMushroomsAndADroppedWand(t *testing.T) {
	w := New(Wizard, 100)
	play(w, 40)
	before := outcomeOf(w)
	w.Step(Input{Summon: true, Use: true})
	require.False(t, w.Armed())
	require.Equal(t, 600, w.Enemies)
	w.Rewind(1)
	require.True(t, w.Armed())
	requireOutcome(t, before, w)
}

func TestALoadedGameGoesOnAsTheSavedOneDoes(t *testing.T) {
	w := New(Wizard, 500)
	play(w, 150)
	w.Look(1)
	w.Point([]pointer.State{{At: vec(640, 360), Wheel: vec(0, -9)}})
	hold(w, 1, crateA, 0)
	require.NotEqual(t, white, w.Scene.Style(w.Router.Hovered(0)).Tint)
	data, err := w.Save()
	require.NoError(t, err)
	loaded, err := Load(data, Wizard)
	require.NoError(t, err)
	w.Point(nil)
	play(w, 100)
	play(loaded, 100)
	requireOutcome(t, outcomeOf(w), loaded)

	data[len(data)/2] ^= 1
	for _, damaged := range [][]byte{nil, data[:100], data} {
		_, err = Load(damaged, Wizard)
		assert.ErrorContains(t, err, "no saved game, or a damaged one")
	}
}

func TestTheHeroStopsAtTheFireAndAtTheShore(t *testing.T) {
	w := New(Wizard, 0)
	for range 60 {
		w.Step(Input{Walk: Camp.Sub(w.Graph.Position(w.Hero))})
	}
	assert.InDelta(t, 22+12, w.Graph.Position(w.Hero).Distance(Camp), 1)
	for range 400 {
		w.Step(Input{Walk: vec(-1, 1)})
	}
	assert.Equal(t, sand, groundAt(w.Graph.Position(w.Hero)))
}

func TestTheWandPointsAtTheAimOnEitherSide(t *testing.T) {
	w := New(Wizard, 0)
	w.Step(Input{Use: true})
	for _, direction := range []affine.Vec{{X: 1, Y: 1}, {X: -2, Y: -1}} {
		aim := start.Add(direction.Mul(200))
		w.Step(Input{Aim: aim})
		toAim := aim.Sub(w.Graph.WorldPosition(w.Wand)).Normalize()
		assert.InDelta(t, 1, w.Graph.World(w.Wand).ApplyVector(vec(1, 0)).Normalize().Dot(toAim), 1e-3)
	}
}

func TestAMushroomThatTouchesTheHeroCanBeShot(t *testing.T) {
	for turn := range 8 {
		w := New(Wizard, 1)
		w.Step(Input{Use: true})
		hero, mushroom := Camp.Add(vec(-170, -20)), w.Graph.FirstChild(w.Crowd)
		at := hero.Add(vec(24, 0).Rotate(float32(turn) * 0.7854))
		w.Graph.SetPosition(w.Hero, hero)
		for step := range 4 {
			w.Graph.SetPosition(mushroom, at)
			w.Step(Input{Aim: at.Add(vec(0, -14)), Fire: step == 1})
		}
		assert.Equal(t, 1, w.Score, "at %v", at.Sub(hero))
	}
}

func TestAHeroWithoutHealthStartsAgain(t *testing.T) {
	w := New(Wizard, 1)
	for step := 0; w.Deaths == 0; step++ {
		require.Less(t, step, 10*Rate)
		w.Graph.SetPosition(w.Hero, Camp.Add(vec(-200, 0)))
		w.Graph.SetPosition(w.Graph.FirstChild(w.Crowd), Camp.Add(vec(-220, 0)))
		w.Step(Input{})
	}
	assert.Equal(t, start, w.Graph.Position(w.Hero))
}

func TestAGameOfTheFirstVersionOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.save")
	require.NoError(t, err)
	w, err := Load(data, Wizard)
	require.NoError(t, err)
	assert.Equal(t, []int{500, 9, 60}, []int{w.Steps, w.Score, w.Enemies})
	assert.Len(t, slices.Collect(w.Graph.Children(w.Crowd)), 60)
	assert.Equal(t, vec(1225.7893, 3386.1646), w.Graph.Position(w.Hero))
	assert.True(t, w.Armed())
	assert.Equal(t, art.Wand.Region, w.Scene.Style(w.Wand).Region, "the atlas has been rearranged")
	assert.Equal(t, art.Sight.Region, w.Scene.Style(w.Sight).Region, "the atlas has been rearranged")
	assert.Greater(t, len(outcomeOf(w).picture), 1400)

	data, err = w.Save()
	require.NoError(t, err)
	again, err := Load(data, Wizard)
	require.NoError(t, err)
	play(w, 300)
	play(again, 300)
	assert.Greater(t, w.Score, 9)
	requireOutcome(t, outcomeOf(w), again)
}

func TestAGameOfTheSecondVersionOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version2.save")
	require.NoError(t, err)
	w, err := Load(data, Wizard)
	require.NoError(t, err)
	assert.Equal(t, []int{500, 11, 60}, []int{w.Steps, w.Score, w.Enemies})
	assert.Len(t, slices.Collect(w.Graph.Children(w.Crowd)), 60)
	assert.Equal(t, vec(1275.8186, 3394.2354), w.Graph.Position(w.Hero))
	assert.Equal(t, float32(0.75), w.Camera.Zoom)
	assert.True(t, w.Armed())
	assert.Equal(t, art.Wand.Region, w.Scene.Style(w.Wand).Region, "the atlas has been rearranged")
	assert.Greater(t, len(outcomeOf(w).picture), 1400)
	play(w, 300)
	assert.Greater(t, w.Score, 11)
}

func TestAllOfAFullCrowdCollideAndHaveRoom(t *testing.T) {
	w := New(Wizard, MaxEnemies)
	for range 5 {
		w.Step(Input{})
	}
	late := w.Graph.LastChild(w.Crowd)
	other, at := w.Graph.PrevSibling(late), w.Graph.Position(late)
	w.Graph.SetPosition(other, at.Add(vec(5, 0)))
	contacts := w.bodies.Contacts()
	assert.True(t, slices.ContainsFunc(contacts, func(c spatial.Contact) bool { return c.A == other && c.B == late }))
	assert.Less(t, len(contacts), 2*MaxEnemies)
}

func TestADragonBonesFigureCanBeTheHero(t *testing.T) {
	file, err := dragonbones.LoadFS(sample.Figure(), sample.FigureName)
	require.NoError(t, err)
	rig, err := file.Rig("")
	require.NoError(t, err)
	hero, err := HeroOf(rig)
	require.NoError(t, err)
	assert.Equal(t, []string{"idle", "walk"}, []string{hero.Idle, hero.Walk})

	w := New(hero, 1000)
	w.Step(Input{Aim: Camp})
	box, _ := w.Scene.ShownBounds(w.Graph.FirstChild(w.Hero))
	assert.InDelta(t, heroHeight, box.Size().Y, 2)
	assert.InDelta(t, start.Y, box.Max.Y, 2)
	w.Step(Input{Use: true})
	play(w, 200)
	assert.Positive(t, w.Score)

	data, err := w.Save()
	require.NoError(t, err)
	_, err = Load(data, Wizard)
	assert.ErrorContains(t, err, rig.Name())
}

// window does all that the game does in a frame, but for the HUD's text and Ebitengine's drawing and input.
type window struct {
	*World
	hud     *render.Scene
	minimap render.Mesh
}

func newWindow(enemies int) *window {
	g := scenegraph.New()
	w := &window{World: New(Wizard, enemies), hud: render.NewScene(g)}
	dots := g.Add(g.Root(), affine.Identity())
	g.SetBounds(dots, MapCamera.Viewport)
	w.hud.SetContent(dots, &Dots{World: w.World})
	return w
}

func (w *window) draw(blend float32) {
	w.Look(blend)
	w.hud.Quads(&w.minimap, render.NewCamera(Width, Height))
}

func frame(w *window) {
	w.Point([]pointer.State{{At: vec(700, 300)}})
	w.Step(script(w.World))
	w.draw(0.5)
}

// warmedUp returns a game whose history is full, and whose buffers have grown.
func warmedUp(enemies int) *window {
	w := newWindow(enemies)
	for range 900 {
		frame(w)
	}
	return w
}

// A buffer grows whenever the game sets a record, as of bullets in flight, so the same second is played again and again.
func TestASteadyFrameAllocatesNothing(t *testing.T) {
	w := warmedUp(300)
	second := func() {
		for range Rate {
			frame(w)
		}
		w.Rewind(Rate)
	}
	for range 5 {
		second()
	}
	assert.Zero(t, testing.AllocsPerRun(10, second))
}

var crowd = flag.Int("enemies", 2000, "the size of the benchmarks' crowd")

func BenchmarkFrame(b *testing.B) {
	w := warmedUp(*crowd)
	times := make([]time.Duration, 0, 1<<16)
	b.ReportAllocs()
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for b.Loop() {
		began := time.Now()
		frame(w)
		times = append(times, time.Since(began))
	}
	runtime.ReadMemStats(&after)
	slices.Sort(times)
	median, p95 := times[len(times)/2], times[len(times)*95/100]
	b.ReportMetric(median.Seconds()*1e6, "µs-median")
	b.ReportMetric(p95.Seconds()*1e6, "µs-p95")
	b.ReportMetric(times[len(times)-1].Seconds()*1e6, "µs-worst")
	b.ReportMetric(float64(p95)/float64(median), "p95/median")
	b.ReportMetric(float64(w.Graph.Len()), "nodes")
	// A buffer still grows when the game sets a new record, as of bullets in flight. The usual allocs/op would round that away.
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/float64(len(times)), "allocs/frame")
	b.ReportMetric(float64(after.HeapInuse>>20), "MB")
}

// BenchmarkRewind is a frame with the rewind key held.
func BenchmarkRewind(b *testing.B) {
	w := newWindow(*crowd)
	play(w.World, 400)
	for b.Loop() {
		if w.Rewind(2) == 0 {
			b.StopTimer()
			play(w.World, 300)
			b.StartTimer()
		}
		w.draw(1)
	}
}
