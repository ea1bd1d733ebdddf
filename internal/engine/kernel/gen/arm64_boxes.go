package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// bound is kernel.WorldBox for every lane of the spans.
func (n *neon) bound() {
	n.function("boundNEON", 0, 32)
	n.line("MOVD c+0(FP), %s", rColumns)
	n.eachTile(8, func() {
		n.element(rTable, atTaken, 2)
		n.element(rTileFlags, atFlags, kernel.Lanes)
		n.element(rWorld, atWorld, matricesSize)
		n.element(rFrom, atLocalBoxes, quadSize)
		n.element(rTo, atWorldBoxes, quadSize)
		n.mask(0, rLanes)
		for part := range neonParts {
			span := func(column, axis int) (least, most value) {
				k := n.load(address(rWorld, column, part))
				lo, hi := n.mul(k, n.load(address(rFrom, colMinX+axis, part))), n.mul(k, n.load(address(rFrom, colMaxX+axis, part)))
				return n.swapWhereSigned(n.word(0x4ea0e800, "fcmlt v?.4s, v?.4s, #0.0", k), lo, hi)
			}
			zero := n.constant(0)
			shown := n.choose(n.flagMask(part, kernel.Concealed), zero, n.laneMask(rLanes, part))
			var box [4]value
			for row := range 2 {
				lo0, hi0 := span(colA+row, 0)
				lo1, hi1 := span(colC+row, 1)
				offset := n.load(address(rWorld, colTX+row, part))
				box[colMinX+row] = n.add(n.add(n.add(lo0, lo1), offset), zero)
				box[colMaxX+row] = n.add(n.add(n.add(hi0, hi1), offset), zero)
				shown = n.and(shown, n.word(0x6e20e400, "fcmge v?.4s, v?.4s, v?.4s", box[colMaxX+row], box[colMinX+row]))
			}
			for column, v := range box {
				nothing := n.constant(math.Float32bits(float32(math.Inf(colMinY - column))))
				n.store(n.choose(shown, v, nothing), address(rTo, column, part))
			}
		}
	})
	n.line("RET")
}

func (n *neon) enclose() {
	n.function("encloseNEON", 0, 72)
	n.eachTile(48, func() {
		n.line("MOVD $%d, %s", quadSize, rScratch)
		n.line("MOVD inner_base+24(FP), %s", rFrom)
		n.line("MADD %s, %s, %s, %[2]s", rScratch, rFrom, rTile)
		n.line("MOVD outer_base+0(FP), %s", rTo)
		n.line("LSR $4, %s, %s", rTile, rOther)
		n.line("MADD %s, %s, %s, %[2]s", rScratch, rTo, rOther)
		n.line("AND $%d, %s, %s", kernel.Lanes-1, rTile, rLane)
		n.line("ADD %s<<2, %s", rLane, rTo)
		for column := range 4 {
			extreme, code, mnemonic := n.min, uint32(0x6eb0f800), "fminv s?, v?.4s"
			if column >= colMaxX {
				extreme, code, mnemonic = n.max, 0x6e30f800, "fmaxv s?, v?.4s"
			}
			folded := n.load(address(rFrom, column, 0))
			for part := 1; part < neonParts; part++ {
				folded = extreme(folded, n.load(address(rFrom, column, part)))
			}
			n.emit("FMOVS F%[2]d, "+address(rTo, column, 0), n.word(code, mnemonic, folded))
		}
	})
	n.line("RET")
}
