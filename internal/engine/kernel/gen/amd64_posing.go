package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/posing"
)

const rowSize = int(unsafe.Sizeof(posing.Row{}))

// generatePosing writes the assembly of package posing, whose Go loops say what each computes.
func generatePosing(path string) error {
	ConstraintExpr("!purego")
	for _, function := range []func(){
		sampleAVX2, mixAVX2, addScaledAVX2, transposeAVX2,
		localsAVX2, composeBonesAVX2, compensateAVX2, placeUnscaledAVX2, faceAVX2, lookAVX2, reachAVX2,
		spreadAVX2, aliveAVX2, writeAVX2, boxAVX2,
	} {
		function()
		VZEROUPPER()
		RET()
	}
	return writeAMD64(path)
}

func broadcast(from Op) vector {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func baseOf(slice string) reg.Register { return Load(Param(slice).Base(), GP64()) }

// pointerAt loads a pointer, and returns what it points to.
func pointerAt(field Mem) Mem {
	p := GP64()
	MOVQ(field, p)
	return Mem{Base: p}
}

// eachVector emits a loop over the numbers of a slice, eight at a time.
func eachVector(slice string, body func(at func(base reg.Register) Mem)) {
	i, count := GP64(), Load(Param(slice).Len(), GP64())
	XORQ(i, i)
	JMP(LabelRef("more"))
	Label("vector")
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 4} })
	ADDQ(U8(posing.Lanes), i)
	Label("more")
	CMPQ(i, count)
	JLT(LabelRef("vector"))
}

func sampleAVX2() {
	TEXT("sampleAVX2", NOSPLIT, "func(pose, segment []float32, progress float32)")
	pose, start, change := baseOf("pose"), baseOf("segment"), GP64()
	LEAQ(Mem{Base: start, Index: Load(Param("pose").Len(), GP64()), Scale: 4}, change)
	progress := broadcast(NewParamAddr("progress", 48))
	eachVector("pose", func(at func(reg.Register) Mem) {
		VMOVUPS(avx2.add(avx2.mul(progress, at(change)), at(start)), at(pose))
	})
}

func mixAVX2() {
	TEXT("mixAVX2", NOSPLIT, "func(pose, toward []float32, blend *byte)")
	x, field := avx2, fieldsOf[posing.Blend](Load(Param("blend"), GP64()))
	pose, toward, weight := baseOf("pose"), baseOf("toward"), broadcast(field("Weight"))
	tracked, mask, period := pointerAt(field("Tracked")).Base, pointerAt(field("Mask")).Base, pointerAt(field("Period")).Base
	perRadian, rounder := x.load(splat(posing.TurnsPerRadian)), x.load(splat(trig.Rounder))
	eachVector("pose", func(at func(reg.Register) Mem) {
		from := x.load(at(pose))
		way := x.sub(x.load(at(toward)), from)
		way = x.sub(way, x.mul(x.sub(x.add(x.mul(way, perRadian), rounder), rounder), at(period)))
		VMOVUPS(x.add(from, x.mul(way, x.mul(x.mul(x.load(at(tracked)), at(mask)), weight))), at(pose))
	})
}

func addScaledAVX2() {
	TEXT("addScaledAVX2", NOSPLIT, "func(sum, values []float32, weight float32)")
	sum, values, weight := baseOf("sum"), baseOf("values"), broadcast(NewParamAddr("weight", 48))
	eachVector("values", func(at func(reg.Register) Mem) {
		VMOVUPS(avx2.add(avx2.mul(weight, at(values)), at(sum)), at(sum))
	})
}

// transposeHalves transposes four vectors within each of their halves.
func transposeHalves(v [4]vector) (columns [4]vector) {
	for i, unpack := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
		low, high := avx2.apply(unpack, v[0], v[1]), avx2.apply(unpack, v[2], v[3])
		columns[2*i], columns[2*i+1] = avx2.apply(VUNPCKLPD, low, high), avx2.apply(VUNPCKHPD, low, high)
	}
	return columns
}

func transposeAVX2() {
	TEXT("transposeAVX2", NOSPLIT, "func(rows [][8]float32, poses []float32, stride int)")
	rows, left, stride := baseOf("rows"), Load(Param("rows").Len(), GP64()), Load(Param("stride"), GP64())
	low, high, three := baseOf("poses"), GP64(), GP64()
	SHLQ(U8(2), stride)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, three)
	LEAQ(Mem{Base: low, Index: stride, Scale: 4}, high)
	JMP(LabelRef("more"))

	Label("channels")
	var figures [4]vector
	for i := range figures {
		figures[i] = YMM()
		VMOVUPS(fourApart(low, stride, three)[i], figures[i].AsX())
		VINSERTF128(U8(1), fourApart(high, stride, three)[i], figures[i], figures[i])
	}
	for i, row := range transposeHalves(figures) {
		VMOVUPS(row, Mem{Base: rows, Disp: i * rowSize})
	}
	ADDQ(U8(16), low)
	ADDQ(U8(16), high)
	ADDQ(U32(4*rowSize), rows)
	Label("more")
	SUBQ(U8(4), left)
	JGE(LabelRef("channels"))
}

// boxAVX2 needs four points or more. It begins with the last four, which the loop may then leave out.
func boxAVX2() {
	const unordered, perVector = 0x03, posing.Lanes / 2
	TEXT("boxAVX2", NOSPLIT, "func(box *byte, points []uint64) (ordered bool)")
	x, points, left := avx2, baseOf("points"), Load(Param("points").Len(), GP64())
	last := Mem{Base: points, Index: left, Scale: 8, Disp: -rowSize}
	least, most := x.load(last), x.load(last)
	spoiled := x.compare(least, unordered, least)
	JMP(LabelRef("more"))
	Label("points")
	next := x.load(Mem{Base: points})
	VMINPS(next, least, least)
	VMAXPS(next, most, most)
	VORPS(x.compare(next, unordered, next), spoiled, spoiled)
	ADDQ(U8(rowSize), points)
	Label("more")
	SUBQ(U8(perVector), left)
	JGT(LabelRef("points"))

	box := Load(Param("box"), GP64())
	for i, extreme := range []func(...Op){VMINPS, VMAXPS} {
		v, pairs, other := []vector{least, most}[i], XMM(), XMM()
		VEXTRACTF128(U8(1), v, pairs)
		extreme(v.AsX(), pairs, pairs)
		VUNPCKHPD(pairs, pairs, other)
		extreme(other, pairs, pairs)
		VMOVQ(pairs, Mem{Base: box, Disp: 8 * i})
	}
	ordered := GP8()
	VTESTPS(spoiled, spoiled)
	SETEQ(ordered)
	Store(ordered, Return("ordered"))
}
