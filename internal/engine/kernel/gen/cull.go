package main

import (
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// listDrawn is draw.listDrawnGo.
func listDrawn() {
	dst, _ := Slice[draw.Run]("dst")
	job, tiles := Pointer[draw.CullJob]("job"), Integer("tiles")
	region, n := splatRect(job.Field("Region").Deref()), NewVar(Int{})
	EachBit(tiles, func(tile Int) {
		lanes, flags := NewVar(overlapping(job.Field("Boxes").Index(tile), region)), flagsOf(job, tile)
		Rarely(someFlags(flags).Has(inEveryByte(kernel.Detached)), func() {
			for part := range parts {
				lanes.Set(lanes.Get().AndNot(flagged(flags.At(part).LoadBytes(), kernel.Detached).Bits().Shl(Const(Lanes * part))))
			}
		})
		run := dst.Add(n.Get())
		run.Field("Tile").SetInt(job.Field("First").Int().Add(tile))
		run.Field("Lanes").SetInt(lanes.Get())
		n.Set(Choose(lanes.Get().IsZero(), n.Get(), n.Get().Add(Const(1))))
	})
	Return(n.Get())
}
