package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Predicates of VCMPPS, as Go's == and != have them.
const (
	equal   = 0x00
	unequal = 0x04
)

// blendPart is half a tile of a kernel.BlendJob.
type blendPart struct {
	isa
	field                                 func(name string) Mem
	between, from, to, fromPoses, toPoses reg.Register
	t                                     vector
	part                                  int
}

func (b blendPart) at(tile reg.Register, column int) Mem { return b.column(tile, column, b.part) }

func (b blendPart) lerp(from Op, to vector) vector { return b.add(b.mul(b.sub(to, from), b.t), from) }

func (b blendPart) differ(first, end int) vector {
	mask := YMM()
	VXORPS(b.t, b.t, mask)
	for column := first; column < end; column++ {
		VORPS(b.compare(b.load(b.at(b.from, column)), unequal, b.at(b.to, column)), mask, mask)
	}
	return mask
}

// report adds the lanes of a mask to a result.
func (b blendPart) report(result reg.GPVirtual, mask reg.Register) {
	lanes := GP32()
	VMOVMSKPS(mask, lanes)
	SHLL(U8(b.part*b.lanes), lanes)
	ORL(lanes, result)
}

// turn emits, for the lanes of a field that are left, a blend that says which it could take.
func (b blendPart) turn(name string, left vector, blend func() (linear [4]Op, taken reg.Register)) {
	skip := fmt.Sprint("no", name, b.part)
	lanesOfField := func() reg.Register {
		lanes := YMM()
		VPBROADCASTD(b.field(name), lanes)
		return b.apply(VPSLLVD, lanes, byLane(func(lane int) uint32 { return uint32(31 - lane - b.part*b.lanes) }))
	}
	VTESTPS(lanesOfField(), left)
	JZ(LabelRef(skip))
	linear, taken := blend()
	taken = b.both(b.both(lanesOfField(), left), taken)
	for column, value := range linear {
		b.storeWhere(taken, value, b.at(b.between, column))
	}
	VANDNPS(left, taken, left)
	Label(skip)
}

// poses is kernel.blendLinear for scales that keep their signs.
func (b blendPart) poses() (linear [4]Op, taken reg.Register) {
	linear = linearPart(x86Arithmetic{b.isa}, func(column int) Op {
		from, to := b.at(b.fromPoses, column), b.load(b.at(b.toPoses, column))
		if column != colRotation {
			return b.lerp(from, to)
		}
		turn := b.sub(to, from)
		whole := b.sub(b.add(b.mul(turn, splat(kernel.PerFullTurn)), splat(trig.Rounder)), splat(trig.Rounder))
		return b.add(b.mul(b.sub(turn, b.mul(whole, splat(kernel.FullTurn))), b.t), from)
	})
	signs := func(column int) vector {
		return b.apply(VXORPS, b.load(b.at(b.fromPoses, column)), b.at(b.toPoses, column))
	}
	return linear, b.apply(VXORPS, b.apply(VORPS, signs(colScaleX), signs(colScaleY)), splatBits(signBit))
}

// smallTurn is kernel.blendSmallTurn.
func (b blendPart) smallTurn() (linear [4]Op, taken reg.Register) {
	takeApart := func(tile reg.Register) (x, y vector, pose [4]vector) {
		x, y, scale := b.load(b.at(tile, colA)), b.load(b.at(tile, colB)), YMM()
		VSQRTPS(b.dot(x, x, y, y), scale)
		inverse := b.apply(VDIVPS, b.load(splat(1)), scale)
		x, y = b.mul(x, inverse), b.mul(y, inverse)
		return x, y, [4]vector{
			colScaleX: scale,
			colScaleY: b.sub(b.mul(x, b.at(tile, colD)), b.mul(y, b.at(tile, colC))),
			colSkew:   b.mul(b.dot(x, b.at(tile, colC), y, b.at(tile, colD)), inverse),
		}
	}
	x0, y0, pose := takeApart(b.from)
	x1, y1, end := takeApart(b.to)
	taken = b.compare(b.load(splat(0)), less, b.mul(pose[colScaleY], end[colScaleY]))
	for column := colScaleX; column <= colSkew; column++ {
		pose[column] = b.lerp(pose[column], end[column])
	}
	h := b.apply(VDIVPS, b.sub(b.mul(x0, y1), b.mul(y0, x1)), b.add(b.dot(x0, x1, y0, y1), splat(1)))
	z := b.mul(h, h)
	taken = b.both(taken, b.compare(z, lessOrEqual, splat(kernel.AtanReach*kernel.AtanReach)))
	sum := b.load(splat(kernel.Atan9))
	for _, c := range []float32{kernel.Atan7, kernel.Atan5, kernel.Atan3} {
		sum = b.add(b.mul(z, sum), splat(c))
	}
	half, arithmetic := b.add(b.mul(b.mul(z, h), sum), h), x86Arithmetic{b.isa}
	sin, cos := sincos[Op](arithmetic, b.mul(b.add(half, half), b.t))
	x, y := b.sub(b.mul(x0, cos), b.mul(y0, sin)), b.dot(x0, sin, y0, cos)
	return turnedPart[Op](arithmetic, y, x, func(column int) Op { return pose[column] }), taken
}

// blendAVX2 is kernel.BlendJob.blendLane for the lanes that kernel.blendAVX2 names.
func blendAVX2() {
	TEXT("blendAVX2", NOSPLIT, "func(job *byte) (moved, unblended uint16)")
	field := fieldsOf[kernel.BlendJob](Load(Param("job"), GP64()))
	pointer := func(name string) reg.Register {
		p := GP64()
		MOVQ(field(name), p)
		return p
	}
	b := blendPart{avx2, field, pointer("Between"), pointer("From"), pointer("To"), pointer("FromPoses"), pointer("ToPoses"), YMM(), 0}
	VBROADCASTSS(field("T"), b.t)
	results := [2]reg.GPVirtual{GP32(), GP32()}
	for _, r := range results {
		XORL(r, r)
	}
	for b.part = range b.parts() {
		for column := range colTX {
			VMOVUPS(b.load(b.at(b.to, column)), b.at(b.between, column))
		}
		left := b.differ(colA, colTX)
		moved := b.apply(VORPS, left, b.differ(colTX, matrixColumns))
		b.report(results[0], moved)
		b.turn("Posed", left, b.poses)
		b.turn("Raw", left, b.smallTurn)
		b.report(results[1], left)

		var m [matrixColumns]vector
		var sum vector
		for column := range m {
			if column < colTX {
				m[column] = b.load(b.at(b.between, column))
			} else {
				m[column] = b.lerp(b.at(b.from, column), b.load(b.at(b.to, column)))
			}
			if column == 0 {
				sum = m[0]
			} else {
				sum = b.add(sum, m[column])
			}
		}
		finite := b.both(moved, b.compare(b.sub(sum, sum), equal, splat(0)))
		for column, value := range m {
			VMOVUPS(b.choose(finite, value, b.load(b.at(b.to, column))), b.at(b.between, column))
		}
	}
	VZEROUPPER()
	for i, r := range results {
		Store(r.As16(), ReturnIndex(i))
	}
	RET()
}
