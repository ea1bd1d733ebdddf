package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// levels is a stretch of nodes of two depths: the upper ones are siblings, and the lower ones their children.
type levels struct {
	latestUpper Var[Ptr] // its world
	depth       Ptr      // of the upper level in each lane, and then of the lower
	parent      Ptr      // each number of the upper nodes' parent in each lane
}

// composeFromHere composes the part by columns if it has at most two levels inside the window, and
// then those that follow with the same levels. Permuting across two registers is slow, so
// there it takes only one.
func (p part) composeFromHere(unsuited Label) {
	depths, leading := p.depth.Load(), p.depth.Add(p.lanes.TrailingZeros()).Int()
	depth := leading
	if !Halved() {
		above := leading.Sub(Const(1))
		depth = Choose(depths.EqualInt(Splat(above)).Bits().Has(p.lanes), above, leading)
	}
	both := [2]Vec{Splat(depth), Splat(depth.Add(Const(1)))}
	isUpper := depths.EqualInt(both[0])
	suited := isUpper
	if !Halved() {
		suited = isUpper.Or(depths.EqualInt(both[1]))
	}
	unsuited.JumpIf(p.lanes.AndNot(suited.Bits()).NotZero())
	unsuited.JumpIf(depth.Sub(p.top.Get()).Below(Const(kernel.Window - 2)).Not())
	l := levels{depth: Local[[2][Lanes]int32](), parent: Local[[matrixColumns][Lanes]float32]()}
	for level, v := range both {
		l.depth.At(level).Store(v)
	}
	upper, entry := isUpper.Bits().And(p.lanes), p.latest.Get().Add(depth).Held()
	for number, v := range loadAll(splatter(entry.Deref())) {
		l.parent.At(number).Store(v)
	}
	// If an upper node leads, there may be none before it, and any world will do.
	l.latestUpper = NewVar(p.latest.Get().Add(leading).Deref())
	IfElse(upper.Equal(p.lanes), func() {
		l.composeUpper(p, [2][3]Vec{l.parentRow(0), l.parentRow(1)})
		l.composeSiblings(p.sweep)
	}, func() {
		if !Halved() {
			l.compose(p, isUpper, upper)
			l.composeMore(p.sweep)
		}
	})
	// If the last node is an upper one, the entry for the lower is set again before it is read.
	entry.Add(Const(1)).SetPtr(l.latestUpper.Get())
	entry.Add(Const(2)).SetPtr(p.partAt(p.at.Get().Sub(Const(Lanes))).lastWorld())
}

// masks returns the lanes of each level.
func (l levels) masks(p part) (upper, lower Vec) {
	depths := p.depth.Load()
	return depths.EqualInt(l.depth.At(0).Load()), depths.EqualInt(l.depth.At(1).Load())
}

// compose multiplies all lanes with the upper nodes' parent. It then hands each upper node's world to
// the lanes that follow it, and multiplies again. No branch depends on where the families begin.
func (l levels) compose(p part, isUpper Vec, upper Int) {
	local, earlier, preceding := loader(p.local), l.latestUpper.Get(), Preceding(upper)
	leads, store := preceding.EqualInt(LaneNumbers()), p.storer(0)
	for row := range 2 {
		first := multiplyRow(l.parentRow(row), local)
		var parents [3]Vec
		for i, v := range first {
			parents[i] = Select(leads, column(earlier, 2*i+row).Splat(), v.Permute(preceding))
		}
		for i, v := range multiplyRow(parents, local) {
			store(2*i+row, Select(isUpper, first[i], v))
		}
	}
	l.latestUpper.Set(ChoosePtr(upper.IsZero(), earlier, laneIn(p.world, upper.Highest())))
}

func (l levels) parentRow(row int) [3]Vec {
	return [3]Vec{l.parent.At(colA + row).Load(), l.parent.At(colC + row).Load(), l.parent.At(colTX + row).Load()}
}

// multiplyRow returns A, C and TX of parent × local given those of the parent, or likewise B, D and TY.
func multiplyRow(parent [3]Vec, local func(column int) Vec) (row [3]Vec) {
	for i := range row {
		row[i] = dot(parent[0], local(2*i), parent[1], local(2*i+1))
	}
	row[2] = row[2].Add(parent[2])
	return row
}

// eachWholePart runs a body for the parts before the slice's last, until it leaves.
func (s sweep) eachWholePart(body func(p part, leave Label)) {
	Block(func(leave Label) {
		While(func() Cond { return s.at.Get().Less(s.last) }, func() {
			p := s.partAt(s.at.Get())
			p.whole = true
			leave.JumpIf(p.lanes.IsZero())
			body(p, leave)
		})
	})
}

// composeMore leaves a long row of siblings to the loop for those.
func (l levels) composeMore(s sweep) {
	families := NewVar(Const(-1)) // where one began, in each of the last eight parts
	s.eachWholePart(func(p part, leave Label) {
		isUpper, isLower := l.masks(p)
		upper, lower := isUpper.Bits(), isLower.Bits()
		leave.JumpIf(upper.Or(lower).Equal(p.lanes).Not())
		families.Set(families.Get().Shl(Const(Lanes)).Or(lower.Shr(Const(1)).And(upper)))
		leave.JumpIf(families.Get().IsZero())
		p.take(leave.Jump)
		l.compose(p, isUpper, upper)
	})
}

// composeSiblings goes on for as long as there are only upper nodes.
func (l levels) composeSiblings(s sweep) {
	parent := [2][3]Vec{l.parentRow(0), l.parentRow(1)}
	s.eachWholePart(func(p part, leave Label) {
		isUpper, _ := l.masks(p)
		leave.JumpIf(isUpper.Bits().Equal(p.lanes).Not())
		p.take(leave.Jump)
		l.composeUpper(p, parent)
	})
}

// composeUpper takes a part without lower nodes.
func (l levels) composeUpper(p part, parent [2][3]Vec) {
	l.latestUpper.Set(p.lastWorld())
	Across(Lanes, func(first int) {
		local, store := loadAll(loader(laneIn(p.local, Const(first)))), p.storer(first)
		for row := range parent {
			for i, v := range multiplyRow(parent[row], func(number int) Vec { return local[number] }) {
				store(2*i+row, v)
			}
		}
	})
}
