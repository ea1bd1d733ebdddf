package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// The predicates of VPCMPD.
const (
	equal    = 0
	below    = 1
	notEqual = 4
	notBelow = 5
	above    = 6
)

// outlineAVX512 is kernel's outlineGo for all lanes at once.
func outlineAVX512() {
	x := avx512
	TEXT("outlineAVX512", NOSPLIT, "func(t, depths *byte) (shallowest, deepest int32)")
	table, depthsAt := Load(Param("t"), GP64()), Load(Param("depths"), GP64())
	depths, gaps := x.load(Mem{Base: depthsAt}), x.load(splatBits(slot.GapDepth))
	compare := func(a vector, predicate uint8, b Op, within ...Op) reg.Register {
		k := K()
		VPCMPD(append(append([]Op{U8(predicate), b, a}, within...), k)...)
		return k
	}
	// fromBefore and fromAfter move the lanes by some places, and fill up from another vector.
	fromBefore := func(v, fill vector, by int) vector {
		moved := ZMM()
		VALIGND(U8(kernel.Lanes-by), fill, v, moved)
		return moved
	}
	fromAfter := func(v, fill vector, by int) vector {
		moved := ZMM()
		VALIGND(U8(by), v, fill, moved)
		return moved
	}
	scan := func(v, fill vector, extreme func(...Op), move func(v, fill vector, by int) vector) vector {
		for by := 1; by < kernel.Lanes; by *= 2 {
			v = x.apply(extreme, v, move(v, fill, by))
		}
		return v
	}

	live := compare(depths, notEqual, gaps)
	leastSoFar, leastFromHere := scan(depths, gaps, VPMINSD, fromBefore), scan(depths, gaps, VPMINSD, fromAfter)
	leastBefore := fromBefore(leastSoFar, gaps, 1)
	inside, levels := compare(depths, above, leastBefore, live), ZMM()
	VPSUBD_Z(leastSoFar, depths, live, levels)
	KMOVW(live, Mem{Base: table, Disp: atLive})
	KMOVW(inside, Mem{Base: table, Disp: atInside})
	KMOVW(compare(depths, below, leastBefore), Mem{Base: table, Disp: atOuter})
	KMOVW(compare(depths, below, fromAfter(leastFromHere, gaps, 1)), Mem{Base: table, Disp: atSpine})

	Comment("A node's parent is the last lane before it that is less deep.")
	laneBits := byLane(func(lane int) uint32 { return 1 << lane })
	shallower := [2]vector{x.load(splatBits(0)), x.load(splatBits(0))}
	for lane := range kernel.Lanes - 1 {
		deeper := K()
		VPCMPD_BCST(U8(above), Mem{Base: depthsAt, Disp: 4 * lane}, depths, deeper)
		VPORD_BCST(laneBits.Offset(4*lane), shallower[lane%2], deeper, shallower[lane%2])
	}
	lastOf := func(lanes vector) vector {
		zeros := ZMM()
		VPLZCNTD(x.apply(VPANDD, lanes, byLane(func(lane int) uint32 { return 1<<lane - 1 })), zeros)
		return x.apply(VPXORD, zeros, splatBits(31))
	}
	ancestors, liveBits, allLive := lastOf(x.apply(VPORD, shallower[0], shallower[1])), GP32(), ZMM()
	KMOVW(live, liveBits)
	VPBROADCASTD(liveBits, allLive)
	KMOVW(compare(ancestors, equal, lastOf(allLive), inside), Mem{Base: table, Disp: atChain})

	Comment("Each step doubles the ancestors that a path holds.")
	paths := x.load(splatBits(^uint32(0)))
	VPORD(splatBits(^uint32(kernel.Lanes-1)), ancestors, inside, paths)
	for known := 1; known < kernel.MaxLevels-1; known *= 2 {
		further := x.shiftLeft(x.apply(VPERMD, ancestors, paths), 4*known)
		VPORD(x.apply(VPANDD, paths, splatBits(1<<(4*known)-1)), further, compare(levels, notBelow, splatBits(uint32(known))), paths)
		ancestors = x.apply(VPERMD, ancestors, ancestors)
	}
	VMOVUPS(paths, Mem{Base: table, Disp: atUp})

	for i, v := range []vector{leastFromHere, scan(levels, levels, VPMAXSD, fromAfter)} {
		first, result := XMM(), GP32()
		VEXTRACTI32X4(U8(0), v, first)
		VMOVD(first, result)
		Store(result, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}
