package tick_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

type stage struct {
	*tick.Loop
	g   *scenegraph.Graph
	log []string
}

func newStage() *stage {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	return &stage{Loop: tick.NewLoop(g), g: g}
}

// named logs its ticks by name, with + for a mount and - for an unmount.
type named struct {
	stage           *stage
	name            string
	onTick, onMount func()
}

func (b *named) note(prefix string, then func()) {
	b.stage.log = append(b.stage.log, prefix+b.name)
	if then != nil {
		then()
	}
}

func (b *named) Tick(scenegraph.Node, float32) { b.note("", b.onTick) }
func (b *named) Mount(scenegraph.Node)         { b.note("+", b.onMount) }
func (b *named) Unmount(scenegraph.Node)       { b.note("-", nil) }

func (s *stage) add(parent scenegraph.Node, name string) (scenegraph.Node, *named) {
	n, b := s.g.Add(parent, affine.Identity()), &named{stage: s, name: name}
	s.Set(n, b)
	return n, b
}

func (s *stage) frame() []string {
	s.log = nil
	s.Tick(1)
	return s.log
}

func TestEventsReachAPausedSubtreeInOrder(t *testing.T) {
	s := newStage()
	menu, _ := s.add(s.g.Root(), "menu")
	s.SetPaused(menu, true)
	panel := s.g.Add(menu, affine.Identity())
	s.add(panel, "button")
	s.Set(panel, &named{stage: s, name: "panel"})
	assert.Equal(t, []string{"+menu", "+panel", "+button"}, s.frame())
	s.g.Detach(panel)
	assert.Equal(t, []string{"-button", "-panel"}, s.frame())
	require.NoError(t, s.g.Reparent(panel, menu))
	s.SetPaused(menu, false)
	assert.Equal(t, []string{"+panel", "+button", "menu", "panel", "button"}, s.frame())
	require.NoError(t, s.g.Reparent(panel, s.g.Root()))
	assert.Equal(t, []string{"menu", "panel", "button"}, s.frame(), "a move is no event")
	s.g.Remove(panel)
	s.add(menu, "heir")
	assert.Equal(t, []string{"-button", "-panel", "+heir", "menu", "heir"}, s.frame())
}

func TestWhatMountAddsIsMountedInTheSameTick(t *testing.T) {
	s := newStage()
	ship, b := s.add(s.g.Root(), "ship")
	b.onMount = func() { s.add(ship, "gun") }
	assert.Equal(t, []string{"+ship", "+gun", "ship", "gun"}, s.frame())
}

func TestEditsDuringTheWalk(t *testing.T) {
	s := newStage()
	_, first := s.add(s.g.Root(), "a")
	removed, _ := s.add(s.g.Root(), "b")
	moved, _ := s.add(s.g.Root(), "c")
	s.frame()
	first.onTick = func() {
		s.g.Remove(removed)
		s.add(s.g.Root(), "d")
		s.g.MoveToBack(moved)
		first.onTick = nil
	}
	assert.Equal(t, []string{"a", "c"}, s.frame())
	assert.Equal(t, []string{"-b", "+d", "c", "a", "d"}, s.frame())
}

// twice is a barrier.
type twice struct {
	named
	kept func(float32)
}

func (b *twice) Drive(_ scenegraph.Node, dt float32, beneath func(float32)) {
	b.kept = beneath
	beneath(dt)
	beneath(dt)
}

func TestEditsBeneathABarrier(t *testing.T) {
	s := newStage()
	top, barrier := s.g.Add(s.g.Root(), affine.Identity()), &twice{named: named{stage: s, name: "top"}}
	s.Set(top, barrier)
	once, b := s.add(top, "once")
	b.onTick = func() { s.g.Remove(once); s.add(top, "new") }
	s.add(top, "both")
	assert.Equal(t, []string{"+top", "+once", "+both", "top", "once", "both", "both"}, s.frame())
	assert.PanicsWithValue(t, "tick: a Barrier's beneath was called outside its Drive", func() { barrier.kept(1) })
	s.Set(top, nil)
	assert.Equal(t, []string{"-once", "-top", "+new", "both", "new"}, s.frame())
}

func TestStaggeredGroupsAreEven(t *testing.T) {
	s := newStage()
	s.SetStagger(s.g.Root(), 4)
	for range 100 {
		s.add(s.g.Root(), "bee")
	}
	s.frame()
	for range 8 {
		assert.Len(t, s.frame(), 25)
	}
	assert.Equal(t, 4, s.Stagger(s.g.Root()))
}

