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

// copyModel returns nodes that share nothing with the given ones, in the same order.
func copyModel(nodes []*modelNode) (copies []*modelNode) {
	copyOf := map[*modelNode]*modelNode{}
	for _, n := range nodes {
		copyOf[n] = new(*n)
		copies = append(copies, copyOf[n])
	}
	for _, c := range copies {
		c.parent, c.children = copyOf[c.parent], slices.Clone(c.children)
		for i, child := range c.children {
			c.children[i] = copyOf[child]
		}
		if c.pose != nil {
			c.pose = new(*c.pose)
		}
	}
	return copies
}

// moment is a snapshot of a player.
type moment struct {
	snapshot scenegraph.Snapshot
	nodes    []*modelNode
	file     []byte
	checksum uint64
}

func (p *player) remember(m *moment) {
	p.g.Snapshot(&m.snapshot)
	m.nodes, m.file, m.checksum = copyModel(p.nodes), saved(p.t, p.g), p.g.Checksum()
}

func (p *player) goBack(m *moment) {
	p.g.Restore(&m.snapshot)
	p.nodes, p.dead = copyModel(m.nodes), nil
	p.root = p.nodes[0]
}

func TestARestoreBringsBackEveryBitAndWatchersHearOfIt(t *testing.T) {
	seed := uint64(0)
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		for range rounds(3) {
			seed++
			p := newPlayer(t, rand.New(rand.NewPCG(seed, 6)).IntN, 30<<(seed%3*2), options...)
			watcher := &mirror{scenegraph.NewWatcher(p.g), map[scenegraph.Node]mirrored{}}
			var moments [3]moment
			for i := range moments {
				p.remember(&moments[i])
			}
			for range 60 {
				for range 1 << p.intn(7) {
					p.edit()
				}
				if m := &moments[p.intn(len(moments))]; p.intn(3) > 0 {
					p.remember(m)
				} else {
					p.goBack(m)
					require.NoError(t, p.g.Validate())
					require.Zero(t, p.g.Update().Composed, "a restore leaves no work")
					require.True(t, slices.Equal(m.file, saved(t, p.g)))
					equal(t, "Checksum", m.checksum, p.g.Checksum())
					p.checkUpdate()
				}
				if p.intn(2) == 0 {
					watcher.catchUp(t, p.g)
				}
			}
		}
	})
}

func TestAWatcherHearsOnlyWhatARestoreChanged(t *testing.T) {
	g := scenegraph.New()
	nodes := addChildren(g, g.Root(), 1000)
	leaf, w := g.Add(nodes[5], at(1, 1)), scenegraph.NewWatcher(g)
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.SetPosition(nodes[5], vec(9, 9))
	g.Remove(nodes[7])
	g.SetZ(nodes[999], 1)
	late := g.Add(nodes[9], at(0, 0))
	w.Changes()

	g.Restore(&before)
	changes := w.Changes()
	assert.False(t, changes.Everything)
	assert.Equal(t, []scenegraph.Node{nodes[5], leaf}, changes.Moved)
	assert.Equal(t, nodes[7:8], changes.Added)
	assert.Equal(t, []scenegraph.Node{late}, changes.Removed)
	assert.Equal(t, nodes[999:], changes.Rearranged)

	g.Restore(&before)
	assert.False(t, w.Edited())
	assert.Empty(t, w.Changes().Moved)
}

func TestInLockstepHandlesOfTheAbandonedFutureAreGivenOutAgain(t *testing.T) {
	g := scenegraph.New(scenegraph.WithLockstep(5))
	g.Remove(addChildren(g, g.Root(), 3)[1])
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	future := addChildren(g, g.Root(), 20_000)
	g.Restore(&before)
	assert.False(t, slices.ContainsFunc(future, g.Alive))
	assert.Equal(t, future, addChildren(g, g.Root(), 20_000))
}

