package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

const (
	atWidth  = int(unsafe.Offsetof(kernel.Flat{}.Width))
	flatSize = int(unsafe.Sizeof(kernel.Flat{}))
)

// copyLanesAVX2 is the kernel's copyLanesGo for at least one array.
func copyLanesAVX2() {
	x := avx2
	TEXT("copyLanesAVX2", NOSPLIT, "func(arrays []byte, to, from, count int32)")
	array, left := Load(Param("arrays").Base(), GP64()), Load(Param("arrays").Len(), GP64())
	locate := func(name string) (tile, lane reg.GPVirtual) {
		tile, lane = GP64(), GP64()
		Load(Param(name), tile.As32())
		MOVL(tile.As32(), lane.As32())
		ANDL(I32(-kernel.Lanes), tile.As32())
		ANDL(U8(kernel.Lanes-1), lane.As32())
		return tile, lane
	}
	toTile, toLane := locate("to")
	fromTile, fromLane := locate("from")
	// eachPair emits a loop over the columns of all arrays, two at a time.
	eachPair := func(name string, body func(to, from reg.Register)) {
		Label(name + "_array")
		width := GP64()
		MOVQ(Mem{Base: array, Disp: atWidth}, width)
		first := func(tile reg.Register) reg.Register {
			at := GP64()
			MOVQ(width, at)
			IMULQ(tile, at)
			SHLQ(U8(2), at)
			ADDQ(Mem{Base: array}, at)
			return at
		}
		to, from := first(toTile), first(fromTile)
		Label(name + "_pair")
		body(to, from)
		SUBQ(I8(-2*columnSize), to)
		SUBQ(I8(-2*columnSize), from)
		SUBQ(U8(2), width)
		JNE(LabelRef(name + "_pair"))
		ADDQ(U8(flatSize), array)
		DECQ(left)
		JNE(LabelRef(name + "_array"))
	}

	count := GP64()
	Load(Param("count"), count.As32())
	CMPQ(count, U8(1))
	JNE(LabelRef("several"))
	eachPair("one", func(to, from reg.Register) {
		for column := range 2 {
			number := GP32()
			MOVL(Mem{Base: from, Index: fromLane, Scale: 4, Disp: column * columnSize}, number)
			MOVL(number, Mem{Base: to, Index: toLane, Scale: 4, Disp: column * columnSize})
		}
	})
	RET()

	Label("several")
	ramp, masks := GP64(), [2]vector{}
	LEAQ(zerosThenOnes(), ramp)
	SUBQ(toLane, fromLane)
	ADDQ(toLane, count)
	NEGQ(toLane)
	NEGQ(count)
	for part := range masks {
		from := func(lane reg.Register) Mem {
			return Mem{Base: ramp, Index: lane, Scale: 4, Disp: columnSize + 4*halfTile*part}
		}
		masks[part] = x.apply(VANDNPS, x.load(from(count)), from(toLane))
	}
	eachPair("several", func(to, from reg.Register) {
		for column := range 2 {
			// A masked load touches nothing outside the column. Masked stores are slow on AMD.
			moved := [2]vector{YMM(), YMM()}
			for part, mask := range masks {
				VMASKMOVPS(x.column(from, column, part).Idx(fromLane, 4), mask, moved[part])
			}
			for part, mask := range masks {
				at := x.column(to, column, part)
				VMOVUPS(x.apply(VORPS, moved[part], x.apply(VANDNPS, mask, at)), at)
			}
		}
	})
	VZEROUPPER()
	RET()
}
