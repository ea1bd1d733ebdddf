package tick_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

type (
	burning struct {
		left  int
		marks []int
		total *int
	}
	director struct {
		tick.Shared
		ticks int
	}
	// follower is no Shared for being tied to one.
	follower struct {
		*director
		steps int
	}
	blinking struct {
		tick.Local
		phase int
	}
	counting map[string]int
)

func (b *burning) Tick(scenegraph.Node, float32)  { b.left--; b.marks[0]++; *b.total++ }
func (d *director) Tick(scenegraph.Node, float32) { d.ticks++ }
func (f *follower) Tick(scenegraph.Node, float32) { f.steps++ }
func (b *blinking) Tick(scenegraph.Node, float32) { b.phase++ }
func (c counting) Tick(scenegraph.Node, float32)  { c["ticks"]++ }

func (s *stage) with(parent scenegraph.Node, b tick.Behavior) scenegraph.Node {
	n := s.g.Add(parent, affine.Identity())
	s.Set(n, b)
	return n
}

func TestABehaviorsOwnStateRollsBackUnlessItIsShared(t *testing.T) {
	s, total := newStage(), 0
	fuse, game, counts := &burning{3, []int{0}, &total}, new(director), counting{}
	tied := &follower{director: game}
	for _, b := range []tick.Behavior{fuse, game, tied, counts} {
		s.with(s.g.Root(), b)
	}
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.Tick(1)
	s.g.Restore(&before)
	assert.Equal(t, &burning{3, []int{0}, new(1)}, fuse)
	assert.Equal(t, []int{1, 0, 0}, []int{game.ticks, tied.steps, len(counts)})
	assert.Zero(t, testing.AllocsPerRun(5, func() { s.g.Snapshot(&before); s.g.Restore(&before) }))
}

func TestACloneBurnsItsOwnFuse(t *testing.T) {
	s, total := newStage(), 0
	fuse, game := &burning{3, []int{0}, &total}, new(director)
	top := s.with(s.g.Root(), fuse)
	s.with(top, fuse)
	s.with(top, game)
	s.g.Detach(top)
	other := newStage()
	for _, to := range []*stage{s, other} {
		clone := to.g.CloneFrom(s.g, top, to.g.Root(), nil)
		to.Tick(1)
		assert.Equal(t, &burning{1, []int{2}, &total}, to.Get(clone))
		assert.Same(t, to.Get(clone), to.Get(to.g.FirstChild(clone)))
		assert.Same(t, game, to.Get(to.g.LastChild(clone)))
	}
	assert.Equal(t, &burning{3, []int{0}, new(4)}, fuse)
}

func TestTheChecksumCoversBehaviorsPacesAndTags(t *testing.T) {
	sum := func(change func(s *stage, n scenegraph.Node)) uint64 {
		s := newStage()
		change(s, s.g.Add(s.g.Root(), affine.Identity()))
		return s.g.Checksum()
	}
	plain := sum(func(*stage, scenegraph.Node) {})
	assert.Equal(t, plain, sum(func(s *stage, n scenegraph.Node) {
		s.Set(n, &blinking{phase: 1})
		s.SetTimeScale(n, 1)
		tick.NewQuery[*blinking](s.Loop)
	}))
	seen := map[uint64]bool{plain: true}
	for i, change := range []func(s *stage, n scenegraph.Node){
		func(s *stage, n scenegraph.Node) { s.SetTimeScale(n, 0.5) },
		func(s *stage, n scenegraph.Node) { s.SetTimeScale(n, 0) },
		func(s *stage, n scenegraph.Node) { s.SetPaused(n, true) },
		func(s *stage, n scenegraph.Node) { s.SetStagger(n, 2) },
		func(s *stage, n scenegraph.Node) { s.Set(n, &burning{left: 1}) },
		func(s *stage, n scenegraph.Node) { s.Set(n, &burning{left: 2}) },
		func(s *stage, n scenegraph.Node) { s.Set(n, new(director)) },
		func(s *stage, n scenegraph.Node) { tick.NewTag(s.Loop).Add(n) },
		func(s *stage, n scenegraph.Node) { tick.NewTag(s.Loop); tick.NewTag(s.Loop).Add(n) },
	} {
		assert.False(t, seen[sum(change)], i)
		seen[sum(change)] = true
	}
}

func TestTagsThatAreLoadedInTheWrongOrderAreRefused(t *testing.T) {
	s := newStage()
	friends, foes := tick.NewTag(s.Loop), tick.NewTag(s.Loop)
	friends.Add(s.g.Root())
	var file bytes.Buffer
	require.NoError(t, friends.Save(&file))
	assert.ErrorContains(t, foes.Load(&file), "saved from number 1 of this kind, and this is number 2")
	assert.Zero(t, foes.Len())
}

func TestQueriesOfOneTypeShareTheirWork(t *testing.T) {
	s := newStage()
	for range 100 {
		s.with(s.g.Root(), new(blinking))
	}
	kept := tick.NewQuery[*blinking](s.Loop)
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { tick.NewQuery[*blinking](s.Loop).Len() }), 1.0)
	closed := tick.NewQuery[*blinking](s.Loop)
	closed.Close()
	closed.Close()
	assert.Panics(t, func() { closed.Len() })
	assert.Equal(t, 100, kept.Len())
}

func TestAMarkerIsInheritedFromAnEmbeddedStruct(t *testing.T) {
	type (
		boss  struct{ director }
		spark struct{ blinking }
	)
	s, game := newStage(), new(boss)
	s.with(s.g.Root(), game)
	n := s.with(s.g.Root(), nil)
	server := s.g.Checksum()
	s.Set(n, new(spark))
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.Tick(1)
	assert.Equal(t, server, s.g.Checksum())
	s.g.Restore(&before)
	assert.Equal(t, 1, game.ticks)
}