func TestASnapshotOutlastsCompact(t *testing.T) {
	g := scenegraph.New()
	names, top := scenegraph.NewColumn[string](g), g.Add(g.Root(), at(5, 0))
	last := addChildren(g, top, 20_000)[19_999]
	names.Set(last, "last")
	g.SetBounds(last, rect(0, 0, 1, 1))
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.Remove(top)
	g.Compact()
	g.Restore(&before)
	require.NoError(t, g.Validate())
	assert.Equal(t, "last", names.Get(last))
	box, _ := g.SubtreeBounds(top)
	assert.Equal(t, rect(20_004, 1, 20_005, 2), box)
}

func TestARefusedRestoreNamesTheCauseAndChangesNothing(t *testing.T) {
	g := scenegraph.New()
	data, busy := scenegraph.NewColumn[int](g), ""
	scenegraph.Attach(g, scenegraph.System[int]{Busy: func() string { return busy }})
	var own, foreign, empty scenegraph.Snapshot
	g.Snapshot(&own)
	scenegraph.New().Snapshot(&foreign)
	n := addChildren(g, g.Root(), 20)[0]
	leaf := g.Add(n, at(0, 0))
	data.Set(n, 7)
	before := saved(t, g)

	restore := func(scenegraph.Node) bool { g.Restore(&own); return true }
	for name, loop := range map[string]func(){
		"Children":     func() { g.Children(g.Root())(restore) },
		"few Children": func() { g.Children(n)(restore) },
		"Ancestors":    func() { g.Ancestors(leaf)(restore) },
		"Descendants":  func() { g.Descendants(g.Root())(restore) },
		"DrawOrder":    func() { g.DrawOrder()(restore) },
		"Walk":         func() { g.Walk(n, func(scenegraph.Node, int) scenegraph.Step { restore(n); return scenegraph.Stop }) },
		"View":         func() { g.View(n).All()(func(scenegraph.Node, affine.Matrix) bool { return restore(n) }) },
		"Column":       func() { data.All()(func(scenegraph.Node, *int) bool { return restore(n) }) },
	} {
		assert.Contains(t, panicText(loop), "Restore: called in the middle of a loop", name)
	}
	assert.Contains(t, panicText(func() { g.Restore(&foreign) }), "Restore: the Snapshot is of another graph")
	assert.Contains(t, panicText(func() { g.Restore(&empty) }), "Restore: the Snapshot is empty")
	busy = "a turn"
	assert.Contains(t, panicText(func() { g.Restore(&own) }), "Restore: called in the middle of a turn")
	assert.Contains(t, panicText(func() { g.Snapshot(&own) }), "Snapshot: called in the middle of a turn")
	assert.Equal(t, before, saved(t, g))
	assert.Equal(t, 7, data.Get(n))

	// No panic has left a loop open.
	busy = ""
	g.Restore(&own)
	assert.Zero(t, g.Len())
}

func TestSystemsAttachedSinceAreEmptiedAndClosedOnesLeftAlone(t *testing.T) {
	g := scenegraph.New()
	attach := func(value *int) *scenegraph.Attachment {
		return scenegraph.Attach(g, scenegraph.System[int]{
			Snapshot: func(into *int) { *into = *value }, Restore: func(from *int) { *value = *from },
		})
	}
	closed, kept, late := 1, 2, 3
	first := attach(&closed)
	attach(&kept)
	var s scenegraph.Snapshot
	g.Snapshot(&s)
	first.Close()
	first.Close()
	attach(&late)
	column := scenegraph.NewColumn[int](g)
	column.Set(g.Root(), 4)
	closed, kept = 10, 20
	g.Restore(&s)
	assert.Equal(t, []int{10, 2, 0, 0}, []int{closed, kept, late, column.Get(g.Root())})

	late = 30
	g.Snapshot(&s)
	kept, late = 0, 0
	g.Restore(&s)
	assert.Equal(t, []int{10, 2, 30}, []int{closed, kept, late})
}

