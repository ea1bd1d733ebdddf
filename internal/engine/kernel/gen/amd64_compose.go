package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// tileAddresses is the registers that point into the columns for one tile.
type tileAddresses struct{ columns, table, local, world reg.Register }

type matrix [matrixColumns]vector

func (x isa) compose(name string, onlyOffsets bool) {
	TEXT(name+x.name, 0, "func(c *byte, slices []byte) int")
	columns, composed := Load(Param("c"), GP64()), AllocLocal(8)
	MOVQ(U32(0), composed)
	eachTileOfSlices(columns, func(tile reg.Register, wanted, end Mem) {
		t, lanes := addressesOf(columns, tile), GP64()
		MOVWLZX(Mem{Base: t.table, Disp: atLive}, lanes.As32())
		ANDL(lanes.As32(), wanted)
		POPCNTL(wanted, lanes.As32())
		ADDQ(lanes, composed)
		prefetchStream(t, tile, end)
		x.prepareLocals(t, tile, "")
		method := Mem{Base: t.table, Disp: atLevels}
		CMPB(method, U8(kernel.MaxLevels))
		JHI(LabelRef("deep"))
		for part := range x.parts() {
			if onlyOffsets {
				x.shiftByLevels(part, t, wanted)
			} else {
				x.composeByLevels(part, t, wanted)
			}
		}
		JMP(LabelRef("tile_done"))

		Label("deep")
		if x == avx512 {
			CMPB(method, U8(kernel.Chained))
			JNE(LabelRef("serial"))
			composeChains(t)
			Label("serial")
		}
		if onlyOffsets {
			CMPB(method, U8(kernel.Chained))
			JNE(LabelRef("serial"))
			shiftSerially(t, wanted)
			JMP(LabelRef("tile_done"))
			Label("serial")
		}
		composeSerially(t, tile, wanted)

		Label("tile_done")
	})
	result := GP64()
	MOVQ(composed, result)
	Store(result, ReturnIndex(0))
	RET()
}

// eachTileOfSlices emits a loop over the tiles of the parameter "slices". The body gets the
// mask of the lanes in the slice, and the tile after its last.
func eachTileOfSlices(columns reg.Register, body func(tile reg.Register, lanes, end Mem)) {
	const ahead, cachedTiles = 3, 512
	slice, tile, scratch := Load(Param("slices").Base(), GP64()), GP64(), GP64()
	left, lanes, end := AllocLocal(8), AllocLocal(8), AllocLocal(8)
	MOVQ(Load(Param("slices").Len(), GP64()), left)
	JMP(LabelRef("more_slices"))
	tileOf := func(at Mem, add int, to reg.GPVirtual) {
		MOVL(at, to.As32())
		ADDQ(I32(add), to)
		SHRQ(U8(4), to)
	}

	Label("slice")
	CMPQ(left, U8(ahead))
	JLT(LabelRef("start_slice"))
	CMPQ(Mem{Base: columns, Disp: atTables + 8}, U32(cachedTiles))
	JLT(LabelRef("start_slice"))
	tileOf(Mem{Base: slice, Disp: ahead * sliceSize}, 0, tile)
	tileOf(Mem{Base: slice, Disp: ahead*sliceSize + 4}, -1, scratch)
	limit := GP64()
	LEAQ(Mem{Base: tile, Disp: 2}, limit)
	CMPQ(scratch, limit)
	CMOVQGT(limit, scratch)
	Label("fetch")
	prefetchTile(columns, tile)
	INCQ(tile)
	CMPQ(tile, scratch)
	JLE(LabelRef("fetch"))

	Label("start_slice")
	tileOf(Mem{Base: slice, Disp: 4}, kernel.Lanes-1, scratch)
	MOVQ(scratch, end)
	MOVL(Mem{Base: slice}, tile.As32())
	mask := GP32()
	MOVL(tile.As32(), scratch.As32())
	SHRQ(U8(4), tile)
	ANDL(U8(kernel.Lanes-1), scratch.As32())
	MOVL(U32(1<<32-1), mask)
	SHLXL(scratch.As32(), mask, mask)

	Label("tile")
	rest, most := GP32(), GP32()
	IMUL3L(I32(-kernel.Lanes), tile.As32(), rest)
	ADDL(Mem{Base: slice, Disp: 4}, rest)
	MOVL(U32(kernel.Lanes), most)
	CMPL(rest, most)
	CMOVLGT(most, rest)
	BZHIL(rest, mask, mask)
	MOVL(mask, lanes)
	body(tile, lanes, end)
	MOVL(U32(1<<32-1), mask)
	INCQ(tile)
	CMPQ(tile, end)
	JLT(LabelRef("tile"))
	ADDQ(U8(sliceSize), slice)

	Label("more_slices")
	SUBQ(U8(1), left)
	JGE(LabelRef("slice"))
	VZEROUPPER()
}

