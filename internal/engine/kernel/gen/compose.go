package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// sweep is what compose keeps from part to part.
type sweep struct {
	window
	arrays
	scratch  Ptr
	composed Var[Int]

	// These are of the current slice, and the first slots of parts.
	at       Var[Int]
	last     Int
	unmarked Var[Int] // after the latest part that has a mark, or 0
}

// arrays is the columns, and the first elements of those that every node needs.
type arrays struct{ columns, depths, flags, taken, locals, worlds Ptr }

func arraysOf(c Ptr) arrays {
	first := func(name string) Ptr { return c.Field(name).Deref() }
	return arrays{c, first("Depths"), first("Flags"), As[uint8](first("Taken")), first("Local"), first("World")}
}

// placeOf returns how many numbers into tiles of matrices a slot lies.
func placeOf(at Int) Int {
	return at.Shr(Const(4)).Mul(Const((matrixColumns - 1) * kernel.Lanes)).Add(at)
}

// part is the one that is being composed, and lanes its nodes that lie in the slice.
type part struct {
	sweep
	first, lanes        Int
	depth, local, world Ptr
	// whole says that no node lies outside the slice. What a gap holds may be overwritten.
	whole bool
}

func (s sweep) partAt(at Int) part {
	place := placeOf(at)
	return part{s, at, s.taken.Add(at.Shr(Const(3))).Int(), s.depths.Add(at), laneIn(s.locals, place), laneIn(s.worlds, place).Held(), false}
}

// take readies the locals, counts the nodes and moves on. It calls someOwn first if a node inherits
// less than everything.
func (p *part) take(someOwn func()) {
	flags, local := As[uint64](p.flags.Add(p.first)).Int(), NewVar(p.local)
	Rarely(flags.Has(inEveryByte(extraFlags)), func() {
		If(flags.Has(inEveryByte(kernel.OwnLinear)), someOwn)
		If(flags.Has(inEveryByte(kernel.Turned)), func() { turnLocals(p.columns, p.first) })
		If(flags.Has(inEveryByte(kernel.Pivoted)), func() {
			shiftByPivots(p.columns, p.first, p.scratch)
			local.Set(As[float32](p.scratch))
		})
	})
	next := p.first.Add(Const(Lanes))
	p.composed.Set(p.composed.Get().Add(p.lanes.OnesCount()))
	p.unmarked.Set(Choose(flags.Has(inEveryByte(marks)), next, p.unmarked.Get()))
	p.at.Set(next)
	p.local = local.Get()
}

// compose is kernel.composeGo.
func compose() {
	c := Pointer[kernel.Columns]("c")
	first, count := Slice[kernel.Slice]("slices")
	s := sweep{window: newWindow(), arrays: arraysOf(c), scratch: Local[kernel.Matrices](), composed: NewVar(Int{})}
	eachSlice(c, first, count, func(slice Ptr) {
		start, end := slice.Field("Start").Int(), slice.Field("End").Int()
		s.at, s.last, s.unmarked = NewVar(start.AndNot(Const(Lanes-1))), end.Sub(Const(1)).AndNot(Const(Lanes-1)), NewVar(Int{})
		s.moveTo(c, start, s.depths.Add(start).Int())
		Loop(func(again Label) {
			p, own := s.partAt(s.at.Get()), NewVar(Int{})
			p.lanes = p.lanes.And(Const(-1).Shl(start.Sub(p.first).Max(Int{}))).AndNot(Const(-1).Shl(end.Sub(p.first).Min(Const(Lanes))))
			p.take(func() { own.Set(Const(1)) })
			Block(func(done Label) {
				done.JumpIf(p.lanes.IsZero())
				Block(func(unsuited Label) {
					unsuited.JumpIf(own.Get().NotZero())
					p.composeFromHere(unsuited)
					done.Jump()
				})
				p.composeInTurn()
			})
			again.JumpIf(s.at.Get().Less(end))
		})
		// A branch for each part would often be mispredicted.
		If(s.unmarked.Get().NotZero(), func() { clearMarks(c, start, end.Min(s.unmarked.Get())) })
	})
	Return(s.composed.Get())
}

