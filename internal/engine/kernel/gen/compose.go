package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// sweep is what compose keeps from tile to tile.
type sweep struct {
	columns Ptr
	// window points at the world of the latest node of each depth from the parent of top on, and
	// latest is the same by the depth of a child. Top is never 0, so a root is outside.
	window Ptr
	latest Var[Ptr]
	top    Var[Int]
	biased Ptr // top in each lane, as within takes it
}

func (s sweep) setTop(depth Int) {
	s.top.Set(depth)
	s.latest.Set(s.window.Add(Int{}.Sub(depth)))
	s.biased.Store(Splat(depth.Add(Const(math.MinInt32))))
}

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
	// A root has the place before the window for its parent.
	window := Local[[1 + kernel.Window]*float32]().At(1)
	s, scratch, composed := sweep{c, window, NewVar(window), NewVar(Int{}), Local[[Lanes]int32]()}, Local[kernel.Matrices](), NewVar(Int{})
	last := first.Add(count).Address()
	Each(first, count, func(slice Ptr) {
		If(slice.Add(Const(slicesAhead)).Address().Below(last), func() { prefetchSlice(c, slice.Add(Const(slicesAhead))) })
		start, end := slice.Field("Start").Int(), slice.Field("End").Int().Sub(Const(1))
		lastTile, lastLanes := end.Shr(Const(4)), Const(2).Shl(end.And(Const(kernel.Lanes-1))).Sub(Const(1))
		number, wanted := NewVar(start.Shr(Const(4))), NewVar(Const(-1).Shl(start.And(Const(kernel.Lanes-1))))
		s.setTop(Const(-kernel.Window))
		Loop(func(again Label) {
			t, own := tile{sweep: s, number: number.Get()}, NewVar(Int{})
			taken := c.Field("Taken").Index(t.number).Int()
			lanes := Choose(t.number.Equal(lastTile), lastLanes, taken).And(taken).And(wanted.Get())
			composed.Set(composed.Get().Add(lanes.OnesCount()))
			t.local = localsToCompose(c, t.number, lanes, scratch, func() { own.Set(Const(1)) })
			t.depths, t.world = depthsOf(c, t.number), c.Field("World").Index(t.number)
			Block(func(done Label) {
				// What a gap holds may be overwritten, but not the world of a node outside the slice.
				If(lanes.Xor(taken).Or(own.Get()).IsZero(), func() { t.composeIfFewRuns(lanes, done) })
				t.composeInTurn(lanes)
			})
			number.Set(t.number.Add(Const(1)))
			wanted.Set(Const(-1))
			again.JumpIf(number.Get().Greater(lastTile).Not())
		})
	})
	Return(composed.Get())
}

func depthsOf(c Ptr, tile Int) Ptr {
	return As[[kernel.Lanes]int32](c.Field("Depths").Deref()).Add(tile).Held()
}

const slicesAhead = 3

// prefetchSlice fetches the first and the last tile of a slice, which is all of a short one.
func prefetchSlice(c, slice Ptr) {
	Rarely(c.Field("World").Len().Greater(Const(kernel.CachedTiles)), func() {
		for _, at := range []Int{slice.Field("Start").Int(), slice.Field("End").Int().Sub(Const(1))} {
			tile := at.Shr(Const(4))
			local, world := c.Field("Local").Index(tile), c.Field("World").Index(tile)
			for line := range matrixColumns {
				column(local, line).Prefetch()
				column(world, line).Prefetch()
			}
		}
	})
}

// within returns the mask of the lanes that hold one of count numbers from the least on. That has
// MinInt32 added, so that one signed comparison finds both ends.
func within(v, least Vec, count int) Vec {
	return Word(math.MinInt32 + count).GreaterInt(v.SubInt(least))
}

// entry returns the place of a lane's parent in latest. Its own is the next.
func (t tile) entry(lane Int) Ptr { return t.latest.Get().Add(t.depths.Index(lane).Int()) }

// composeIfFewRuns takes a tile by columns if it has few runs of siblings, all inside the window.
func (t tile) composeIfFewRuns(lanes Int, done Label) {
	var starts [parts]Int
	var firstChildren, inside Int
	top := t.biased.Load()
	for part := range parts {
		depths, at := partOf(t.depths, part).Load(), Const(Lanes*part)
		own := lanes.Shr(at).And(Const(1<<Lanes - 1))
		before := depths.Permute(Preceding(own))
		mask := within(depths, top, kernel.Window-1)
		starts[part], inside = own.AndNot(depths.EqualInt(before).Bits()).Shl(at), mask.Bits().Shl(at).Or(inside)
		firstChildren = depths.GreaterInt(before).Bits().Shl(at).Or(firstChildren)
	}
	Block(func(many Label) {
		many.JumpIf(inside.Equal(lanes).Not())
		for _, starts := range starts {
			many.JumpIf(starts.OnesCount().Less(Const(kernel.MostRuns)).Not())
		}
		for part, starts := range starts {
			own := lanes.And(Const((1<<Lanes - 1) << (Lanes * part)))
			If(own.NotZero(), func() { t.composeRuns(part, own, starts, firstChildren) })
		}
		done.Jump()
	})
}

