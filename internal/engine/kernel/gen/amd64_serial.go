package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// composeSerially composes the nodes one by one, two columns to a register.
// Along a chain the parent stays in those registers, so a node waits for one
// product and one sum only.
func composeSerially(t tileAddresses, tile reg.Register, wanted Mem) {
	lanes, chain, allFlags := GP64(), GP64(), element(t.columns, atFlags, tile, kernel.Lanes)
	MOVL(wanted, lanes.As32())
	// The first node's parent is in no register.
	BLSRL(lanes.As32(), chain.As32())
	ANDW(Mem{Base: t.table, Disp: atChain}, chain.As16())
	pairs := [3]vector{XMM(), XMM(), XMM()}
	for _, pair := range pairs {
		VXORPS(pair, pair, pair)
	}
	at := func(tile, lane reg.Register, column int) Mem {
		return Mem{Base: tile, Index: lane, Scale: 4, Disp: column * columnSize}
	}
	// The upper lanes repeat the first, so that they never hold a slow denormal of their own.
	loadPair := func(first Mem, pair vector) {
		VBROADCASTSS(first, pair)
		VINSERTPS(U8(1<<4), first.Offset(columnSize), pair, pair)
	}
	jumpIfZero(lanes, "serial_done")
	Label("node")
	lane := takeLowest(lanes)
	BTL(lane.As32(), chain.As32())
	JCS(LabelRef("multiply"))
	CMPL(Mem{Base: t.table, Disp: atUp, Index: lane, Scale: 4}, U8(0))
	JEQ(LabelRef("own_all"))
	parent := t.parentOf(lane)
	for i, pair := range pairs {
		loadPair(Mem{Base: parent, Disp: 2 * i * columnSize}, pair)
	}

	Label("multiply")
	var products [6]vector
	for column := range products {
		products[column] = XMM()
		VBROADCASTSS(at(t.local, lane, column), products[column])
		VMULPS(products[column], pairs[column%2], products[column])
	}
	VADDPS(products[colB], products[colA], pairs[0])
	VADDPS(products[colD], products[colC], pairs[1])
	VADDPS(products[colTY], products[colTX], products[colTX])
	VADDPS(pairs[2], products[colTX], pairs[2])
	flags := Mem{Base: allFlags, Index: lane, Scale: 1}
	TESTB(U8(kernel.OwnLinear), flags)
	JNE(LabelRef("own"))
	Label("store")
	for i, pair := range pairs {
		VMOVSS(pair, at(t.world, lane, 2*i))
		VEXTRACTPS(U8(1), pair, at(t.world, lane, 2*i+1))
	}
	jumpUnlessZero(lanes, "node")
	JMP(LabelRef("serial_done"))
	Label("own")
	TESTB(U8(kernel.OwnOffset), flags)
	JEQ(LabelRef("own_linear"))
	Label("own_all")
	loadPair(at(t.local, lane, colTX), pairs[2])
	Label("own_linear")
	loadPair(at(t.local, lane, colA), pairs[0])
	loadPair(at(t.local, lane, colC), pairs[1])
	JMP(LabelRef("store"))
	Label("serial_done")
}

// shiftSerially is composeSerially for nodes that inherit everything, and whose stored A, B, C and D are right.
func shiftSerially(t tileAddresses, wanted Mem) {
	// Each node waits for its parent's columns, which a tile that is only written would not.
	const ahead = 4 * matricesSize
	for column := range matrixColumns {
		PREFETCHT0(Mem{Base: t.world, Disp: ahead + column*columnSize})
		if column >= colTX {
			PREFETCHT0(Mem{Base: t.local, Disp: ahead + column*columnSize})
		}
	}
	lanes, chain, lane, parent := GP64(), GP64(), GP64(), GP64()
	MOVL(wanted, lanes.As32())
	jumpIfZero(lanes, "tile_done")
	BLSRL(lanes.As32(), chain.As32())
	ANDW(Mem{Base: t.table, Disp: atChain}, chain.As16())
	TZCNTL(lanes.As32(), lane.As32())
	offset := [2]vector{XMM(), XMM()}
	of := func(column int) Mem { return Mem{Base: parent, Disp: column * columnSize} }

	Label("shift_branch")
	MOVQ(t.parentOf(lane), parent)
	for row, v := range offset {
		VMOVSS(of(colTX+row), v)
	}
	Label("shift_node")
	var local [2]vector
	for axis := range local {
		local[axis] = XMM()
		VMOVSS(Mem{Base: t.local, Index: lane, Scale: 4, Disp: (colTX + axis) * columnSize}, local[axis])
	}
	for row, v := range offset {
		left, right := XMM(), XMM()
		VMULSS(of(colA+row), local[0], left)
		VMULSS(of(colC+row), local[1], right)
		VADDSS(right, left, left)
		VADDSS(v, left, v)
	}
	LEAQ(Mem{Base: t.world, Index: lane, Scale: 4}, parent)
	for row, v := range offset {
		VMOVSS(v, of(colTX+row))
	}
	BLSRL(lanes.As32(), lanes.As32())
	JZ(LabelRef("shifted"))
	TZCNTL(lanes.As32(), lane.As32())
	BTL(lane.As32(), chain.As32())
	JCS(LabelRef("shift_node"))
	JMP(LabelRef("shift_branch"))
	Label("shifted")
}
