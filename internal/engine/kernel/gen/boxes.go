package main

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// bound is kernel.boundGo.
func bound() {
	c := Pointer[kernel.Columns]("c")
	spans, count := Slice[kernel.Span]("spans")
	zero := Float(0).Held()
	eachTile(spans, count, func(tile Int) {
		worlds, from, to := c.Field("World").Index(tile), c.Field("LocalBoxes").Index(tile), c.Field("WorldBoxes").Index(tile)
		flags, taken := As[kernel.TileFlags](c.Field("Flags").Deref()).Add(tile), c.Field("Taken").Index(tile).Int()
		Across(kernel.Lanes, func(first int) {
			world, local := loader(laneIn(worlds, Const(first))), loader(laneIn(from, Const(first)))
			extent := func(number, axis int) (least, most Vec) {
				factor := world(number)
				// In this order a NaN stays on one side, which empties the box.
				low, high := factor.Mul(local(colMinX+axis)), factor.Mul(local(colMaxX+axis))
				return high.Min(low), low.Max(high)
			}
			shown := MaskOf(taken.Shr(Const(first))).AndNot(flagged(flags.At(first).LoadBytes(), kernel.Concealed))
			var box [4]Vec
			for row := range 2 {
				low0, high0 := extent(colA+row, 0)
				low1, high1 := extent(colC+row, 1)
				// With no −0 in the offset there is none in the sum.
				offset := world(colTX + row).Add(zero)
				box[colMinX+row], box[colMaxX+row] = low0.Add(low1).Add(offset), high0.Add(high1).Add(offset)
				shown = shown.And(box[colMinX+row].LessOrEqual(box[colMaxX+row]))
			}
			for number, v := range box {
				column(laneIn(to, Const(first)), number).Store(Select(shown, v, Float(float32(math.Inf(colMinY-number)))))
			}
		})
	})
}

// enclose is kernel.encloseGo.
func enclose() {
	outer, _ := Slice[kernel.Boxes]("outer")
	inner, _ := Slice[kernel.Boxes]("inner")
	first, count := Slice[kernel.Span]("spans")
	eachTile(first, count, func(tile Int) {
		from, to := inner.Add(tile), As[float32](outer.Add(tile.Shr(Const(4)))).Add(tile.And(Const(kernel.Lanes-1)))
		for i, extreme := range []func(a, b Vec) Vec{Vec.Min, Vec.Max} {
			fold := func(number int) Vec {
				return extreme(column(from, number).Load(), column(partOf(from, 1), number).Load())
			}
			// Interleaved, x and y are folded together: 16 numbers, then 8, 4 and 2.
			x, y := fold(2*i), fold(2*i+1)
			both := extreme(Shuffle(x, y, 0, 4, 1, 5), Shuffle(x, y, 2, 6, 3, 7))
			both = extreme(both, Halves(both, 1, both, 1))
			both = extreme(both, both.Swizzle(2, 3, 2, 3))
			for axis := range 2 {
				column(to, 2*i+axis).StoreLanes(both, axis, 1)
			}
		}
	})
}

// overlap is kernel.overlapGo.
func overlap() {
	boxes := Pointer[kernel.Boxes]("t")
	Return(overlapping(boxes, splatRect(Pointer[affine.Rect]("r"))))
}

func splatRect(rect Ptr) (r [4]Vec) {
	for i := range r {
		r[i] = rect.Bytes(4 * i).Splat()
	}
	return r
}

// overlapping returns the lanes of a tile whose boxes share a point with r.
func overlapping(boxes Ptr, r [4]Vec) (lanes Int) {
	for part := range parts {
		box := loadAll(loader(partOf(boxes, part)))
		hit := box[colMinX].LessOrEqual(box[colMaxX])
		for axis := range 2 {
			hit = hit.And(box[colMinX+axis].LessOrEqual(r[colMaxX+axis])).And(r[colMinX+axis].LessOrEqual(box[colMaxX+axis]))
		}
		lanes = hit.Bits().Shl(Const(Lanes * part)).Or(lanes)
	}
	return lanes
}