func TestOneSnapshotCanServeOneGraphAfterAnother(t *testing.T) {
	var s scenegraph.Snapshot
	rich, _ := everyFeature()
	scenegraph.NewColumn[string](rich)
	rich.Snapshot(&s)

	g := scenegraph.New()
	data, n := scenegraph.NewColumn[int](g), g.Add(g.Root(), at(1, 2))
	data.Set(n, 1)
	before := saved(t, g)
	g.Snapshot(&s)
	g.SetBounds(n, rect(0, 0, 1, 1))
	g.SetPivot(n, vec(1, 1))
	g.SetZ(n, 1)
	data.Set(n, 2)
	g.Restore(&s)
	require.NoError(t, g.Validate())
	assert.Equal(t, before, saved(t, g))
	assert.Equal(t, 1, data.Get(n))
}

func TestCloneCarriesColumnsAndTellsSystemsParentsFirst(t *testing.T) {
	g := scenegraph.New()
	names := scenegraph.NewColumn[string](g)
	var heard [][]scenegraph.Node
	scenegraph.Attach(g, scenegraph.System[int]{Clone: func(originals, clones []scenegraph.Node) {
		heard = [][]scenegraph.Node{slices.Clone(originals), slices.Clone(clones)}
	}})
	tank := g.Add(g.Root(), at(1, 0))
	turret := g.Add(tank, at(2, 0))
	names.Set(tank, "tank")
	names.Set(turret, "turret")

	clone := g.Clone(tank, turret, nil)
	assert.Equal(t, [][]scenegraph.Node{{tank, turret}, {clone, g.FirstChild(clone)}}, heard)
	assert.Equal(t, []string{"tank", "turret"}, []string{names.Get(clone), names.Get(g.FirstChild(clone))})
	assertVec(t, g.WorldPosition(g.FirstChild(clone)), 6, 0)
}

func TestARestoreFromACallbackOfCloneIsRefused(t *testing.T) {
	g := scenegraph.New()
	var s scenegraph.Snapshot
	n := g.Add(g.Root(), at(0, 0))
	g.Snapshot(&s)
	assert.Contains(t, panicText(func() { g.Clone(n, n, func(_, _ scenegraph.Node) { g.Restore(&s) }) }), "Restore: called in the middle of a loop")
	assert.Equal(t, 2, g.Len())
	g.Restore(&s)
	assert.Equal(t, 1, g.Len())
}

func TestAWatcherHearsOfEverythingIfARestoreMovesMostNodes(t *testing.T) {
	g := scenegraph.New()
	addChildren(g, g.Root(), 1000)
	w, tree := scenegraph.NewWatcher(g), scenegraph.NewTreeWatcher(g)
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.SetPosition(g.Root(), vec(1, 1))
	w.Changes()
	tree.Changes()
	g.Restore(&before)
	changes := w.Changes()
	assert.True(t, changes.Everything)
	assert.Empty(t, changes.Moved)
	assert.False(t, tree.Changes().Everything)
}

// A loop that was left open would make the restore panic.
func TestALoopThatIsLeftByABreakOrAPanicIsOver(t *testing.T) {
	g := scenegraph.New()
	parent := addChildren(g, g.Root(), 20)[0]
	addChildren(g, parent, 3)
	tip := parent
	for range 40 {
		tip = g.Add(tip, at(0, 0))
	}
	var before scenegraph.Snapshot
	g.Snapshot(&before)
	for _, loop := range []iter.Seq[scenegraph.Node]{g.Children(g.Root()), g.Children(parent), g.Ancestors(tip), g.Descendants(g.Root()), g.DrawOrder()} {
		for i, last := range slices.Collect(loop) {
			count, finished := 0, panicText(func() {
				for n := range loop {
					if n == last {
						panic("left")
					}
				}
			})
			for n := range loop {
				if i%2 == 0 {
					g.AddBefore(parent, at(0, 0))
					g.Update()
				}
				count++
				if n == last {
					break
				}
			}
			require.Equal(t, "left", finished)
			require.Equal(t, i+1, count)
			g.Restore(&before)
		}
	}
}
