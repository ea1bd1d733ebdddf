package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

func inEveryByte(flags kernel.Flags) Int { return Const(int(flags) * (math.MaxUint / 255)) }

func laneIn(tile Ptr, lane Int) Ptr { return As[float32](tile).Add(lane) }

// inParts returns the lanes of a mask that is made a part at a time.
func inParts(mask func(part int) Vec) (lanes Int) {
	for part := range parts {
		lanes = mask(part).Bits().Shl(Const(Lanes * part)).Or(lanes)
	}
	return lanes
}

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

// eachPart runs a body with the first lane and the flags of each part of a tile.
func eachPart(flags Ptr, body func(lane Int, flags Vec)) {
	For(Int{}, Const(kernel.Lanes), Lanes, func(lane Int) { body(lane, As[uint8](flags).Add(lane).LoadBytes()) })
}

// turnLocals turns the changed poses of some lanes of a tile into matrices.
func turnLocals(c Ptr, tile, lanes Int) {
	flags := flagsOf(c, tile)
	If(someFlags(flags).Has(inEveryByte(kernel.Turned)), func() {
		eachPart(flags, func(lane Int, flags Vec) {
			turned := flagged(flags, kernel.Turned).And(flagged(flags, kernel.Posed)).And(MaskOf(lanes.Shr(lane)))
			If(turned.Any(), func() {
				local := laneIn(c.Field("Local").Index(tile), lane)
				for number, v := range linearPart(loader(laneIn(c.Field("Poses").Index(tile), lane))) {
					storeWhere(turned, v, column(local, number))
				}
			})
		})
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

// shiftByPivots copies the locals of a tile, each shifted by its pivot if it has one.
func shiftByPivots(c Ptr, tile Int, to Ptr) {
	eachPart(flagsOf(c, tile), func(lane Int, flags Vec) {
		local, pivot := loader(laneIn(c.Field("Local").Index(tile), lane)), loader(laneIn(c.Field("Pivots").Index(tile), lane))
		for row := range 2 {
			offset := Select(flagged(flags, kernel.Pivoted), lessPivot(local, pivot, row), local(colTX+row))
			for i, v := range []Vec{local(colA + row), local(colC + row), offset} {
				column(laneIn(to, lane), 2*i+row).Store(v)
			}
		}
	})
}
