package tick_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

// game plays random edits, between ticks and within them, and checks each tick
// against a recursive walk of the tree as it was when the walk began.
type game struct {
	*rand.Rand
	t      *testing.T
	g      *scenegraph.Graph
	loop   *tick.Loop
	tag    *tick.Tag
	query  *tick.Query[*repeater]
	nodes  []scenegraph.Node
	tagged map[scenegraph.Node]bool

	mounted  map[*actor]scenegraph.Node
	meddling bool // behaviors edit too
	inQuery  bool
	planned  bool
	plan     []call // what is yet to tick, unless it is taken away
}

type call struct {
	node     scenegraph.Node
	actor    *actor
	dt       float32
	optional bool // an edit took it away, at least for a while
}

type actor struct{ *game }

// repeater is a barrier that runs its subtree some times, at half the step.
type repeater struct {
	*actor
	times int
}

func actorOf(b tick.Behavior) *actor {
	if r, ok := b.(*repeater); ok {
		return r.actor
	}
	a, _ := b.(*actor)
	return a
}

func (r *repeater) Drive(_ scenegraph.Node, dt float32, beneath func(float32)) {
	for range r.times {
		beneath(dt / 2)
	}
}

func (a *actor) Mount(n scenegraph.Node) {
	require.True(a.t, a.holds(n, a))
	require.Zero(a.t, a.mounted[a], "mounted twice")
	for above := range a.g.Ancestors(n) {
		if parent := actorOf(a.loop.Get(above)); parent != nil && !a.meddling {
			require.NotZero(a.t, a.mounted[parent], "a child before its parent")
		}
	}
	a.mounted[a] = n
	a.meddle()
}

func (a *actor) Unmount(n scenegraph.Node) {
	require.Equal(a.t, n, a.mounted[a])
	delete(a.mounted, a)
	a.meddle()
}

func (a *actor) Tick(n scenegraph.Node, dt float32) {
	a.makePlan()
	require.True(a.t, a.holds(n, a))
	for len(a.plan) > 0 && a.plan[0].actor != a {
		a.passOver()
	}
	require.NotEmpty(a.t, a.plan, "a tick that was not due")
	require.Equal(a.t, a.plan[0].dt, dt)
	a.plan = a.plan[1:]
	a.meddle()
}

func (g *game) holds(n scenegraph.Node, a *actor) bool {
	return g.g.Alive(n) && g.g.Attached(n) && actorOf(g.loop.Get(n)) == a
}

func (g *game) passOver() {
	require.True(g.t, g.plan[0].optional, "node %v missed its tick", g.plan[0].node)
	g.plan = g.plan[1:]
}

func (g *game) meddle() {
	if g.meddling && g.IntN(12) == 0 {
		g.edit()
		g.markTakenAway()
	}
}

func (g *game) markTakenAway() {
	for i, c := range g.plan {
		g.plan[i].optional = c.optional || !g.holds(c.node, c.actor)
	}
}

// makePlan runs once the events are over and before any behavior has edited.
func (g *game) makePlan() {
	if g.planned {
		return
	}
	g.planned = true
	var walk func(n scenegraph.Node, dt float32)
	walk = func(n scenegraph.Node, dt float32) {
		dt *= g.loop.TimeScale(n)
		if dt == 0 || g.loop.Paused(n) {
			return
		}
		times := 1
		if b := g.loop.Get(n); b != nil {
			g.plan = append(g.plan, call{node: n, actor: actorOf(b), dt: dt})
			if r, ok := b.(*repeater); ok {
				times, dt = r.times, dt/2
			}
		}
		for range times {
			for child := range g.g.Children(n) {
				walk(child, dt)
			}
		}
	}
	walk(g.g.Root(), 1)
	want := 0
	for _, n := range g.attached() {
		if a := actorOf(g.loop.Get(n)); a != nil {
			require.Equal(g.t, n, g.mounted[a])
			want++
		}
	}
	require.Len(g.t, g.mounted, want)
}

func (g *game) attached() []scenegraph.Node {
	return slices.AppendSeq([]scenegraph.Node{g.g.Root()}, g.g.Descendants(g.g.Root()))
}

func (g *game) pick() scenegraph.Node { return g.nodes[g.IntN(len(g.nodes))] }

func (g *game) give(n scenegraph.Node) {
	switch kind := g.IntN(10); {
	case kind == 0:
		g.loop.Set(n, nil)
	case kind == 1 && !g.meddling:
		g.loop.Set(n, &repeater{&actor{g}, g.IntN(3)})
	default:
		g.loop.Set(n, &actor{g})
	}
}

func (g *game) spawn() {
	parent := g.pick()
	if g.IntN(2) == 0 {
		parent = g.nodes[g.IntN(min(3, len(g.nodes)))]
	}
	n := g.g.Add(parent, affine.Identity())
	g.nodes = append(g.nodes, n)
	g.give(n)
	if g.IntN(2) == 0 {
		g.tag.Add(n)
		g.tagged[n] = true
	}
}

