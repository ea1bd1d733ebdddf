package anim_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
	gameloop "github.com/downhill/downhill/tick"
)

func slideTo(n scenegraph.Node, x, seconds float32) anim.Tween {
	return anim.MoveTo(n, affine.Vec{X: x}, seconds, anim.Ease{})
}

func (s stage) xOf(nodes ...scenegraph.Node) (xs []float32) {
	for _, n := range nodes {
		xs = append(xs, s.g.Position(n).X)
	}
	return xs
}

func TestCloningAfterCancelIsTheSameWithOrWithoutCompact(t *testing.T) {
	var sums [2]uint64
	for peer := range sums {
		s := newStage(t)
		n := s.nodeAt(s.g.Root(), 0, 0)
		s.Cancel(s.Start(slideTo(n, 8, 1)))
		if peer == 1 {
			s.g.Compact()
		}
		s.Start(slideTo(s.g.Clone(n, s.g.Root(), nil), 4, 1))
		s.Advance(0.5)
		sums[peer] = s.g.Checksum()
	}
	assert.Equal(t, sums[0], sums[1])
}

func TestChangeEndsWhatOlderRunsDoToItsProperty(t *testing.T) {
	s := newStage(t)
	n := s.nodeAt(s.g.Root(), 0, 0)
	older := s.Start(anim.Sequence(slideTo(n, 8, 1), slideTo(n, 100, 1)))
	other := s.Start(anim.Sequence(anim.Together(slideTo(n, 8, 1), anim.RotateTo(n, 2, 2, anim.Ease{})), anim.Signal(n, "on time")))
	s.Advance(0.25)
	s.Start(slideTo(n, 0, 0.5))
	s.Advance(0.25)
	assert.Equal(t, []float32{1}, s.xOf(n))
	assert.False(t, s.Running(older))
	assert.True(t, s.Running(other))
	assert.Empty(t, s.heard(1.25))
	assert.Equal(t, "on time", s.heard(0.25))
	assert.Equal(t, affine.Pose{Rotation: 2, Scale: affine.Vec{X: 1, Y: 1}}, s.g.Pose(n))
}

func TestChangeTakesOverAtItsTurnWhateverTheSteps(t *testing.T) {
	for _, steps := range [][]float32{{1.5}, {0.5, 0.5, 0.5}, {0.25, 1, 0.25}} {
		s := newStage(t)
		n := s.nodeAt(s.g.Root(), 0, 0)
		s.Start(anim.Sequence(slideTo(n, 8, 1), slideTo(n, 100, 1)))
		s.Start(anim.Sequence(anim.Wait(0.5), slideTo(n, 0, 2)))
		s.heard(steps...)
		assert.Equal(t, []float32{2}, s.xOf(n), "%v", steps)
	}
}

func TestTweensAndFiguresGoByTheLoopsTime(t *testing.T) {
	s := newStage(t)
	loop, level := gameloop.NewLoop(s.g), s.nodeAt(s.g.Root(), 0, 0)
	door, menu, figure := s.nodeAt(s.nodeAt(level, 0, 0), 0, 0), s.nodeAt(s.g.Root(), 0, 0), s.playing(walker(), "walk")
	require.NoError(t, s.g.Reparent(figure, level))
	s.Start(anim.Together(slideTo(door, 100, 1), slideTo(menu, 80, 8)))
	after := func(dt float32) []float32 {
		s.Advance(dt)
		return append(s.xOf(door, menu), s.Layer(figure, 0).Time())
	}
	loop.SetPaused(level, true)
	var paused scenegraph.Snapshot
	s.g.Snapshot(&paused)
	assert.Equal(t, []float32{0, 5, 0}, after(0.5))
	loop.SetPaused(level, false)
	loop.SetTimeScale(level, 0.5)
	assert.Equal(t, []float32{25, 10, 0.25}, after(0.5))
	s.g.Restore(&paused)
	assert.Equal(t, []float32{0, 5, 0}, after(0.5))
	loop.Close()
	assert.Equal(t, []float32{50, 10, 0.5}, after(0.5))
	s.g.Detach(level)
	assert.Equal(t, []float32{50, 15, 0.5}, after(0.5))
}

func TestSequenceWaitsForAPausedNode(t *testing.T) {
	s := newStage(t)
	loop, a, b, c := gameloop.NewLoop(s.g), s.nodeAt(s.g.Root(), 0, 0), s.nodeAt(s.g.Root(), 0, 0), s.nodeAt(s.g.Root(), 0, 0)
	s.Start(anim.Together(anim.Sequence(anim.Wait(1), slideTo(a, 8, 1), slideTo(b, 8, 1)), anim.Sequence(anim.Wait(1), slideTo(c, 8, 1))))
	loop.SetPaused(a, true)
	s.Advance(10)
	assert.Equal(t, []float32{0, 0, 8}, s.xOf(a, b, c))
	loop.SetPaused(a, false)
	loop.SetTimeScale(a, 2)
	s.Advance(1.5)
	assert.Equal(t, []float32{8, 4, 8}, s.xOf(a, b, c))
}

