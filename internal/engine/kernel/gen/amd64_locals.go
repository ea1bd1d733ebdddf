package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/posing"
)

const (
	partSize    = int(unsafe.Sizeof(posing.Matrices{}))
	partColumns = partSize / rowSize
)

func spreadAVX2() {
	TEXT("spreadAVX2", NOSPLIT, "func(columns []float32, parts []byte)")
	columns, parts, left := baseOf("columns"), baseOf("parts"), Load(Param("parts").Len(), GP64())
	column, figure, three := GP64(), GP64(), GP64()
	IMUL3Q(U32(4), left, column)
	IMUL3Q(U32(partColumns), column, figure)
	IMUL3Q(U32(3), figure, three)
	JMP(LabelRef("more"))

	Label("parts")
	for half := range 2 {
		to := GP64()
		if MOVQ(columns, to); half == 1 {
			LEAQ(Mem{Base: to, Index: figure, Scale: 4}, to)
		}
		for number := range partColumns {
			var rows [4]vector
			for i := range rows {
				from := Mem{Base: parts, Disp: i*partSize + number*rowSize + half*rowSize/2}
				rows[i] = YMM()
				VBROADCASTF128(from, rows[i])
				VINSERTF128(U8(1), from.Offset(4*partSize), rows[i], rows[i])
			}
			for i, v := range transposeHalves(rows) {
				VMOVUPS(v, fourApart(to, figure, three)[i])
			}
			ADDQ(column, to)
		}
	}
	ADDQ(U8(rowSize), columns)
	ADDQ(U32(posing.Lanes*partSize), parts)
	Label("more")
	SUBQ(U8(posing.Lanes), left)
	JGE(LabelRef("parts"))
}

// fourApart returns four addresses that are a stride apart, given three times that too.
func fourApart(base, stride, three reg.Register) [4]Mem {
	return [4]Mem{{Base: base}, {Base: base, Index: stride, Scale: 1}, {Base: base, Index: stride, Scale: 2}, {Base: base, Index: three, Scale: 1}}
}

// evenOrOdd returns the first or the second numbers of eight pairs, for inOrder to sort.
func evenOrOdd(pairs Mem, odd bool) vector {
	choice, v := uint8(0b10001000), avx2.load(pairs)
	if odd {
		choice = 0b11011101
	}
	VSHUFPS(U8(choice), pairs.Offset(rowSize), v, v)
	return v
}

func inOrder(shuffled vector) vector {
	v := YMM()
	VPERMPD(U8(0b11011000), shuffled, v)
	return v
}

func laneNumbers() Mem { return byLane(func(lane int) uint32 { return uint32(lane) }) }

