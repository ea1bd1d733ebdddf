package main

import (
	"fmt"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// compose follows the AVX2 kernel, with four parts to a tile. It composes whole tiles.
func (n *neon) compose() {
	n.function("composeNEON", matricesSize+16, 40)
	n.line("MOVD c+0(FP), %s", rColumns)
	n.line("MOVD ZR, %s", rComposed)
	n.eachRange("slices", 8, sliceSize, func() {
		n.line("LDPW (%s), (%s, %s)", rSpan, rTile, rEnd)
		n.line("LSR $4, %s", rTile)
		n.line("ADD $%d, %s", kernel.Lanes-1, rEnd)
		n.line("LSR $4, %s", rEnd)
	}, func() {
		n.element(rTileFlags, atFlags, kernel.Lanes)
		n.element(rTable, atTables, tableSize)
		n.element(rLocal, atLocal, matricesSize)
		n.element(rWorld, atWorld, matricesSize)
		n.mask(atLive, rLanes)
		n.emit(fmt.Sprintf("FMOVD %s, F%%[1]d\n\tVCNT V%%[1]d.B8, V%%[1]d.B8\n\tVUADDLV V%%[1]d.B8, V%%[1]d\n\tFMOVD F%%[1]d, %s", rLanes, rScratch))
		n.line("ADD %s, %s", rScratch, rComposed)
		n.prepareLocals()

		n.line("MOVBU %d(%s), %s", atLevels, rTable, rScratch)
		n.line("CMP $%d, %s", kernel.MaxLevels, rScratch)
		n.line("BHI serial")
		for part := range neonParts {
			n.composeByLevels(part)
		}
		n.line("B serial_done")
		n.label("serial")
		n.composeSerially()
	})
	n.line("MOVD %s, ret+32(FP)", rComposed)
	n.line("RET")
}

func (n *neon) mask(field int, to string) { n.line("MOVHU %d(%s), %s", field, rTable, to) }

func (n *neon) jumpUnlessAny(flags kernel.Flags, label string) {
	n.line("TST $0x%x, %s", uint64(flags)*kernel.EveryByte, rFlags)
	n.line("BEQ %s", label)
}

func (n *neon) prepareLocals() {
	n.line("LDP (%s), (%s, %s)", rTileFlags, rFlags, rOther)
	n.line("ORR %s, %s", rOther, rFlags)
	n.jumpUnlessAny(kernel.Moved|kernel.Turned, "fresh")
	n.jumpUnlessAny(kernel.Turned, "clear_marks")
	n.jumpUnlessAny(kernel.Posed, "clear_marks")
	n.element(rFrom, atPoses, quadSize)
	for part := range neonParts {
		linear := linearPart(n, func(column int) value { return n.load(address(rFrom, column, part)) })
		turned := n.and(n.flagMask(part, kernel.Turned), n.flagMask(part, kernel.Posed))
		for column, v := range linear {
			at := address(rLocal, column, part)
			n.store(n.choose(turned, v, n.load(at)), at)
		}
	}

	n.label("clear_marks")
	n.line("LDP (%s), (%s, %s)", rTileFlags, rLane, rOther)
	for _, half := range []string{rLane, rOther} {
		n.line("BIC $0x%x, %s", uint64(kernel.Moved|kernel.Turned)*kernel.EveryByte, half)
	}
	n.line("STP (%s, %s), (%s)", rLane, rOther, rTileFlags)

	n.label("fresh")
	n.jumpUnlessAny(kernel.Pivoted, "prepared")
	n.element(rFrom, atPivots, pivotsSize)
	n.line("MOVD $shifted-%d(SP), %s", matricesSize, rTo)
	for part := range neonParts {
		pivoted := n.flagMask(part, kernel.Pivoted)
		for row := range 2 {
			local := func(column int) value { return n.load(address(rLocal, column+row, part)) }
			a, c, position := local(colA), local(colC), local(colTX)
			offset := n.sub(position, n.dot(a, n.load(address(rFrom, colX, part)), c, n.load(address(rFrom, colY, part))))
			for i, v := range []value{a, c, n.choose(pivoted, offset, position)} {
				n.store(v, address(rTo, 2*i+row, part))
			}
		}
	}
	n.line("MOVD %s, %s", rTo, rLocal)
	n.label("prepared")
}

// takeLowest moves the lowest of rLanes to rLane.
func (n *neon) takeLowest() {
	n.line("RBIT %s, %s", rLanes, rLane)
	n.line("CLZ %s, %[1]s", rLane)
	n.line("SUB $1, %s, %s", rLanes, rScratch)
	n.line("AND %s, %s", rScratch, rLanes)
}

// loadUp puts rLane's entry of Up in rParent.
func (n *neon) loadUp() {
	n.line("ADD %s<<2, %s, %s", rLane, rTable, rParent)
	n.line("MOVWU %d(%s), %[2]s", atUp, rParent)
}

// findParent turns rParent into the address of the parent's world, with no branch.
func (n *neon) findParent() {
	n.mask(atInside, rScratch)
	n.line("LSR %s, %s", rLane, rScratch)
	n.line("TST $1, %s", rScratch)
	n.line("AND $%d, %s, %s", kernel.Lanes-1, rParent, rOther)
	n.line("ADD %s<<2, %s, %[1]s", rOther, rWorld)
	n.line("CSEL EQ, %s, ZR, %[1]s", rParent)
	n.line("MOVD %d(%s), %s", atSlots, rColumns, rScratch)
	n.line("MOVWU (%s)(%s<<2), %[2]s", rScratch, rParent)
	// With 16 slots to a tile, this is 4·slot + 20·(slot &^ 15) bytes in.
	n.line("BIC $%d, %s, %s", kernel.Lanes-1, rParent, rScratch)
	n.line("ADD %s<<2, %[1]s, %[1]s", rScratch)
	n.line("ADD %s, %s", rScratch, rParent)
	n.line("MOVD %d(%s), %s", atWorld, rColumns, rScratch)
	n.line("ADD %s<<2, %s, %[1]s", rParent, rScratch)
	n.line("CSEL EQ, %s, %s, %[1]s", rParent, rOther)
}

// product returns vParent·local.
func (n *neon) product(local func(column int) value) (world [matrixColumns]value) {
	for column := colA; column < matrixColumns; column += 2 {
		first, second := local(column), local(column+1)
		for row := range 2 {
			world[column+row] = n.dot(vParent+value(colA+row), first, vParent+value(colC+row), second)
		}
	}
	for column := colTX; column < matrixColumns; column++ {
		world[column] = n.add(world[column], vParent+value(column))
	}
	return world
}

func (n *neon) composeByLevels(part int) {
	label := func(name string) string { return fmt.Sprint(name, part) }
	replace := func(mask, to, v value) { n.emit("VBIT V%[4]d.B16, V%[3]d.B16, V%[2]d.B16", to, v, mask) }
	n.mask(atHeads, rLanes)
	n.line("AND $0x%x, %s", 0xf<<(part*neonLanes), rLanes)
	n.line("CBZ %s, %s", rLanes, label("part_done"))
	n.label(label("head"))
	n.takeLowest()
	n.loadUp()
	n.findParent()
	n.line("MOVD $-1, %s", rOther)
	n.line("LSL %s, %s", rLane, rOther)
	fromHere := n.laneMask(rOther, part)
	for column := range matrixColumns {
		replace(fromHere, vParent+value(column), n.emit("VDUP V%[2]d.S[0], V%[1]d.S4", n.loadOne(address(rParent, column, 0))))
	}
	n.line("CBNZ %s, %s", rLanes, label("head"))

	for column := range matrixColumns {
		n.line("FMOVQ %s, F%d", address(rLocal, column, part), vLocal+value(column))
	}
	n.line("MOVBU %d(%s), %s", atLevels+part, rTable, rLanes)
	n.label(label("level"))
	n.line("SUB $1, %s", rLanes)
	n.line("CBZ %s, %s", rLanes, label("own_level"))
	n.mask(atInside, rOther)
	// A negative count shifts to the right, which brings this round's ancestor to the low bits.
	n.line("MOVD $4, %s", rLane)
	n.line("SUB %s<<2, %s", rLanes, rLane)
	up := n.load(fmt.Sprintf("%d(%s)", atUp+part*neonLanes*4, rTable))
	ancestor := n.word(0x6ea04400, "ushl v?.4s, v?.4s, v?.4s", up, n.emit("VDUP "+rLane+", V%[1]d.S4"))
	lane := n.xor(n.and(ancestor, n.constant(kernel.Lanes-1)), n.constant(uint32(part*neonLanes)))
	// A part's last lane is no ancestor within it, so this also drops the ones that fill a path.
	active := n.and(n.laneMask(rOther, part), n.word(0x6ea03400, "cmhi v?.4s, v?.4s, v?.4s", n.constant(neonLanes-1), lane))
	bytes := n.xor(n.word(0x4ea09c00, "mul v?.4s, v?.4s, v?.4s", lane, n.constant(0x04040404)), n.constant(0x03020100))
	for column, v := range n.product(func(column int) value {
		return n.emit("VTBL V%[3]d.B16, [V%[2]d.B16], V%[1]d.B16", vLocal+value(column), bytes)
	}) {
		replace(active, vParent+value(column), v)
	}
	n.line("B %s", label("level"))

	n.label(label("own_level"))
	for column, v := range n.product(func(column int) value { return vLocal + value(column) }) {
		n.store(v, address(rWorld, column, part))
	}
	n.label(label("part_done"))
}

// composeSerially composes the nodes one by one, two columns to a register.
func (n *neon) composeSerially() {
	const name = "serial"
	loadPair := func(tile string, pair int) {
		n.line("FMOVS %s, F%d", address(tile, 2*pair, 0), vParent+value(pair))
		n.emit("VMOV V%[3]d.S[0], V%[2]d.S[1]", vParent+value(pair), n.loadOne(address(tile, 2*pair+1, 0)))
	}
	n.mask(atLive, rLanes)
	n.line("CBZ %s, %s_done", rLanes, name)
	n.label(name + "_node")
	n.takeLowest()
	n.line("ADD %s<<2, %s, %s", rLane, rLocal, rFrom)
	n.line("ADD %s<<2, %s, %s", rLane, rWorld, rTo)
	n.mask(atChain, rScratch)
	n.line("LSR %s, %s", rLane, rScratch)
	n.line("TBNZ $0, %s, %s_multiply", rScratch, name)
	n.loadUp()
	n.line("CBZ %s, %s_own_all", rParent, name)
	n.findParent()
	for pair := range 3 {
		loadPair(rParent, pair)
	}

	n.label(name + "_multiply")
	var products [matrixColumns]value
	for column := range products {
		products[column] = n.word(0x0f809000, "fmul v?.2s, v?.2s, v?.s[0]", vParent+value(column%2), n.loadOne(address(rFrom, column, 0)))
	}
	n.assign(vParent, n.add(products[colA], products[colB]))
	n.assign(vParent+1, n.add(products[colC], products[colD]))
	n.assign(vParent+2, n.add(n.add(products[colTX], products[colTY]), vParent+2))
	n.line("MOVBU (%s)(%s), %s", rTileFlags, rLane, rFlags)
	n.jumpUnlessAny(kernel.OwnLinear, name+"_store")
	n.jumpUnlessAny(kernel.OwnOffset, name+"_own_linear")
	n.label(name + "_own_all")
	loadPair(rFrom, 2)
	n.label(name + "_own_linear")
	loadPair(rFrom, 0)
	loadPair(rFrom, 1)
	n.label(name + "_store")
	for pair := range 3 {
		n.line("FMOVS F%d, %s", vParent+value(pair), address(rTo, 2*pair, 0))
		n.emit("FMOVS F%[2]d, "+address(rTo, 2*pair+1, 0), n.emit("VDUP V%[2]d.S[1], V%[1]d.S4", vParent+value(pair)))
	}
	n.line("CBNZ %s, %s_node", rLanes, name)
	n.label(name + "_done")
}
