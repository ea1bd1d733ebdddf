package main

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

// quadCorners gives each corner's x and y as columns of a box.
var quadCorners = [4][2]int{{colMinX, colMinY}, {colMaxX, colMinY}, {colMaxX, colMaxY}, {colMinX, colMaxY}}

// corners is a quad's, two to the low half of each vector: x, y, x, y.
type corners [2]Vec

// cornerAt returns the vector that holds a corner of a quad, and the lane of its x there. Its y follows.
type cornerAt func(i int) (holder Vec, x int)

func (c corners) at(i int) (holder Vec, x int) { return c[i/2], i % 2 * 2 }

// pair returns a corner and the next.
func (c cornerAt) pair(i int) Vec {
	a, ofA := c(i)
	b, ofB := c(i + 1)
	return Shuffle(a, b, ofA, ofA+1, 4+ofB, 5+ofB)
}

const cacheLine = 64

// quadLoop is what both loops that make quads keep at hand.
type quadLoop struct {
	job, splats Ptr
	material    Int
	to          Var[Ptr]
	start       Ptr
}

func beginQuads() quadLoop {
	dst, _ := Slice[draw.Quad]("dst")
	job := Pointer[draw.QuadJob]("job")
	q := quadLoop{job, Local[[matrixColumns + 4][Lanes]float32](), job.Field("Material").Int(), NewVar(dst), dst}
	for i := range matrixColumns {
		q.splats.At(i).Store(job.Field("Projection").Bytes(4 * i).Splat())
	}
	for i, side := range splatRect(job.Field("Scissor")) {
		q.splats.At(matrixColumns + i).Store(side)
	}
	return q
}

func (q quadLoop) view(number int) Vec    { return q.splats.At(number).Load() }
func (q quadLoop) scissor(number int) Vec { return q.view(matrixColumns + number) }

// end returns the bytes of the quads, and the number of items that are finished.
func (q quadLoop) end(done Int) {
	If(q.job.Field("Stream").Int().NotZero(), Fence)
	Return(q.to.Get().Address().Sub(q.start.Address()), done)
}

// eitherView emits a body for an upright view, and another for any.
func (q quadLoop) eitherView(body func(see func(x, y Vec) [2]Vec)) {
	IfElse(q.job.Field("Upright").Int().NotZero(), func() {
		view := loadAll(q.view)
		body(func(x, y Vec) [2]Vec {
			return [2]Vec{x.Mul(view[colA]).Add(view[colTX]), y.Mul(view[colD]).Add(view[colTY])}
		})
	}, func() {
		body(func(x, y Vec) [2]Vec { return apply(q.view, x, y) })
	})
}

// touches is draw.Quad.Touches.
func touches(c corners, scissor Ptr) Cond {
	low, high := scissor.Field("Min").LoadRepeated(2), scissor.Field("Max").LoadRepeated(2)
	above, below := low.LessOrEqual(c[0]).Or(low.LessOrEqual(c[1])), c[0].LessOrEqual(high).Or(c[1].LessOrEqual(high))
	return Shuffle(above, below, 0, 1, 4, 5).Or(Shuffle(above, below, 2, 3, 6, 7)).LowBits().Equal(Const(0b1111))
}

// snap is draw.Quad.Snap.
func snap(c corners) corners {
	snapped := func(x Vec) Vec { return x.Add(Float(draw.SnapBias)).Floor() }
	least, most, numbers := c[0].Min(c[1]), c[0].Max(c[1]), c[0].IsNumber().And(c[1].IsNumber())
	other := func(v Vec) Vec { return v.Swizzle(2, 3, 0, 1) }
	least, most = least.Min(other(least)), most.Max(other(most))
	edge := most.Sub(Float(draw.SnapSlack))
	// A NaN in any corner spoils Go's min and max, and then nothing is short.
	short := snapped(most).Less(snapped(least).Sub(least.Sub(edge).Floor())).And(numbers).And(other(numbers))
	for i, pair := range c {
		c[i] = snapped(pair).Add(Float(1).And(short).And(edge.LessOrEqual(pair)))
	}
	return c
}