func broadcastNumber(from reg.Register) vector {
	v := YMM()
	VMOVD(from, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func aliveAVX2() {
	TEXT("aliveAVX2", NOSPLIT, "func(handles []uint64, generations []uint32) bool")
	x, handles, left := avx2, baseOf("handles"), Load(Param("handles").Len(), GP64()).(reg.GPVirtual)
	generations, ids, first, alive := baseOf("generations"), Load(Param("generations").Len(), GP64()).(reg.GPVirtual), GP64(), GP8()
	limit, wanted, lanes := broadcastNumber(ids.As32()), broadcastNumber(left.As32()), x.load(laneNumbers())
	SUBQ(U8(posing.Lanes), ids)
	MOVB(U8(0), alive)

	Label("handles")
	id, used, found := inOrder(evenOrOdd(Mem{Base: handles}, false)), x.apply(VPCMPGTD, wanted, lanes), YMM()
	Comment("Nodes that were added in order have neighbouring IDs, and need no gather.")
	VTESTPS(used, x.apply(VPCMPEQD, id, x.apply(VPADDD, broadcast(Mem{Base: handles}), lanes)))
	JCC(LabelRef("gather"))
	MOVL(Mem{Base: handles}, first.As32())
	CMPQ(first, ids)
	JGT(LabelRef("gather"))
	VMOVUPS(Mem{Base: generations, Index: first, Scale: 4}, found)
	JMP(LabelRef("check"))
	Label("gather")
	VTESTPS(used, x.apply(VPCMPGTD, limit, id))
	JCC(LabelRef("done"))
	VXORPS(found, found, found)
	VPGATHERDD(x.apply(VORPS, used, used), Mem{Base: generations, Index: id, Scale: 4}, found)
	Label("check")
	VTESTPS(used, x.apply(VPCMPEQD, found, inOrder(evenOrOdd(Mem{Base: handles}, true))))
	JCC(LabelRef("done"))
	VPSUBD(splatBits(posing.Lanes), wanted, wanted)
	ADDQ(U8(2*rowSize), handles)
	SUBQ(U8(posing.Lanes), left)
	JGT(LabelRef("handles"))
	MOVB(U8(1), alive)
	Label("done")
	Store(alive, ReturnIndex(0))
}

// writeAVX2 takes half a tile at a time. Where it stores does not wait for what it loads.
func writeAVX2() {
	x, table := avx2, spreads()
	field := oneJob[posing.Writing]("writeAVX2")
	columns, handles, source, stride := pointerAt(field("Columns")).Base, pointerAt(field("handles")).Base, pointerAt(field("source")).Base, pointerAt(field("stride")).Base
	at, left, count, bad, scratch := GP64(), GP64(), GP64(), GP64(), GP64()
	MOVQ(field("left"), left)
	SHLQ(U8(2), stride)
	MOVL(field("From"), at.As32())
	ANDQ(I8(-posing.Lanes), at)
	from, end, lanes := broadcast(field("From")), broadcast(field("End")), x.load(laneNumbers())
	slots := x.apply(VPADDD, broadcastNumber(at.As32()), lanes)

	Label("half")
	ids, flags, spread := x.load(Mem{Base: element(columns, atIDs, at, 4)}), YMM(), YMM()
	taken := x.apply(VANDNPS, x.apply(VPCMPGTD, from, slots), x.apply(VANDPS, x.apply(VPCMPGTD, end, slots), x.apply(VPCMPGTD, ids, splatBits(0))))
	VMOVMSKPS(taken, count.As32())
	LEAQ(table, scratch)
	VPMOVZXBD(Mem{Base: scratch, Index: count, Scale: 8}, spread)
	POPCNTL(count.As32(), count.As32())
	VPMOVZXBD(Mem{Base: element(columns, atFlags, at, 1)}, flags)
	expected := x.apply(VPERMD, spread, inOrder(evenOrOdd(Mem{Base: handles}, false)))
	good := x.apply(VANDPS, x.apply(VPCMPEQD, ids, expected), x.apply(VPCMPGTD, broadcastNumber(left.As32()), spread))
	VMOVMSKPS(x.apply(VANDNPS, x.apply(VANDNPS, x.shiftLeft(flags, toSignBit(kernel.Posed)), good), taken), bad.As32())
	TESTL(bad.As32(), bad.As32())
	JEQ(LabelRef("write"))
	TZCNTL(bad.As32(), count.As32())
	VANDPS(x.apply(VPCMPGTD, broadcastNumber(count.As32()), lanes), taken, taken)
	VMOVMSKPS(taken, count.As32())
	POPCNTL(count.As32(), count.As32())

	Label("write")
	MOVQ(at, scratch)
	SHRQ(U8(4), scratch)
	target := element(columns, atLocal, scratch, matricesSize)
	MOVQ(at, scratch)
	ANDQ(U8(kernel.Lanes-1), scratch)
	LEAQ(Mem{Base: target, Index: scratch, Scale: 4}, target)
	MOVQ(source, scratch)
	for column := range partColumns {
		x.storeWhere(taken, x.apply(VPERMPS, spread, Mem{Base: scratch}), Mem{Base: target, Disp: column * columnSize})
		ADDQ(stride, scratch)
	}
	LEAQ(Mem{Base: handles, Index: count, Scale: 8}, handles)
	LEAQ(Mem{Base: source, Index: count, Scale: 4}, source)
	SUBQ(count, left)
	JEQ(LabelRef("done"))
	TESTL(bad.As32(), bad.As32())
	JNE(LabelRef("done"))
	VPADDD(splatBits(posing.Lanes), slots, slots)
	ADDQ(U8(posing.Lanes), at)
	CMPL(at.As32(), field("End"))
	JLT(LabelRef("half"))
	Label("done")
	MOVQ(left, field("left"))
}