func (g *game) edit() {
	n := g.pick()
	switch op := g.IntN(17); {
	case op < 4 || n == g.g.Root() && op < 10:
		g.spawn()
	case op < 6:
		g.g.Remove(n)
		g.nodes = slices.DeleteFunc(g.nodes, func(n scenegraph.Node) bool { return !g.g.Alive(n) })
	case op < 8:
		_ = g.g.Reparent(n, g.pick())
	case op == 8:
		g.g.Detach(n)
	case op == 9:
		g.g.SetZ(n, float32(g.IntN(3)))
	case op == 10:
		g.give(n)
	case op == 11:
		g.loop.SetTimeScale(n, []float32{0, 0.5, 1, 1, 2, 2}[g.IntN(6)])
	case op == 12:
		g.loop.SetPaused(n, g.IntN(4) == 0)
	case op == 13:
		g.tag.Add(n)
		g.tagged[n] = true
	case op == 14:
		g.tag.Remove(n)
		delete(g.tagged, n)
	case op == 15:
		g.g.Update()
	default:
		g.checkQueries()
	}
}

func (g *game) checkQueries() {
	counts := [2]int{g.tag.Len(), g.query.Len()}
	var tagged, repeaters, queried []scenegraph.Node
	for _, n := range g.attached() {
		if g.tagged[n] {
			tagged = append(tagged, n)
		}
		if _, ok := g.loop.Get(n).(*repeater); ok {
			repeaters = append(repeaters, n)
		}
		require.Equal(g.t, g.tagged[n], g.tag.Has(n))
	}
	require.Equal(g.t, [2]int{len(tagged), len(repeaters)}, counts)
	if g.IntN(2) == 0 {
		for n, r := range g.query.All() {
			require.Same(g.t, g.loop.Get(n), r)
			queried = append(queried, n)
		}
		require.Equal(g.t, repeaters, queried)
		require.Equal(g.t, tagged, slices.Collect(g.tag.All()))
		if !g.inQuery && g.IntN(2) == 0 {
			g.editWithinQuery(tagged)
		}
	}
}

// editWithinQuery expects the nodes that had the tag, unless they have lost it.
func (g *game) editWithinQuery(ahead []scenegraph.Node) {
	gone := func(n scenegraph.Node) bool { return !g.tag.Has(n) || !g.g.Attached(n) }
	g.inQuery = true
	for n := range g.tag.All() {
		for gone(ahead[0]) {
			ahead = ahead[1:]
		}
		require.Equal(g.t, ahead[0], n)
		ahead = ahead[1:]
		if g.IntN(8) == 0 {
			g.edit()
			g.markTakenAway()
		}
	}
	g.inQuery = false
	require.Empty(g.t, slices.DeleteFunc(ahead, gone))
}

func TestTicksEventsAndQueriesEqualAPlainWalkThroughEdits(t *testing.T) {
	seeds := 120
	if testing.Short() {
		seeds = 30
	}
	for seed := range seeds {
		t.Run("", func(t *testing.T) {
			g := &game{Rand: rand.New(rand.NewPCG(uint64(seed), 2)), t: t, g: scenegraph.New(), meddling: seed%2 == 0}
			g.loop, g.nodes = tick.NewLoop(g.g), []scenegraph.Node{g.g.Root()}
			g.tag, g.tagged, g.mounted = tick.NewTag(g.loop), map[scenegraph.Node]bool{}, map[*actor]scenegraph.Node{}
			for range []int{0, 20, 150}[seed%3] {
				g.spawn()
			}
			g.query = tick.NewQuery[*repeater](g.loop)
			for range 30 {
				for range g.IntN(3) * g.IntN(10) {
					g.edit()
				}
				g.planned = false
				g.loop.Tick(1)
				for g.makePlan(); len(g.plan) > 0; {
					g.passOver()
				}
			}
			g.checkQueries()
			g.meddling = false
			g.loop.Close()
			require.Empty(t, g.mounted)
		})
	}
}

// clock adds up the time that it is given.
type clock struct{ total float32 }

func (c *clock) Tick(_ scenegraph.Node, dt float32) { c.total += dt }

func TestStaggerLosesNoTimeThroughEdits(t *testing.T) {
	for seed := range 100 {
		rng := rand.New(rand.NewPCG(uint64(seed), 3))
		g := scenegraph.New()
		loop := tick.NewLoop(g)
		groups := g.AddBlock(g.Root(), make([]affine.Matrix, 4))
		group := func() scenegraph.Node { return groups.Node(rng.IntN(groups.Len)) }
		var nodes []scenegraph.Node
		want := map[scenegraph.Node]float32{}
		advance := func(dt float32) {
			loop.Tick(dt)
			for _, n := range nodes {
				if !loop.Paused(n) {
					want[n] += dt * loop.TimeScale(n)
				}
			}
		}
		for range 60 {
			nodes = append(nodes, g.Add(group(), affine.Identity()))
			loop.Set(nodes[len(nodes)-1], new(clock))
			switch n := nodes[rng.IntN(len(nodes))]; rng.IntN(6) {
			case 0:
				loop.SetStagger(group(), 1+rng.IntN(5))
			case 1:
				require.NoError(t, g.Reparent(n, group()))
			case 2:
				g.SetZ(n, rng.Float32())
			case 3:
				loop.SetTimeScale(n, float32(rng.IntN(3)))
			case 4:
				loop.SetPaused(n, rng.IntN(2) == 0)
			}
			advance(float32(1 + rng.IntN(4)))
		}
		for _, n := range nodes {
			loop.SetPaused(n, false)
			loop.SetTimeScale(n, 1)
		}
		for range 5 {
			advance(0)
		}
		for _, n := range nodes {
			require.Equal(t, want[n], loop.Get(n).(*clock).total, "seed %d", seed)
		}
	}
}
