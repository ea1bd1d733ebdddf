package anim_test

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// game does everything that an animator can, at random. It keeps no state of its own, so it
// goes on alike from a snapshot or a file.
type game struct {
	stage
	data []*anim.RigData
	rigs []*anim.Rig
	// watched has a camera look at some of it between the steps.
	watched bool
}

func newGame(t testing.TB, seed int) game {
	d, play := newDice(seed), game{stage: newStage(t)}
	for i := range 3 {
		data := d.rig(fmt.Sprint("rig ", i))
		if i > 0 {
			data.Slots = append(data.Slots, anim.Slot{Name: "holder", Color: &anim.Color{Alpha: 1}, Images: []anim.Image{{}, {Name: "held", Rig: play.rigs[i-1], Clip: "clip 1"}}})
			data.Clips[0].Tracks = append(data.Clips[0].Tracks, track("holder", anim.Shown, 0, 1, 0.25, 0, 0.5, 1))
			data.Clips[1].Events = append(data.Clips[1].Events, anim.Event{Slot: "holder", Play: "clip 2"})
		}
		play.data, play.rigs = append(play.data, data), append(play.rigs, newRig(t, data))
	}
	return play
}

// track makes linear keys from pairs of a time and a number.
func track(target string, property anim.Property, pairs ...float32) anim.Track {
	t := anim.Track{Target: target, Property: property}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		t.Keys = append(t.Keys, anim.Key{Time: pairs[0], Value: [3]float32{pairs[1], pairs[1], pairs[1]}})
	}
	return t
}

func (p game) anyNode(d dice) scenegraph.Node {
	if n := p.g.NodeAt(d.IntN(p.g.IndexLimit())); p.g.Alive(n) {
		return n
	}
	return p.g.Root()
}

func (p game) act(d dice) {
	n, other := p.anyNode(d), p.anyNode(d)
	figure := n
	for p.Rig(figure) == nil && figure != (scenegraph.Node{}) {
		figure = p.g.Parent(figure)
	}
	if figure == (scenegraph.Node{}) || d.oneIn(12) {
		figure = p.Spawn(pick(d, p.rigs...), p.g.Root())
		p.g.SetPosition(figure, d.vec(100))
		require.NoError(p.t, p.Play(figure, "clip 0", 0))
		return
	}
	data := p.data[p.Rig(figure).Name()[len("rig ")]-'0']
	switch d.IntN(17) {
	case 0:
		p.g.Remove(pick(d, n, figure))
	case 1:
		p.g.Clone(figure, p.g.Root(), nil)
	case 2:
		_ = p.Aim(n, other, anim.Aim{TwoBones: d.oneIn(2), Length: 20, Slack: pick[float32](d, 0, 0.5)})
	case 3:
		p.Start(anim.Sequence(anim.MoveTo(figure, d.vec(100), d.ticks(20), d.ease()), anim.Signal(figure, "there"), anim.FadeTo(n, 0.5, 0.25, d.ease())))
	case 4:
		p.g.SetVisible(figure, d.oneIn(2))
	case 5:
		p.SetSpeed(figure, pick[float32](d, 0, 1, 1.5, -1))
	case 6:
		p.Seek(figure, d.ticks(99))
	case 7:
		_ = p.g.Reparent(n, other)
	case 8:
		_ = p.SetImage(figure, "holder", pick(d, "", "held"))
	case 9:
		p.StopAiming(n)
		p.Layer(figure, d.IntN(anim.Layers)).Stop(0.5)
	case 10, 11:
		p.Bone(figure, pick(d, data.Bones...).Name)
	case 12:
		p.Slot(figure, "slot 0")
		p.Nested(figure, "holder")
	case 13:
		p.Layer(figure, d.IntN(anim.Layers)).SetWeight(pick[float32](d, 0, 0.5, 1))
	default:
		require.NoError(p.t, p.Layer(figure, d.IntN(anim.Layers)).Play(pick(d, data.Clips...).Name, d.playback(data)))
	}
}

// run plays some frames, and returns a hash of all that they showed.
func (p game) run(first, count int) uint64 {
	hash := fnv.New64a()
	for frame := first; frame < first+count; frame++ {
		d := newDice(frame)
		for range 3 {
			p.act(d)
		}
		p.Advance(d.between(0, 0.1))
		if p.watched {
			p.scene.SetBlend(0.5)
			p.scene.Quads(new(render.Mesh), render.NewCamera(d.between(1, 200), 100))
			p.scene.BeginStep()
		}
		fmt.Fprintln(hash, p.g.Checksum())
		for _, e := range p.Events() {
			fmt.Fprintln(hash, e.Node, e.Clip, e.Name)
		}
	}
	require.NoError(p.t, p.g.Validate())
	return hash.Sum64()
}

func (p game) save() []byte {
	var file bytes.Buffer
	require.NoError(p.t, scenegraph.Save(&file, p.g))
	require.NoError(p.t, p.scene.Save(&file))
	require.NoError(p.t, p.Save(&file))
	return file.Bytes()
}

