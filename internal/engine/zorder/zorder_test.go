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
	"github.com/downhill/downhill/layout"
)

type noColumns struct{}

func (noColumns) Resize(int)            {}
func (noColumns) Move(_, _ layout.Slot) {}
func (noColumns) Rearrange([]int32)     {}

const parent = 1

// family returns a parent with the children 2, 3 and so on.
func family(children int) (*layout.Tree, *zorder.Order) {
	tree := layout.New(noColumns{})
	tree.Insert(parent, layout.None, layout.None)
	for i := range children {
		tree.Insert(layout.ID(i+2), parent, layout.None)
	}
	order := zorder.New(tree)
	order.Resize(children + 2)
	return tree, &order
}

func children(tree *layout.Tree) (ids []layout.ID) {
	for id := tree.FirstChild(parent); id != layout.None; id = tree.NextSibling(id) {
		ids = append(ids, id)
	}
	return ids
}

func Example() {
	tree, order := family(3)
	for _, z := range []float32{1, 0} {
		order.SetZ(2, z)
		order.Sort()
		fmt.Println(children(tree))
	}
	// Output:
	// [3 4 2]
	// [2 3 4]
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
			require.NoError(t, tree.Move(id, parent, layout.None))
			order.Enter(id, layout.None)
		}
		for range 1 << r.IntN(11) {
			order.SetZ(places[r.IntN(len(places))], []float32{odd[r.IntN(len(odd))], float32(r.NormFloat64())}[r.IntN(2)])
		}
		order.Sort()
		want := slices.SortedStableFunc(slices.Values(places), func(a, b layout.ID) int { return cmp.Compare(order.Z(a), order.Z(b)) })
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
				order.SetZ(layout.ID(i+2), r.Float32())
			}
			order.Sort()
			tree.Settle()
			for b.Loop() {
				order.SetZ(layout.ID(2+r.IntN(count)), r.Float32())
				order.Sort()
				tree.Settle()
			}
		})
	}
}