// writeIfSeen writes a quad that touches the scissor, snapped if the job says so.
func (q quadLoop) writeIfSeen(c corners, paint Ptr) {
	If(touches(c, q.job.Field("Scissor")), func() {
		pairs := [2]Var[Vec]{NewVar(c[0]), NewVar(c[1])}
		If(q.job.Field("Snap").Int().NotZero(), func() {
			for i, pair := range snap(c) {
				pairs[i].Set(pair)
			}
		})
		q.write(corners{pairs[0].Get(), pairs[1].Get()}.at, paint)
	})
}

func (q quadLoop) write(c cornerAt, paint Ptr) {
	// A large mesh does not fit the caches, and a store that misses them holds up the rest.
	const ahead = 2048
	to := q.to.Get()
	to.Bytes(ahead).Prefetch()
	to.Bytes(ahead + cacheLine).Prefetch()
	region, color := paint.Field("Region").LoadRepeated(4), paint.Field("Color").Int()
	for i, corner := range quadCorners {
		holder, x := c(i)
		to.At(i).StoreLanes(Shuffle(holder, region, x, x+1, 4+corner[0], 4+corner[1]), 0, 4)
		to.At(i).Field("Color").SetInt(color)
	}
	q.to.Set(to.Add(Const(1)))
}

// stream is write for a place that is a multiple of 16, past the caches.
func (q quadLoop) stream(c cornerAt, paint Ptr) {
	// A paint is u0, v0, u1, v1 and the colour. These begin at each of its first three.
	var from [3]Vec
	for i := range from {
		from[i] = paint.Bytes(4 * i).LoadRepeated(4)
	}
	var holders [4]Vec
	var x [4]int
	for i := range holders {
		holders[i], x[i] = c(i)
	}
	to := q.to.Get()
	for i, words := range []Vec{
		Shuffle(holders[0], from[0], x[0], x[0]+1, 4, 5),
		Shuffle(holders[1], from[2], x[1], x[1]+1, 4, 6).Swizzle(3, 0, 1, 2),
		Shuffle(from[1], holders[2], 0, 3, 4+x[2], 5+x[2]),
		Shuffle(from[2], holders[3], 0, 1, 2, 4+x[3]),
		Shuffle(Shuffle(holders[3], from[0], x[3]+1, x[3]+1, 4, 4), from[1], 0, 2, 6, 7),
	} {
		to.Bytes(16*i).StreamLanes(words, 0, 4)
	}
	q.to.Set(to.Add(Const(1)))
}

// quadsOfRuns is draw.quadsOfRunsGo. It places the corners of a whole tile on the stack, and
// then copies those of the lanes that show.
func quadsOfRuns() {
	q := beginQuads()
	runs, count := Slice[draw.Run]("runs")
	placed, paints, done := Local[[len(quadCorners)][kernel.Lanes]affine.Vec](), q.job.Field("Paints").Deref(), NewVar(Int{})
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			run := runs.Add(done.Get())
			tile, lanes := run.Field("Tile").Int(), NewVar(run.Field("Lanes").Int())
			inside := q.placeTile(placed, q.job.Field("Worlds").Index(tile), q.job.Field("Boxes").Index(tile))
			ids := As[[kernel.Lanes]slot.ID](q.job.Field("IDs").Deref()).Add(tile)
			// Neighbouring nodes mostly have neighbouring paints.
			later := paints.Add(ids.Index(lanes.Get().TrailingZeros()).Int()).Add(Const(4 * kernel.Lanes)).Held()
			for line := 0; line < kernel.Lanes*int(unsafe.Sizeof(draw.Paint{})); line += cacheLine {
				later.Bytes(line).Prefetch()
			}
			eachLane := func(write func(c cornerAt, paint Ptr)) {
				Loop(func(again Label) {
					lane := lanes.Get().TrailingZeros()
					paint := paints.Add(ids.Index(lane).Int())
					Rarely(paint.Field("Material").Int().Equal(q.material).Not(), func() {
						run.Field("Lanes").SetInt(lanes.Get())
						stop.Jump()
					})
					first := placed.At(0).Index(lane)
					write(func(i int) (Vec, int) { return first.Add(Const(i * kernel.Lanes)).LoadRepeated(2), 0 }, paint)
					lanes.Set(lanes.Get().WithoutLowest())
					again.JumpIf(lanes.Get().NotZero())
				})
			}
			IfElse(lanes.Get().AndNot(inside).Or(q.job.Field("Snap").Int()).NotZero(), func() {
				eachLane(func(c cornerAt, paint Ptr) { q.writeIfSeen(corners{c.pair(0), c.pair(2)}, paint) })
			}, func() {
				streams := q.job.Field("Stream").Int().Greater(q.to.Get().Address().And(Const(15)))
				IfElse(streams, func() { eachLane(q.stream) }, func() { eachLane(q.write) })
			})
			done.Set(done.Get().Add(Const(1)))
		})
	})
	q.end(done.Get())
}

