package scenegraph_test

import (
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/scenegraph"
)

// These tests reach the short cuts by which edits and reads avoid work.

func TestRemovingANodeThatInheritsLessLeavesItsTileRight(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		for i := range 40 {
			g := scenegraph.New(options...)
			n := addChildren(g, g.Root(), 40)[i]
			g.SetInherit(n, scenegraph.InheritPosition)
			g.Update()
			g.Remove(n)
			g.Update()
			require.NoError(t, g.Validate(), i)
		}
	})
}

func TestTheAccessorsOfEveryFrameInline(t *testing.T) {
	if testing.Short() || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("compiles the package once more")
	}
	out, err := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "build", "-gcflags=-m", ".", "../internal/engine/store").CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, name := range []string{"Alive", "Position", "SetPosition", "Rotation", "SetRotation", "World", "ReadWorld", "WorldPosition"} {
		assert.Regexp(t, `can inline \(\*Graph\)\.`+name+`\n`, out)
	}
	// A wrapper inlines whether or not what it calls does.
	for _, name := range []string{"Alive", "Slot", "Position", "SetPosition"} {
		assert.Regexp(t, `can inline \(\*Store\)\.`+name+`\n`, out)
	}
}

// plainWorld composes a node's world from the locals.
func plainWorld(g *scenegraph.Graph, n scenegraph.Node) affine.Matrix {
	if parent := g.Parent(n); parent != (scenegraph.Node{}) {
		return plainWorld(g, parent).Mul(g.Local(n))
	}
	return g.Local(n)
}

func TestReadsBetweenWritesAndEditsAreNeverStale(t *testing.T) {
	for seed := range uint64(rounds(30)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 12)).IntN, 0)
		g, nodes := p.g, []scenegraph.Node{p.g.Root()}
		pick := func() scenegraph.Node {
			if n := nodes[p.intn(len(nodes))]; g.Alive(n) {
				return n
			}
			return g.Root()
		}
		for range 300 {
			nodes = append(nodes, g.Add(pick(), at(1, 1)))
		}
		for range 3000 {
			switch n, kind := pick(), p.intn(60); {
			case kind < 8:
				g.SetPosition(n, p.vec(5))
			case kind < 12:
				g.SetRotation(n, p.number(3))
			case kind < 15:
				nodes = append(nodes, g.Add(n, at(1, 2)))
			case kind == 15:
				g.Update()
			case kind == 16:
				g.Rank(n) // moves slots, and composes nothing
			case kind > 22 || n == g.Root():
				equal(t, "World", plainWorld(g, n), g.World(n))
				equal(t, "WorldPosition", plainWorld(g, n).Offset(), g.WorldPosition(n))
			case kind < 19:
				_ = g.Reparent(n, pick())
			case kind == 19 && g.Len() < 500:
				g.Clone(n, pick(), func(_, clone scenegraph.Node) { nodes = append(nodes, clone) })
			case kind == 20:
				g.SetZ(n, p.number(1))
			case kind == 21:
				g.Detach(n)
			default:
				g.Remove(n)
			}
		}
		g.Update()
		require.NoError(t, g.Validate())
	}
}

func TestAPlaceThatKeepsGrowingBeforeManyNodesStaysRight(t *testing.T) {
	for seed := range uint64(rounds(4)) {
		r, g := rand.New(rand.NewPCG(seed, 13)), scenegraph.New()
		layers := addChildren(g, g.Root(), 3)
		still := addChildren(g, layers[2], 6000+6000*int(seed%2))
		g.SetBounds(still[0], rect(0, 0, 1, 1))
		g.Reserve(8000 * int(seed/2))
		var grown []scenegraph.Node
		var earlier scenegraph.Snapshot
		for frame := range 600 {
			grown = append(grown, addChildren(g, layers[0], 1+r.IntN(19))...)
			switch frame % 50 {
			case 10:
				g.Snapshot(&earlier)
			case 10 + r.IntN(8):
				g.Restore(&earlier)
				grown = slices.DeleteFunc(grown, func(n scenegraph.Node) bool { return !g.Alive(n) })
			}
			// Other edits come in the way of the gaps that are being fetched.
			if n := still[r.IntN(len(still))]; r.IntN(3) == 0 && g.Alive(n) {
				g.Clone(n, n, nil)
				g.Remove(still[r.IntN(len(still))])
			}
			g.SetPosition(layers[frame%3], vec(float32(frame), 0))
			g.Update()
			if frame%40 == 0 {
				require.NoError(t, g.Validate())
			}
		}
		require.NoError(t, g.Validate())
		sameNodes(t, "Descendants", grown, slices.Collect(g.Descendants(layers[0])))
	}
}

