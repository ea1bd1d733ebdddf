package zorder_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/engine/zorder"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

type noColumns struct{}

func (noColumns) Resize(int)              {}
func (noColumns) Slide(_, _, _ slot.Slot) {}
func (noColumns) Rearrange([]int32)       {}

const parent = 1

// family returns a parent with the children 2, 3 and so on.
func family(children int) (*layout.Tree, *zorder.Order) {
	tree := new(layout.Tree)
	tree.Init(new(slot.Index), noColumns{})
	tree.Resize(children+2, 2*children+2)
	tree.Insert(parent, slot.None, slot.None)
	for i := range children {
		tree.Insert(slot.ID(i+2), parent, slot.None)
	}
	order := zorder.New(tree)
	order.Resize(children + 2)
	return tree, &order
}

func children(tree *layout.Tree) (ids []slot.ID) {
	for id := tree.FirstChild(parent); id != slot.None; id = tree.NextSibling(id) {
		ids = append(ids, id)
	}
	return ids
}

func mover(tree *layout.Tree) zorder.Move {
	return func(id, parent, before slot.ID) { tree.Relink(id, parent, before) }
}

func TestSortEqualsAStableSortFromThePlaces(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	tree, order := family(500)
	places := children(tree)
	odd := []float32{0, math.Float32frombits(1 << 31), 1, -1, 1e-45, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}
	for range 600 {
		// A search of the slots meets nodes that have moved since, and none at first.
		if r.IntN(3) == 0 {
			tree.Settle()
		}
		for range r.IntN(2) * r.IntN(30) {
			i := r.IntN(len(places))
			id := places[i]
			places = append(slices.Delete(places, i, i+1), id)
			order.Leave(id, parent)
			if tree.NextSibling(id) != slot.None {
				tree.Relink(id, parent, slot.None)
			}
			order.Enter(id, slot.None)
		}
		for range 1 << r.IntN(11) {
			order.SetZ(places[r.IntN(len(places))], []float32{odd[r.IntN(len(odd))], float32(r.NormFloat64())}[r.IntN(2)])
		}
		if r.IntN(2) == 0 {
			order.Sort(mover(tree))
		} else if order.Pending(parent) {
			order.SortChildren(parent, mover(tree))
		}
		want := slices.SortedStableFunc(slices.Values(places), func(a, b slot.ID) int { return cmp.Compare(order.Z(a), order.Z(b)) })
		require.Equal(t, want, children(tree))
		require.NoError(t, order.Validate(parent))
	}
}

func BenchmarkOneNewZ(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("siblings=%d", count), func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 1))
			tree, order := family(count)
			for i := range count {
				order.SetZ(slot.ID(i+2), r.Float32())
			}
			order.Sort(mover(tree))
			tree.Settle()
			for b.Loop() {
				order.SetZ(slot.ID(2+r.IntN(count)), r.Float32())
				order.Sort(mover(tree))
				tree.Settle()
			}
		})
	}
}
