package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// bound is kernel.WorldBox for every lane of the spans.
func (x isa) bound() {
	TEXT("bound"+x.name, NOSPLIT, "func(c *byte, spans []byte)")
	columns := Load(Param("c"), GP64())
	eachTile(func(tile reg.Register) {
		taken, world := element(columns, atTaken, tile, 2), element(columns, atWorld, tile, matricesSize)
		from, to := element(columns, atLocalBoxes, tile, quadSize), element(columns, atWorldBoxes, tile, quadSize)
		flags := element(columns, atFlags, tile, kernel.Lanes)
		for part := range x.parts() {
			zero := x.load(splat(0))
			span := func(column, axis int) (least, most vector) {
				k := x.load(x.column(world, column, part))
				lo, hi := x.mul(k, x.column(from, colMinX+axis, part)), x.mul(k, x.column(from, colMaxX+axis, part))
				negative := x.compare(k, less, zero)
				return x.choose(negative, hi, lo), x.choose(negative, lo, hi)
			}
			shown := x.shownLanes(taken, flags, part)
			var box [4]vector
			for row := range 2 {
				lo0, hi0 := span(colA+row, 0)
				lo1, hi1 := span(colC+row, 1)
				offset := x.column(world, colTX+row, part)
				box[colMinX+row] = x.add(x.add(x.add(lo0, lo1), offset), zero)
				box[colMaxX+row] = x.add(x.add(x.add(hi0, hi1), offset), zero)
				shown = x.both(shown, x.compare(box[colMinX+row], lessOrEqual, box[colMaxX+row]))
			}
			for column, value := range box {
				nothing := splat(float32(math.Inf(colMinY - column)))
				VMOVUPS(x.choose(shown, value, x.load(nothing)), x.column(to, column, part))
			}
		}
	})
	RET()
}

// shownLanes returns the mask of a part's live lanes that are not concealed.
func (x isa) shownLanes(taken, flags reg.Register, part int) reg.Register {
	live := x.vector()
	VPBROADCASTW(Mem{Base: taken}, live)
	live = x.apply(VPSLLVD, live, byLane(func(lane int) uint32 { return uint32(31 - lane - part*x.lanes) }))
	return x.signMask(x.apply(VANDNPS, x.flagBit(flags, part, kernel.Concealed), live))
}

func encloseAVX2() {
	x := avx2
	TEXT("encloseAVX2", NOSPLIT, "func(outer, inner, spans []byte)")
	outer, inner := Load(Param("outer").Base(), GP64()), Load(Param("inner").Base(), GP64())
	eachTile(func(tile reg.Register) {
		from, to, lane := GP64(), GP64(), GP64()
		IMUL3Q(U32(quadSize), tile, from)
		ADDQ(inner, from)
		MOVQ(tile, to)
		SHRQ(U8(4), to)
		IMUL3Q(U32(quadSize), to, to)
		ADDQ(outer, to)
		MOVQ(tile, lane)
		ANDQ(U8(kernel.Lanes-1), lane)
		for i, extreme := range []func(...Op){VMINPS, VMAXPS} {
			fold := func(column int) vector {
				return x.apply(extreme, x.load(x.column(from, column, 0)), x.column(from, column, 1))
			}
			// Interleaved, x and y are folded together: 16 numbers, then 8, 4 and 2.
			xs, ys := fold(2*i), fold(2*i+1)
			both, half := x.apply(extreme, x.apply(VUNPCKLPS, xs, ys), x.apply(VUNPCKHPS, xs, ys)), XMM()
			VEXTRACTF128(U8(1), both, half)
			extreme(both.AsX(), half, half)
			pair := XMM()
			VMOVHLPS(half, half, pair)
			extreme(half, pair, pair)
			at := Mem{Base: to, Index: lane, Scale: 4, Disp: 2 * i * columnSize}
			VMOVSS(pair, at)
			VEXTRACTPS(U8(1), pair, at.Offset(columnSize))
		}
	})
	RET()
}

func broadcastRect(rect reg.Register) (r [4]vector) {
	for i := range r {
		r[i] = YMM()
		VBROADCASTSS(Mem{Base: rect, Disp: 4 * i}, r[i])
	}
	return r
}

// overlapping returns the mask of a tile's boxes that share a point with r.
func overlapping(boxes reg.Register, r [4]vector) reg.GPVirtual {
	x := avx2
	masks := [2]reg.GPVirtual{GP64(), GP64()}
	for part, mask := range masks {
		box := func(column int) Mem { return x.column(boxes, column, part) }
		hit := x.compare(x.load(box(colMinX)), lessOrEqual, box(colMaxX))
		for axis := range 2 {
			hit = x.both(hit, x.compare(r[colMaxX+axis], greaterOrEqual, box(colMinX+axis)))
			hit = x.both(hit, x.compare(r[colMinX+axis], lessOrEqual, box(colMaxX+axis)))
		}
		VMOVMSKPS(hit, mask.As32())
	}
	SHLL(U8(x.lanes), masks[1].As32())
	ORL(masks[1].As32(), masks[0].As32())
	return masks[0]
}

func overlapAVX2() {
	TEXT("overlapAVX2", NOSPLIT, "func(t, r *byte) uint16")
	mask := overlapping(Load(Param("t"), GP64()), broadcastRect(Load(Param("r"), GP64())))
	VZEROUPPER()
	Store(mask.As16(), ReturnIndex(0))
	RET()
}

// listDrawnAVX2 is kernel.Kernel.listDrawnSingly for at least one tile.
func listDrawnAVX2() {
	TEXT("listDrawnAVX2", NOSPLIT, "func(dst []byte, job *byte, tiles uint32) int")
	field, dst, tiles := fieldsOf[kernel.CullJob](Load(Param("job"), GP64())), Load(Param("dst").Base(), GP64()), Load(Param("tiles"), GP32())
	region, n := GP64(), GP64()
	MOVQ(field("Region"), region)
	r := broadcastRect(region)
	XORL(n.As32(), n.As32())

	Label("tile")
	tile, boxes, flags, detached, bytes := GP64(), GP64(), GP64(), GP32(), XMM()
	TZCNTL(tiles, tile.As32())
	IMUL3Q(U32(quadSize), tile, boxes)
	ADDQ(field("Boxes"), boxes)
	IMUL3Q(U8(kernel.Lanes), tile, flags)
	ADDQ(field("Flags"), flags)
	lanes := overlapping(boxes, r).As32()
	// Detached is the top bit of a byte.
	VMOVDQU(Mem{Base: flags}, bytes)
	VPMOVMSKB(bytes, detached)
	ADDL(field("First"), tile.As32())
	ANDNL(lanes, detached, lanes)
	MOVL(tile.As32(), Mem{Base: dst, Index: n, Scale: uint8(runSize)})
	MOVL(lanes, Mem{Base: dst, Index: n, Scale: uint8(runSize), Disp: atRunLanes})
	CMPL(lanes, U8(1))
	SBBQ(I8(-1), n)
	BLSRL(tiles, tiles)
	JNZ(LabelRef("tile"))
	VZEROUPPER()
	Store(n, ReturnIndex(0))
	RET()
}
