package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// composeByLevels composes one part of a tile in a round for each of its levels.
// Every lane starts from its nearest ancestor outside the part, and multiplies the
// linear parts on its path down from there, so it repeats its ancestors' arithmetic bit
// for bit. Only locals are permuted, and they are known from the start: no round waits
// for a permute. The offsets follow in rounds of their own, which need no product.
func (x isa) composeByLevels(part int, t tileAddresses, wanted Mem) {
	label := func(name string) string { return fmt.Sprint(name, part) }
	w := x.beginPart(part, t, wanted, label)
	rounds, roundsAgain := GP64(), GP64()
	MOVBLZX(Mem{Base: t.table, Disp: atLevels + part}, rounds.As32())
	DECL(rounds.As32())
	JNE(LabelRef(label("levels_inside")))
	w.finishLinear()
	JMP(LabelRef(label("store_offsets")))

	Label(label("levels_inside"))
	MOVL(rounds.As32(), roundsAgain.As32())
	if x == avx512 {
		DECL(rounds.As32())
		JEQ(LabelRef(label("parent_level")))
	}
	paths := x.paths(t, part, roundsAgain)
	Label(label("linear_level"))
	w.ancestors, w.update = x.nextAncestors(paths, part)
	w.descendLinear()
	DECL(rounds.As32())
	JNE(LabelRef(label("linear_level")))
	if x == avx512 {
		// The last round goes to the parents, which the table holds ready.
		Label(label("parent_level"))
		inside := K()
		KMOVW(Mem{Base: t.table, Disp: atInside}, inside)
		w.ancestors, w.update = x.load(Mem{Base: t.table, Disp: atUp}), func(to, a, b vector) { VADDPS(b, a, inside, to) }
		w.descendLinear()
	}
	w.finishLinear()
	w.endPart(roundsAgain, label)
}

// shiftByLevels is composeByLevels for lanes whose stored A, B, C and D are right.
func (x isa) shiftByLevels(part int, t tileAddresses, wanted Mem) {
	label := func(name string) string { return fmt.Sprint(name, part) }
	w := x.beginPart(part, t, wanted, label)
	rounds, one := GP64(), GP64()
	MOVBLZX(Mem{Base: t.table, Disp: atLevels + part}, rounds.As32())
	DECL(rounds.As32())
	JNE(LabelRef(label("levels_inside")))
	w.stepOffsets()
	JMP(LabelRef(label("store_offsets")))

	Label(label("levels_inside"))
	MOVL(U32(1), one.As32())
	w.ancestors, w.update = x.nextAncestors(x.paths(t, part, one), part)
	for column := range colTX {
		w.update(w.p[column], x.apply(VPERMPS, w.ancestors, x.column(t.world, column, part)), nil)
	}
	w.stepOffsets()
	w.endPart(rounds, label)
}

func (x isa) beginPart(part int, t tileAddresses, wanted Mem, label func(string) string) *levelWork {
	heads, inPart := t.mask(atHeads), U32((1<<x.lanes-1)<<(part*x.lanes))
	TESTL(inPart, wanted)
	JEQ(LabelRef(label("part_done")))
	ANDL(inPart, heads.As32())
	w := &levelWork{x: x, t: t, part: part, p: x.outerParents(t, part, heads, label)}
	w.loadLocals()
	return w
}

// endPart takes the offsets down so many levels, and stores them.
func (w *levelWork) endPart(rounds reg.GPVirtual, label func(string) string) {
	Label(label("offset_level"))
	w.descendOffsets()
	DECL(rounds.As32())
	JNE(LabelRef(label("offset_level")))

	Label(label("store_offsets"))
	for column := colTX; column < matrixColumns; column++ {
		VMOVUPS(w.p[column], w.x.column(w.t.world, column, w.part))
	}
	Label(label("part_done"))
}

// levelWork is the registers of one part of a tile on its way through the rounds.
type levelWork struct {
	x     isa
	t     tileAddresses
	part  int
	p     matrix // the world of each lane's latest ancestor
	local [matrixColumns]Op
	steps [2]vector // from each parent's offset to the lane's own

	ancestors vector
	update    func(to, a, b vector)
}

func (w *levelWork) loadLocals() {
	for column := range w.local {
		// AVX2 has too few registers to hold what the rounds use.
		if w.local[column] = w.x.column(w.t.local, column, w.part); w.x == avx512 && column < colTX {
			w.local[column] = w.x.load(w.local[column])
		}
	}
}

func (w *levelWork) descendLinear() {
	x := w.x
	var left, right [colTX]vector
	for column := colA; column < colTX; column += 2 {
		first, second := x.apply(VPERMPS, w.ancestors, w.local[column]), x.apply(VPERMPS, w.ancestors, w.local[column+1])
		for row := range 2 {
			left[column+row], right[column+row] = x.mul(w.p[colA+row], first), x.mul(w.p[colC+row], second)
			if x == avx2 {
				left[column+row], right[column+row] = x.add(left[column+row], right[column+row]), nil
			}
		}
	}
	for column := range left {
		w.update(w.p[column], left[column], right[column])
	}
}

// finishLinear stores A, B, C and D, given the parents', and then does stepOffsets.
func (w *levelWork) finishLinear() {
	for column := colA; column < colTX; column += 2 {
		for row := range 2 {
			VMOVUPS(w.turned(column, row), w.x.column(w.t.world, column+row, w.part))
		}
	}
	w.stepOffsets()
}