func TestClonesOfAPrefabStartWhereItStands(t *testing.T) {
	s := newStage(t)
	prefab, other := s.nodeAt(s.g.Root(), 0, 0), s.nodeAt(s.g.Root(), 0, 0)
	s.Start(anim.Sequence(slideTo(other, 8, 1), slideTo(prefab, 8, 1)))
	s.Start(anim.Sequence(anim.Wait(1), anim.NumberTo(prefab, "glow", 4, 1, anim.Ease{})))
	s.SetNumber(prefab, "glow", 2)
	s.Advance(0.5)
	s.g.Detach(prefab)
	clone := s.g.Clone(prefab, s.g.Root(), nil)
	s.Advance(1)
	assert.Equal(t, []float32{0, 4}, s.xOf(prefab, clone))
	assert.Equal(t, []float32{2, 3}, []float32{s.Number(prefab, "glow"), s.Number(clone, "glow")})
}

func TestWaitEndsWithItsNode(t *testing.T) {
	s := newStage(t)
	n := s.nodeAt(s.g.Root(), 0, 0)
	run, timer := s.Start(anim.Sequence(slideTo(n, 8, 1), anim.Wait(100))), s.Start(anim.Wait(100))
	s.SetNumber(n, "zoom", 2)
	s.Advance(2)
	assert.True(t, s.Running(run))
	s.g.Remove(n)
	assert.False(t, s.Running(run))
	assert.True(t, s.Running(timer))
	assert.Zero(t, s.Number(s.nodeAt(s.g.Root(), 0, 0), "zoom"))
}

func TestRunOfAnAbandonedFutureNamesNoOther(t *testing.T) {
	g := scenegraph.New()
	s := stage{Animator: anim.NewAnimator(g, nil), t: t, g: g}
	n, gone := s.nodeAt(s.g.Root(), 0, 0), s.nodeAt(s.g.Root(), 0, 0)
	kept := s.Start(anim.Sequence(slideTo(gone, 8, 1), anim.NumberTo(n, "zoom", 4, 1, anim.Ease{})))
	s.g.Remove(gone)
	s.SetNumber(n, "zoom", 2)
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	file := s.saved()
	for _, back := range []func(){func() { s.g.Restore(&before) }, func() { require.NoError(t, s.Load(bytes.NewReader(file))) }} {
		back()
		abandoned := s.Start(slideTo(n, 8, 1))
		back()
		later := s.Start(slideTo(n, 8, 1))
		assert.False(t, s.Running(abandoned))
		s.Cancel(abandoned)
		assert.True(t, s.Running(later))
		assert.True(t, s.Running(kept))
		s.Advance(1.5)
		assert.Equal(t, float32(3), s.Number(n, "zoom"))
	}
}

func TestTweensGoToAnotherGraphAndCountInItsChecksum(t *testing.T) {
	from, to := newStage(t), newStage(t)
	n := from.nodeAt(from.g.Root(), 0, 0)
	before := from.g.Checksum()
	from.Start(anim.Sequence(slideTo(n, 8, 1), anim.Signal(n, "there")))
	started := from.g.Checksum()
	from.SetNumber(n, "zoom", 2)
	assert.NotEqual(t, before, started)
	assert.NotEqual(t, started, from.g.Checksum())

	clone := to.g.CloneFrom(from.g, n, to.g.Root(), nil)
	assert.Equal(t, from.g.Checksum(), to.g.Checksum())
	assert.Equal(t, "there", to.heard(1))
	assert.Equal(t, []float32{8, 2}, append(to.xOf(clone), to.Number(clone, "zoom")))
}

func TestScalesMultiplyDownTheTreeAndFollowAReparent(t *testing.T) {
	s := newStage(t)
	loop, outer := gameloop.NewLoop(s.g), s.nodeAt(s.g.Root(), 0, 0)
	inner := s.nodeAt(s.nodeAt(outer, 0, 0), 0, 0)
	a, b := s.nodeAt(inner, 0, 0), s.nodeAt(inner, 0, 0)
	s.Start(anim.Together(slideTo(a, 64, 64), slideTo(b, 64, 64)))
	loop.SetTimeScale(outer, 0.5)
	loop.SetTimeScale(inner, 8)
	gameloop.NewLoop(s.g).SetTimeScale(b, 2)
	s.Advance(1)
	assert.Equal(t, []float32{4, 8}, s.xOf(a, b))
	require.NoError(t, s.g.Reparent(a, s.g.Root()))
	s.Advance(1)
	assert.Equal(t, []float32{5, 16}, s.xOf(a, b))
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		loop.SetPaused(inner, !loop.Paused(inner))
		s.Advance(0.1)
	}))
}