// composeRuns fills the lanes of each run of siblings in a part with their parent, and then
// multiplies whole columns. A parent in the same part is composed by itself first. Starts is the
// first lane of each run but the first, and firstChildren the lanes whose parent is the node before.
func (t tile) composeRuns(part int, lanes, starts, firstChildren Int) {
	var m [matrixColumns]Var[Vec]
	parent := t.entry(lanes.TrailingZeros()).Deref()
	for number := range m {
		m[number] = NewVar(column(parent, number).Splat())
	}
	EachBit(starts, func(lane Int) {
		entry, rest := t.entry(lane), MaskFrom(lane.Sub(Const(Lanes*part)))
		IfElse(firstChildren.Shr(lane).Has(Const(1)), func() {
			// The lanes from the last start on all hold its parent, so each comes to hold its world.
			before := lanes.AndNot(Const(-1).Shl(lane)).Highest()
			entry.SetPtr(laneIn(t.world, before))
			for number, v := range multiply(m, func(number int) Vec { return column(laneIn(t.local, before), number).Splat() }) {
				m[number].Set(Select(rest, v, m[number].Get()))
			}
		}, func() {
			parent := entry.Deref()
			for number := range m {
				m[number].Set(Select(rest, column(parent, number).Splat(), m[number].Get()))
			}
		})
	})
	last := lanes.Highest()
	t.entry(last).Add(Const(1)).SetPtr(laneIn(t.world, last))
	for number, v := range multiply(m, loader(partOf(t.local, part))) {
		column(partOf(t.world, part), number).Store(v)
	}
}

func multiply(parent [matrixColumns]Var[Vec], local func(column int) Vec) (world [matrixColumns]Vec) {
	for number := colA; number < matrixColumns; number += 2 {
		x, y := local(number), local(number+1)
		for row := range 2 {
			world[number+row] = dot(parent[colA+row].Get(), x, parent[colC+row].Get(), y)
		}
	}
	for number := colTX; number < matrixColumns; number++ {
		world[number] = world[number].Add(parent[number].Get())
	}
	return world
}

// composeInTurn composes node by node, two numbers to a vector. Along a chain the parent stays in
// registers, so that a node waits for one product and one sum only.
func (t tile) composeInTurn(lanes Int) {
	pairs := [3]Var[Vec]{NewVar(Word(0)), NewVar(Word(0)), NewVar(Word(0))}
	// The other lanes repeat the first, so that they never hold a slow denormal of their own.
	pair := func(first Ptr, i int) Vec {
		return Blend(column(first, 2*i).Splat(), column(first, 2*i+1).Splat(), 0b10)
	}
	flags, childDepth := As[kernel.TileFlags](t.columns.Field("Flags").Deref()).Add(t.number).Held(), NewVar(Const(-1))
	EachBit(lanes, func(lane Int) {
		depth, own := t.depths.Index(lane).Int(), NewVar(flags.Index(lane).Int())
		Rarely(depth.Sub(t.top.Get()).Below(Const(kernel.Window-1)).Not(), func() {
			t.moveWindow(t.number.Shl(Const(4)).Add(lane), depth)
			childDepth.Set(Const(-1))
			If(depth.IsZero(), func() { own.Set(Const(kernel.OwnLinear | kernel.OwnOffset)) })
		})
		entry, local, world := t.latest.Get().Add(depth), laneIn(t.local, lane), laneIn(t.world, lane).Held()
		If(depth.Equal(childDepth.Get()).Not(), func() {
			parent := entry.Deref()
			for i := range pairs {
				pairs[i].Set(pair(parent, i))
			}
		})
		entry.Add(Const(1)).SetPtr(world)
		childDepth.Set(depth.Add(Const(1)))
		turned := func(number int) Vec {
			return dot(pairs[0].Get(), column(local, number).Splat(), pairs[1].Get(), column(local, number+1).Splat())
		}
		pairs[2].Set(turned(colTX).Add(pairs[2].Get()))
		ab := turned(colA)
		pairs[1].Set(turned(colC))
		pairs[0].Set(ab)
		Rarely(own.Get().Has(Const(kernel.OwnLinear)), func() {
			pairs[0].Set(pair(local, 0))
			pairs[1].Set(pair(local, 1))
			If(own.Get().Has(Const(kernel.OwnOffset)), func() { pairs[2].Set(pair(local, 2)) })
		})
		for number := range matrixColumns {
			column(world, number).StoreLanes(pairs[number/2].Get(), number%2, 1)
		}
	})
}

// moveWindow makes the parent of the node in a slot the first in the window. A root gets any.
func (s sweep) moveWindow(at, depth Int) {
	c := s.columns
	parent := c.Field("Links").Index(c.Field("IDs").Index(at).Int()).Field("Parent").Int()
	s.setTop(depth.Max(Const(1)))
	s.latest.Get().Add(depth).SetPtr(slotIn(c.Field("World"), c.Field("Slots").Index(parent).Int()))
}
