package tick_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

func TestARestoreNeitherMountsNorUnmounts(t *testing.T) {
	s := newStage()
	old, _ := s.add(s.g.Root(), "old")
	s.frame()
	s.add(s.g.Root(), "due")
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.g.Remove(old)
	s.add(s.g.Root(), "new")
	require.Equal(t, []string{"-old", "+due", "+new", "due", "new"}, s.frame())
	s.g.Restore(&before)
	assert.Equal(t, []string{"+due", "old", "due"}, s.frame())
}

func TestNoSnapshotOrRestoreInterruptsATickOrALoop(t *testing.T) {
	s := newStage()
	var empty scenegraph.Snapshot
	s.g.Snapshot(&empty)
	n, b := s.add(s.g.Root(), "a")
	refused := func(what string) {
		assert.PanicsWithValue(t, "scenegraph: Restore: called in the middle of "+what, func() { s.g.Restore(&empty) })
		assert.PanicsWithValue(t, "scenegraph: Snapshot: called in the middle of "+what, func() { s.g.Snapshot(&empty) })
	}
	b.onTick, b.onMount = func() { refused("a tick") }, func() { refused("a tick") }
	assert.Equal(t, []string{"+a", "a"}, s.frame())
	for range tick.NewQuery[*named](s.Loop).All() {
		refused("a loop over a query or a tag")
	}
	assert.True(t, s.g.Alive(n))
	s.g.Restore(&empty)
	assert.Empty(t, s.frame())
}

func TestWhatWasMadeSinceTheSnapshotIsEmptiedButAQueryFollowsItsLoop(t *testing.T) {
	s := newStage()
	n, _ := s.add(s.g.Root(), "a")
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	s.add(n, "b")
	tag, query, late := tick.NewTag(s.Loop), tick.NewQuery[*named](s.Loop), tick.NewLoop(s.g)
	tag.Add(n)
	late.Set(n, new(clock))
	lateQuery := tick.NewQuery[*clock](late)
	s.g.Restore(&before)
	assert.Equal(t, []int{0, 1, 0}, []int{tag.Len(), query.Len(), lateQuery.Len()})
	assert.Nil(t, late.Get(n))
}

func TestATagMadeAfterARestoreKeepsARevivedNode(t *testing.T) {
	s := newStage()
	n, closed := s.g.Add(s.g.Root(), affine.Identity()), tick.NewTag(s.Loop)
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	closed.Close()
	s.g.Remove(n)
	s.g.Restore(&before)
	tag := tick.NewTag(s.Loop)
	tag.Add(n)
	assert.Equal(t, []scenegraph.Node{n}, slices.Collect(tag.All()))
}

type ownClock struct{ clock }

func (c *ownClock) Clone(scenegraph.Node) tick.Behavior { return new(*c) }

func TestCloneCarriesBehaviorsPacesAndTags(t *testing.T) {
	s := newStage()
	tag, query := tick.NewTag(s.Loop), tick.NewQuery[*named](s.Loop)
	prefab, _ := s.add(s.g.Root(), "shared")
	part := s.g.Add(prefab, affine.Identity())
	s.Set(part, &ownClock{clock{10}})
	s.SetTimeScale(prefab, 2)
	tag.Add(part)
	s.g.Detach(prefab)

	clone := s.g.Clone(prefab, s.g.Root(), nil)
	assert.Equal(t, []string{"+shared", "shared"}, s.frame())
	assert.Equal(t, &ownClock{clock{12}}, s.Get(s.g.FirstChild(clone)))
	assert.Equal(t, &ownClock{clock{10}}, s.Get(part))
	assert.Equal(t, []scenegraph.Node{s.g.FirstChild(clone)}, slices.Collect(tag.All()))
	assert.Equal(t, 1, query.Len())
}

func TestManySnapshotsBetweenTwoTicksLoseNoEdit(t *testing.T) {
	s := newStage()
	a, _ := s.add(s.g.Root(), "a")
	b, _ := s.add(s.g.Root(), "b")
	s.frame()
	var snapshot scenegraph.Snapshot
	for i := range 41 {
		s.g.MoveToFront([]scenegraph.Node{a, b}[i%2])
		s.g.Snapshot(&snapshot)
	}
	s.g.Restore(&snapshot)
	assert.Equal(t, []string{"b", "a"}, s.frame())
}

func TestAQueryThatIsClosedSinceTheSnapshotLeavesTheOthersWorking(t *testing.T) {
	s := newStage()
	n, _ := s.add(s.g.Root(), "a")
	closed, open := tick.NewQuery[*named](s.Loop), tick.NewQuery[*named](s.Loop)
	var before scenegraph.Snapshot
	s.g.Snapshot(&before)
	closed.Close()
	s.g.Remove(n)
	s.g.Restore(&before)
	assert.Equal(t, 1, open.Len())
	assert.PanicsWithValue(t, "tick: Len: it is closed, or its Loop is", func() { closed.Len() })
}
