package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// table has rows for some of a graph's node indices. The others cost four bytes
// each, and hold no pointer for the garbage collector to look at.
type table[T any] struct {
	numbers []int32 // by node index: 1 + the place of its row, or 0
	rows    []T
	free    []int32
}

// at returns the row for n's index, or nil. It may be that of an earlier node, and
// is valid until the next take.
func (t *table[T]) at(n scenegraph.Node) *T {
	if i := uint(n.Index()); i < uint(len(t.numbers)) && t.numbers[i] != 0 {
		return &t.rows[t.numbers[i]-1]
	}
	return nil
}

// take is at, but finds the index a row if it has none: a new one, or one as it was
// given back.
func (t *table[T]) take(n scenegraph.Node) *T {
	if n.Index() >= len(t.numbers) {
		t.numbers = lineup.Extend(t.numbers, n.Index()+1)
	}
	number := &t.numbers[n.Index()]
	if last := len(t.free) - 1; *number == 0 && last >= 0 {
		*number, t.free = t.free[last], t.free[:last]
	} else if *number == 0 {
		var zero T
		t.rows = append(t.rows, zero)
		*number, t.free = int32(len(t.rows)), slices.Grow(t.free, cap(t.rows))
	}
	return &t.rows[*number-1]
}

// place returns where in rows the row for n's index lies.
func (t *table[T]) place(n scenegraph.Node) int32 { return t.numbers[n.Index()] - 1 }

func (t *table[T]) giveBack(n scenegraph.Node) {
	number := &t.numbers[n.Index()]
	t.free, *number = append(t.free, *number), 0
}
