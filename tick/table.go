package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// number is the place of a row in its table. Row 0 is zero, and stands for none.
type number int32

// table has rows for some of a graph's node indices. The others cost four bytes
// each, and hold no pointer for the garbage collector to look at.
type table[T any] struct {
	numbers []number // by node index
	rows    []T
	free    []number
}

// find returns the row for n's index, which may be that of an earlier node, or 0.
func (t *table[T]) find(n scenegraph.Node) number {
	if i := uint(n.Index()); i < uint(len(t.numbers)) {
		return t.numbers[i]
	}
	return 0
}

// add gives n's index another row: a new one, or one as it was given back. Pointers to rows
// are invalid afterwards.
func (t *table[T]) add(n scenegraph.Node) (row number) {
	if n.Index() >= len(t.numbers) {
		t.numbers = grow.AtLeast(t.numbers, n.Index()+1)
	}
	if last := len(t.free) - 1; last >= 0 {
		row, t.free = t.free[last], t.free[:last]
	} else {
		var zero T
		row, t.rows = number(len(t.rows)), append(t.rows, zero)
		t.free = slices.Grow(t.free, cap(t.rows))
	}
	t.numbers[n.Index()] = row
	return row
}

func (t *table[T]) giveBack(n scenegraph.Node, row number) {
	t.free = append(t.free, row)
	if t.numbers[n.Index()] == row {
		t.numbers[n.Index()] = 0
	}
}

func newTable[T any]() table[T] { return table[T]{rows: make([]T, 1)} }

func (t *table[T]) copyTo(other *table[T]) {
	grow.Copy(&other.numbers, t.numbers)
	grow.Copy(&other.rows, t.rows)
	grow.Copy(&other.free, t.free)
}
