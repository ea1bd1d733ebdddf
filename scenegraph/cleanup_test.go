package scenegraph_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/scenegraph"
)

// sounds counts how often each was released.
type sounds []int

func (s *sounds) play(g *scenegraph.Graph, n scenegraph.Node) {
	number := len(*s)
	*s = append(*s, 0)
	g.AddCleanup(n, func() { (*s)[number]++ })
}

func TestARollbackReleasesWhatItLosesAndDropsNoLoot(t *testing.T) {
	g, s, loot := scenegraph.New(), new(sounds), 0
	scenegraph.NewColumn[int](g).OnRemove(func(scenegraph.Node, int) { loot++ })
	var before scenegraph.Snapshot
	for range 2 {
		g.Snapshot(&before)
		s.play(g, g.Add(g.Root(), at(0, 0)))
		s.play(g, g.Root())
		g.Restore(&before)
	}
	assert.Equal(t, &sounds{1, 1, 1, 1}, s)
	assert.Zero(t, loot)
}

func TestACleanupWaitsForAllThatCanBringItsNodeBack(t *testing.T) {
	for name, keep := range map[string]func(g *scenegraph.Graph, n scenegraph.Node) (letGo func()){
		"a snapshot that is filled again": func(g *scenegraph.Graph, n scenegraph.Node) func() {
			var s scenegraph.Snapshot
			g.Snapshot(&s)
			g.Remove(n)
			g.Restore(&s)
			return func() { g.Snapshot(&s) }
		},
		"one that is reset": func(g *scenegraph.Graph, _ scenegraph.Node) func() {
			var s scenegraph.Snapshot
			g.Snapshot(&s)
			return s.Reset
		},
		"one that is collected": func(g *scenegraph.Graph, _ scenegraph.Node) func() {
			s := new(scenegraph.Snapshot)
			g.Snapshot(s)
			return func() { s = nil; runtime.GC(); g.Compact() }
		},
		"a step of undo": func(g *scenegraph.Graph, _ scenegraph.Node) func() {
			undo := scenegraph.NewUndo(g)
			return func() { undo.Commit(); undo.SetLimit(0) }
		},
		"a clone": func(g *scenegraph.Graph, n scenegraph.Node) func() {
			clone := g.Clone(n, g.Root(), nil)
			return func() { g.CleanUp(clone) }
		},
		"a clone in another graph": func(g *scenegraph.Graph, n scenegraph.Node) func() {
			other := scenegraph.New()
			clone := other.CloneFrom(g, n, other.Root(), nil)
			return func() { other.Remove(clone) }
		},
	} {
		g, s := scenegraph.New(), new(sounds)
		n := g.Add(g.Root(), at(0, 0))
		s.play(g, n)
		s.play(g, n)
		letGo := keep(g, n)
		g.Remove(n)
		assert.Equal(t, &sounds{0, 0}, s, name)
		letGo()
		assert.Equal(t, &sounds{1, 1}, s, name)
	}
}
