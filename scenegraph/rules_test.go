package scenegraph_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/scenegraph"
)

// A change of this hash breaks lockstep games and replays.
const goldenHash = "66eadc4d7e5c8090"

func TestOneGoldenHashHoldsEverywhere(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		g, random := scenegraph.New(options...), rand.NewPCG(2, 6)
		intn := func(n int) int { return int(random.Uint64() % uint64(n)) }
		number := func() float32 { return float32(float32(intn(4001)-2000) / 1024) }
		nodes := []scenegraph.Node{g.Root()}
		for i := range 3000 {
			// Stretches of chains, of bushes and of random parents.
			parent := nodes[[]int{i, i / 8 * 8, intn(i + 1)}[i/40%3]]
			n := g.Add(parent, affine.Identity())
			g.SetPose(n, affine.Pose{Position: vec(number(), number()), Rotation: 50 * number(), Scale: vec(1, -1), Pivot: vec(0, float32(i%3))})
			g.SetBounds(n, rect(-3, -3, number(), number()))
			nodes = append(nodes, n)
		}
		hash := fnv.New64a()
		for frame := range 8 {
			for range 1 << frame {
				g.SetRotation(nodes[intn(len(nodes))], 5000*number())
			}
			moved := nodes[2000+intn(1000)]
			world := g.World(moved)
			require.NoError(t, g.Reparent(moved, nodes[intn(1000)]))
			require.NoError(t, g.SetWorld(moved, world))
			g.SetSkew(moved, number())
			g.Update()
			for _, n := range nodes {
				box, _ := g.SubtreeBounds(n)
				require.NoError(t, binary.Write(hash, binary.LittleEndian, []uint32{math.Float32bits(box.Min.X), math.Float32bits(box.Max.Y)}))
				world := bitsOf(g.World(n))
				require.NoError(t, binary.Write(hash, binary.LittleEndian, world[:]))
			}
		}
		assert.Equal(t, goldenHash, fmt.Sprintf("%016x", hash.Sum64()))
	})
}

func TestWhatWasSetReadsBackExactly(t *testing.T) {
	g := scenegraph.New()
	sheared := affine.Matrix{A: 1.1, B: 0.3, C: 0.7, D: -2.3, TX: 5, TY: 6}
	n := g.Add(g.Root(), sheared)
	g.SetPosition(n, vec(7, 8))
	g.Update()
	sheared.TX, sheared.TY = 7, 8
	assert.Equal(t, sheared, g.Local(n))

	g.SetRotation(n, 7)
	g.SetScale(n, vec(-1, 1))
	g.Update()
	assert.Equal(t, affine.Pose{Position: vec(7, 8), Scale: vec(-1, 1), Rotation: 7, Skew: sheared.Pose().Skew}, g.Pose(n))
	g.SetLocal(n, affine.Identity())
	assert.Equal(t, affine.At(vec(0, 0)), g.Pose(n))
}

func TestEveryCallWithADeadHandlePanicsInItsOwnName(t *testing.T) {
	g := scenegraph.New()
	dead := g.Add(g.Root(), affine.Identity())
	g.Remove(dead)
	live := addChildren(g, g.Root(), 1)[0]
	graph, nodeType, calls := reflect.ValueOf(g), reflect.TypeFor[scenegraph.Node](), 0
	for i := range graph.NumMethod() {
		name, method := graph.Type().Method(i).Name, graph.Method(i)
		for bad := range method.Type().NumIn() {
			if method.Type().In(bad) != nodeType || name == "Alive" || name == "Remove" || name == "SetCleanup" {
				continue
			}
			for _, handle := range []scenegraph.Node{dead, {}} {
				var args []reflect.Value
				for arg := range method.Type().Ins() {
					switch arg {
					case nodeType:
						args = append(args, reflect.ValueOf(live))
					case graph.Type():
						args = append(args, graph)
					default:
						args = append(args, reflect.Zero(arg))
					}
				}
				args[bad] = reflect.ValueOf(handle)
				assert.Contains(t, panicText(func() {
					if loop, ok := firstAsLoop(method.Call(args)); ok {
						_ = slices.Collect(loop)
					}
				}), "scenegraph: "+name+":")
				calls++
			}
		}
	}
	assert.Greater(t, calls, 100)
	assert.Contains(t, panicText(func() { g.Remove(g.Root()) }), "Remove: the root")
	assert.Contains(t, panicText(func() { _ = g.Reparent(g.Root(), live) }), "Reparent: the root")
	assert.Contains(t, panicText(func() { g.SetPositions([]scenegraph.Node{live, dead}, make([]affine.Vec, 2)) }), "SetPositions: node "+dead.String()+" is dead")
	assert.Contains(t, panicText(func() { g.Worlds([]scenegraph.Node{live}, nil) }), "Worlds: 1 nodes, but 0 values")
	g.Remove(dead)
	assert.Equal(t, 1, g.Len())
	require.NoError(t, g.Validate())
}