func (p game) loaded(data []byte) game {
	file := bytes.NewReader(data)
	g, err := scenegraph.Load(file, scenegraph.WithLockstep(0))
	require.NoError(p.t, err)
	p.g, p.scene = g, render.NewScene(g)
	p.Animator = anim.NewAnimator(g, p.scene)
	require.NoError(p.t, p.scene.Load(file))
	require.NoError(p.t, p.Load(file, p.rigs...))
	require.Zero(p.t, file.Len())
	return p
}

func TestEveryKernelAndArchitectureGivesTheSameBits(t *testing.T) {
	for _, k := range kernel.Available() {
		t.Setenv(kernel.EnvName, k.String())
		var sum uint64
		for seed := range 8 {
			sum += newGame(t, seed).run(1000*seed, 80)
		}
		assert.Equal(t, uint64(0xcaa97b6b0d2ca2e8), sum, k.String())
	}
}

func TestServerWithoutASceneHasTheChecksumsOfAPeerThatLooks(t *testing.T) {
	for seed := range seeds(10) {
		client, server := newGame(t, seed), newGame(t, seed)
		client.watched = true
		server.Close()
		server.Animator = anim.NewAnimator(server.g, nil)
		require.Equal(t, client.run(100*seed, 60), server.run(100*seed, 60), "seed %d", seed)
	}
}

func TestRestoredGameGoesOnAsItDid(t *testing.T) {
	var snapshot scenegraph.Snapshot
	for seed := range seeds(15) {
		p := newGame(t, seed)
		p.run(100*seed, 2*seed)
		p.act(newDice(seed))
		p.g.Snapshot(&snapshot)
		events := fmt.Sprint(p.Events())
		want, file := p.run(7, 30), p.save()
		p.run(500, 10)
		p.g.Restore(&snapshot)
		assert.Equal(t, events, fmt.Sprint(p.Events()))
		p.g.Compact()
		p.g.Restore(&snapshot)
		require.Equal(t, want, p.run(7, 30), "seed %d", seed)
		require.True(t, bytes.Equal(file, p.save()), "seed %d", seed)
	}
}

func TestLoadedGameGoesOnAsTheSavedOne(t *testing.T) {
	for seed := range seeds(20) {
		p := newGame(t, seed)
		p.run(100*seed, 50)
		for i := range 5 {
			p.act(newDice(seed + i))
		}
		loaded := p.loaded(p.save())
		require.True(t, bytes.Equal(p.saved(), loaded.saved()), "seed %d", seed)
		require.Equal(t, p.run(7, 30), loaded.run(7, 30), "seed %d", seed)
		for n := range p.g.Descendants(p.g.Root()) {
			require.True(t, p.scene.Style(n) == loaded.scene.Style(n) && slices.Equal(p.scene.AppendPoints(nil, n), loaded.scene.AppendPoints(nil, n)), "seed %d", seed)
		}
		require.True(t, bytes.Equal(p.saved(), loaded.saved()), "seed %d", seed)
	}
}

func TestCloneMovesAsItsOriginalAndOutlivesIt(t *testing.T) {
	p := newGame(t, 3)
	figure, target := p.Spawn(p.rigs[2], p.g.Root()), p.g.Add(p.g.Root(), affine.Translate(affine.Vec{X: 70}))
	require.NoError(t, p.Play(figure, "clip 0", 1))
	require.NoError(t, p.Aim(p.Bone(figure, "bone 0"), target, anim.Aim{Slack: 0.5}))
	p.Start(anim.MoveTo(figure, affine.Vec{Y: 50}, 2, anim.Ease{}))
	p.Advance(0.1)
	clone := p.g.Clone(figure, p.g.Root(), nil)
	worlds := func(top scenegraph.Node) (all []affine.Matrix) {
		for n := range p.g.Descendants(top) {
			all = append(all, p.g.World(n))
		}
		return all
	}
	for range 10 {
		p.Advance(0.1)
		require.Equal(t, worlds(figure), worlds(clone))
	}
	p.g.Remove(figure)
	before := worlds(clone)
	p.Advance(0.1)
	assert.NotEqual(t, before, worlds(clone))
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	p := newGame(t, 5)
	p.run(0, 100)
	figure := p.Spawn(p.rigs[2], p.g.Root())
	var snapshot scenegraph.Snapshot
	var mesh render.Mesh
	frame := func() {
		_ = p.Play(figure, "clip 0", 0.25)
		_ = p.Layer(figure, 1).Play("clip 1", anim.Playback{Bones: []string{"bone 0"}})
		p.Start(anim.RotateTo(figure, 1, 0.25, anim.Out(anim.Back)))
		p.Advance(tick)
		p.Events()
		p.scene.Quads(&mesh, render.NewCamera(400, 400))
		p.g.Snapshot(&snapshot)
		p.g.Restore(&snapshot)
	}
	for range 1000 {
		frame()
	}
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 40 {
			frame()
		}
	}))
}