func depthsOf(c Ptr, tile Int) Ptr {
	return As[[kernel.Lanes]int32](c.Field("Depths").Deref()).Add(tile).Held()
}

// eachSlice runs a body for so many slices. In large columns it fetches the first and the last
// tile of a later one, which is all of a short one.
func eachSlice(c, first Ptr, count Int, body func(slice Ptr)) {
	last := Choose(c.Field("World").Len().Greater(Const(kernel.CachedTiles)), first.Add(count).Address(), Int{})
	Each(first, count, func(slice Ptr) {
		later := slice.Add(Const(3))
		If(later.Address().Below(last), func() {
			for _, at := range []Int{later.Field("Start").Int(), later.Field("End").Int().Sub(Const(1))} {
				tile := at.Shr(Const(4))
				local, world := c.Field("Local").Index(tile), c.Field("World").Index(tile)
				c.Field("IDs").Index(at).Prefetch()
				for line := range matrixColumns {
					column(local, line).Prefetch()
					column(world, line).Prefetch()
				}
			}
		})
		body(slice)
	})
}

// levels is a stretch of nodes of two depths: the upper ones are siblings, and the lower ones their children.
type levels struct {
	latestUpper Var[Ptr] // its world
	depth       Ptr      // of the upper level in each lane, and then of the lower
	parent      Ptr      // each number of the upper nodes' parent in each lane
}

// composeFromHere composes the part by columns if it has at most two levels inside the window, and
// then those that follow with the same levels. Where shuffles are slow, it takes only one.
func (p part) composeFromHere(unsuited Label) {
	depths, leading := p.depth.Load(), p.depth.Add(p.lanes.TrailingZeros()).Int()
	above := leading.Sub(Const(1))
	depth := Choose(depths.EqualInt(Splat(above)).Bits().Has(p.lanes), above, leading)
	unsuited.JumpIf(depth.Sub(p.top.Get()).Below(Const(kernel.Window - 2)).Not())
	l := levels{depth: Local[[2][Lanes]int32](), parent: Local[[matrixColumns][Lanes]float32]()}
	l.depth.At(0).Store(Splat(depth))
	l.depth.At(1).Store(Splat(depth.Add(Const(1))))
	isUpper, isLower := l.masks(p)
	suited := isUpper
	if !ShufflesAreSlow() {
		suited = isUpper.Or(isLower)
	}
	unsuited.JumpIf(p.lanes.AndNot(suited.Bits()).NotZero())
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
		if !ShufflesAreSlow() {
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

func loadAll(load func(column int) Vec) (m [matrixColumns]Vec) {
	for number := range m {
		m[number] = load(number)
	}
	return m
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

// storer returns what stores a column of the worlds from a lane on.
func (p part) storer(first int) func(column int, v Vec) {
	world := laneIn(p.world, Const(first))
	if p.whole {
		return func(number int, v Vec) { column(world, number).Store(v) }
	}
	mask := MaskOf(p.lanes.Shr(Const(first)))
	return func(number int, v Vec) { storeWhere(mask, v, column(world, number)) }
}

func (p part) lastWorld() Ptr { return laneIn(p.world, p.lanes.Highest()) }

// composeInTurn composes node by node.
func (p part) composeInTurn() {
	w := newWalk(p.window)
	EachBit(p.lanes, func(lane Int) {
		at := p.first.Add(lane)
		depth, own := p.depth.Add(lane).Int(), NewVar(p.flags.Add(at).Int())
		Rarely(p.isOutside(depth), func() { w.moveWindow(p.columns, at, depth, own) })
		w.compose(depth, own.Get(), splatter(laneIn(p.local, lane)), laneIn(p.world, lane).Held())
	})
}