func firstAsLoop(results []reflect.Value) (func(func(scenegraph.Node) bool), bool) {
	loopType := reflect.TypeFor[func(func(scenegraph.Node) bool)]()
	if len(results) == 0 || !results[0].CanConvert(loopType) {
		return nil, false
	}
	return reflect.TypeAssert[func(func(scenegraph.Node) bool)](results[0].Convert(loopType))
}

func panicText(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestANaNSpoilsItsOwnSubtreeOnly(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		g := scenegraph.New(options...)
		siblings := addChildren(g, g.Root(), 3)
		child := g.Add(siblings[1], at(500, 0))
		for n := range g.Descendants(g.Root()) {
			g.SetBounds(n, rect(0, 0, 1, 1))
		}
		g.SetRotation(siblings[1], float32(math.NaN()))
		box, ok := g.SubtreeBounds(g.Root())
		require.True(t, ok)
		assert.Equal(t, rect(0, 1, 3, 2), box)
		assert.True(t, math.IsNaN(float64(g.World(child).TX)))
		assert.Equal(t, at(2, 1), g.World(siblings[2]))

		g.SetRotation(siblings[1], 0)
		g.Update()
		assert.Equal(t, at(501, 1), g.World(child))
	})
}

func TestAVeryDeepChainWorks(t *testing.T) {
	depth := 1_000_000
	if testing.Short() {
		depth = 20_000
	}
	g := scenegraph.New(eagerWorkers(2)...)
	top := g.Add(g.Root(), at(1, 0))
	tip := top
	for range depth - 1 {
		tip = g.Add(tip, at(1, 0))
	}
	assert.Equal(t, at(float32(depth), 0), g.World(tip))
	g.SetBounds(tip, rect(0, 0, 1, 1))
	box, _ := g.SubtreeBounds(top)
	assert.Equal(t, rect(float32(depth), 0, float32(depth+1), 1), box)
	assert.Len(t, slices.Collect(g.Ancestors(tip)), depth)
	require.ErrorIs(t, g.Reparent(top, tip), scenegraph.ErrCycle)
	require.NoError(t, g.Validate())
	g.Remove(top)
	assert.Zero(t, g.Len())
	assert.Zero(t, g.Update().Composed)
}

func TestAutoChoosesAfreshEachFrame(t *testing.T) {
	profile := crossover.Profile{Costs: []crossover.Costs{{Slots: 1, Sweep: 1, Stale: 1, Range: 10, Mark: 5, Leaf: 11}}}
	g := scenegraph.New(scenegraph.WithProfile(profile))
	nodes := addChildren(g, g.Root(), 5000)
	g.Update()
	for frame := range 6 {
		g.SetPosition(nodes[frame*31*20+20], vec(1, 1))
		stats := g.Update()
		assert.Equal(t, scenegraph.Incremental, stats.Strategy)
		assert.InDelta(t, 11, stats.Plan.IncrementalNanos, 0)

		if frame%2 == 0 {
			g.SetPositions(nodes, make([]affine.Vec, len(nodes)))
		} else {
			g.SetRotation(g.Root(), 1)
		}
		stats = g.Update()
		assert.Equal(t, scenegraph.Full, stats.Strategy)
		assert.Equal(t, len(nodes)+1, stats.Composed)
	}
}

func TestALightFrameAfterAHeavyOneIsIncremental(t *testing.T) {
	profile := crossover.Profile{Costs: []crossover.Costs{{Slots: 1, Sweep: 1, Stale: 1, Range: 10, Mark: 5, Leaf: 11}}}
	g := scenegraph.New(scenegraph.WithProfile(profile))
	nodes := addChildren(g, g.Root(), 20_000)
	for _, step := range []int{1, 1, 200, 1, 400, 400} {
		for i := 0; i < len(nodes); i += step {
			g.SetPosition(nodes[i], vec(float32(step), 1))
		}
		assert.Equal(t, step == 1, g.Update().Strategy == scenegraph.Full, "every %dth", step)
		require.NoError(t, g.Validate())
	}
}

