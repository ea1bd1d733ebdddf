package scenegraph_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
)

func TestAHandleOfAnotherGraphIsDead(t *testing.T) {
	world, hud := scenegraph.New(), scenegraph.New()
	hero, button := world.Add(world.Root(), at(0, 0)), hud.Add(hud.Root(), at(0, 0))
	world.Remove(button)
	assert.True(t, world.Alive(hero))
	assert.Contains(t, panicText(func() { world.Add(hud.Root(), at(0, 0)) }), "Add: node "+hud.Root().String()+" is dead, or of another graph")
	assert.Equal(t, hud.Checksum(), world.Checksum())
}

func TestAHandleOfAnAbandonedFutureIsDead(t *testing.T) {
	g := scenegraph.New()
	hero := g.Add(g.Root(), at(0, 0))
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	file, selected := saved(t, g), []scenegraph.Node(nil)
	for range 3 {
		n := g.Add(g.Root(), at(0, 0))
		assert.Equal(t, 2, n.Index())
		assert.False(t, slices.ContainsFunc(selected, g.Alive))
		selected = append(selected, n)
		g.Restore(&before)
	}
	for range 3 {
		loaded, err := scenegraph.Load(bytes.NewReader(file))
		require.NoError(t, err)
		n := loaded.Add(loaded.Root(), at(0, 0))
		assert.True(t, loaded.Alive(hero))
		assert.False(t, slices.ContainsFunc(selected, loaded.Alive))
		selected = append(selected, n)
	}
}

func TestLockstepRepeatsHandlesForOneIDAlone(t *testing.T) {
	next := func(g *scenegraph.Graph) scenegraph.Node {
		g.Remove(addChildren(g, g.Root(), 50)[49])
		return g.Add(g.Root(), at(0, 0))
	}
	one, two := scenegraph.WithLockstep(1), scenegraph.WithLockstep(2)
	host, peer := scenegraph.New(one), scenegraph.New(one)
	assert.Equal(t, next(host), next(peer))
	assert.NotEqual(t, host.Root(), scenegraph.New(two).Root())

	for _, g := range []*scenegraph.Graph{host, peer} {
		g.Remove(g.LastChild(g.Root()))
	}
	peer.Compact()
	assert.Equal(t, host.Checksum(), peer.Checksum())
	joined, others := reloaded(t, peer, one), [2]*scenegraph.Graph{reloaded(t, host, two), reloaded(t, peer, two)}
	want := next(host)
	assert.Equal(t, want, next(peer))
	assert.Equal(t, want, next(joined))
	assert.Equal(t, next(others[0]), next(others[1]))
	assert.False(t, others[0].Alive(want))
}
