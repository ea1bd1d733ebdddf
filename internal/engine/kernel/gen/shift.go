package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

// shift composes the offsets of the nodes of each slice, up to the first that needs more or lies
// outside the window of the slice's first, and moves the slice's start there. It returns their number.
func shift() {
	c := Pointer[kernel.Columns]("c")
	first, count := Slice[kernel.Slice]("slices")
	window, shifted := Local[[kernel.Window]*float32](), NewVar(Int{})
	depths, flags, locals, worlds := c.Field("Depths").Deref(), c.Field("Flags").Deref(), c.Field("Local").Deref(), c.Field("World").Deref()
	eachSlice(c, first, count, func(slice Ptr) {
		start, end := slice.Field("Start").Int(), slice.Field("End").Int()
		top, at := depths.Add(start).Int(), NewVar(start)
		Block(func(stop Label) {
			stop.JumpIf(top.IsZero())
			window.At(0).SetPtr(parentWorld(c, start))
			offset, below := [2]Var[Vec]{NewVar(Word(0)), NewVar(Word(0))}, NewVar(Const(-1))
			Loop(func(again Label) {
				Block(func(gap Label) {
					above, own := depths.Add(at.Get()).Int().Sub(top), flags.Add(at.Get()).Int()
					Rarely(above.Below(Const(kernel.Window-1)).Not(), func() {
						stop.JumpIf(above.Add(top).Less(Const(slot.GapDepth)))
						shifted.Set(shifted.Get().Sub(Const(1)))
						gap.Jump()
					})
					stop.JumpIf(own.Has(Const(extraFlags)))
					flags.Add(at.Get()).SetInt(own.AndNot(Const(kernel.Moved)))
					place := at.Get().Shr(Const(4)).Mul(Const((matrixColumns - 1) * kernel.Lanes)).Add(at.Get())
					parent, local, world := window.Index(above).Deref(), laneIn(locals, place), laneIn(worlds, place).Held()
					window.Index(above).Add(Const(1)).SetPtr(world)
					// Along a chain the parent's offset stays in registers.
					If(above.Equal(below.Get()).Not(), func() {
						for row := range offset {
							offset[row].Set(column(parent, colTX+row).Splat())
						}
					})
					below.Set(above.Add(Const(1)))
					x, y := column(local, colTX).Splat(), column(local, colTY).Splat()
					for row := range offset {
						offset[row].Set(dot(column(parent, colA+row).Splat(), x, column(parent, colC+row).Splat(), y).Add(offset[row].Get()))
						column(world, colTX+row).StoreLanes(offset[row].Get(), 0, 1)
					}
				})
				at.Set(at.Get().Add(Const(1)))
				again.JumpIf(at.Get().Less(end))
			})
		})
		shifted.Set(shifted.Get().Add(at.Get().Sub(start)))
		slice.Field("Start").SetInt(at.Get())
	})
	Return(shifted.Get())
}