// placeTile stores each lane's corners, and returns the lanes whose first corner lies inside the scissor.
func (q quadLoop) placeTile(placed, worlds, boxes Ptr) (inside Int) {
	// Tiles in view mostly follow one another.
	const ahead = 4
	for line := range matrixColumns {
		column(worlds.Add(Const(ahead)), line).Prefetch()
		if line <= colMaxY {
			column(boxes.Add(Const(ahead)), line).Prefetch()
		}
	}
	// V8 would put off working out a mask that is not stored, and run out of registers.
	masks := Local[kernel.Column]()
	q.eitherView(func(see func(x, y Vec) [2]Vec) {
		Across(kernel.Lanes, func(first int) {
			world, box := loader(laneIn(worlds, Const(first))), loader(laneIn(boxes, Const(first)))
			// Neighbouring corners share a side of the box, and its terms in both rows of the world.
			var terms [2][2]Vec // by axis and row
			offset := [2]Vec{world(colTX), world(colTY)}
			for i, corner := range quadCorners {
				for axis, side := range corner {
					if i == 0 || side != quadCorners[i-1][axis] {
						edge := box(side)
						terms[axis] = [2]Vec{edge.Mul(world(2 * axis)), edge.Mul(world(2*axis + 1))}
					}
				}
				inWorld := func(row int) Vec { return terms[0][row].Add(terms[1][row]).Add(offset[row]) }
				screen := see(inWorld(0), inWorld(1))
				placed.At(i).At(first).StoreColumns(screen[:]...)
				if i == 0 {
					between := func(axis int) Vec {
						return q.scissor(colMinX + axis).LessOrEqual(screen[axis]).And(screen[axis].LessOrEqual(q.scissor(colMaxX + axis)))
					}
					masks.At(first).Store(between(0).And(between(1)))
				}
			}
		})
	})
	for first := 0; first < kernel.Lanes; first += Lanes {
		inside = masks.At(first).Load().Bits().Shl(Const(first)).Or(inside)
	}
	return inside
}

// quadsOfSlots is draw.quadsOfSlotsGo, with a corner in each of four lanes.
func quadsOfSlots() {
	q := beginQuads()
	slots, count := Slice[slot.Slot]("slots")
	done := NewVar(Int{})
	Block(func(stop Label) {
		q.eitherView(func(see func(x, y Vec) [2]Vec) {
			While(func() Cond { return done.Get().Less(count) }, func() {
				at := slots.Add(done.Get()).Int()
				paint := q.job.Field("Paints").Index(q.job.Field("IDs").Index(at).Int())
				stop.JumpIf(paint.Field("Material").Int().Equal(q.material).Not())
				tile, lane := at.Shr(Const(4)), at.And(Const(kernel.Lanes-1))
				worlds, boxes := q.job.Field("Worlds").Index(tile), q.job.Field("Boxes").Index(tile)
				// A sort leaves nodes near their place in tree order, in a pattern that the processor cannot
				// follow. So each node fetches its share of a tile further on.
				const ahead = 16
				As[[unsafe.Sizeof(kernel.Matrices{}) / kernel.Lanes]byte](worlds.Add(Const(ahead))).Add(lane).Prefetch()
				As[[unsafe.Sizeof(kernel.Boxes{}) / kernel.Lanes]byte](boxes.Add(Const(ahead))).Add(lane).Prefetch()
				paint.Add(Const(ahead * kernel.Lanes)).Prefetch()

				box := splatter(laneIn(boxes, lane))
				world := apply(splatter(laneIn(worlds, lane)), Blend(box(colMinX), box(colMaxX), 0b0110), Blend(box(colMinY), box(colMaxY), 0b1100))
				screen := see(world[0], world[1])
				q.writeIfSeen(corners{Shuffle(screen[0], screen[1], 0, 4, 1, 5), Shuffle(screen[0], screen[1], 2, 6, 3, 7)}, paint)
				done.Set(done.Get().Add(Const(1)))
			})
		})
	})
	q.end(done.Get())
}
