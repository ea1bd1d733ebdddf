package scenegraph_test

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func TestLoopsSurviveAnyEditInTheirBody(t *testing.T) {
	for seed := range uint64(rounds(120)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 4)).IntN, 600)
		for len(p.nodes) < 150 {
			p.edit()
		}
		g, top := p.g, p.pick()
		if seed%2 == 0 {
			top = slices.MaxFunc(p.nodes, func(a, b *modelNode) int { return len(a.children) - len(b.children) })
		}
		walk := func(yield func(scenegraph.Node) bool) {
			g.Walk(top.handle, func(n scenegraph.Node, _ int) scenegraph.Step {
				if yield(n) {
					return scenegraph.Descend
				}
				return scenegraph.Stop
			})
		}
		kind := p.intn(5)
		loop := []iter.Seq[scenegraph.Node]{g.Children(top.handle), g.Ancestors(top.handle), g.Descendants(top.handle), walk, g.DrawOrder()}[kind]
		ahead := slices.Collect(loop)
		// A node may be passed over once it has been out of the loop's reach.
		excused := map[scenegraph.Node]bool{}
		wasAttached := g.Attached(top.handle)
		for n := range loop {
			require.True(t, g.Alive(n))
			i := slices.Index(ahead, n)
			require.GreaterOrEqual(t, i, 0, "seed %d: %v is new, or came before", seed, n)
			for _, skipped := range ahead[:i] {
				require.True(t, excused[skipped], "seed %d: %v was left out", seed, skipped)
			}
			ahead = ahead[i+1:]
			for range p.intn(3) {
				p.edit()
				for _, m := range ahead {
					excused[m] = excused[m] || !g.Alive(m) || kind == 0 && g.Parent(m) != top.handle ||
						kind > 1 && wasAttached && !g.Attached(m) || kind == 4 && !g.Drawn(m)
				}
			}
			if p.intn(10) == 0 {
				g.Update()
			}
		}
		for _, skipped := range ahead {
			require.True(t, excused[skipped], "seed %d: %v was left out", seed, skipped)
		}
		p.checkUpdate()
	}
}

func TestWalkSkipsAndStopsWhateverTheBodyDid(t *testing.T) {
	for name, body := range map[string]func(g *scenegraph.Graph, n scenegraph.Node){
		"nothing": func(*scenegraph.Graph, scenegraph.Node) {},
		"add":     func(g *scenegraph.Graph, n scenegraph.Node) { g.Add(n, affine.Identity()) },
		"add and update": func(g *scenegraph.Graph, n scenegraph.Node) {
			addChildren(g, n, 50)
			g.Update()
		},
	} {
		g := scenegraph.New()
		groups := addChildren(g, g.Root(), 4)
		var leaves [][]scenegraph.Node
		for _, group := range groups {
			leaves = append(leaves, addChildren(g, group, 20))
		}
		var visited []scenegraph.Node
		var depths []int
		g.Walk(g.Root(), func(n scenegraph.Node, depth int) scenegraph.Step {
			visited, depths = append(visited, n), append(depths, depth)
			body(g, n)
			return map[scenegraph.Node]scenegraph.Step{groups[0]: scenegraph.Skip, groups[1]: scenegraph.Skip, leaves[2][0]: scenegraph.Stop}[n]
		})
		assert.Equal(t, []scenegraph.Node{g.Root(), groups[0], groups[1], groups[2], leaves[2][0]}, visited, name)
		assert.Equal(t, []int{0, 1, 1, 1, 2}, depths, name)
	}
}

// mirror is a consumer that knows the graph only through a Watcher.
type mirror struct {
	watcher *scenegraph.Watcher
	nodes   map[scenegraph.Node]mirrored
}

type mirrored struct {
	world  affine.Matrix
	box    affine.Rect
	drawn  bool
	parent scenegraph.Node
	z      float32
}

func look(g *scenegraph.Graph, n scenegraph.Node) mirrored {
	box, _ := g.WorldBounds(n)
	return mirrored{g.World(n), box, g.Drawn(n), g.Parent(n), g.Z(n)}
}

func (m *mirror) catchUp(t *testing.T, g *scenegraph.Graph) {
	changes := m.watcher.Changes()
	for _, n := range changes.Removed {
		require.Contains(t, m.nodes, n)
		delete(m.nodes, n)
	}
	require.True(t, slices.IsSortedFunc(changes.Added, g.Compare))
	for _, n := range changes.Added {
		_, known := m.nodes[n]
		require.False(t, known)
		m.nodes[n] = look(g, n)
	}
	moved := changes.Moved
	if changes.Everything {
		for n := range m.nodes {
			moved = append(moved, n)
		}
	}
	for _, n := range moved {
		now := look(g, n)
		now.parent, now.z = m.nodes[n].parent, m.nodes[n].z
		m.nodes[n] = now
	}
	for _, n := range changes.Rearranged {
		now := m.nodes[n]
		now.parent, now.z = g.Parent(n), g.Z(n)
		m.nodes[n] = now
	}
	require.Len(t, m.nodes, g.Len()+1)
	for n, known := range m.nodes {
		equal(t, "mirror", look(g, n), known)
	}
}

func TestEachWatcherLearnsAllThatChanged(t *testing.T) {
	for seed := range uint64(rounds(6)) {
		p := newPlayer(t, rand.New(rand.NewPCG(seed, 5)).IntN, 800, scenegraph.WithStrategy(scenegraph.Strategy(seed%3)))
		var mirrors []*mirror
		for step := range 2500 {
			if step%1000 == 0 {
				mirrors = append(mirrors, &mirror{scenegraph.NewWatcher(p.g), map[scenegraph.Node]mirrored{}})
			}
			p.edit()
			if p.intn(10) == 0 {
				p.g.Update()
			}
			if i := p.intn(40); i < len(mirrors) {
				mirrors[i].catchUp(t, p.g)
			}
		}
	}
}

func TestAWatcherListsOnlyWhatMoved(t *testing.T) {
	g := scenegraph.New()
	groups := addChildren(g, g.Root(), 1000)
	leaves := addChildren(g, groups[5], 2)
	w := scenegraph.NewWatcher(g)
	assert.Len(t, w.Changes().Added, 1003)
	g.SetPosition(groups[5], vec(1, 1))
	g.Update()
	g.SetRotation(groups[7], 1)
	g.Remove(g.Add(groups[9], at(0, 0)))
	changes := w.Changes()
	assert.Equal(t, []scenegraph.Node{groups[5], leaves[0], leaves[1], groups[7]}, changes.Moved)
	assert.Empty(t, slices.Concat(changes.Added, changes.Removed, w.Changes().Moved))

	g.SetPosition(g.Root(), vec(1, 1))
	assert.True(t, w.Changes().Everything)
	w.Close()
	assert.Panics(t, func() { w.Changes() })
}

func TestAPanicEndsALoop(t *testing.T) {
	g := scenegraph.New()
	addChildren(g, g.Root(), 40)
	var snapshot scenegraph.Snapshot
	g.Snapshot(&snapshot)
	assert.Panics(t, func() {
		for n := range g.DrawOrder() {
			g.Remove(n)
			panic("in the body")
		}
	})
	g.Restore(&snapshot)
	assert.Len(t, slices.Collect(g.DrawOrder()), 40)
}
