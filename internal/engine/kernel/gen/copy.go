package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// copySlots is kernel.copySlotsGo.
func copySlots() {
	var p piece
	slots := Pointer[kernel.Movable]("s")
	to, from, left := NewVar(Integer("to")), NewVar(Integer("from")), NewVar(Integer("count"))
	p.arrays, p.arrayCount, p.flags = slots.Field("Arrays").Deref(), slots.Field("Arrays").Len(), slots.Field("Flags").Deref()
	Loop(func(again Label) {
		backward, last := from.Get().Less(to.Get()), left.Get().Sub(Const(1))
		// room returns how many lanes of its tile lie beyond the slot that is copied first.
		room := func(start Int) Int {
			return Choose(backward, start.Add(last), start.Xor(Const(-1))).And(Const(kernel.Lanes - 1))
		}
		p.count = room(to.Get()).Min(room(from.Get())).Min(last).Add(Const(1))
		left.Set(left.Get().Sub(p.count))
		offset, step := Choose(backward, left.Get(), Int{}), Choose(backward, Int{}, p.count)
		p.to, p.from = to.Get().Add(offset), from.Get().Add(offset)
		to.Set(to.Get().Add(step))
		from.Set(from.Get().Add(step))
		Block(func(done Label) {
			for width := Lanes; width > 1; width /= 2 {
				If(p.count.Greater(Const(width)), func() {
					p.copy(width)
					done.Jump()
				})
			}
			p.copy(1)
		})
		again.JumpIf(left.Get().NotZero())
	})
}

// piece is slots that lie within one tile on both sides.
type piece struct {
	arrays, flags   Ptr
	arrayCount      Int
	to, from, count Int
}

// copy takes the first so many lanes and the last so many, which together are all.
func (p piece) copy(width int) {
	rest := p.count.Sub(Const(width))
	flagsAt := func(at Int) Ptr { return p.flags.Add(at).Unsigned(width) }
	head, tail := flagsAt(p.from).Int(), flagsAt(p.from.Add(rest)).Int()
	flagsAt(p.to).SetInt(head)
	flagsAt(p.to.Add(rest)).SetInt(tail)

	toLane, fromLane := p.to.And(Const(kernel.Lanes-1)), p.from.And(Const(kernel.Lanes-1))
	toTile, fromTile := p.to.Sub(toLane), p.from.Sub(fromLane)
	Each(p.arrays, p.arrayCount, func(array Ptr) {
		numbers, columns := As[float32](array.Field("Columns").Deref()), array.Field("Width").Int()
		to, from := numbers.Add(toTile.Mul(columns).Add(toLane)).Held(), numbers.Add(fromTile.Mul(columns).Add(fromLane)).Held()
		lastTo, lastFrom := to.Add(rest).Held(), from.Add(rest).Held()
		Block(func(done Label) {
			for number := range matrixColumns {
				if number > 0 && number%2 == 0 {
					done.JumpIf(columns.Equal(Const(number)))
				}
				if width <= 2 {
					at := func(first Ptr) Ptr { return column(first, number).Unsigned(4 * width) }
					head, tail := at(from).Int(), at(lastFrom).Int()
					at(to).SetInt(head)
					at(lastTo).SetInt(tail)
					continue
				}
				head, tail := column(from, number).LoadRepeated(width), column(lastFrom, number).LoadRepeated(width)
				column(to, number).StoreLanes(head, 0, width)
				column(lastTo, number).StoreLanes(tail, 0, width)
			}
		})
	})
}
