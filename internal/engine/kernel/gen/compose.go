package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// sweep is what compose keeps from tile to tile.
type sweep struct {
	columns Ptr
	window
	biased Ptr // top in each lane, as within takes it

	scratch  Ptr
	composed Var[Int]

	// These are of the current slice.
	next  Var[Int] // tile
	last  Int
	runs  Var[Int] // of the next tile, as runsOf gives them
	// unmarked is the tile after the latest that has a mark, or 0.
	unmarked Var[Int]
}

// bias follows a move of the window.
func (s sweep) bias() { s.biased.Store(Splat(s.top.Get().Add(Const(math.MinInt32)))) }

// tile is the one that is being composed.
type tile struct {
	sweep
	number               Int
	depths, local, world Ptr
}

// compose is kernel.composeGo.
func compose() {
	c := Pointer[kernel.Columns]("c")
	first, count := Slice[kernel.Slice]("slices")
	s := sweep{columns: c, window: newWindow(), biased: Local[[Lanes]int32](), scratch: Local[kernel.Matrices](), composed: NewVar(Int{})}
	eachSlice(c, first, count, func(slice Ptr) {
		start, end := slice.Field("Start").Int(), slice.Field("End").Int().Sub(Const(1))
		lastLanes, wanted := Const(2).Shl(end.And(Const(kernel.Lanes-1))).Sub(Const(1)), NewVar(Const(-1).Shl(start.And(Const(kernel.Lanes-1))))
		s.next, s.last, s.runs, s.unmarked = NewVar(start.Shr(Const(4))), end.Shr(Const(4)), NewVar(unknownRuns), NewVar(Int{})
		s.moveTo(c, start, c.Field("Depths").Index(start).Int())
		s.bias()
		Loop(func(again Label) {
			number, own := s.next.Get(), NewVar(Int{})
			taken := c.Field("Taken").Index(number).Int()
			lanes := Choose(number.Equal(s.last), lastLanes, taken).And(taken).And(wanted.Get())
			t := s.take(number, lanes, func() { own.Set(Const(1)) })
			Block(func(done Label) {
				If(own.Get().IsZero(), func() { t.composeIfFewRuns(lanes, lanes.Xor(taken), done) })
				s.runs.Set(unknownRuns)
				t.composeInTurn(lanes)
			})
			wanted.Set(Const(-1))
			again.JumpIf(s.next.Get().Greater(s.last).Not())
		})
		// A branch for each tile would often be mispredicted.
		If(s.unmarked.Get().NotZero(), func() {
			clearMarks(c, slice.Field("Start").Int(), slice.Field("End").Int().Min(s.unmarked.Get().Shl(Const(4))))
		})
	})
	Return(s.composed.Get())
}

