package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

func inEveryByte(flags kernel.Flags) Int { return Const(int(flags) * (math.MaxUint / 255)) }

func laneIn(tile Ptr, lane Int) Ptr { return As[float32](tile).Add(lane) }

const (
	marks = kernel.Moved | kernel.Turned
	// extraFlags are those of nodes that need more than the product of stored matrices.
	extraFlags = kernel.Turned | kernel.Pivoted | kernel.OwnLinear
)

// flagWords is the flags of a tile, a part to a word.
type flagWords [parts]uint64

func flagsOf(c Ptr, tile Int) Ptr { return As[flagWords](c.Field("Flags").Deref()).Add(tile) }

// someFlags returns a word whose bytes together have all flags of a tile.
func someFlags(flags Ptr) Int { return flags.At(0).Int().Or(flags.At(1).Int()) }

// flagsAt returns the flags of the part that begins at a slot.
func flagsAt(c Ptr, first Int) Vec { return c.Field("Flags").Index(first).LoadBytes() }

// turnLocals turns the changed poses of the part that begins at a slot into matrices.
func turnLocals(c Ptr, first Int) {
	flags := flagsAt(c, first)
	turned := flagged(flags, kernel.Turned).And(flagged(flags, kernel.Posed))
	If(turned.Any(), func() {
		local := slotIn(c.Field("Local"), first)
		for number, v := range linearPart(loader(slotIn(c.Field("Poses"), first))) {
			storeWhere(turned, v, column(local, number))
		}
	})
}

// clearMarks clears those of some slots, at least one, a word at a time.
func clearMarks(c Ptr, start, end Int) {
	words, lastSlot := As[uint64](c.Field("Flags").Deref()), end.Sub(Const(1))
	bitsBefore := func(at Int) Int { return at.And(Const(7)).Shl(Const(3)) }
	first, last := words.Add(start.Shr(Const(3))).Held(), words.Add(lastSlot.Shr(Const(3))).Held()
	before, after := first.Int().AndNot(Const(-1).Shl(bitsBefore(start))), last.Int().And(Const(-256).Shl(bitsBefore(lastSlot)))
	word, kept := NewVar(first), NewVar(inEveryByte(^marks))
	Loop(func(again Label) {
		word.Get().SetInt(word.Get().Int().And(kept.Get()))
		word.Set(word.Get().Add(Const(1)))
		again.JumpIf(last.Address().Below(word.Get().Address()).Not())
	})
	first.SetInt(first.Int().Or(before))
	last.SetInt(last.Int().Or(after))
}

// shiftByPivots copies the locals of the part that begins at a slot, each shifted by its pivot if it has one.
func shiftByPivots(c Ptr, first Int, to Ptr) {
	local, pivot := loader(slotIn(c.Field("Local"), first)), loader(slotIn(c.Field("Pivots"), first))
	pivoted := flagged(flagsAt(c, first), kernel.Pivoted)
	for row := range 2 {
		offset := Select(pivoted, lessPivot(local, pivot, row), local(colTX+row))
		for i, v := range []Vec{local(colA + row), local(colC + row), offset} {
			column(to, 2*i+row).Store(v)
		}
	}
}