// stepOffsets makes the offsets right in the lanes whose parent is outside the part.
func (w *levelWork) stepOffsets() {
	for row := range w.steps {
		w.steps[row] = w.turned(colTX, row)
		VADDPS(w.p[colTX+row], w.steps[row], w.p[colTX+row])
	}
}

// turned applies a row of the parents' linear part to two local columns.
func (w *levelWork) turned(column, row int) vector {
	return w.x.dot(w.p[colA+row], w.local[column], w.p[colC+row], w.local[column+1])
}

// descendOffsets makes the offsets right on one more level. The ancestors of the last
// linear round were the parents.
func (w *levelWork) descendOffsets() {
	for row, step := range w.steps {
		w.update(w.p[colTX+row], step, w.x.apply(VPERMPS, w.ancestors, w.p[colTX+row]))
	}
}

// outerParents returns each lane's nearest ancestor outside the part. That is the
// parent of the last head up to the lane.
func (x isa) outerParents(t tileAddresses, part int, heads reg.GPVirtual, label func(string) string) (p matrix) {
	parentOf := func(lane reg.GPVirtual) reg.GPVirtual {
		if part > 0 {
			return t.parentOf(lane)
		}
		parent := t.up(lane)
		t.worldOf(parent)
		return parent
	}
	parent := parentOf(takeLowest(heads))
	for column := range p {
		p[column] = x.vector()
		VBROADCASTSS(x.column(parent, column, 0), p[column])
	}
	jumpIfZero(heads, label("levels"))
	Label(label("head"))
	var fromHere reg.Register
	if x == avx512 {
		bits := GP32()
		MOVL(heads.As32(), bits)
		NEGL(bits)
		ORL(heads.As32(), bits)
		fromHere = K()
		KMOVW(bits, fromHere)
	}
	lane := takeLowest(heads)
	parent = parentOf(lane)
	if x == avx2 {
		// Sixteen zeros and sixteen ones, read from the right place, mask the lanes from this one on.
		ramp := GP64()
		LEAQ(zerosThenOnes(), ramp)
		NEGQ(lane)
		fromHere = x.load(Mem{Base: ramp, Index: lane, Scale: 4, Disp: columnSize + part*x.lanes*4})
	}
	for column := range p {
		if x == avx512 {
			VBROADCASTSS(x.column(parent, column, 0), fromHere, p[column])
		} else {
			value := YMM()
			VBROADCASTSS(x.column(parent, column, 0), value)
			VBLENDVPS(fromHere, value, p[column], p[column])
		}
	}
	jumpUnlessZero(heads, label("head"))
	Label(label("levels"))
	return p
}

var ramp *Mem

func zerosThenOnes() Mem {
	if ramp == nil {
		at := GLOBL("zerosThenOnes", RODATA|NOPTR)
		for i := 0; i < 2*columnSize; i += 8 {
			DATA(i, U64(-uint64(i/columnSize)))
		}
		ramp = &at
	}
	return *ramp
}

// paths returns the lanes' ancestor paths, with that of the first round in the top four bits.
func (x isa) paths(t tileAddresses, part int, rounds reg.GPVirtual) vector {
	paths, shift, shifts := x.vector(), GP32(), x.vector()
	up := Mem{Base: t.table, Disp: atUp + part*x.lanes*4}
	IMUL3L(I32(-4), rounds.As32(), shift)
	if x == avx512 {
		inside := K()
		KMOVW(Mem{Base: t.table, Disp: atInside}, inside)
		VMOVUPS(splatBits(^uint32(0)), paths)
		VMOVUPS(up, inside, paths)
		VPBROADCASTD(shift, shifts)
		VPROLVD(shifts, paths, paths)
		return paths
	}
	VPBROADCASTD(Mem{Base: t.table, Disp: atInside}, paths)
	VPAND(byLane(func(lane int) uint32 { return 1 << ((lane + part*x.lanes) % kernel.Lanes) }), paths, paths)
	VPCMPEQD(splatBits(0), paths, paths)
	VPOR(up, paths, paths)
	ADDL(U8(32), shift)
	VMOVD(shift, shifts.AsX())
	VPSLLD(shifts.AsX(), paths, paths)
	return paths
}

// Lane 15 is nobody's ancestor, so its number fills the paths up.
const noAncestor = kernel.Lanes - 1

// nextAncestors takes one round's lanes off the paths. It also returns a function that
// sets a vector to a + b, or to a alone if b is nil, in the lanes that have such an
// ancestor in this part.
func (x isa) nextAncestors(paths vector, part int) (ancestors vector, update func(to, a, b vector)) {
	if x == avx512 {
		active := K()
		VPCMPUD(U8(below), splatBits(noAncestor<<28), paths, active)
		VPROLD(U8(4), paths, paths)
		return paths, func(to, a, b vector) { VADDPS(b, a, active, to) }
	}
	ancestors, choice := YMM(), YMM()
	VPSRLD(U8(28), paths, ancestors)
	if part == 0 {
		VMOVDQA(paths, choice) // the top bit is set from lane 8 on
	} else {
		VPADDD(splatBits(1<<28), paths, choice)
		VPAND(paths, choice, choice) // the top bit is set for lanes 8 to 14
	}
	VPSLLD(U8(4), paths, paths)
	return ancestors, func(to, a, b vector) {
		if b != nil {
			a = x.add(a, b)
		}
		if part == 0 {
			VBLENDVPS(choice, to, a, to)
		} else {
			VBLENDVPS(choice, a, to, to)
		}
	}
}

// below is a predicate of VPCMPUD.
const below = 1
