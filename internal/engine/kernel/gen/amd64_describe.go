package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// inBytes applies an instruction to vectors that have a byte for each lane of a tile.
func inBytes(instruction func(...Op), a vector, b Op) vector {
	v := XMM()
	instruction(b, a, v)
	return v
}

func variadic(instruction func(a, b, c Op)) func(...Op) {
	return func(operands ...Op) { instruction(operands[0], operands[1], operands[2]) }
}

// The ways to move bytes toward later lanes and earlier ones, in a tile or in each half.
func later(v vector, by int) vector         { return inBytes(variadic(VPSLLDQ), v, U8(by)) }
func earlier(v vector, by int) vector       { return inBytes(variadic(VPSRLDQ), v, U8(by)) }
func laterInHalf(v vector, by int) vector   { return inBytes(VPSLLQ, v, U8(8*by)) }
func earlierInHalf(v vector, by int) vector { return inBytes(VPSRLQ, v, U8(8*by)) }

// runningMax returns the greatest byte up to each of so many lanes.
func runningMax(v vector, move func(vector, int) vector, lanes int) vector {
	for by := 1; by < lanes; by *= 2 {
		v = inBytes(VPMAXUB, v, move(v, by))
	}
	return v
}

func maskOf(v vector) reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(v, mask.As32())
	return mask
}

// outlineAVX2 is the kernel's outlineInGo for all lanes at once, with a byte for each.
func outlineAVX2() {
	TEXT("outlineAVX2", NOSPLIT, "func(t, ids, depths, links *byte) (shallowest, deepest int32)")
	table := Load(Param("t"), GP64())
	heights, gaps := heightsOf(Load(Param("depths"), GP64()))
	storeInverse := func(v vector, field int) reg.GPVirtual {
		mask := maskOf(v)
		XORL(U32(1<<kernel.Lanes-1), mask.As32())
		MOVW(mask.As16(), Mem{Base: table, Disp: field})
		return mask
	}
	storeInverse(gaps, atLive)
	highest, highestInHalf := runningMax(heights, later, kernel.Lanes), runningMax(heights, laterInHalf, halfTile)
	outer := storeInverse(inBytes(VPCMPEQB, highest, later(highest, 1)), atOuter)
	storeInverse(inBytes(VPCMPEQB, highestInHalf, laterInHalf(highestInHalf, 1)), atHeads)
	highestAhead := runningMax(heights, earlier, kernel.Lanes)
	storeInverse(inBytes(VPCMPEQB, highestAhead, earlier(highestAhead, 1)), atSpine)
	notInside := inBytes(VORPS, gaps, inBytes(VPCMPEQB, highest, heights))
	storeInverse(notInside, atInside)

	levelsBelow := func(top vector) vector { return inBytes(VANDNPS, gaps, inBytes(VPSUBB, top, heights)) }
	levels, word := runningMax(levelsBelow(highestInHalf), earlierInHalf, halfTile), GP32()
	levels = inBytes(VPSHUFB, inBytes(VPADDB, levels, everyLane(1)), bytesOf(func(i int) int { return []int{0, halfTile, -1}[min(i, 2)] }))
	VMOVD(levels, Mem{Base: table, Disp: atLevels})
	VPEXTRB(U8(0), runningMax(levelsBelow(highest), earlier, kernel.Lanes), word)
	Store(word, ReturnIndex(1))

	parents := inBytes(VORPS, parentsOf(heights), inBytes(VANDPS, notInside, everyLane(noAncestor)))
	nodeBefore := later(runningMax(inBytes(VANDNPS, gaps, bytesOf(func(i int) int { return i })), later, kernel.Lanes), 1)
	MOVW(maskOf(inBytes(VPCMPEQB, parents, nodeBefore)).As16(), Mem{Base: table, Disp: atChain})

	paths, named := pathsOf(parents), nameOuterParents(outer)
	for part := range avx2.parts() {
		top := YMM()
		VPMOVSXBD(earlier(notInside, part*halfTile), top)
		VMOVUPS(avx2.choose(top, named[part], paths[part]), Mem{Base: table, Disp: atUp + 4*halfTile*part})
	}
	VZEROUPPER()
	RET()

	Label("give_up")
	MOVL(U32(1<<32-1), word)
	Store(word, ReturnIndex(1))
	VZEROUPPER()
	RET()
}