func addressesOf(columns, tile reg.Register) tileAddresses {
	return tileAddresses{
		columns: columns,
		table:   element(columns, atTables, tile, tableSize),
		local:   element(columns, atLocal, tile, matricesSize),
		world:   element(columns, atWorld, tile, matricesSize),
	}
}

// prefetchStream fetches a long span ahead, if the columns are too large for the caches.
// Where they fit, the processor's own prefetch does better.
func prefetchStream(t tileAddresses, tile reg.Register, end Mem) {
	const ahead = 12
	CMPQ(Mem{Base: t.columns, Disp: atTables + 8}, U32(kernel.CachedTiles))
	JLT(LabelRef("fetched"))
	later := GP64()
	LEAQ(Mem{Base: tile, Disp: ahead}, later)
	CMPQ(later, end)
	JGE(LabelRef("fetched"))
	for column := range matrixColumns {
		PREFETCHT1(Mem{Base: t.local, Disp: ahead*matricesSize + column*columnSize})
		PREFETCHT1(Mem{Base: t.world, Disp: ahead*matricesSize + column*columnSize})
	}
	PREFETCHT0(Mem{Base: t.table, Disp: 2 * ahead * tableSize})
	PREFETCHT0(Mem{Base: t.table, Disp: 2*ahead*tableSize + columnSize})
	// That tile's table was fetched earlier, and names the slot that it will look up first.
	slots := GP64()
	MOVL(Mem{Base: t.table, Disp: ahead*tableSize + atUp}, later.As32())
	MOVQ(Mem{Base: t.columns, Disp: atSlots}, slots)
	PREFETCHT0(Mem{Base: slots, Index: later, Scale: 4})
	Label("fetched")
}

func prefetchTile(columns, tile reg.Register) {
	table := element(columns, atTables, tile, tableSize)
	PREFETCHT0(Mem{Base: table})
	PREFETCHT0(Mem{Base: table, Disp: tableSize - 1})
	for _, field := range []int{atLocal, atWorld} {
		matrices := element(columns, field, tile, matricesSize)
		for column := range matrixColumns {
			PREFETCHT0(Mem{Base: matrices, Disp: column * columnSize})
		}
	}
}

func (t tileAddresses) mask(field int) reg.GPVirtual {
	mask := GP64()
	MOVWLZX(Mem{Base: t.table, Disp: field}, mask.As32())
	return mask
}

func (t tileAddresses) up(lane reg.Register) reg.GPVirtual {
	up := GP64()
	MOVL(Mem{Base: t.table, Disp: atUp, Index: lane, Scale: 4}, up.As32())
	return up
}

// worldOf turns an ID into the address of that node's A in the world columns.
func (t tileAddresses) worldOf(id reg.GPVirtual) {
	scratch := GP64()
	MOVQ(Mem{Base: t.columns, Disp: atSlots}, scratch)
	MOVL(Mem{Base: scratch, Index: id, Scale: 4}, id.As32())
	// With 16 slots to a tile, this is 4·slot + 20·(slot &^ 15) bytes in.
	MOVL(id.As32(), scratch.As32())
	ANDL(I32(-kernel.Lanes), scratch.As32())
	LEAQ(Mem{Base: scratch, Index: scratch, Scale: 4}, scratch)
	ADDQ(scratch, id)
	SHLQ(U8(2), id)
	ADDQ(Mem{Base: t.columns, Disp: atWorld}, id)
}

// parentOf returns the address of the world of a lane's parent, with no branch.
func (t tileAddresses) parentOf(lane reg.GPVirtual) reg.GPVirtual {
	up, near, inside := t.up(lane), GP64(), t.mask(atInside)
	MOVL(up.As32(), near.As32())
	ANDL(U8(kernel.Lanes-1), near.As32())
	LEAQ(Mem{Base: t.world, Index: near, Scale: 4}, near)
	// An inside lane looks up ID 0, for nothing.
	SHRXL(lane.As32(), inside.As32(), inside.As32())
	ANDL(U8(1), inside.As32())
	DECL(inside.As32())
	ANDL(inside.As32(), up.As32())
	t.worldOf(up)
	TESTL(inside.As32(), inside.As32())
	CMOVQEQ(near, up)
	return up
}

func takeLowest(mask reg.GPVirtual) reg.GPVirtual {
	lane := GP64()
	TZCNTL(mask.As32(), lane.As32())
	BLSRL(mask.As32(), mask.As32())
	return lane
}

func jumpIfZero(mask reg.GPVirtual, label string) {
	TESTL(mask.As32(), mask.As32())
	JEQ(LabelRef(label))
}

func jumpUnlessZero(mask reg.GPVirtual, label string) {
	TESTL(mask.As32(), mask.As32())
	JNE(LabelRef(label))
}
