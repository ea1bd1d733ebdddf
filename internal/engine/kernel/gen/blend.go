package main

import (
	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// blend is draw.BlendJob.blendLane for the lanes that draw.blendOrdinary names.
func blend() {
	job := Pointer[draw.BlendJob]("job")
	t, moved, unblended := job.Field("T").Splat(), NewVar(Int{}), NewVar(Int{})
	For(Int{}, Const(kernel.Lanes), Lanes, func(first Int) {
		at := func(name string) Ptr { return As[float32](job.Field(name).Deref()).Add(first).Held() }
		between, from, to := at("Between"), loader(at("From")), loader(at("To"))
		differ := func(start, end int) Vec {
			mask := from(start).Unequal(to(start))
			for number := start + 1; number < end; number++ {
				mask = mask.Or(from(number).Unequal(to(number)))
			}
			return mask
		}
		for number := range colTX {
			column(between, number).Store(to(number))
		}
		turned := differ(colA, colTX)
		moves, left := turned.Or(differ(colTX, matrixColumns)), NewVar(turned.Bits())
		// turn blends those of the lanes of a field that are left, and that a way of blending can take.
		turn := func(name string, way func() (linear [4]Vec, takes Vec)) {
			lanes := job.Field(name).Int().Shr(first).And(left.Get())
			If(lanes.NotZero(), func() {
				linear, takes := way()
				takes = takes.And(MaskOf(lanes))
				for number, v := range linear {
					storeWhere(takes, v, column(between, number))
				}
				left.Set(left.Get().Xor(takes.Bits()))
			})
		}
		turn("Posed", func() ([4]Vec, Vec) { return blendPoses(loader(at("FromPoses")), loader(at("ToPoses")), t) })
		turn("Raw", func() ([4]Vec, Vec) { return blendSmallTurn(from, to, t) })
		moved.Set(moved.Get().Or(moves.Bits().Shl(first)))
		unblended.Set(unblended.Get().Or(left.Get().Shl(first)))

		var m [matrixColumns]Vec
		for number := range colTX {
			m[number] = column(between, number).Load()
		}
		m[colTX], m[colTY] = lerp(from(colTX), to(colTX), t), lerp(from(colTY), to(colTY), t)
		sum := m[0]
		for _, v := range m[1:] {
			sum = sum.Add(v)
		}
		finite := moves.And(sum.Sub(sum).Equal(Float(0)))
		for number, v := range m {
			column(between, number).Store(Select(finite, v, to(number)))
		}
	})
	Return(moved.Get(), unblended.Get())
}

// blendPoses is draw.blendLinear, and takes the lanes whose scales keep their signs.
func blendPoses(from, to func(column int) Vec, t Vec) (linear [4]Vec, takes Vec) {
	linear = linearPart(func(number int) Vec {
		start := from(number)
		if number != colRotation {
			return lerp(start, to(number), t)
		}
		turn := to(number).Sub(start)
		whole := turn.Mul(Float(draw.PerFullTurn)).Add(Float(trig.Rounder)).Sub(Float(trig.Rounder))
		return turn.Sub(whole.Mul(Float(draw.FullTurn))).Mul(t).Add(start)
	})
	flipped := from(colScaleX).Xor(to(colScaleX)).Or(from(colScaleY).Xor(to(colScaleY)))
	return linear, flipped.GreaterInt(Word(-1))
}

// blendSmallTurn is that of package draw.
func blendSmallTurn(from, to func(column int) Vec, t Vec) (linear [4]Vec, takes Vec) {
	takeApart := func(m func(column int) Vec) (x, y Vec, pose [4]Vec) {
		x, y = m(colA), m(colB)
		scale := dot(x, x, y, y).Sqrt()
		inverse := Float(1).Div(scale)
		x, y = x.Mul(inverse), y.Mul(inverse)
		return x, y, [4]Vec{colScaleX: scale, colScaleY: cross(x, m(colD), y, m(colC)), colSkew: dot(x, m(colC), y, m(colD)).Mul(inverse)}
	}
	x0, y0, pose := takeApart(from)
	x1, y1, end := takeApart(to)
	takes = Float(0).Less(pose[colScaleY].Mul(end[colScaleY]))
	for number := colScaleX; number <= colSkew; number++ {
		pose[number] = lerp(pose[number], end[number], t)
	}
	h := cross(x0, y1, y0, x1).Div(dot(x0, x1, y0, y1).Add(Float(1)))
	z := h.Mul(h)
	takes = takes.And(z.LessOrEqual(Float(draw.AtanReach * draw.AtanReach)))
	half := z.Mul(h).Mul(horner(z, draw.Atan9, draw.Atan7, draw.Atan5, draw.Atan3)).Add(h)
	sin, cos := sincos(half.Add(half).Mul(t))
	return turnedPart(dot(x0, sin, y0, cos), cross(x0, cos, y0, sin), func(number int) Vec { return pose[number] }), takes
}
