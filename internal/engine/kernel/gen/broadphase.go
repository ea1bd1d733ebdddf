package main

import (
	"math"

	"github.com/downhill/downhill/internal/base/trig"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

var broadphaseRoutines = []Routine{
	{Name: "placeVector", Describe: placeBodies},
	{Name: "admitVector", Describe: admitBodies},
	{Name: "countCellsVector", Describe: countCells},
	{Name: "accumulateVector", Describe: accumulateCounts},
	{Name: "dealVector", Describe: dealEntries},
	{Name: "lookAheadVector", Describe: lookAhead},
	{Name: "keepCloseVector", Describe: keepClose},
}

// gatherColumns loads so many columns of some tiles, at the slot of each lane.
func gatherColumns(tiles Ptr, slotOf func(lane int) Int, count int) []Vec {
	columns := make([]Vec, count)
	for lane := range Lanes {
		first := slotIn(tiles, slotOf(lane))
		for number := range columns {
			v := column(first, number).Splat()
			if lane > 0 {
				v = Blend(columns[number], v, 1<<lane)
			}
			columns[number] = v
		}
	}
	return columns
}

// placeBodies is broadphase.Body.Outline.
func placeBodies() {
	outlines, _ := Slice[broadphase.Outline]("outlines")
	bodies, count := Slice[broadphase.Body]("bodies")
	c := Pointer[kernel.Columns]("c")
	slots, worlds := c.Field("Slots").Deref(), c.Field("World")
	For(Int{}, count, Lanes, func(i Int) {
		first := bodies.Add(i).Held()
		body := func(lane int) Ptr { return first.Add(Const(lane)) }
		// A body that takes no part reads the slot of the first ID.
		slotOf := func(lane int) Int { return slots.Add(body(lane).Field("ID").Int().Max(Const(1))).Int() }
		world, head := gatherColumns(worlds, slotOf, matrixColumns), LoadRecords(body, 2)
		local := LoadRecords(func(lane int) Ptr { return body(lane).Field("Numbers") }, 4)
		circles := head[1].EqualInt(Word(broadphase.Circle))
		x, y, radius := circleOutline(world, local)
		placed := [4]Var[Vec]{NewVar(x), NewVar(y), NewVar(radius), NewVar(Word(broadphase.CircleMark))}
		valid := NewVar(x.Sub(x).Add(y.Sub(y)).Add(radius.Sub(radius)).Equal(Float(0)))
		If(circles.All().Not(), func() {
			bare, box := head[1].EqualInt(Word(broadphase.Bounds)), [4]Var[Vec]{}
			for number := range box {
				box[number] = NewVar(local[number].Or(bare)) // all bits are a NaN
			}
			If(Choose(c.Field("LocalBoxes").Len().IsZero(), Int{}, bare.Bits()).NotZero(), func() {
				for number, bounds := range gatherColumns(c.Field("LocalBoxes"), slotOf, len(box)) {
					box[number].Set(Select(bare, bounds, box[number].Get()))
				}
			})
			sound := box[colMinX].Get().LessOrEqual(box[colMaxX].Get())
			for row := range 2 {
				least, most := boxExtent(world, box, row, bare)
				sound = sound.And(least.LessOrEqual(most))
				placed[colMinX+row].Set(Select(circles, placed[colMinX+row].Get(), least))
				placed[colMaxX+row].Set(Select(circles, placed[colMaxX+row].Get(), most))
			}
			valid.Set(Select(circles, valid.Get(), sound))
		})
		present, columns := valid.Get().AndNot(head[0].EqualInt(Word(0))), make([]Vec, len(placed))
		for number := range columns {
			columns[number] = Select(present, placed[number].Get(), Float(float32(math.Inf(colMinY-number))))
		}
		outlines.Add(i).StoreColumns(columns...)
	})
}

func circleOutline(world, local []Vec) (x, y, radius Vec) {
	square := func(number int) Vec { return dot(world[number], world[number], world[number+1], world[number+1]) }
	center := apply(func(number int) Vec { return world[number] }, local[0], local[1])
	return center[0], center[1], local[2].Mul(square(colC).Max(square(colA)).Sqrt())
}

// boxExtent is broadphase.Outline.extent.
func boxExtent(world []Vec, box [4]Var[Vec], row int, bare Vec) (least, most Vec) {
	span := func(factor Vec, axis int) (least, most Vec) {
		zero, negative := factor.Equal(Float(0)), factor.Less(Float(0))
		low, high := factor.Mul(box[colMinX+axis].Get()).AndNot(zero), factor.Mul(box[colMaxX+axis].Get()).AndNot(zero)
		return Select(negative, high, low), Select(negative, low, high)
	}
	x0, x1 := span(world[colA+row], 0)
	y0, y1 := span(world[colC+row], 1)
	offset := world[colTX+row]
	room := x0.Abs().Add(x1.Abs()).Add(y0.Abs()).Add(y1.Abs()).Add(offset.Abs()).Mul(Float(broadphase.Slack))
	room = room.Add(room.Sub(room))
	least, most = x0.Add(y0).Add(offset), x1.Add(y1).Add(offset)
	return Select(bare, least, least.Sub(room)), Select(bare, most, most.Add(room))
}

// appendLanes stores the chosen lanes of each value behind so many of its list, and adds their number.
func appendLanes(chosen Int, count Var[Int], lists []Ptr, values ...Vec) {
	toFront := Compressing(chosen)
	for i, list := range lists {
		list.Add(count.Get()).Store(values[i].Permute(toFront))
	}
	count.Set(count.Get().Add(chosen.OnesCount()))
}

// admitBodies is the loop of broadphase.Strips.Admit.
func admitBodies() {
	s := Pointer[broadphase.Strips]("s")
	outlines, _ := Slice[broadphase.Outline]("outlines")
	bodies, total := Slice[broadphase.Body]("bodies")
	rows := NewVar(Splat(Integer("first")).AddInt(LaneNumbers()))
	l, unsorted, refused := s.Field("Layout"), s.Field("Unsorted"), s.Field("Refused")
	lists := []Ptr{unsorted.Field("Spots").Deref(), unsorted.Field("Rows").Deref()}
	count, admitted := NewVar(unsorted.Field("Count").Int()), NewVar(s.Field("Admitted").Int())
	For(Int{}, total, Lanes, func(i Int) {
		o, first := outlines.Add(i).LoadColumns(), bodies.Add(i).Held()
		circles := o[colMaxY].Unequal(o[colMaxY])
		layers := LoadRecords(func(lane int) Ptr { return first.Add(Const(lane)).Field("Layer") }, 2)[0]
		suits := layers.AndNot(l.Field("Layers").Splat()).EqualInt(Word(0))
		var steps [2]Vec
		for axis := range steps {
			low, high, origin := o[colMinX+axis], o[colMaxX+axis], l.Field("Origin").Bytes(4*axis).Splat()
			suits = suits.And(Select(circles, o[colMaxX].Add(o[colMaxX]), high.Sub(low)).LessOrEqual(l.Field("Size").Splat()))
			steps[axis] = low.Sub(origin).Add(Select(circles, low, high).Sub(origin)).Mul(l.Field("HalfScale").Splat())
		}
		suits = suits.And(dot(steps[0], steps[0], steps[1], steps[1]).Less(Float(broadphase.MaxSteps * broadphase.MaxSteps)))
		x, y, stride := steps[0].Add(Float(trig.Rounder)), steps[1].Add(Float(trig.Rounder)), l.Field("Stride").Splat()
		across := y.And(Word(broadphase.StripSteps - 1)).AddInt(Word(broadphase.CellSteps))
		spots := y.Shr(broadphase.StripBits).MulInt(stride).Shl(broadphase.CellBits).AddInt(x).Shl(broadphase.AcrossBits).AddInt(across)
		IfElse(suits.All(), func() {
			lists[0].Add(count.Get()).Store(spots)
			lists[1].Add(count.Get()).Store(rows.Get())
			count.Set(count.Get().Add(Const(Lanes)))
		}, func() {
			appendLanes(suits.Bits(), count, lists, spots, rows.Get())
			others := NewVar(refused.Field("Count").Int())
			appendLanes(suits.Or(o[colMaxY].Less(o[colMinY])).Bits().Xor(Const(1<<Lanes-1)), others, []Ptr{refused.Field("Rows").Deref()}, rows.Get())
			refused.Field("Count").SetInt(others.Get())
		})
		inNext := spots.AddInt(stride.Shl(broadphase.SpotShift)).SubInt(Word(broadphase.StripSteps))
		appendLanes(across.GreaterInt(Word(broadphase.StripSteps-1)).And(suits).Bits(), count, lists, inNext, rows.Get())
		admitted.Set(admitted.Get().Add(suits.Bits().OnesCount()))
		rows.Set(rows.Get().AddInt(Word(Lanes)))
	})
	unsorted.Field("Count").SetInt(count.Get())
	s.Field("Admitted").SetInt(admitted.Get())
}

// eachCell declares a table of cells and some spots, and returns a loop over the spots.
func eachCell() func(body func(i, spot Int, cell Ptr)) {
	cells, size := Slice[int32]("cells")
	spots, count := Slice[uint32]("spots")
	return func(body func(i, spot Int, cell Ptr)) {
		wrap := size.Sub(Const(1))
		For(Int{}, count, 1, func(i Int) {
			spot := spots.Add(i).Int()
			body(i, spot, cells.Add(spot.Shr(Const(broadphase.SpotShift)).And(wrap)))
		})
	}
}

// countCells is broadphase.countCells.
func countCells() {
	eachCell()(func(_, _ Int, cell Ptr) { cell.SetInt(cell.Int().Add(Const(1))) })
}

// accumulateCounts is broadphase.accumulate for whole vectors. It takes and returns the sum so far.
func accumulateCounts() {
	counts, size := Slice[int32]("counts")
	sum := NewVar(Splat(Integer("sum")))
	For(Int{}, size, Lanes, func(i Int) {
		v := counts.Add(i).Load()
		v = v.AddInt(Blend(Word(0), v.Swizzle(0, 0, 1, 2), 0xee))
		v = v.AddInt(Blend(Word(0), v.Swizzle(0, 0, 0, 1), 0xcc))
		halves := v.Swizzle(3, 3, 3, 3)
		other := Halves(halves, 1, halves, 0)
		counts.Add(i).Store(v.AddInt(Blend(Word(0), other, 0xf0)).AddInt(sum.Get()))
		sum.Set(sum.Get().AddInt(halves.AddInt(other)))
	})
	Return(sum.Get().Lane(0))
}

// dealEntries is broadphase.deal.
func dealEntries() {
	to, loop := Pointer[broadphase.Entries]("to"), eachCell()
	rows, _ := Slice[int32]("rows")
	toSpots, toRows := to.Field("Spots").Deref(), to.Field("Rows").Deref()
	loop(func(i, spot Int, cell Ptr) {
		at := cell.Int().Sub(Const(1))
		cell.SetInt(at)
		toSpots.Add(at).SetInt(spot)
		toRows.Add(at).SetInt(rows.Add(i).Int())
	})
}

func pairLists(pairs Ptr) []Ptr { return []Ptr{pairs.Field("A").At(0), pairs.Field("B").At(0)} }

// lookAhead is the loop of broadphase.Sweep.lookAhead.
func lookAhead() {
	w, entries := Pointer[broadphase.Sweep]("w"), Pointer[broadphase.Entries]("entries")
	first, end, wrap := Integer("first"), Integer("end"), Splat(Integer("wrap"))
	allSpots, allRows, pairs := entries.Field("Spots").Deref(), entries.Field("Rows").Deref(), w.Field("Pairs")
	count, crowded := NewVar(pairs.Field("Count").Int()), NewVar(Int{})
	For(first, end, Lanes, func(i Int) {
		spots := func(ahead int) Vec { return allSpots.Add(i).Add(Const(ahead)).Load() }
		rows := func(ahead int) Vec { return allRows.Add(i).Add(Const(ahead)).Load() }
		own, ownRows := spots(0), rows(0)
		bias := Word(broadphase.NearBias).SubInt(own)
		for ahead := 1; ahead <= broadphase.LookAhead; ahead++ {
			near := spots(ahead).AddInt(bias).And(Word(^uint32(broadphase.NearBits))).EqualInt(Word(0))
			appendLanes(near.Bits(), count, pairLists(pairs), ownRows, rows(ahead))
		}
		apart := spots(broadphase.LookAhead + 1).Shr(broadphase.SpotShift).SubInt(own.Shr(broadphase.SpotShift)).And(wrap)
		appendLanes(Word(2).GreaterInt(apart).Bits(), crowded, []Ptr{w.Field("Crowded").At(0)}, Splat(i).AddInt(LaneNumbers()))
	})
	pairs.Field("Count").SetInt(count.Get())
	w.Field("CrowdedCount").SetInt(crowded.Get())
}

// keepClose is the loop of broadphase.Pairs.keepClose.
func keepClose() {
	lists := pairLists(Pointer[broadphase.Pairs]("p"))
	outlines, _ := Slice[broadphase.Outline]("outlines")
	kept := NewVar(Int{})
	For(Int{}, Integer("count"), Lanes, func(i Int) {
		load := func(list Ptr) []Vec {
			return LoadRecords(func(lane int) Ptr { return outlines.Add(list.Add(i).Add(Const(lane)).Int()) }, 4)
		}
		a, b := load(lists[0]), load(lists[1])
		x, y, radii := b[0].Sub(a[0]), b[1].Sub(a[1]), a[2].Add(b[2])
		closeBy := NewVar(dot(x, x, y, y).LessOrEqual(radii.Mul(radii).Mul(Float(1 + 4*broadphase.Slack)).Add(Float(broadphase.Tiny))))
		circles := a[3].Unequal(a[3]).And(b[3].Unequal(b[3]))
		If(circles.All().Not(), func() {
			one, other := outlineBox(a), outlineBox(b)
			along := func(axis int) Vec {
				return one[colMinX+axis].LessOrEqual(other[colMaxX+axis]).And(other[colMinX+axis].LessOrEqual(one[colMaxX+axis]))
			}
			closeBy.Set(Select(circles, closeBy.Get(), along(0).And(along(1))))
		})
		appendLanes(closeBy.Get().Bits(), kept, lists, lists[0].Add(i).Load(), lists[1].Add(i).Load())
	})
	Return(kept.Get())
}

// outlineBox is broadphase.Outline.Box.
func outlineBox(o []Vec) (box [4]Vec) {
	circles := o[3].Unequal(o[3])
	reach := o[2].Add(o[2].Add(o[0].Abs()).Add(o[1].Abs()).Mul(Float(broadphase.Slack)))
	for axis := range 2 {
		box[colMinX+axis], box[colMaxX+axis] = Select(circles, o[axis].Sub(reach), o[axis]), Select(circles, o[axis].Add(reach), o[colMaxX+axis])
	}
	return box
}
