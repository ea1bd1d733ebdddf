package main

import (
	"unsafe"

	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

// quadCorners gives each corner's x and y as columns of a box.
var quadCorners = [4][2]int{{colMinX, colMinY}, {colMaxX, colMinY}, {colMaxX, colMaxY}, {colMinX, colMaxY}}

// corners is a quad's, two to the low half of each vector: x, y, x, y.
type corners [2]Vec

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
		body(func(x, y Vec) [2]Vec {
			return [2]Vec{x.Mul(q.view(colA)).Add(q.view(colTX)), y.Mul(q.view(colD)).Add(q.view(colTY))}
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
		q.write(corners{pairs[0].Get(), pairs[1].Get()}, paint)
	})
}

func (q quadLoop) write(c corners, paint Ptr) {
	// A large mesh does not fit the caches, and a store that misses them holds up the rest.
	const ahead = 2048
	to := q.to.Get()
	to.Bytes(ahead).Prefetch()
	to.Bytes(ahead + cacheLine).Prefetch()
	region, color := paint.Field("Region").LoadRepeated(4), paint.Field("Color").Int()
	for i, corner := range quadCorners {
		x := i % 2 * 2
		to.At(i).StoreLanes(Shuffle(c[i/2], region, x, x+1, 4+corner[0], 4+corner[1]), 0, 4)
		to.At(i).Field("Color").SetInt(color)
	}
	q.to.Set(to.Add(Const(1)))
}

// stream is write for a place that is a multiple of 16, past the caches.
func (q quadLoop) stream(c corners, paint Ptr) {
	// A paint is u0, v0, u1, v1 and the colour. These begin at each of its first three.
	var from [3]Vec
	for i := range from {
		from[i] = paint.Bytes(4 * i).LoadRepeated(4)
	}
	to := q.to.Get()
	for i, words := range []Vec{
		Shuffle(c[0], from[0], 0, 1, 4, 5),
		Shuffle(c[0], from[2], 2, 3, 4, 6).Swizzle(3, 0, 1, 2),
		Shuffle(from[1], c[1], 0, 3, 4, 5),
		Shuffle(from[2], c[1], 0, 1, 2, 6),
		Shuffle(Shuffle(c[1], from[0], 3, 3, 4, 4), from[1], 0, 2, 6, 7),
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
	placed, paints, done := Local[[kernel.Lanes][Lanes]float32](), q.job.Field("Paints").Deref(), NewVar(Int{})
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			run := runs.Add(done.Get())
			tile, lanes := run.Field("Tile").Int(), NewVar(run.Field("Lanes").Int())
			inside := q.placeTile(placed, q.job.Field("Worlds").Index(tile), q.job.Field("Boxes").Index(tile))
			ids := As[[kernel.Lanes]slot.ID](q.job.Field("IDs").Deref()).Add(tile)
			eachLane := func(write func(c corners, paint Ptr)) {
				Loop(func(again Label) {
					lane := lanes.Get().TrailingZeros()
					paint := paints.Add(ids.Index(lane).Int())
					Rarely(paint.Field("Material").Int().Equal(q.material).Not(), func() {
						run.Field("Lanes").SetInt(lanes.Get())
						stop.Jump()
					})
					paint.Add(Const(4 * kernel.Lanes)).Prefetch()
					at := placed.Index(lane)
					write(corners{at.LoadRepeated(4), at.Bytes(16).LoadRepeated(4)}, paint)
					lanes.Set(lanes.Get().WithoutLowest())
					again.JumpIf(lanes.Get().NotZero())
				})
			}
			IfElse(lanes.Get().AndNot(inside).Or(q.job.Field("Snap").Int()).NotZero(), func() { eachLane(q.writeIfSeen) }, func() {
				streams := q.job.Field("Stream").Int().Greater(q.to.Get().Address().And(Const(15)))
				IfElse(streams, func() { eachLane(q.stream) }, func() { eachLane(q.write) })
			})
			done.Set(done.Get().Add(Const(1)))
		})
	})
	q.end(done.Get())
}

// placeTile stores each lane's corners, and returns the lanes whose first corner lies inside the scissor.
func (q quadLoop) placeTile(placed, worlds, boxes Ptr) Int {
	// Tiles in view mostly follow one another.
	const ahead = 4
	for line := range matrixColumns {
		column(worlds.Add(Const(ahead)), line).Prefetch()
		if line <= colMaxY {
			column(boxes.Add(Const(ahead)), line).Prefetch()
		}
	}
	inside := NewVar(Int{})
	q.eitherView(func(see func(x, y Vec) [2]Vec) {
		Across(kernel.Lanes, func(first int) {
			world, box := loader(laneIn(worlds, Const(first))), loader(laneIn(boxes, Const(first)))
			var terms [2][4]Vec // by row of the world, and side of the box
			for side := range 4 {
				edge := box(side)
				for row := range terms {
					terms[row][side] = edge.Mul(world(side%2*2 + row))
				}
			}
			for pair := range 2 {
				var screen []Vec
				for _, corner := range quadCorners[2*pair:][:2] {
					inWorld := func(row int) Vec { return terms[row][corner[0]].Add(terms[row][corner[1]]).Add(world(colTX + row)) }
					seen := see(inWorld(0), inWorld(1))
					screen = append(screen, seen[:]...)
				}
				if pair == 0 {
					between := func(axis int) Vec {
						return q.scissor(colMinX + axis).LessOrEqual(screen[axis]).And(screen[axis].LessOrEqual(q.scissor(colMaxX + axis)))
					}
					inside.Set(inside.Get().Or(between(0).And(between(1)).Bits().Shl(Const(first))))
				}
				StoreRecords(func(lane int) Ptr { return placed.At(first + lane).Bytes(16 * pair) }, screen...)
			}
		})
	})
	return inside.Get()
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
