package scenegraph_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
)

type inventory struct {
	items  []string
	counts map[string]int
	recipe []int `downhill:"shared"`
	glow   int   `downhill:"local"`
	owner  scenegraph.Node
}

func TestSlicesAndMapsInAColumnRollBackAndAreCloned(t *testing.T) {
	g := scenegraph.New()
	own, shared := scenegraph.NewColumn[inventory](g), scenegraph.NewColumn[[]int](g, scenegraph.SharedValues)
	n := g.Add(g.Root(), at(0, 0))
	own.Set(n, inventory{items: []string{"key"}, counts: map[string]int{"gold": 1}, recipe: []int{1}})
	shared.Set(n, []int{1})
	clone := g.Clone(n, g.Root(), nil)
	var before scenegraph.Snapshot
	g.Snapshot(&before)

	changed := own.Ref(n)
	changed.items[0], changed.counts["gold"], changed.counts["gems"], changed.recipe[0], shared.Get(n)[0] = "axe", 2, 3, 4, 5
	want := inventory{items: []string{"key"}, counts: map[string]int{"gold": 1}, recipe: []int{4}}
	assert.Equal(t, want, own.Get(clone))
	g.Restore(&before)
	assert.Equal(t, want, own.Get(n))
	assert.Equal(t, [][]int{{5}, {5}}, [][]int{shared.Get(n), shared.Get(clone)})
	assert.Zero(t, testing.AllocsPerRun(5, func() { g.Snapshot(&before); g.Restore(&before) }))
}

func TestARestoreLeavesAloneASliceThatWasSetSince(t *testing.T) {
	g := scenegraph.New()
	paths, east, west := scenegraph.NewColumn[[]int](g), []int{1, 2}, []int{3, 4}
	paths.Set(g.Root(), east)
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	paths.Set(g.Root(), west)
	g.Restore(&before)
	assert.Equal(t, [][]int{{1, 2}, {3, 4}}, [][]int{paths.Get(g.Root()), west})
}

func TestTheChecksumCoversColumnsAndSystemsButNothingLocal(t *testing.T) {
	type peer struct {
		*scenegraph.Graph
		hero         scenegraph.Node
		bags         *scenegraph.Column[inventory]
		health, ammo *scenegraph.Column[int]
		score        *int
	}
	newPeer := func(draws bool) peer {
		g := scenegraph.New()
		p := peer{Graph: g, hero: g.Add(g.Root(), at(0, 0)), bags: scenegraph.NewColumn[inventory](g), score: new(int)}
		p.bags.Set(p.hero, inventory{owner: p.hero})
		if draws {
			scenegraph.NewColumn[int](g, scenegraph.LocalValues).Set(p.hero, 7)
			scenegraph.NewColumn[*int](g).Set(p.hero, new(1))
			p.bags.Ref(p.hero).glow = 3
		}
		p.health, p.ammo = scenegraph.NewColumn[int](g), scenegraph.NewColumn[int](g)
		scenegraph.Attach(g, scenegraph.System[int]{Checksum: func(d *scenegraph.Digest) { d.AddValue(p.hero, p.score) }})
		return p
	}
	server := newPeer(false)
	require.Equal(t, server.Checksum(), newPeer(true).Checksum())
	seen := map[uint64]bool{server.Checksum(): true}
	for i, change := range []func(p peer){
		func(p peer) { p.health.Set(p.hero, 1) },
		func(p peer) { p.ammo.Set(p.hero, 1) },
		func(p peer) { p.bags.Ref(p.hero).owner = p.Root() },
		func(p peer) { p.bags.Ref(p.hero).items = []string{""} },
		func(p peer) { p.bags.Ref(p.hero).counts = map[string]int{"": 0} },
		func(p peer) { *p.score++ },
	} {
		client := newPeer(true)
		change(client)
		assert.False(t, seen[client.Checksum()], i)
		seen[client.Checksum()] = true
		first, _ := client.FirstDifference(server.AppendChecksums(nil))
		assert.Equal(t, client.hero, first, i)
	}
}

func TestAColumnRefusesTheFileOfAnother(t *testing.T) {
	g := scenegraph.New()
	health, ammo := scenegraph.NewColumn[int](g), scenegraph.NewColumn[int](g)
	file := scores{Column: health}.file(t)
	assert.ErrorContains(t, scores{Column: ammo}.load(bytes.NewReader(file)), "saved from number 1 of this kind, and this is number 2")
	assert.ErrorContains(t, newScores(1).load(bytes.NewReader(file)), "saved from another graph")
}

// copyOf copies where vet does not see it, as a user's generic code may.
func copyOf[T any](value *T) T { return *value }

func TestASnapshotThatWasOverwrittenThroughAnotherIsRefused(t *testing.T) {
	g := scenegraph.New()
	var reused scenegraph.Snapshot
	var overwritten, kept []scenegraph.Snapshot
	for range 3 {
		var own scenegraph.Snapshot
		g.Snapshot(&reused)
		g.Snapshot(&own)
		overwritten, kept = append(overwritten, copyOf(&reused)), append(kept, copyOf(&own))
		g.Add(g.Root(), at(0, 0))
	}
	assert.Contains(t, panicText(func() { g.Restore(&overwritten[0]) }), "fill a new Snapshot for each state that you keep, or use Undo")
	assert.Equal(t, 3, g.Len())
	g.Snapshot(new(copyOf(&kept[1])))
	for count := range kept {
		g.Restore(&kept[count])
		assert.Equal(t, count, g.Len())
	}
}

func TestReadersMayTakeSnapshotsAtOnce(t *testing.T) {
	g := scenegraph.New()
	scenegraph.NewColumn[[]int](g).Set(addChildren(g, g.Root(), 100)[5], []int{1})
	g.Update()
	var snapshots [2]scenegraph.Snapshot
	var readers sync.WaitGroup
	for i := range snapshots {
		readers.Go(func() { g.Snapshot(&snapshots[i]) })
	}
	readers.Wait()
	g.Remove(g.FirstChild(g.Root()))
	g.Restore(&snapshots[1])
	assert.Equal(t, 100, g.Len())
}
