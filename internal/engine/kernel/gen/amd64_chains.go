package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

func composeTwinsAVX512() {
	TEXT("composeTwinsAVX512", 0, "func(c *byte, spans []byte, distance int)")
	columns := Load(Param("c"), GP64())
	eachTile(func(tile reg.Register) {
		twin := Load(Param("distance"), GP64())
		ADDQ(tile, twin)
		second := addressesOf(columns, twin)
		avx512.prepareLocals(second, twin, "twin_")
		first := addressesOf(columns, tile)
		avx512.prepareLocals(first, tile, "")
		composeChains(first, second)
		Label("tile_done")
	})
	RET()
}

const halfTile = kernel.Lanes / 2

// chain composes a deep tile node by node, half a tile at a time. The two rows of the
// matrices lie side by side in three registers. Each node multiplies its own lane and
// all after it, so those hold its world as their parent, and the lanes before it keep
// their results: along a chain nothing is moved or stored.
type chain struct {
	tileAddresses
	name     string
	pairs    [3]vector
	fromLane *[halfTile]reg.Register
}

// composeChains composes independent tiles in step, and jumps to tile_done.
func composeChains(tiles ...tileAddresses) {
	var fromLane [halfTile]reg.Register
	for lane := 1; lane < halfTile; lane++ {
		fromLane[lane] = K()
		KMOVW(byLane(func(i int) uint32 { return 0xff << i & 0xff * 0x101 }).Offset(4*lane), fromLane[lane])
	}
	var chains []chain
	for i, t := range tiles {
		c := chain{t, fmt.Sprint("chain", i), [3]vector{ZMM(), ZMM(), ZMM()}, &fromLane}
		for _, pair := range c.pairs {
			VXORPS(pair, pair, pair)
		}
		chains = append(chains, c)
	}
	for lane := range kernel.Lanes {
		for _, c := range chains {
			c.node(lane)
		}
	}
	JMP(LabelRef("tile_done"))
	for lane := range kernel.Lanes {
		for _, c := range chains {
			c.restart(lane)
		}
	}
}

func (c chain) label(name string, lane int) string { return fmt.Sprint(c.name, "_", name, lane) }

// into ends the operands of an instruction that writes the lanes from one on.
func (c chain) into(lane int, to vector, sources ...Op) []Op {
	if lane%halfTile > 0 {
		sources = append(sources, c.fromLane[lane%halfTile])
	}
	return append(sources, to)
}

// storeHalf stores the half of the tile that holds a lane.
func (c chain) storeHalf(lane int) {
	for i, pair := range c.pairs {
		VMOVUPS(pair.AsY(), avx2.column(c.world, 2*i, lane/halfTile))
		VEXTRACTF32X8(U8(1), pair, avx2.column(c.world, 2*i+1, lane/halfTile))
	}
}

func (c chain) node(lane int) {
	x, pairs := avx512, c.pairs
	TESTB(U8(1<<(lane%8)), Mem{Base: c.table, Disp: atChain + lane/8})
	JEQ(LabelRef(c.label("restart", lane)))
	Label(c.label("multiply", lane))
	var products matrix
	for column := range products {
		products[column] = ZMM()
		VMULPS_BCST(x.column(c.local, column, 0).Offset(4*lane), pairs[column%2], products[column])
	}
	VADDPS(c.into(lane, pairs[0], products[colB], products[colA])...)
	VADDPS(c.into(lane, pairs[1], products[colD], products[colC])...)
	VADDPS(c.into(lane, pairs[2], pairs[2], x.add(products[colTX], products[colTY]))...)
	Label(c.label("next", lane))
	if lane < matrixColumns {
		const tilesAhead = 4
		PREFETCHT0(x.column(c.local, lane, 0).Offset(tilesAhead * matricesSize))
		PREFETCHT0(x.column(c.world, lane, 0).Offset(tilesAhead * matricesSize))
	}
	if lane%halfTile == halfTile-1 {
		c.storeHalf(lane)
	}
	if lane == halfTile-1 {
		lastLane := x.load(byLane(func(i int) uint32 { return uint32(i | (halfTile - 1)) }))
		for _, pair := range pairs {
			VPERMPS(pair, lastLane, pair)
		}
	}
}

// restart deals with a gap, and with a node whose parent is not the node before.
func (c chain) restart(lane int) {
	Label(c.label("restart", lane))
	TESTB(U8(1<<(lane%8)), Mem{Base: c.table, Disp: atLive + lane/8})
	JEQ(LabelRef(c.label("next", lane)))
	parent := GP64()
	MOVL(Mem{Base: c.table, Disp: atUp + 4*lane}, parent.As32())
	if lane > 0 {
		TESTB(U8(1<<(lane%8)), Mem{Base: c.table, Disp: atInside + lane/8})
		JEQ(LabelRef(c.label("outside", lane)))
		ANDL(U8(kernel.Lanes-1), parent.As32())
		if lane >= halfTile {
			CMPL(parent.As32(), U8(halfTile))
			JCC(LabelRef(c.label("same_half", lane)))
			LEAQ(Mem{Base: c.world, Index: parent, Scale: 4}, parent)
			JMP(LabelRef(c.label("load", lane)))
			Label(c.label("same_half", lane))
			SUBL(U8(halfTile), parent.As32())
		}
		// Storing the half to load the parent would show its unfinished lanes to a twin.
		from := ZMM()
		VPBROADCASTD(parent.As32(), from)
		VPORD(byLane(func(i int) uint32 { return uint32(i & halfTile) }), from, from)
		for _, pair := range c.pairs {
			VPERMPS(c.into(lane, pair, pair, from)...)
		}
		JMP(LabelRef(c.label("multiply", lane)))
	}
	Label(c.label("outside", lane))
	c.worldOf(parent)
	Label(c.label("load", lane))
	for i, pair := range c.pairs {
		first, second := ZMM(), YMM()
		VBROADCASTSS(avx512.column(parent, 2*i, 0), first)
		VBROADCASTSS(avx512.column(parent, 2*i+1, 0), second)
		VINSERTF32X8(c.into(lane, pair, U8(1), second, first)...)
	}
	JMP(LabelRef(c.label("multiply", lane)))
}
