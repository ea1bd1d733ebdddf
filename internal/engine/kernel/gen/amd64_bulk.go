package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

var spreadTable *Mem

// spreads returns a table that has, for each mask of eight lanes, a byte for each lane:
// how many of the mask's lanes lie before it.
func spreads() Mem {
	if spreadTable == nil {
		at := GLOBL("spreads", RODATA|NOPTR)
		for mask := range 1 << halfTile {
			var places uint64
			for lane := range halfTile {
				places |= uint64(bits.OnesCount(uint(mask)&(1<<lane-1))) << (8 * lane)
			}
			DATA(8*mask, U64(places))
		}
		spreadTable = &at
	}
	return *spreadTable
}

// unzip returns the first and the second of eight pairs of numbers.
func unzip(pairs reg.Register) (columns []vector) {
	low := avx2.load(Mem{Base: pairs})
	for _, choice := range []uint8{0b10001000, 0b11011101} {
		v := YMM()
		VSHUFPS(U8(choice), Mem{Base: pairs, Disp: 32}, low, v)
		VPERMPD(U8(0b11011000), v, v)
		columns = append(columns, v)
	}
	return columns
}

// setInBulkAVX2 emits the loop of kernel.SetInBulk for values of so many float32.
func setInBulkAVX2(name string, numbers int) {
	x, table := avx2, spreads()
	TEXT(name, NOSPLIT, "func(job *byte)")
	job := Load(Param("job"), GP64())
	field := fieldsOf[kernel.BulkJob](job)
	columns, handles, values, left, at := GP64(), GP64(), GP64(), GP64(), GP64()
	for i, name := range []string{"Columns", "handles", "values", "left"} {
		MOVQ(field(name), []reg.Register{columns, handles, values, left}[i])
	}
	MOVL(field("at"), at.As32())
	need, set := YMM(), YMM()
	for i, name := range []string{"Need", "Set"} {
		v := []vector{need, set}[i]
		VPBROADCASTB(field(name), v.AsX())
		VPMOVZXBD(v.AsX(), v)
	}

	Label("step")
	CMPQ(left, U8(kernel.BulkStep))
	JLT(LabelRef("done"))
	CMPQ(at, Mem{Base: columns, Disp: atIDs + 8})
	JGE(LabelRef("done"))
	ids := x.load(Mem{Base: element(columns, atIDs, at, 4)})
	taken, count, spread, scratch := x.apply(VPCMPGTD, ids, splatBits(0)), GP64(), YMM(), GP64()
	VMOVMSKPS(taken, count.As32())
	LEAQ(table, scratch)
	VPMOVZXBD(Mem{Base: scratch, Index: count, Scale: 8}, spread)
	POPCNTL(count.As32(), count.As32())
	JEQ(LabelRef("done"))
	unlessAll := func(equal vector, label string) {
		VTESTPS(taken, equal)
		JCC(LabelRef(label))
	}
	handle := unzip(handles)
	unlessAll(x.apply(VPCMPEQD, ids, x.apply(VPERMD, spread, handle[0])), "done")

	Comment("Nodes that were added in order have neighbouring IDs, and need no gather.")
	first, alive := GP64(), YMM()
	MOVQ(field("Generations"), scratch)
	MOVL(Mem{Base: handles}, first.As32())
	VPBROADCASTD(Mem{Base: handles}, alive)
	unlessAll(x.apply(VPCMPEQD, ids, x.apply(VPADDD, alive, spread)), "gather")
	ADDQ(U8(kernel.BulkStep), first)
	CMPQ(first, field("Generations").Offset(8))
	JGT(LabelRef("gather"))
	VPERMD(Mem{Base: scratch, Index: first, Scale: 4, Disp: -4 * kernel.BulkStep}, spread, alive)
	JMP(LabelRef("check"))
	Label("gather")
	VPGATHERDD(x.apply(VORPS, taken, taken), Mem{Base: scratch, Index: ids, Scale: 4}, alive)
	Label("check")
	unlessAll(x.apply(VPCMPEQD, alive, x.apply(VPERMD, spread, handle[1])), "done")

	flagsAt, flags := element(columns, atFlags, at, 1), YMM()
	VPMOVZXBD(Mem{Base: flagsAt}, flags)
	unlessAll(x.apply(VPCMPEQD, need, x.apply(VANDPS, flags, need)), "done")
	moved := x.shiftLeft(flags, toSignBit(kernel.Moved))
	VTESTPS(taken, moved)
	JCS(LabelRef("listed"))
	JNE(LabelRef("done"))
	MOVQ(field("Moved"), scratch)
	MOVQ(field("Moved").Offset(8), first)
	VMOVUPS(handle[0], Mem{Base: scratch, Index: first, Scale: 4})
	ADDQ(count, first)
	MOVQ(first, field("Moved").Offset(8))
	Label("listed")
	flags, upper := x.apply(VORPS, flags, x.apply(VANDPS, set, taken)), XMM()
	VEXTRACTI128(U8(1), flags, upper)
	VPACKUSDW(upper, flags.AsX(), upper)
	VPACKUSWB(upper, upper, upper)
	VMOVQ(upper, Mem{Base: flagsAt})

	MOVQ(at, scratch)
	ANDQ(I8(-kernel.Lanes), scratch)
	IMULQ(field("Target").Offset(atWidth), scratch)
	MOVQ(at, first)
	ANDQ(U8(kernel.Lanes-1), first)
	ADDQ(first, scratch)
	MOVQ(field("Target"), first)
	var newValues []vector
	if numbers == 2 {
		newValues = unzip(values)
	} else {
		newValues = append(newValues, x.load(Mem{Base: values}))
	}
	for column, v := range newValues {
		// What a gap holds means nothing, so it may be overwritten.
		VMOVUPS(x.apply(VPERMPS, spread, v), Mem{Base: first, Index: scratch, Scale: 4, Disp: column * columnSize})
	}
	LEAQ(Mem{Base: handles, Index: count, Scale: 8}, handles)
	LEAQ(Mem{Base: values, Index: count, Scale: uint8(4 * numbers)}, values)
	SUBQ(count, left)
	ADDQ(U8(kernel.BulkStep), at)
	JMP(LabelRef("step"))

	Label("done")
	MOVQ(left, field("left"))
	VZEROUPPER()
	RET()
}