// heightsOf returns 255 for a tile's shallowest nodes, one less for each level below, and 0
// for a gap. It stores the least depth as the first result, and gives up if a byte is too small.
func heightsOf(depths reg.Register) (heights, gaps vector) {
	var quarters [4]vector
	for i := range quarters {
		quarters[i] = XMM()
		VMOVDQU(Mem{Base: depths, Disp: 16 * i}, quarters[i])
	}
	least := inBytes(VPMINSD, inBytes(VPMINSD, quarters[0], quarters[1]), inBytes(VPMINSD, quarters[2], quarters[3]))
	for _, swap := range []int{0b01001110, 0b10110001} {
		least = inBytes(VPMINSD, least, inBytes(VPSHUFD, least, U8(swap)))
	}
	word := GP32()
	VMOVD(least, word)
	Store(word, ReturnIndex(0))
	narrow := func(toBytes, instruction func(...Op), with Op) vector {
		pair := func(i int) vector {
			return inBytes(VPACKSSDW, inBytes(instruction, quarters[i], with), inBytes(instruction, quarters[i+1], with))
		}
		return inBytes(toBytes, pair(0), pair(2))
	}
	heights, gaps = inBytes(VXORPS, narrow(VPACKUSWB, VPSUBD, least), everyLane(0xff)), narrow(VPACKSSWB, VPCMPEQD, splatBits(slot.GapDepth))
	CMPL(maskOf(gaps).As32(), maskOf(inBytes(VPCMPEQB, heights, everyLane(0))).As32())
	JNE(LabelRef("give_up"))
	return heights, gaps
}

// parentsOf returns the last lane before each that is higher, or 0. Each half of a
// register looks back by another distance.
func parentsOf(heights vector) vector {
	x, both := avx2, YMM()
	VPXOR(everyLane(0x80), heights, both.AsX())
	VINSERTI128(U8(1), both.AsX(), both, both)
	var parents vector
	for by := 1; by < kernel.Lanes; by += 2 {
		lanes := x.load(bytesOf(func(i int) int { return max(i%kernel.Lanes-by-i/kernel.Lanes, 0) }))
		higher := x.apply(VANDPS, x.apply(VPCMPGTB, x.apply(VPSHUFB, both, lanes), both), lanes)
		if parents != nil {
			higher = x.apply(VPMAXUB, parents, higher)
		}
		parents = higher
	}
	upper := XMM()
	VEXTRACTI128(U8(1), parents, upper)
	return inBytes(VPMAXUB, upper, parents.AsX())
}

// pathsOf returns each lane's eight nearest ancestors, four bits each, for both halves of a tile.
func pathsOf(parents vector) (paths [2]vector) {
	lookUp := func(table, lanes vector) vector { return inBytes(VPSHUFB, table, lanes) }
	pack := func(low, high vector) vector { return inBytes(VORPS, low, inBytes(VPSLLW, high, U8(4))) }
	oneUp := inBytes(VORPS, parents, bytesOf(func(i int) int { return i / noAncestor * noAncestor }))
	twoUp, ancestors := lookUp(oneUp, oneUp), lookUp(oneUp, parents)
	pairs, bytes := pack(oneUp, twoUp), [4]vector{pack(parents, ancestors)}
	for i := 1; i < len(bytes); i++ {
		if i > 1 {
			ancestors = lookUp(twoUp, ancestors)
		}
		bytes[i] = lookUp(pairs, ancestors)
	}
	for part, interleave := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
		low, high := inBytes(interleave, bytes[0], bytes[1]), inBytes(interleave, bytes[2], bytes[3])
		paths[part] = YMM()
		VPUNPCKLWD(high, low, paths[part].AsX())
		VINSERTI128(U8(1), inBytes(VPUNPCKHWD, low, high), paths[part], paths[part])
	}
	return paths
}

// nameOuterParents returns, for each lane, the ID of the parent of the last outer lane up to it.
func nameOuterParents(outer reg.GPVirtual) (named [2]vector) {
	ids, links, ramp := Load(Param("ids"), GP64()), Load(Param("links"), GP64()), GP64()
	LEAQ(zerosThenOnes(), ramp)
	named = [2]vector{avx2.load(splatBits(0)), avx2.load(splatBits(0))}
	Label("outer")
	lane, id, parent := takeLowest(outer), GP64(), YMM()
	MOVL(Mem{Base: ids, Index: lane, Scale: 4}, id.As32())
	IMUL3Q(U8(unsafe.Sizeof(slot.Links{})), id, id)
	VBROADCASTSS(Mem{Base: links, Index: id, Scale: 1, Disp: int(unsafe.Offsetof(slot.Links{}.Parent))}, parent)
	NEGQ(lane)
	for part, v := range named {
		VBLENDVPS(avx2.load(Mem{Base: ramp, Index: lane, Scale: 4, Disp: columnSize + 4*halfTile*part}), parent, v, v)
	}
	jumpUnlessZero(outer, "outer")
	return named
}
