package scenegraph_test

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func addChain(g *scenegraph.Graph, length int) []scenegraph.Node {
	links := []scenegraph.Node{g.Add(g.Root(), at(1, 0))}
	for len(links) < length {
		links = append(links, g.Add(links[len(links)-1], at(1, 0)))
	}
	return links
}

func TestAnIncrementalUpdateComposesExactlyTheStaleNodes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	g := scenegraph.New(scenegraph.WithStrategy(scenegraph.Incremental))
	nodes := addChain(g, 100)
	for range 2000 {
		nodes = append(nodes, g.Add(nodes[len(nodes)-1-r.IntN(min(len(nodes), 1<<r.IntN(11)))], at(0, 1)))
	}
	watcher := scenegraph.NewWatcher(g)
	watcher.Changes()
	for range rounds(120) {
		stale, i := map[scenegraph.Node]bool{}, 0
		for range r.IntN(1 << r.IntN(8)) {
			i++
			if r.IntN(4) == 0 {
				i = r.IntN(len(nodes))
			}
			n := nodes[i%len(nodes)]
			g.SetPosition(n, vec(r.Float32(), 1))
			if r.IntN(3) == 0 {
				g.SetRotation(n, r.Float32())
			}
			if r.IntN(8) == 0 {
				g.World(nodes[r.IntN(len(nodes))])
			}
			stale[n] = true
			for below := range g.Descendants(n) {
				stale[below] = true
			}
		}
		require.Equal(t, len(stale), g.Update().Composed)
		require.NoError(t, g.Validate())
		if changes := watcher.Changes(); !changes.Everything {
			require.Len(t, changes.Moved, len(stale))
		}
	}
}

// A read that climbed the whole chain would take minutes.
func TestMovingAndReadingEachLinkOfAChainTakesLinearTime(t *testing.T) {
	length := rounds(300_000)
	for _, way := range []string{"downward", "upward", "never updated"} {
		g := scenegraph.New()
		links := addChain(g, length)
		if way != "never updated" {
			g.Update()
		}
		for step := range length {
			i, want := step, float32(2*(step+1))
			if way == "upward" {
				i, want = length-1-step, float32(length+1-step)
			}
			g.World(links[i])
			g.SetPosition(links[i], vec(2, 0))
			if got := g.World(links[i]).TX; got != want {
				require.Equal(t, want, got, "link %d", i)
			}
		}
		g.Update()
		assert.Equal(t, at(float32(2*length), 0), g.World(links[length-1]))
	}
}

func TestReadsOfLongPathsStayRightAmongWritesAndEdits(t *testing.T) {
	for seed := range uint64(rounds(30)) {
		r, g := rand.New(rand.NewPCG(seed, 5)), scenegraph.New()
		nodes := addChain(g, 150)
		for range 600 {
			n, other := nodes[r.IntN(len(nodes))], nodes[r.IntN(len(nodes))]
			switch op := r.IntN(40); {
			case op == 0:
				g.Update()
				require.NoError(t, g.Validate())
			case op == 39 && seed%2 == 0:
				for range 200 { // So many edits make all worlds count as stale.
					g.Remove(g.Add(g.Root(), at(0, 0)))
				}
			case op == 1:
				_ = g.Reparent(n, other) // A cycle changes nothing.
			case op < 5:
				nodes = append(nodes, g.Add(n, at(0, 1)))
			case op < 10:
				g.SetRotation(n, r.Float32())
			case op < 20:
				g.SetPosition(n, vec(r.Float32(), 1))
			default:
				require.Equal(t, plainWorld(g, n), g.World(n), "seed %d", seed)
			}
		}
	}
}

// This is for the race detector.
func TestReadersMayValidateAndWatchAtOnce(t *testing.T) {
	g := scenegraph.New()
	g.Detach(addChildren(g, g.Root(), 10)[3])
	g.Update()
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			assert.NoError(t, g.Validate())
			w := scenegraph.NewWatcher(g)
			assert.Len(t, w.Changes().Added, 11)
			w.Close()
		})
	}
	readers.Wait()
}

// The vector kernel's streams must end before another root, and before a node that is too deep for them.
func TestASweepIsRightWhereverADeepChainAndADetachedTreeBegin(t *testing.T) {
	for offset := range 130 {
		for _, depth := range []int{5, 300} {
			g := scenegraph.New()
			g.SetPosition(g.Root(), affine.Vec{Y: 1})
			for range offset {
				addChain(g, 1)
			}
			addChain(g, depth)
			for range 400 {
				addChain(g, 5)
			}
			g.Detach(addChain(g, 3+offset%23)[0])
			g.UpdateWith(scenegraph.Full)
			require.NoError(t, g.Validate())
		}
	}
}

func TestTheLastNodeMayMoveWhenCompactLeavesNoSlotBehindIt(t *testing.T) {
	for removed := range 200 {
		g := scenegraph.New(scenegraph.WithStrategy(scenegraph.Incremental))
		var nodes []scenegraph.Node
		for range 418 {
			nodes = append(nodes, g.Add(g.Root(), at(1, 0)))
		}
		g.Update()
		for _, n := range nodes[:removed] {
			g.Remove(n)
		}
		g.Update()
		g.Compact()
		for _, n := range nodes[len(nodes)-4:] {
			g.SetPosition(n, affine.Vec{X: 2})
		}
		require.Equal(t, 4, g.Update().Composed)
		require.NoError(t, g.Validate())
	}
}

func TestThePlannerIsToldWhetherTheGraphIsShallow(t *testing.T) {
	for depth, want := range map[int]bool{1: true, 5: false} {
		g := scenegraph.New()
		var nodes []scenegraph.Node
		for len(nodes) < 5000 {
			nodes = append(nodes, addChain(g, depth)...)
		}
		g.Update()
		for _, n := range nodes {
			g.SetPosition(n, affine.Vec{X: 2})
		}
		assert.Equal(t, want, g.Update().Frame.Shallow)
	}
}
