package scenegraph_test

import (
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/scenegraph"
)

// sounds counts how often each was released.
type sounds []int

func (s *sounds) play(g *scenegraph.Graph, n scenegraph.Node) {
	number := len(*s)
	*s = append(*s, 0)
	g.SetCleanup(n, strconv.Itoa(number), func() { (*s)[number]++ })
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
		"a step of undo": func(g *scenegraph.Graph, _ scenegraph.Node) func() {
			undo := scenegraph.NewUndo(g)
			return func() { undo.Commit(); undo.SetLimit(0) }
		},
		"a clone": func(g *scenegraph.Graph, n scenegraph.Node) func() {
			clone := g.Clone(n, g.Root(), nil)
			return func() { g.SetCleanup(clone, "0", nil); g.SetCleanup(clone, "1", nil) }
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

func TestADroppedSnapshotLetsGoOfItsCleanups(t *testing.T) {
	g, s := scenegraph.New(), new(sounds)
	n := g.Add(g.Root(), at(0, 0))
	s.play(g, n)
	g.Snapshot(new(scenegraph.Snapshot))
	g.Remove(n)
	assert.Eventually(t, func() bool { runtime.GC(); g.Compact(); return (*s)[0] == 1 }, time.Minute, time.Millisecond)
}

func TestACleanupReplacesThatOfItsNameAlone(t *testing.T) {
	g, freed := scenegraph.New(), []string(nil)
	open := func(n scenegraph.Node, name, file string) {
		g.SetCleanup(n, name, func() { freed = append(freed, file) })
	}
	n := g.Add(g.Root(), at(0, 0))
	open(n, "texture", "hero.png")
	open(n, "sound", "walk.ogg")
	open(n, "sound", "run.ogg")
	clone := g.Clone(n, g.Root(), nil)
	open(clone, "sound", "fly.ogg")
	g.Remove(n)
	g.SetCleanup(n, "texture", nil)
	g.SetCleanup(clone, "sound", nil)
	assert.Equal(t, []string{"walk.ogg", "run.ogg", "fly.ogg"}, freed)
	g.Remove(clone)
	assert.Equal(t, []string{"hero.png"}, freed[3:])
	assert.Contains(t, panicText(func() { open(n, "sound", "") }), "SetCleanup: node")
}
