package scenegraph_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func reloaded(t require.TestingT, g *scenegraph.Graph, options ...scenegraph.Option) *scenegraph.Graph {
	loaded, err := scenegraph.Load(bytes.NewReader(saved(t, g)), options...)
	require.NoError(t, err)
	return loaded
}

func everyFeatureOften() *scenegraph.Graph {
	g, _ := everyFeature()
	for range 6 {
		g.Clone(g.Root(), g.LastChild(g.Root()), nil)
	}
	return g
}

// Peers of different releases compare these numbers.
func TestTheChecksumIsTheSameInEveryEngineAndRelease(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		g := reloaded(t, everyFeatureOften(), options...)
		assert.Equal(t, uint64(0xc21d7d20ed69348b), g.Checksum())
	})
}

// A loaded graph has another layout, and no history.
func TestTheChecksumFollowsTheStateAlone(t *testing.T) {
	for seed := range uint64(rounds(8)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 8)).IntN, 20<<(seed%4))
		for range 150 {
			for range 1 << p.intn(4) {
				p.edit()
			}
			peer := reloaded(t, p.g)
			data := scenegraph.NewColumn[int](peer)
			for _, n := range p.nodes {
				data.Set(n.handle, n.data)
			}
			_, differs := p.g.FirstDifference(peer.AppendChecksums(nil))
			require.False(t, differs)
			equal(t, "Checksum", peer.Checksum(), p.g.Checksum())
		}
	}
}

func TestWhatWasUndoneLeavesNoTraceInTheChecksum(t *testing.T) {
	g := scenegraph.New()
	nodes := addChildren(g, g.Root(), 3)
	n, before := nodes[2], g.Checksum()
	g.SetZ(n, -1)
	g.SetBounds(n, rect(0, 0, 1, 1))
	g.SetPivot(n, vec(1, 1))
	g.SetVisible(n, false)
	g.Detach(n)
	g.Remove(g.Add(n, at(0, 0)))
	require.NotEqual(t, before, g.Checksum())
	g.SetZ(n, 0)
	g.SetBounds(n, rect(1, 1, 0, 0))
	g.SetLocal(n, at(2, 1))
	g.SetVisible(n, true)
	require.NoError(t, g.Reparent(n, g.Root()))
	assert.Equal(t, before, g.Checksum())
}

func TestEveryDifferenceShowsInTheChecksumAndIsFound(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat32
	type graph = *scenegraph.Graph
	build := func() (graph, []scenegraph.Node) {
		g := scenegraph.New(scenegraph.WithLockstep(7))
		nodes := addChildren(g, g.Root(), 40)
		g.SetRotation(nodes[20], 0)
		g.SetBounds(nodes[20], rect(0, 0, 1, 1))
		return g, nodes
	}
	peer, n := build()
	sums, seen := peer.AppendChecksums(nil), map[uint64]string{peer.Checksum(): "no change"}
	for name, c := range map[string]struct {
		change func(g graph)
		first  scenegraph.Node
	}{
		"position":   {func(g graph) { g.SetPosition(n[20], vec(1, 20)) }, n[20]},
		"rotation":   {func(g graph) { g.SetRotation(n[20], tiny) }, n[20]},
		"scale":      {func(g graph) { g.SetScale(n[20], vec(1, -1)) }, n[20]},
		"skew":       {func(g graph) { g.SetSkew(n[20], tiny) }, n[20]},
		"pivot":      {func(g graph) { g.SetPivot(n[20], vec(0, tiny)) }, n[20]},
		"no pose":    {func(g graph) { g.SetLocal(n[20], g.Local(n[20])) }, n[20]},
		"inherit":    {func(g graph) { g.SetInherit(n[20], scenegraph.InheritPosition) }, n[20]},
		"bounds":     {func(g graph) { g.SetBounds(n[20], rect(0, tiny, 1, 1)) }, n[20]},
		"z":          {func(g graph) { g.SetZ(n[39], 1) }, n[39]},
		"visibility": {func(g graph) { g.SetVisible(n[20], false) }, n[20]},
		"swap":       {func(g graph) { g.SetPosition(n[3], vec(4, 1)); g.SetPosition(n[4], vec(3, 1)) }, n[3]},
		"place":      {func(g graph) { g.MoveToFront(n[20]) }, n[19]},
		"child":      {func(g graph) { g.Add(n[20], at(0, 0)) }, n[20]},
		"removal":    {func(g graph) { g.Remove(n[39]) }, n[38]},
		"detaching":  {func(g graph) { g.Detach(n[0]) }, peer.Root()},
		"column":     {func(g graph) { scenegraph.NewColumn[int](g).Set(n[20], 1) }, n[20]},
	} {
		g, _ := build()
		g.Checksum()
		c.change(g)
		first, differs := g.FirstDifference(sums)
		assert.True(t, differs, name)
		assert.Equal(t, c.first, first, name)
		assert.NotContains(t, seen, g.Checksum(), name)
		seen[g.Checksum()] = name
	}
}

func TestADetachedSubtreeThatOnlyOnePeerHasIsADifference(t *testing.T) {
	g, peer := scenegraph.New(), scenegraph.New()
	pooled := peer.Add(peer.Root(), at(0, 0))
	peer.Detach(pooled)
	first, differs := g.FirstDifference(peer.AppendChecksums(nil))
	assert.True(t, differs)
	assert.Zero(t, first)
	first, _ = peer.FirstDifference(g.AppendChecksums(nil))
	assert.Equal(t, pooled, first)
}

func TestTheLocalChecksumShowsEveryEditOfANodeAndNoRead(t *testing.T) {
	g := scenegraph.New(scenegraph.WithLockstep(1))
	n, other := g.Add(g.Root(), at(0, 0)), g.Add(g.Root(), at(0, 0))
	var start scenegraph.Snapshot
	g.Snapshot(&start)
	for i, edit := range []func(){
		func() { g.SetPosition(n, vec(1, 2)); g.World(n) },
		func() { g.Restore(&start) },
		func() { g.SetRotation(n, 1); g.Update() },
		func() { g.SetBounds(n, affine.Rect{Max: vec(1, 1)}) },
		func() { g.SetInherit(n, scenegraph.InheritNothing) },
		func() { g.SetZ(other, 1) },
		func() { g.SetVisible(n, false) },
		func() { g.MoveToBack(other) },
		func() { g.Detach(n) },
		func() { g.Remove(g.Add(other, at(0, 0))) },
	} {
		before := g.LocalChecksum()
		edit()
		after := g.LocalChecksum()
		assert.NotEqual(t, before, after, i)
		g.Update()
		g.SubtreeBounds(g.Root())
		g.Checksum()
		g.Snapshot(new(scenegraph.Snapshot))
		assert.Equal(t, after, g.LocalChecksum(), i)
	}
}