// take readies the locals of some lanes of a tile, counts them, and moves on. It calls someOwn if a
// node of the tile inherits less than everything.
func (s sweep) take(number, lanes Int, someOwn func()) tile {
	local, some := NewVar(s.columns.Field("Local").Index(number)), someFlags(flagsOf(s.columns, number))
	If(some.Has(inEveryByte(extraFlags)), func() {
		turnLocals(s.columns, number, lanes)
		If(some.Has(inEveryByte(kernel.Pivoted)), func() {
			shiftByPivots(s.columns, number, s.scratch)
			local.Set(s.scratch)
		})
		Rarely(some.Has(inEveryByte(kernel.OwnLinear)), someOwn)
	})
	s.composed.Set(s.composed.Get().Add(lanes.OnesCount()))
	next := number.Add(Const(1))
	s.next.Set(next)
	s.unmarked.Set(Choose(some.Has(inEveryByte(marks)), next, s.unmarked.Get()))
	return tile{s, number, depthsOf(s.columns, number), local.Get(), s.columns.Field("World").Index(number)}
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

// within returns the mask of the lanes that hold one of count numbers from the least on. That has
// MinInt32 added, so that one signed comparison finds both ends.
func within(v, least Vec, count int) Vec {
	return Word(math.MinInt32 + count).GreaterInt(v.SubInt(least))
}

// runsOf returns those of some nodes of a tile that begin a run of siblings, other than the first of a part,
// or −1 if they are too many.
func runsOf(c Ptr, tile Int, lanesOf func(part int) Int) Int {
	var runs, most Int
	all := depthsOf(c, tile)
	for part := range parts {
		depths, lanes := partOf(all, part).Load(), lanesOf(part)
		starts := lanes.AndNot(depths.EqualInt(depths.Permute(Preceding(lanes))).Bits())
		runs = starts.Shl(Const(Lanes * part)).Or(runs)
		most = starts.OnesCount().Add(Const(Lanes - kernel.MostRuns)).Or(most)
	}
	return Choose(most.Has(Const(Lanes)), unknownRuns, runs)
}

// unknownRuns also stands for too many.
var unknownRuns = Const(-1)

// composeIfFewRuns takes some lanes by columns if they have few runs of siblings, all inside the
// window. Others is the tile's nodes outside the slice. It first looks at the next tile, so that its runs are known by the time that they are needed.
func (t tile) composeIfFewRuns(lanes, others Int, done Label) {
	Block(func(many Label) {
		many.JumpIf(lanes.AndNot(inParts(func(part int) Vec {
			return within(partOf(t.depths, part).Load(), t.biased.Load(), kernel.Window-1)
		})).NotZero())
		Rarely(t.runs.Get().Less(Int{}), func() {
			t.runs.Set(runsOf(t.columns, t.number, func(part int) Int { return lanes.Shr(Const(Lanes * part)).And(Const(1<<Lanes - 1)) }))
			many.JumpIf(t.runs.Get().Less(Int{}))
		})
		runs := t.runs.Get().And(lanes)
		next := t.next.Get().Min(t.last)
		taken := As[[parts]uint8](t.columns.Field("Taken").Index(next))
		t.runs.Set(runsOf(t.columns, next, func(part int) Int { return taken.At(part).Int() }))
		for part := range parts {
			of := Const((1<<Lanes - 1) << (Lanes * part))
			If(lanes.Has(of), func() { t.composeRuns(part, lanes.And(of), runs.And(of), others) })
		}
		done.JumpIf(runs.Or(t.runs.Get()).NotZero())
		If(lanes.NotZero(), func() { t.composeMoreSiblings(t.depths.Index(lanes.Highest()).Int()) })
		done.Jump()
	})
}

// composeMoreSiblings goes on through the tiles that hold nothing but siblings of the latest node,
// with their parent in registers.
func (s sweep) composeMoreSiblings(depth Int) {
	entry, depths := s.latest.Get().Add(depth).Held(), Splat(depth)
	var parent [matrixColumns]Vec
	for number := range parent {
		parent[number] = column(entry.Deref(), number).Splat()
	}
	Block(func(done Label) {
		While(func() Cond { return s.next.Get().Less(s.last) }, func() {
			number := s.next.Get()
			lanes := s.columns.Field("Taken").Index(number).Int()
			done.JumpIf(inParts(func(part int) Vec { return partOf(depthsOf(s.columns, number), part).Load().EqualInt(depths) }).Equal(lanes).Not())
			done.JumpIf(lanes.IsZero())
			s.runs.Set(unknownRuns)
			t := s.take(number, lanes, done.Jump)
			entry.Add(Const(1)).SetPtr(laneIn(t.world, lanes.Highest()))
			for part := range parts {
				t.storeProduct(part, parent)
			}
		})
	})
}

// composeRuns fills the lanes of each run of siblings in a part with their parent, and then
// multiplies whole columns. A parent in the same part is composed by itself first. Starts is the
// first lane of each run but the first.
func (t tile) composeRuns(part int, lanes, starts, others Int) {
	var m [matrixColumns]Var[Vec]
	latest, depth := t.latest.Get(), NewVar(t.depths.Index(lanes.TrailingZeros()).Int())
	parent := latest.Add(depth.Get()).Deref()
	for number := range m {
		m[number] = NewVar(column(parent, number).Splat())
	}
	parents := func() (now [matrixColumns]Vec) {
		for number := range now {
			now[number] = m[number].Get()
		}
		return now
	}
	EachBit(starts, func(lane Int) {
		next, rest := t.depths.Index(lane).Int(), MaskFrom(lane.Sub(Const(Lanes*part)))
		entry := latest.Add(next)
		IfElse(next.Greater(depth.Get()), func() {
			// The lanes from the last start on all hold its parent, so each comes to hold its world.
			before := lanes.AndNot(Const(-1).Shl(lane)).Highest()
			entry.SetPtr(laneIn(t.world, before))
			var world [matrixColumns]Vec
			multiply(parents(), func(number int) Vec { return column(laneIn(t.local, before), number).Splat() }, func(number int, v Vec) { world[number] = v })
			for number, v := range world {
				m[number].Set(Select(rest, v, m[number].Get()))
			}
		}, func() {
			parent := entry.Deref()
			for number := range m {
				m[number].Set(Select(rest, column(parent, number).Splat(), m[number].Get()))
			}
		})
		depth.Set(next)
	})
	latest.Add(depth.Get()).Add(Const(1)).SetPtr(laneIn(t.world, lanes.Highest()))
	Block(func(done Label) {
		// What a gap holds may be overwritten, but not the world of a node outside the slice.
		Rarely(others.NotZero(), func() {
			mask := MaskOf(lanes.Shr(Const(Lanes * part)))
			multiply(parents(), loader(partOf(t.local, part)), func(number int, v Vec) { storeWhere(mask, v, column(partOf(t.world, part), number)) })
			done.Jump()
		})
		t.storeProduct(part, parents())
	})
}

func (t tile) storeProduct(part int, parent [matrixColumns]Vec) {
	multiply(parent, loader(partOf(t.local, part)), func(number int, v Vec) { column(partOf(t.world, part), number).Store(v) })
}

// multiply passes on the columns of parent × local, each as soon as it is made.
func multiply(parent [matrixColumns]Vec, local func(column int) Vec, take func(column int, v Vec)) {
	for number := colA; number < matrixColumns; number += 2 {
		x, y := local(number), local(number+1)
		for row := range 2 {
			v := dot(parent[colA+row], x, parent[colC+row], y)
			if number == colTX {
				v = v.Add(parent[colTX+row])
			}
			take(number+row, v)
		}
	}
}

// composeInTurn composes some lanes node by node.
func (t tile) composeInTurn(lanes Int) {
	w, flags := newWalk(t.window), As[kernel.TileFlags](t.columns.Field("Flags").Deref()).Add(t.number).Held()
	EachBit(lanes, func(lane Int) {
		depth, own := t.depths.Index(lane).Int(), NewVar(flags.Index(lane).Int())
		Rarely(t.isOutside(depth), func() {
			w.moveWindow(t.columns, t.number.Shl(Const(4)).Add(lane), depth, own)
			t.bias()
		})
		w.compose(depth, own.Get(), splatter(laneIn(t.local, lane)), laneIn(t.world, lane).Held())
	})
}
