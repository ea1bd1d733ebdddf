package bench

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// Levels is the chapter's literal method: six columns in pre-order, recomputed
// one depth level of the whole tree at a time, through lists of slots. A node
// is named by its index in the scene.
type Levels struct {
	preorder
	parents, depths []int32
	levels          [][]int32 // the slots at each depth, ascending
	local, world    columns
}

type columns struct{ a, b, c, d, tx, ty []float32 }

// newColumns starts each column at another cache line of a page, from the given one on.
// Columns that all began a page would evict each other from the cache.
func newColumns(n, line int) columns {
	const perLine = 16
	column := func() []float32 {
		line += 5
		return make([]float32, n+line*perLine)[line*perLine:]
	}
	return columns{column(), column(), column(), column(), column(), column()}
}

func (c *columns) set(slot int32, m affine.Matrix) {
	c.a[slot], c.b[slot], c.c[slot], c.d[slot], c.tx[slot], c.ty[slot] = m.A, m.B, m.C, m.D, m.TX, m.TY
}

// NewLevels lays out a scene and sweeps it once.
func NewLevels(scene shapes.Scene) *Levels {
	n := scene.Len() + 1
	l := &Levels{
		preorder: newPreorder(scene),
		parents:  make([]int32, n), depths: make([]int32, n),
		local: newColumns(n, 0), world: newColumns(n, 30),
	}
	l.world.set(0, affine.Identity())
	for i, slot := range l.slots {
		l.parents[slot] = l.slotOf(scene.Parents[i])
		l.depths[slot] = l.depths[l.parents[slot]] + 1
		l.local.set(slot, scene.Poses[i].Matrix())
	}
	l.levels = make([][]int32, slices.Max(l.depths)+1)
	for slot, depth := range l.depths {
		l.levels[depth] = append(l.levels[depth], int32(slot))
	}
	l.Sweep()
	return l
}

// SetPosition moves a node, and notes it for [Levels.Update].
func (l *Levels) SetPosition(node int32, p affine.Vec) {
	slot := l.slots[node]
	l.local.tx[slot], l.local.ty[slot] = p.X, p.Y
	l.stale = append(l.stale, slot)
}

// World returns a node's world transform as of the last sweep or update.
func (l *Levels) World(node int32) affine.Matrix {
	w, i := &l.world, l.slots[node]
	return affine.Matrix{A: w.a[i], B: w.b[i], C: w.c[i], D: w.d[i], TX: w.tx[i], TY: w.ty[i]}
}

// Sweep recomputes every node, one level to a batch.
func (l *Levels) Sweep() {
	l.stale = l.stale[:0]
	for _, level := range l.levels[1:] {
		l.compose(level, 0, len(level))
	}
}

// SweepPerNode recomputes every node in slot order, with no levels.
func (l *Levels) SweepPerNode() {
	l.stale = l.stale[:0]
	l.compose(nil, 1, len(l.parents))
}

// Update recomputes the subtrees that moved, each level by level.
func (l *Levels) Update() {
	l.drain(func(from, to int32) {
		l.compose(nil, int(from), int(from)+1)
		left := int(to-from) - 1
		for depth := l.depths[from] + 1; left > 0; depth++ {
			first, _ := slices.BinarySearch(l.levels[depth], from)
			end, _ := slices.BinarySearch(l.levels[depth], to)
			l.compose(l.levels[depth], first, end)
			left -= end - first
		}
	})
}

// compose recomputes the slots batch[from:to], or with no batch the slots from
// and to themselves bound.
func (l *Levels) compose(batch []int32, from, to int) {
	// With equal lengths, one bounds check serves all columns.
	parents := l.parents
	n := len(parents)
	la, lb, lc, ld, lx, ly := l.local.a[:n], l.local.b[:n], l.local.c[:n], l.local.d[:n], l.local.tx[:n], l.local.ty[:n]
	wa, wb, wc, wd, wx, wy := l.world.a[:n], l.world.b[:n], l.world.c[:n], l.world.d[:n], l.world.tx[:n], l.world.ty[:n]
	for k := from; k < to; k++ {
		i := k
		if batch != nil {
			i = int(batch[k])
		}
		p := parents[i]
		pa, pb, pc, pd, px, py := wa[p], wb[p], wc[p], wd[p], wx[p], wy[p]
		a, b, c, d, x, y := la[i], lb[i], lc[i], ld[i], lx[i], ly[i]
		wa[i], wb[i] = float32(pa*a)+float32(pc*b), float32(pb*a)+float32(pd*b)
		wc[i], wd[i] = float32(pa*c)+float32(pc*d), float32(pb*c)+float32(pd*d)
		wx[i], wy[i] = float32(pa*x)+float32(pc*y)+px, float32(pb*x)+float32(pd*y)+py
	}
}