func TestClonesOfAPrefabEqualItWhereverTheyGo(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		p := newPlayer(t, rand.New(rand.NewPCG(1, 14)).IntN, 0, options...)
		g, layers := p.g, addChildren(p.g, p.g.Root(), 4)
		prefab := []scenegraph.Node{g.Add(layers[0], at(0, 0))}
		for range 40 {
			n := g.Add(prefab[p.intn(len(prefab))], at(0, 0))
			g.SetPose(n, p.pose())
			g.SetBounds(n, rect(0, 0, 1, p.number(1)))
			g.SetVisible(n, p.intn(8) > 0)
			prefab = append(prefab, n)
		}
		g.Detach(layers[1])
		var clones []scenegraph.Node
		for range rounds(200) {
			clones = append(clones, g.Clone(prefab[0], layers[1+p.intn(3)], func(original, clone scenegraph.Node) {
				box, _ := g.Bounds(original)
				cloned, _ := g.Bounds(clone)
				equal(t, "Bounds", box, cloned)
				equal(t, "Pose", g.Pose(original), g.Pose(clone))
				equal(t, "Visible", g.Visible(original), g.Visible(clone))
				equal(t, "ChildCount", g.ChildCount(original), g.ChildCount(clone))
			}))
			g.Remove(clones[p.intn(len(clones))])
			if p.intn(3) == 0 {
				g.Update()
				require.NoError(t, g.Validate())
			}
		}
	})
}

func TestALargeLayerThatPassesASmallOneDisplacesThat(t *testing.T) {
	g := scenegraph.New()
	layers := addChildren(g, g.Root(), 2)
	addChildren(g, layers[0], 1000)
	w := scenegraph.NewTreeWatcher(g)
	w.Changes()
	for _, step := range []struct {
		z         float32
		displaced []scenegraph.Node
		first     scenegraph.Node
	}{{-1, nil, layers[0]}, {1, layers[1:], layers[1]}, {-2, layers[1:], layers[0]}} {
		g.SetZ(layers[0], step.z)
		changes := w.Changes()
		sameNodes(t, "Rearranged", layers[:1], changes.Rearranged)
		sameNodes(t, "Displaced", step.displaced, changes.Displaced)
		assert.Equal(t, step.first, g.FirstChild(g.Root()))
		require.NoError(t, g.Validate())
	}
}

func TestWhatIsNotDisplacedKeepsItsParentAndItsOrder(t *testing.T) {
	for seed := range uint64(rounds(6)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 15)).IntN, 400)
		g, w := p.g, scenegraph.NewTreeWatcher(p.g)
		var earlier moment
		p.remember(&earlier)
		for range 200 {
			order, parents := slices.Collect(g.Descendants(g.Root())), map[scenegraph.Node]scenegraph.Node{}
			for _, n := range order {
				parents[n] = g.Parent(n)
			}
			for range 1 << p.intn(5) {
				p.edit()
			}
			if kind := p.intn(10); kind == 0 {
				p.goBack(&earlier)
			} else if kind < 4 {
				p.remember(&earlier)
			}
			changes := w.Changes()
			for _, top := range slices.Concat(changes.Displaced, changes.Added) {
				g.Walk(top, func(n scenegraph.Node, _ int) scenegraph.Step { delete(parents, n); return scenegraph.Descend })
			}
			order = slices.DeleteFunc(order, func(n scenegraph.Node) bool { return !g.Alive(n) || parents[n] == scenegraph.Node{} })
			require.True(t, slices.IsSortedFunc(order, g.Compare))
			for _, n := range order {
				equal(t, "Parent", parents[n], g.Parent(n))
			}
		}
	}
}

func TestAChainThatMovesFromItsTipUpwardReadsRight(t *testing.T) {
	g := scenegraph.New()
	chain := []scenegraph.Node{g.Root()}
	for range 500 {
		chain = append(chain, g.Add(chain[len(chain)-1], at(0, 0)))
	}
	g.Update()
	for i, n := range slices.Backward(chain) {
		g.SetPosition(n, vec(1, 0))
		equal(t, "tip", vec(float32(len(chain)-i), 0), g.WorldPosition(chain[500]))
		equal(t, "parent", i == 0, g.WorldPosition(chain[max(0, i-1)]) != vec(0, 0))
	}
}
