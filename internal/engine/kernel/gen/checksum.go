package main

import (
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// checksum adds up kernel.Columns.SlotChecksum for each lane of a vector.
func checksum() {
	job := Pointer[kernel.ChecksumJob]("job")
	c, factor := job.Field("Columns").Deref(), Word(uint32(kernel.MixFactor)).Held()
	mix := func(h, word Vec) Vec {
		h = h.Xor(word).MulInt(factor)
		return h.Xor(h.Shr(kernel.MixShift))
	}
	eachTile(job.Field("Span"), Const(1), func(tile Int) {
		optional := func(name string) Ptr {
			return job.Field(name).Field("Start").Deref().Add(job.Field(name).Field("TileSize").Int().Mul(tile))
		}
		poses, pivots, boxes, locals := optional("Poses"), optional("Pivots"), optional("Boxes"), c.Field("Local").Index(tile)
		for part := range parts {
			at := tile.Mul(Const(kernel.Lanes)).Add(Const(Lanes * part))
			ids, flags := c.Field("IDs").Index(at).Load(), c.Field("Flags").Index(at).LoadBytes()
			local, pose, pivot, box := loader(partOf(locals, part)), loader(partOf(poses, part)), loader(partOf(pivots, part)), loader(partOf(boxes, part))
			posed, pivoted := flagged(flags, kernel.Posed), flagged(flags, kernel.Pivoted)
			first := mix(ids, Word(0))
			second := mix(first, flags.And(Word(kernel.SummedFlags)))
			for row := range 2 {
				first, second = mix(first, local(colTX+row)), mix(second, pivoted.And(pivot(colX+row)))
			}
			for number := range 4 {
				first, second = mix(first, Select(posed, pose(number), local(number))), mix(second, box(number))
			}
			first = mix(first, second)
			second = mix(second, first.Shl(16).Or(first.Shr(16)))
			live := ids.GreaterInt(Word(0))
			for i, v := range []Vec{first, second} {
				sum := job.Field("Sums").At(i)
				sum.Store(v.And(live).AddInt(sum.Load()))
			}
		}
	})
}
