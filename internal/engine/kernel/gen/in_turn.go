package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

// window points at the world of the latest node of each depth from the parent of top on. Latest is
// its entries by the depth of a child. Top is never 0, so a root is outside.
type window struct {
	entries Ptr
	latest  Var[Ptr]
	top     Var[Int]
}

func newWindow() window {
	// A root has the place before the window for its parent.
	entries := Local[[1 + kernel.Window]*float32]().At(1)
	return window{entries, NewVar(entries), NewVar(Int{})}
}

func (w window) isOutside(depth Int) Cond {
	return depth.Sub(w.top.Get()).Below(Const(kernel.Window - 1)).Not()
}

// moveTo makes the parent of the node in a slot the first in the window. A root gets any.
func (w window) moveTo(c Ptr, at, depth Int) {
	parent := c.Field("Links").Index(c.Field("IDs").Index(at).Int()).Field("Parent").Int()
	w.top.Set(depth.Max(Const(1)))
	w.latest.Set(w.entries.Add(Int{}.Sub(w.top.Get())))
	w.latest.Get().Add(depth).SetPtr(slotIn(c.Field("World"), c.Field("Slots").Index(parent).Int()))
}

// walk composes node by node, two numbers to a vector. Along a chain the parent stays in
// registers, so that a node waits for one product and one sum only.
type walk struct {
	window
	pairs      [3]Var[Vec]
	childDepth Var[Int]
}

func newWalk(w window) walk {
	return walk{w, [3]Var[Vec]{NewVar(Word(0)), NewVar(Word(0)), NewVar(Word(0))}, NewVar(Const(-1))}
}

// moveWindow is for a node outside. It gives a root the flags of one that inherits nothing.
func (w walk) moveWindow(c Ptr, at, depth Int, flags Var[Int]) {
	w.moveTo(c, at, depth)
	If(depth.IsZero(), func() { flags.Set(flags.Get().Or(Const(kernel.OwnLinear | kernel.OwnOffset))) })
}

func (w walk) compose(depth, flags Int, local func(column int) Vec, world Ptr) {
	// The other lanes repeat the first, so that they never hold a slow denormal of their own.
	pair := func(of func(column int) Vec, i int) Vec { return Blend(of(2*i), of(2*i+1), 0b10) }
	pairs, entry := w.pairs, w.latest.Get().Add(depth)
	If(depth.Equal(w.childDepth.Get()).Not(), func() {
		parent := entry.Deref()
		for i := range pairs {
			pairs[i].Set(pair(splatter(parent), i))
		}
	})
	entry.Add(Const(1)).SetPtr(world)
	w.childDepth.Set(depth.Add(Const(1)))
	turned := func(number int) Vec { return dot(pairs[0].Get(), local(number), pairs[1].Get(), local(number+1)) }
	pairs[2].Set(turned(colTX).Add(pairs[2].Get()))
	ab := turned(colA)
	pairs[1].Set(turned(colC))
	pairs[0].Set(ab)
	Rarely(flags.Has(Const(kernel.OwnLinear)), func() {
		pairs[0].Set(pair(local, 0))
		pairs[1].Set(pair(local, 1))
		If(flags.Has(Const(kernel.OwnOffset)), func() { pairs[2].Set(pair(local, 2)) })
	})
	for number := range matrixColumns {
		column(world, number).StoreLanes(pairs[number/2].Get(), number%2, 1)
	}
}

// shortSlice is what composeShort keeps from node to node.
type shortSlice struct {
	window
	arrays
	composed, at Var[Int]
	end          Int
}

// composeShort is compose for slices whose outside parents have kept their A, B, C and D. It goes
// from slot to slot, which spares the work for each tile.
func composeShort() {
	c := Pointer[kernel.Columns]("c")
	first, count := Slice[kernel.Slice]("slices")
	s := shortSlice{window: newWindow(), arrays: arraysOf(c), composed: NewVar(Int{})}
	eachSlice(c, first, count, func(slice Ptr) {
		start := slice.Field("Start").Int()
		s.at, s.end = NewVar(start), slice.Field("End").Int()
		s.composed.Set(s.composed.Get().Add(s.end.Sub(start)))
		s.moveTo(c, start, s.depths.Add(start).Int())
		Block(s.shift)
		If(s.at.Get().Less(s.end), func() {
			For(s.at.Get().AndNot(Const(Lanes-1)), s.end, Lanes, func(first Int) { turnLocals(c, first) })
			s.composeRest()
		})
	})
	Return(s.composed.Get())
}

// eachNode goes on to the end of the slice. It calls outside for a node that lies outside the window.
func (s shortSlice) eachNode(outside func(depth Int, flags Var[Int]), body func(depth, flags, place Int)) {
	Loop(func(again Label) {
		Block(func(gap Label) {
			at := s.at.Get()
			depth, flags := s.depths.Add(at).Int(), NewVar(s.flags.Add(at).Int())
			Rarely(s.isOutside(depth), func() {
				If(depth.Equal(Const(slot.GapDepth)), func() {
					s.composed.Set(s.composed.Get().Sub(Const(1)))
					gap.Jump()
				})
				outside(depth, flags)
			})
			body(depth, flags.Get(), placeOf(at))
		})
		s.at.Set(s.at.Get().Add(Const(1)))
		again.JumpIf(s.at.Get().Less(s.end))
	})
}

// shift composes only the offsets, up to the first node that needs more.
func (s shortSlice) shift(stop Label) {
	offset, childDepth := [2]Var[Vec]{NewVar(Word(0)), NewVar(Word(0))}, NewVar(Const(-1))
	s.eachNode(func(Int, Var[Int]) { stop.Jump() }, func(depth, flags, place Int) {
		stop.JumpIf(flags.Has(Const(extraFlags)))
		s.flags.Add(s.at.Get()).SetInt(flags.AndNot(Const(marks)))
		entry, local, world := s.latest.Get().Add(depth), splatter(laneIn(s.locals, place)), laneIn(s.worlds, place).Held()
		parent := splatter(entry.Deref())
		entry.Add(Const(1)).SetPtr(world)
		If(depth.Equal(childDepth.Get()).Not(), func() {
			for row := range offset {
				offset[row].Set(parent(colTX + row))
			}
		})
		childDepth.Set(depth.Add(Const(1)))
		x, y := local(colTX), local(colTY)
		for row := range offset {
			offset[row].Set(dot(parent(colA+row), x, parent(colC+row), y).Add(offset[row].Get()))
			column(world, colTX+row).StoreLanes(offset[row].Get(), 0, 1)
		}
	})
}

func (s shortSlice) composeRest() {
	w := newWalk(s.window)
	s.eachNode(func(depth Int, flags Var[Int]) { w.moveWindow(s.columns, s.at.Get(), depth, flags) }, func(depth, flags, place Int) {
		stored := s.flags.Add(s.at.Get())
		stored.SetInt(stored.Int().AndNot(Const(marks)))
		linear := splatter(laneIn(s.locals, place))
		offset := [2]Var[Vec]{NewVar(linear(colTX)), NewVar(linear(colTY))}
		Rarely(flags.Has(Const(kernel.Pivoted)), func() {
			pivot := splatter(slotIn(s.columns.Field("Pivots"), s.at.Get()))
			for row := range offset {
				offset[row].Set(lessPivot(linear, pivot, row))
			}
		})
		w.compose(depth, flags, func(number int) Vec {
			if number >= colTX {
				return offset[number-colTX].Get()
			}
			return linear(number)
		}, laneIn(s.worlds, place).Held())
	})
}
