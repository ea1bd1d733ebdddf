package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// checksumAVX2 adds up kernel.Columns.SlotChecksum for each lane of a vector.
func checksumAVX2() {
	x := avx2
	TEXT("checksumAVX2", NOSPLIT, "func(job *byte, spans []byte)")
	job, columns := Load(Param("job"), GP64()), GP64()
	field := fieldsOf[kernel.ChecksumJob](job)
	MOVQ(field("Columns"), columns)
	factor := x.load(splatBits(kernel.MixFactor))
	mix := func(h vector, word Op) vector {
		h = x.apply(VPMULLD, x.apply(VXORPS, h, word), factor)
		return x.apply(VXORPS, h, x.apply(VPSRLD, h, U8(kernel.MixShift)))
	}
	eachTile(func(tile reg.Register) {
		optional := func(start, size string) reg.Register {
			at := GP64()
			MOVQ(field(size), at)
			IMULQ(tile, at)
			ADDQ(field(start), at)
			return at
		}
		poses, pivots, boxes := optional("Poses", "PoseSize"), optional("Pivots", "PivotSize"), optional("Boxes", "BoxSize")
		local, flagsAt, idsAt := element(columns, atLocal, tile, matricesSize), element(columns, atFlags, tile, kernel.Lanes), element(columns, atIDs, tile, columnSize)
		for part := range x.parts() {
			ids, flags := x.load(x.column(idsAt, 0, part)), YMM()
			VPMOVZXBD(Mem{Base: flagsAt, Disp: part * x.lanes}, flags)
			posed, pivoted := x.shiftLeft(flags, toSignBit(kernel.Posed)), x.apply(VPSRAD, x.shiftLeft(flags, toSignBit(kernel.Pivoted)), U8(31))
			first := mix(ids, splatBits(0))
			second := mix(first, x.apply(VANDPS, flags, splatBits(uint32(kernel.SummedFlags))))
			for row := range 2 {
				first = mix(first, x.column(local, colTX+row, part))
				second = mix(second, x.apply(VANDPS, pivoted, x.column(pivots, colX+row, part)))
			}
			for column := range 4 {
				first = mix(first, x.choose(posed, x.column(poses, column, part), x.load(x.column(local, column, part))))
				second = mix(second, x.column(boxes, column, part))
			}
			first = mix(first, second)
			second = mix(second, x.apply(VORPS, x.shiftLeft(first, 16), x.apply(VPSRLD, first, U8(16))))
			live := x.apply(VPCMPGTD, ids, splatBits(0))
			for i, v := range []vector{first, second} {
				sum := field("Sums").Offset(32 * i)
				VMOVUPS(x.apply(VPADDD, x.apply(VANDPS, v, live), sum), sum)
			}
		}
	})
	RET()
}
