package dirty_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/layout"
)

type noColumns struct{}

func (noColumns) Resize(int)            {}
func (noColumns) Move(_, _ layout.Slot) {}
func (noColumns) Rearrange([]int32)     {}

// family returns a settled tree in which the node 1 has the children 2, 3 and so on.
func family(children layout.ID) *layout.Tree {
	tree := layout.New(noColumns{})
	tree.Insert(1, layout.None, layout.None)
	for id := range children {
		tree.Insert(id+2, 1, layout.None)
	}
	tree.Settle()
	return tree
}

func find(tree *layout.Tree, moved ...layout.ID) *dirty.Subtrees {
	s := new(dirty.Subtrees)
	s.Resize(len(tree.IDs))
	s.Find(tree, moved)
	return s
}

func TestARowOfLeavesBecomesOneRangeAcrossItsGaps(t *testing.T) {
	tree := family(500)
	moved := []layout.ID{400}
	for id := layout.ID(100); id < 300; id++ {
		moved = append(moved, id)
	}
	s := find(tree, moved...)
	assert.Len(t, s.Ranges, 1)
	assert.Less(t, len(s.Leaves), 5)

	s.MergeLeaves(tree)
	assert.Empty(t, s.Leaves)
	assert.Len(t, s.Ranges, 2)
	assert.Equal(t, int(tree.Slot(100)), s.Ranges[0].Start)
	assert.Equal(t, layout.ID(299), tree.At(tree.EndBefore(layout.Slot(s.Ranges[0].End))-1))
}

func TestARangeTakesNoLongRunOfGapsAlong(t *testing.T) {
	tree := family(5000)
	for id := layout.ID(101); id < 300; id++ {
		tree.Remove(id, func([]layout.ID) {})
	}
	tree.Settle()
	s := find(tree, 100, 200)
	s.MergeLeaves(tree)
	assert.Equal(t, []dirty.Range{{Start: int(tree.Slot(100)), End: int(tree.Slot(100)) + 1}}, s.Ranges)
}
