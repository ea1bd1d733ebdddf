package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// copyLanes is kernel.copyLanesGo. It reads up to 15 numbers before and after the source's tile.
func copyLanes() {
	first, arrays := Slice[kernel.Flat]("arrays")
	to, from, count := Integer("to"), Integer("from"), Integer("count")
	toLane, fromLane := to.And(Const(kernel.Lanes-1)), from.And(Const(kernel.Lanes-1))
	toTile, fromTile := to.Sub(toLane), from.Sub(fromLane)
	// eachPair runs a body for the columns of all arrays, two at a time, from a lane on each side.
	eachPair := func(toLane, fromLane Int, body func(to, from Ptr)) {
		Each(first, arrays, func(array Ptr) {
			numbers, width := As[float32](array.Field("Columns").Deref()), array.Field("Width").Int()
			to, from := NewVar(numbers.Add(toTile.Mul(width).Add(toLane))), NewVar(numbers.Add(fromTile.Mul(width).Add(fromLane)))
			left := NewVar(width)
			Loop(func(again Label) {
				body(to.Get(), from.Get())
				to.Set(column(to.Get(), 2))
				from.Set(column(from.Get(), 2))
				left.Set(left.Get().Sub(Const(2)))
				again.JumpIf(left.Get().NotZero())
			})
		})
	}
	IfElse(count.Equal(Const(1)), func() {
		eachPair(toLane, fromLane, func(to, from Ptr) {
			for number := range 2 {
				column(to, number).SetInt(column(from, number).Int())
			}
		})
	}, func() {
		lanes := Const(1).Shl(count).Sub(Const(1)).Shl(toLane)
		IfElse(count.Greater(Const(4)), func() {
			masks := [parts]Vec{MaskOf(lanes), MaskOf(lanes.Shr(Const(Lanes)))}
			eachPair(Int{}, fromLane.Sub(toLane), func(to, from Ptr) {
				var moved [2 * parts]Vec
				for i := range moved {
					moved[i] = partOf(from, i).Load()
				}
				for i, v := range moved {
					storeWhere(masks[i%parts], v, partOf(to, i))
				}
			})
		}, func() {
			first := toLane.Min(Const(kernel.Lanes - 4))
			mask := MaskOf(lanes.Shr(first))
			eachPair(first, fromLane.Sub(toLane).Add(first), func(to, from Ptr) {
				for number := range 2 {
					target := column(to, number)
					target.StoreLanes(Select(mask, column(from, number).LoadRepeated(4), target.LoadRepeated(4)), 0, 4)
				}
			})
		})
	})
}
