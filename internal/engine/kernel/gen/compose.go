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
