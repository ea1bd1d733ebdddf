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

// localsToCompose turns the changed poses of some lanes of a tile into matrices, and clears their
// marks. It returns the tile's locals or, if it has pivots, a copy in scratch that is shifted by
// them. It calls someTurned if a node of the tile has turned, and someOwn if one inherits less than everything.
func localsToCompose(c Ptr, tile, lanes Int, scratch Ptr, someTurned, someOwn func()) Ptr {
	const marks = kernel.Moved | kernel.Turned
	stored, flags := c.Field("Local").Index(tile).Held(), As[[parts]uint64](c.Field("Flags").Deref()).Add(tile)
	local, some := NewVar(stored), flags.At(0).Int().Or(flags.At(1).Int())
	eachPart := func(body func(lane Int, flags Vec)) {
		For(Int{}, Const(kernel.Lanes), Lanes, func(lane Int) { body(lane, As[uint8](flags).Add(lane).LoadBytes()) })
	}
	If(some.Has(inEveryByte(marks|kernel.Pivoted|kernel.OwnLinear)), func() {
		If(some.Has(inEveryByte(kernel.Turned)), func() {
			someTurned()
			eachPart(func(lane Int, flags Vec) {
				turned := flagged(flags, kernel.Turned).And(flagged(flags, kernel.Posed)).And(MaskOf(lanes.Shr(lane)))
				If(turned.Any(), func() {
					for number, v := range linearPart(loader(laneIn(c.Field("Poses").Index(tile), lane))) {
						storeWhere(turned, v, column(laneIn(stored, lane), number))
					}
				})
			})
		})
		for part := range parts {
			flags.At(part).SetInt(flags.At(part).Int().AndNot(BytesOf(lanes.Shr(Const(Lanes * part)).And(Const(1<<Lanes - 1))).And(inEveryByte(marks))))
		}
		If(some.Has(inEveryByte(kernel.Pivoted)), func() {
			eachPart(func(lane Int, flags Vec) {
				local, pivot := loader(laneIn(stored, lane)), loader(laneIn(c.Field("Pivots").Index(tile), lane))
				for row := range 2 {
					a, c, position := local(colA+row), local(colC+row), local(colTX+row)
					offset := position.Sub(dot(a, pivot(colX), c, pivot(colY)))
					for i, v := range []Vec{a, c, Select(flagged(flags, kernel.Pivoted), offset, position)} {
						column(laneIn(scratch, lane), 2*i+row).Store(v)
					}
				}
			})
			local.Set(scratch)
		})
		Rarely(some.Has(inEveryByte(kernel.OwnLinear)), someOwn)
	})
	return local.Get()
}
