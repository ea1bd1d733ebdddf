package main

import (
	"reflect"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// followAVX512 emits the loop of kernel.Follow for values of so many float32. set stores
// them, one vector for each, or jumps to done before it has stored anything.
func followAVX512(name string, numbers int, set func(t followedTile, values []vector)) {
	x := avx512
	TEXT(name, NOSPLIT, "func(f *byte)")
	f := Load(Param("f"), GP64())
	field := func(name string) Mem {
		field, _ := reflect.TypeFor[kernel.Follower]().FieldByName(name)
		return Mem{Base: f, Disp: int(field.Offset)}
	}
	columns, generations, handles, values, left, tile := GP64(), GP64(), GP64(), GP64(), GP64(), GP64()
	for i, name := range []string{"columns", "generations", "handles", "values", "left", "tile"} {
		MOVQ(field(name), []reg.Register{columns, generations, handles, values, left, tile}[i])
	}

	Label("tile")
	CMPQ(left, U8(kernel.Lanes))
	JLT(LabelRef("done"))
	CMPQ(tile, Mem{Base: columns, Disp: atTables + 8})
	JGE(LabelRef("done"))
	ids, taken, count := x.load(Mem{Base: element(columns, atIDs, tile, columnSize)}), K(), GP64()
	VPTESTMD(ids, ids, taken)
	KMOVW(taken, count.As32())
	POPCNTL(count.As32(), count.As32())
	JEQ(LabelRef("done"))
	// spread deals the nth number of each group in memory out to the taken lanes.
	spread := func(from reg.Register, groupSize, n int) vector {
		v := x.load(Mem{Base: from})
		if groupSize == 2 {
			VPERMT2PS(Mem{Base: from, Disp: columnSize}, x.load(byLane(func(lane int) uint32 { return uint32(2*lane + n) })), v)
		}
		VEXPANDPS_Z(v, taken, v)
		return v
	}
	unlessEqual := func(a, b vector, label string) {
		differ := K()
		VPCMPD(U8(notEqual), a, b, taken, differ)
		KORTESTW(differ, differ)
		JNE(LabelRef(label))
	}
	unlessEqual(spread(handles, 2, 0), ids, "done")

	Comment("Nodes that were added in order have neighbouring IDs, and need no gather.")
	first, alive, expected := GP64(), ZMM(), ZMM()
	MOVL(Mem{Base: handles}, first.As32())
	VPBROADCASTD(first.As32(), expected)
	VPADDD(byLane(func(lane int) uint32 { return uint32(lane) }), expected, expected)
	unlessEqual(expected, ids, "gather")
	VMOVUPS_Z(Mem{Base: generations, Index: first, Scale: 4}, taken, alive)
	JMP(LabelRef("check"))
	Label("gather")
	pending := K()
	KMOVW(taken, pending)
	VXORPS(alive, alive, alive)
	VPGATHERDD(Mem{Base: generations, Index: ids, Scale: 4}, pending, alive)
	Label("check")
	unlessEqual(spread(handles, 2, 1), alive, "done")

	t := followedTile{columns: columns, tile: tile, table: element(columns, atTables, tile, tableSize), taken: taken, flags: XMM()}
	VMOVDQU(Mem{Base: t.table}, t.flags)
	var spreadValues []vector
	for n := range numbers {
		spreadValues = append(spreadValues, spread(values, numbers, n))
	}
	set(t, spreadValues)
	LEAQ(Mem{Base: handles, Index: count, Scale: 8}, handles)
	LEAQ(Mem{Base: values, Index: count, Scale: uint8(4 * numbers)}, values)
	SUBQ(count, left)
	INCQ(tile)
	JMP(LabelRef("tile"))

	Label("done")
	MOVQ(left, field("left"))
	MOVQ(tile, field("tile"))
	VZEROUPPER()
	RET()
}

type followedTile struct {
	columns, tile, table, taken reg.Register
	flags                       vector
}

// jumpUnlessAll jumps if one of the tile's nodes lacks a flag.
func (t followedTile) jumpUnlessAll(flag kernel.Flags, label string) {
	lacking := K()
	VPTESTNMB(everyLane(flag), t.flags, t.taken, lacking)
	KORTESTW(lacking, lacking)
	JNE(LabelRef(label))
}

// store puts the values in the columns from first on of a slice of tiles, and sets flags.
func (t followedTile) store(values []vector, field, size, first int, flags kernel.Flags) {
	to := element(t.columns, field, t.tile, size)
	for i, v := range values {
		VMOVUPS(v, t.taken, avx512.column(to, first+i, 0))
	}
	set := XMM()
	VMOVDQU8_Z(everyLane(flags), t.taken, set)
	VPOR(t.flags, set, set)
	VMOVDQU(set, Mem{Base: t.table})
}

func followersAVX512() {
	followAVX512("followRotationsAVX512", 1, func(t followedTile, values []vector) {
		t.jumpUnlessAll(kernel.Posed, "done")
		t.store(values, atPoses, quadSize, colRotation, kernel.Moved|kernel.Turned)
	})
	followAVX512("followPositionsAVX512", 2, func(t followedTile, values []vector) {
		VPTEST(everyLane(kernel.Pivoted), t.flags)
		JEQ(LabelRef("plain"))
		t.jumpUnlessAll(kernel.Pivoted, "done")
		t.store(values, atPivots, quadSize, colX, kernel.Moved|kernel.Turned)
		JMP(LabelRef("stored"))
		Label("plain")
		t.store(values, atLocal, matricesSize, colTX, kernel.Moved)
		Label("stored")
	})
}