func TestALoopSurvivesAPanic(t *testing.T) {
	s := newStage()
	_, a := s.add(s.g.Root(), "a")
	doomed, _ := s.add(s.g.Root(), "b")
	s.add(s.g.Root(), "c")
	a.onMount, a.onTick = func() { panic("mount") }, func() { s.Tick(1) }
	assert.PanicsWithValue(t, "mount", func() { s.frame() })
	s.g.Remove(doomed)
	assert.PanicsWithValue(t, "tick: Tick: called from within a tick", func() { s.frame() })
	assert.Equal(t, []string{"+c", "a"}, s.log)
	a.onTick = nil
	assert.Equal(t, []string{"a", "c"}, s.frame())
}

func TestAQuerysLoopSurvivesEdits(t *testing.T) {
	s := newStage()
	q := tick.NewQuery[tick.Mounter](s.Loop)
	var nodes, met []scenegraph.Node
	for range 4 {
		n, _ := s.add(s.g.Root(), "")
		nodes = append(nodes, n)
	}
	for n := range q.All() {
		met = append(met, n)
		s.g.Remove(nodes[1])
		s.add(s.g.Root(), "")
		s.g.MoveToBack(nodes[3])
		for inner := range q.All() {
			assert.Equal(t, nodes[3], inner)
			break
		}
	}
	assert.Equal(t, slices.Delete(nodes, 1, 2), met)
	assert.Equal(t, 6, q.Len())
}

func TestNestedTimeScalesNeedNoDeepStack(t *testing.T) {
	s, depth := newStage(), 200_000
	if testing.Short() {
		depth /= 10
	}
	var total clock
	for n := s.g.Root(); s.g.Len() < depth; {
		n = s.g.Add(n, affine.Identity())
		s.Set(n, &total)
		s.SetTimeScale(n, 1)
	}
	s.Tick(1)
	assert.Equal(t, float32(depth), total.total)
}

func TestChurnAllocatesNothing(t *testing.T) {
	s := newStage()
	tag, query, behavior := tick.NewTag(s.Loop), tick.NewQuery[*clock](s.Loop), new(clock)
	nodes, met := make([]scenegraph.Node, 100), 0
	frames := func() {
		for i := range nodes {
			s.g.Remove(nodes[i])
			nodes[i] = s.g.Add(s.g.Root(), affine.Identity())
			s.Set(nodes[i], behavior)
			s.SetTimeScale(nodes[i], 2)
			tag.Add(nodes[i])
			s.Tick(1)
			for range tag.All() {
				met++
			}
			for range query.All() {
				met--
			}
		}
	}
	// The runtime caches a type assertion at a random call, once in a thousand.
	for range 60 {
		frames()
	}
	assert.Zero(t, testing.AllocsPerRun(5, frames))
	assert.Zero(t, met)
}

func TestNodesWithoutABehaviorCostLittleMemory(t *testing.T) {
	const nodes = 100_000
	s := newStage()
	q := tick.NewQuery[*named](s.Loop)
	s.g.AddBlock(s.g.Root(), make([]affine.Matrix, nodes))
	s.Tick(1)
	q.Len()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.Set(s.g.NodeAt(nodes), &named{stage: s, name: "last"})
	assert.Equal(t, []string{"+last", "last"}, s.frame())
	assert.Equal(t, 1, q.Len())
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(50*nodes))
}

func TestMisuseNamesTheCall(t *testing.T) {
	s := newStage()
	root, tag := s.g.Root(), tick.NewTag(s.Loop)
	assert.PanicsWithValue(t, "tick: Set: node none is dead", func() { s.Set(scenegraph.Node{}, nil) })
	assert.PanicsWithValue(t, "tick: Tag.Add: node none is dead", func() { tag.Add(scenegraph.Node{}) })
	assert.PanicsWithValue(t, "tick: SetTimeScale: -1 is negative or not finite", func() { s.SetTimeScale(root, -1) })
	assert.PanicsWithValue(t, "tick: SetStagger: 0 groups are not between 1 and 2147483647", func() { s.SetStagger(root, 0) })
	assert.PanicsWithValue(t, "tick: Tick: the time step is NaN", func() { s.Tick(float32(math.NaN())) })
	s.Close()
	s.Close()
	assert.PanicsWithValue(t, "tick: Tick: the Loop is closed", func() { s.Tick(1) })
	assert.PanicsWithValue(t, "tick: Len: it is closed, or its Loop is", func() { tag.Len() })
	tag.Close()
}

func TestALoopThatIsNotTickedDoesNotGrow(t *testing.T) {
	g := scenegraph.New(scenegraph.WithLockstep(0))
	loop, ticks := tick.NewLoop(g), 0
	var count tick.Behavior = tick.Func(func(scenegraph.Node, float32) { ticks++ })
	loop.Set(g.Add(g.Root(), affine.Identity()), count)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 10_000 {
			n := g.Add(g.Root(), affine.Identity())
			loop.Set(n, count)
			g.Remove(n)
			g.Update()
		}
	}))
	loop.Tick(1)
	assert.Equal(t, 1, ticks)
}
