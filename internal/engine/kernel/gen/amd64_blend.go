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

// blendAVX2 is kernel.BlendJob.blendLane for lanes that are posed and keep their pivot.
func blendAVX2() {
	x := avx2
	TEXT("blendAVX2", NOSPLIT, "func(job *byte) (moved, turned, unblended uint16)")
	field := fieldsOf[kernel.BlendJob](Load(Param("job"), GP64()))
	pointer := func(name string) reg.Register {
		p := GP64()
		MOVQ(field(name), p)
		return p
	}
	between, from, to, fromPoses, toPoses := pointer("Between"), pointer("From"), pointer("To"), pointer("FromPoses"), pointer("ToPoses")
	t := YMM()
	VBROADCASTSS(field("T"), t)
	results := [3]reg.GPVirtual{GP32(), GP32(), GP32()}
	for _, r := range results {
		XORL(r, r)
	}
	for part := range x.parts() {
		report := func(result int, mask reg.Register) {
			lanes := GP32()
			VMOVMSKPS(mask, lanes)
			SHLL(U8(part*x.lanes), lanes)
			ORL(lanes, results[result])
		}
		differ := func(first, end int) vector {
			mask := x.compare(x.load(x.column(from, first, part)), unequal, x.column(to, first, part)).(vector)
			for column := first + 1; column < end; column++ {
				VORPS(x.compare(x.load(x.column(from, column, part)), unequal, x.column(to, column, part)), mask, mask)
			}
			return mask
		}
		way := func(a, b reg.Register, column int) vector {
			return x.sub(x.load(x.column(b, column, part)), x.column(a, column, part))
		}
		lerp := func(a, b reg.Register, column int) vector {
			return x.add(x.mul(way(a, b, column), t), x.column(a, column, part))
		}
		turned := differ(colA, colTX)
		report(1, turned)
		var m [matrixColumns]vector
		for column := range colTX {
			m[column] = YMM()
		}
		straight, blended := fmt.Sprint("straight", part), fmt.Sprint("blended", part)
		VTESTPS(turned, turned)
		JZ(LabelRef(straight))

		signs := func(column int) vector {
			return x.apply(VXORPS, x.load(x.column(fromPoses, column, part)), x.column(toPoses, column, part))
		}
		report(2, x.both(turned, x.apply(VORPS, signs(colScaleX), signs(colScaleY))))
		linear := linearPart(x86Arithmetic{x}, func(column int) Op {
			if column != colRotation {
				return lerp(fromPoses, toPoses, column)
			}
			turn := way(fromPoses, toPoses, column)
			whole := x.sub(x.add(x.mul(turn, splat(kernel.PerFullTurn)), splat(trig.Rounder)), splat(trig.Rounder))
			return x.add(x.mul(x.sub(turn, x.mul(whole, splat(kernel.FullTurn))), t), x.column(fromPoses, column, part))
		})
		for column, value := range linear {
			VBLENDVPS(turned, value, x.load(x.column(to, column, part)), m[column])
		}
		JMP(LabelRef(blended))

		Label(straight)
		for column := range colTX {
			VMOVUPS(x.column(to, column, part), m[column])
		}

		Label(blended)
		moved := x.apply(VORPS, turned, differ(colTX, matrixColumns))
		report(0, moved)
		m[colTX], m[colTY] = lerp(from, to, colTX), lerp(from, to, colTY)
		sum := m[0]
		for _, value := range m[1:] {
			sum = x.add(sum, value)
		}
		taken := x.both(moved, x.compare(x.sub(sum, sum), equal, splat(0)))
		for column, value := range m {
			VMOVUPS(x.choose(taken, value, x.load(x.column(to, column, part))), x.column(between, column, part))
		}
	}
	VZEROUPPER()
	for i, r := range results {
		Store(r.As16(), ReturnIndex(i))
	}
	RET()
}
