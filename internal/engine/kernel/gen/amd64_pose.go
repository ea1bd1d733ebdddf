package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

func everyLane(flags kernel.Flags) Mem { return splatBits(uint32(flags) * 0x01010101) }

// prepareLocals turns the changed poses of a tile into matrices, and clears its marks. If
// the tile has pivots, it points t.local at a copy that is shifted by them.
func (x isa) prepareLocals(t tileAddresses, tile reg.Register, name string) {
	at, flags := element(t.columns, atFlags, tile, kernel.Lanes), XMM()
	VMOVDQU(Mem{Base: at}, flags)
	VPTEST(everyLane(kernel.Moved|kernel.Turned|kernel.Pivoted), flags)
	JEQ(LabelRef(name + "prepared"))
	turnedPoses := XMM()
	VPSRLW(U8(posedOverTurned), flags, turnedPoses)
	VPAND(flags, turnedPoses, turnedPoses)
	VPTEST(everyLane(kernel.Turned), turnedPoses)
	JEQ(LabelRef(name + "clear_marks"))

	poses := element(t.columns, atPoses, tile, quadSize)
	for part := range x.parts() {
		linear := linearPart(x86Arithmetic{x}, func(column int) Op { return x.column(poses, column, part) })
		turned := x.both(x.signMask(x.flagBit(at, part, kernel.Turned)), x.signMask(x.flagBit(at, part, kernel.Posed)))
		for column, value := range linear {
			x.storeWhere(turned, value, x.column(t.local, column, part))
		}
	}

	Label(name + "clear_marks")
	VPAND(everyLane(^(kernel.Moved | kernel.Turned)), flags, flags)
	VMOVDQU(flags, Mem{Base: at})
	VPTEST(everyLane(kernel.Pivoted), flags)
	JEQ(LabelRef(name + "prepared"))
	pivots, shifted := element(t.columns, atPivots, tile, pivotsSize), GP64()
	alignedLocal(matricesSize, shifted)
	for part := range x.parts() {
		pivoted := x.signMask(x.flagBit(at, part, kernel.Pivoted))
		for row := range 2 {
			a, c, position := x.load(x.column(t.local, colA+row, part)), x.load(x.column(t.local, colC+row, part)), x.load(x.column(t.local, colTX+row, part))
			offset := x.sub(position, x.dot(a, x.column(pivots, colX, part), c, x.column(pivots, colY, part)))
			for i, value := range []vector{a, c, x.choose(pivoted, offset, position)} {
				VMOVUPS(value, x.column(shifted, 2*i+row, part))
			}
		}
	}
	MOVQ(shifted, t.local)
	Label(name + "prepared")
}

// storeWhere blends and stores whole: a masked store cannot be forwarded to the load that follows.
func (x isa) storeWhere(mask reg.Register, value Op, to Mem) {
	VMOVUPS(x.choose(mask, value, x.load(to)), to)
}

// x86Arithmetic is an isa for the formulas, whose operands may lie in memory.
type x86Arithmetic struct{ x isa }

func (a x86Arithmetic) inRegister(op Op) vector {
	if v, ok := op.(vector); ok {
		return v
	}
	return a.x.load(op)
}

func (a x86Arithmetic) constant(bits uint32) Op  { return splatBits(bits) }
func (a x86Arithmetic) add(v, w Op) Op           { return a.x.add(a.inRegister(v), w) }
func (a x86Arithmetic) sub(v, w Op) Op           { return a.x.sub(a.inRegister(v), w) }
func (a x86Arithmetic) mul(v, w Op) Op           { return a.x.mul(a.inRegister(v), w) }
func (a x86Arithmetic) and(v, w Op) Op           { return a.x.apply(VANDPS, a.inRegister(v), w) }
func (a x86Arithmetic) xor(v, w Op) Op           { return a.x.apply(VXORPS, a.inRegister(v), w) }
func (a x86Arithmetic) shiftLeft(v Op, n int) Op { return a.x.shiftLeft(a.inRegister(v), n) }

// Given a NaN, VMINPS and VMAXPS return their second source, so v must be that one.
func (a x86Arithmetic) clamp(v, lo, hi Op) Op {
	return a.x.apply(VMAXPS, a.inRegister(lo), a.x.apply(VMINPS, a.inRegister(hi), v))
}

func (a x86Arithmetic) swapWhereSigned(sign, v, w Op) (first, second Op) {
	mask := a.x.signMask(a.inRegister(sign))
	return a.x.choose(mask, w, a.inRegister(v)), a.x.choose(mask, v, a.inRegister(w))
}
