package dirty

import (
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Subtrees is the slots that some moved nodes have made stale.
type Subtrees struct {
	// Ranges are whole subtrees, in order. None touches another.
	Ranges []Range
	// Leaves are the moved nodes without children that are not worth a range, in the order in
	// which they moved. One may come twice, or lie in a range too.
	Leaves []slot.Leaf

	tops Set
}

// Resize sets the number of slots, and frees the lists.
func (s *Subtrees) Resize(slots int) {
	s.Ranges, s.Leaves = nil, nil
	s.tops.Resize(slots)
}

// leastRow is how many leaves in a row of slots start a range. Fewer are quicker one by one.
const leastRow = 4

// Find looks the moved nodes up in a settled tree, and returns the summary of the Ranges. It
// passes over those that have been removed.
func (s *Subtrees) Find(tree *layout.Tree, moved []layout.ID) Summary {
	s.tops.Clear()
	slots, links, leaves := tree.Slots, tree.Links, s.Leaves[:0]
	row, last := 0, layout.Slot(0)
	for _, id := range moved {
		at, l := slots[id], &links[id]
		if l.Family == 0 {
			continue
		}
		if !Follows(tree, at, last) {
			row = 0
		}
		row, last = row+1, at
		switch {
		case l.Family == 1 && l.Parent != layout.None && row < leastRow:
			leaves = append(leaves, slot.Leaf{At: at, Parent: l.Parent})
		default:
			s.tops.Mark(int(at))
		}
	}
	s.Leaves = leaves
	return s.merge(tree)
}

// Follows reports whether a slot comes right after another, with at most a gap in between.
func Follows(tree *layout.Tree, at, last layout.Slot) bool {
	return at == last+1 || at == last+2 && tree.IDs[last+1] == layout.None
}

// MergeLeaves moves the Leaves into the Ranges, for a reader that wants each slot once and in order.
func (s *Subtrees) MergeLeaves(tree *layout.Tree) {
	if len(s.Leaves) == 0 {
		return
	}
	for _, leaf := range s.Leaves {
		s.tops.Mark(int(leaf.At))
	}
	s.Leaves = s.Leaves[:0]
	s.merge(tree)
}

func (s *Subtrees) merge(tree *layout.Tree) (sum Summary) {
	depths, tops := tree.Depths, &s.tops.marks
	s.Ranges, sum = s.tops.Merge(func(at int) int {
		// A row of moved leaves is passed in one go.
		for at+1 < len(depths) && depths[at+1] <= depths[at] {
			at++
			if !tops.Has(at) {
				return at
			}
		}
		_, end := tree.Subtree(tree.IDs[at])
		// One gap is taken along, so that neighbours merge. More may be a great many.
		switch {
		case int(end) == at+1 && end+1 < tree.End() && depths[end+1] != slot.GapDepth:
			end++
		case depths[end-1] == slot.GapDepth && depths[end-2] == slot.GapDepth:
			end = tree.EndBefore(end)
		}
		return int(end)
	})
	return sum
}
