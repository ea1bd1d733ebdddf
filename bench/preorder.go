package bench

import (
	"slices"

	"github.com/downhill/downhill/internal/lab/shapes"
)

// preorder numbers a scene's nodes so that every subtree is a range of slots.
// Slot 0 is the root.
type preorder struct {
	slots []int32 // by the node's index in the scene
	sizes []int32 // of the subtree, by slot
	stale []int32 // the slots that were set since the last update
}

func newPreorder(scene shapes.Scene) preorder {
	n := scene.Len()
	sizes := make([]int32, n+1) // by index + 1, which makes room for the root
	for i := n - 1; i >= 0; i-- {
		sizes[i+1]++
		sizes[scene.Parents[i]+1] += sizes[i+1]
	}
	p := preorder{slots: make([]int32, n), sizes: make([]int32, n+1)}
	p.sizes[0] = int32(n + 1)
	free := make([]int32, n+1) // where each node's next child goes
	free[0] = 1
	for i, parent := range scene.Parents {
		slot := free[parent+1]
		free[parent+1] += sizes[i+1]
		free[i+1] = slot + 1
		p.slots[i], p.sizes[slot] = slot, sizes[i+1]
	}
	return p
}

// slotOf returns the slot of a scene's node, or of its root.
func (p *preorder) slotOf(node int32) int32 {
	if node == shapes.Root {
		return 0
	}
	return p.slots[node]
}

// drain hands over each stale subtree that lies in no other, and forgets them.
func (p *preorder) drain(recompute func(from, to int32)) {
	slices.Sort(p.stale)
	end := int32(0)
	for _, slot := range p.stale {
		if slot >= end {
			end = slot + p.sizes[slot]
			recompute(slot, end)
		}
	}
	p.stale = p.stale[:0]
}