func TestUpdateWithDoesAsItIsTold(t *testing.T) {
	for _, strategy := range []scenegraph.Strategy{scenegraph.Auto, scenegraph.Incremental, scenegraph.Full} {
		g := scenegraph.New(scenegraph.WithStrategy(strategy))
		nodes := addChildren(g, g.Root(), 500)
		g.Update()
		assert.Zero(t, g.Update().Composed)
		assert.Equal(t, 501, g.UpdateWith(scenegraph.Full).Composed)
		g.SetPosition(nodes[9], vec(1, 1))
		stats := g.UpdateWith(scenegraph.Incremental)
		assert.Equal(t, scenegraph.Incremental, stats.Strategy)
		assert.Equal(t, 1, stats.Composed)
		for _, n := range nodes {
			g.MoveToBack(n)
		}
		assert.Equal(t, scenegraph.Incremental, g.UpdateWith(scenegraph.Incremental).Strategy, "after a rebuild")
	}
}

// game is a frame of everything that a game does.
type game struct {
	g       *scenegraph.Graph
	r       *rand.Rand
	watcher *scenegraph.Watcher
	groups  []scenegraph.Node
	leaves  []scenegraph.Node
	seen    int
}

func newGame(options ...scenegraph.Option) *game {
	g := scenegraph.New(options...)
	m := &game{g: g, r: rand.New(rand.NewPCG(1, 7)), watcher: scenegraph.NewWatcher(g), groups: addChildren(g, g.Root(), 500)}
	for _, group := range m.groups {
		m.leaves = append(m.leaves, addChildren(g, group, 10)...)
	}
	return m
}

func (m *game) frame() {
	g := m.g
	for range 20 {
		leaf, group := &m.leaves[m.r.IntN(len(m.leaves))], m.groups[m.r.IntN(len(m.groups))]
		g.Remove(*leaf)
		*leaf = g.Add(group, at(1, 1))
		g.SetBounds(*leaf, rect(0, 0, 1, 1))
		g.SetZ(*leaf, float32(m.r.IntN(3)))
		g.SetRotation(group, m.r.Float32())
		g.SetVisible(group, m.r.IntN(9) > 0)
		if g.ReparentKeepWorld(m.leaves[m.r.IntN(len(m.leaves))], group) != nil {
			panic("a leaf has a child")
		}
	}
	m.seen += len(m.watcher.Changes().Moved)
	for range g.DrawOrder() {
		m.seen++
	}
	for group := range g.Children(g.Root()) {
		for range g.Children(group) {
			m.seen++
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, options := range [][]scenegraph.Option{nil, append(eagerWorkers(2), scenegraph.WithStrategy(scenegraph.Full))} {
		m := newGame(options...)
		for range 50 {
			m.frame()
		}
		assert.Zero(t, testing.AllocsPerRun(50, m.frame))
		assert.Positive(t, m.seen)
	}
}

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestReserveAllocatesAheadAndCompactGivesBack(t *testing.T) {
	const count = 100_000
	start := liveHeap()
	g := scenegraph.New()
	g.Reserve(count + 1)
	var first, last scenegraph.Node
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	first = g.Add(g.Root(), at(1, 1))
	for i := range count {
		last = g.Add(first, at(1, 1))
		if i%30_000 == 0 {
			g.Update()
		}
	}
	g.Update()
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4096))
	assert.Less(t, liveHeap()-start, 128*count)

	g.Remove(first)
	g.Compact()
	assert.Less(t, liveHeap()-start, count)
	addChildren(g, g.Root(), count+1)
	assert.False(t, g.Alive(first) || g.Alive(last))
	require.NoError(t, g.Validate())
}

func TestConcurrentReadersAgree(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	m := newGame(append(eagerWorkers(4), scenegraph.WithStrategy(scenegraph.Full))...)
	g := m.g
	read := func() (sum float32) {
		for n := range g.DrawOrder() {
			box, _ := g.SubtreeBounds(n)
			p, _ := g.ConvertPoint(box.Max, g.Root(), n)
			sum += g.World(n).TX + p.X + float32(len(slices.Collect(g.Children(n))))
		}
		return sum + g.View(g.Root()).AppendWorlds(nil)[9].A + float32(g.Update().Composed)
	}
	for range 3 {
		m.frame()
		g.SetRotation(g.Root(), m.r.Float32())
		assert.Equal(t, 4, g.Update().Workers)
		want := read()
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() { assert.InDelta(t, want, read(), 0) })
		}
		readers.Wait()
	}
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > goroutines; time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "a goroutine is left over")
	}
}
