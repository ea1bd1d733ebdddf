package main

import (
	"unsafe"

	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

var drawRoutines = []Routine{
	{Name: "quadsOfRunsVector", Describe: quadsOfRuns},
	{Name: "quadsOfSlotsVector", Describe: quadsOfSlots},
	{Name: "listDrawnVector", Describe: listDrawn},
	{Name: "blendVector", Describe: blend},
	{Name: "quadsOfPiecesVector", Describe: quadsOfPieces},
	{Name: "quadsOfCrowdVector", Describe: quadsOfCrowd},
	{Name: "placeTileVector", Describe: placeTile},
	{Name: "verticesOfPointsVector", Describe: verticesOfPoints},
	{Name: "shiftIndicesVector", Describe: shiftIndices},
	{Name: "fetchVector", Describe: fetch},
	{Name: "snapQuadsVector", Describe: snapQuads},
	{Name: "quadsOfCellsVector", Describe: quadsOfCells},
}

const quadSize = int(unsafe.Sizeof(draw.Quad{}))

// cursor walks a draw.Strided.
type cursor struct {
	column Ptr
	at     Var[Ptr]
}

func cursorOf(column Ptr) cursor { return cursor{column, NewVar(column.Field("First").Deref())} }

func (c cursor) advance() { c.at.Set(bytesAfter(c.at.Get(), c.column.Field("Stride").Int())) }

func bytesAfter(p Ptr, bytes Int) Ptr { return As[byte](p).Add(bytes) }

// pairAt repeats two numbers that lie a step apart.
func pairAt(first Ptr, step Int) Vec {
	return Blend(first.Splat(), bytesAfter(first, step).Splat(), 0b10101010)
}

// opposed loads a box as the ends of its first edge, x0 y0 x1 ·, and of its third, x1 y1 x0 ·.
func opposed(box Ptr) (edges, ordered Vec) {
	sides := box.LoadRepeated(4)
	swapped := sides.Swizzle(2, 3, 0, 1)
	return Blend(sides, swapped, 0xf0), sides.LessOrEqual(swapped)
}

// pointMatrix is a matrix for vectors of points, each an x and a y.
type pointMatrix struct{ diagonal, across, offset Vec }

// loadPointMatrix loads number by number, since a wider load would wait for all earlier stores.
func loadPointMatrix(m Ptr) pointMatrix {
	pair := func(x, y string) Vec { return Blend(m.Field(x).Splat(), m.Field(y).Splat(), 0b10101010) }
	return pointMatrix{pair("A", "D"), pair("C", "B"), pair("TX", "TY")}
}

func (m pointMatrix) apply(points Vec) Vec {
	return dot(points, m.diagonal, points.Swizzle(1, 0, 3, 2), m.across).Add(m.offset)
}

// seeingPoints emits a body for a job with an upright view, and another for any.
func seeingPoints(job Ptr, body func(see func(points Vec) Vec)) {
	view := loadPointMatrix(job.Field("Projection"))
	IfElse(job.Field("Upright").Int().NotZero(), func() {
		body(func(points Vec) Vec { return points.Mul(view.diagonal).Add(view.offset) })
	}, func() { body(view.apply) })
}

// writeVertices writes four, given the places and texels of the first and third, and of the second and fourth.
func writeVertices(quad Ptr, even, odd Vec, color Int) {
	for i := range 4 {
		quad.At(i).StoreLanes([]Vec{even, odd}[i%2], i/2*4, 4)
		quad.At(i).Field("Color").SetInt(color)
	}
}

// quadsOfPieces is draw.quadsOfPiecesGo, with the four corners of a quad in one vector.
func quadsOfPieces() {
	dst, _ := Slice[draw.Quad]("dst")
	job := Pointer[draw.PieceJob]("job")
	world := loadPointMatrix(job.Field("World"))
	low, high := job.Field("Scissor").Field("Min").LoadRepeated(2), job.Field("Scissor").Field("Max").LoadRepeated(2)
	bounds, regions, colors := cursorOf(job.Field("Bounds")), cursorOf(job.Field("Regions")), cursorOf(job.Field("Colors"))
	linear, offsets := cursorOf(job.Field("Linear")), cursorOf(job.Field("Offsets"))
	to, left := NewVar(dst), NewVar(job.Field("Count").Int())
	each := func(see func(points Vec) Vec, turned bool) {
		Loop(func(again Label) {
			box, ordered := opposed(bounds.at.Get())
			points, cursors := box.Swizzle(0, 1, 2, 1), []cursor{bounds, regions, colors, offsets}
			if turned {
				step, ab := linear.column.Field("Step").Int(), linear.at.Get()
				points = dot(box.Swizzle(0, 0, 2, 2), pairAt(ab, step), box.Swizzle(1, 1, 1, 1), pairAt(As[uint16](ab).Add(step).Held(), step))
				cursors = append(cursors, linear)
			}
			points = see(world.apply(points.Add(pairAt(offsets.at.Get(), offsets.column.Field("Step").Int()))))
			above, below := low.LessOrEqual(points), points.LessOrEqual(high)
			Block(func(skip Label) {
				// Most quads lie well inside, and the first corner settles it.
				Rarely(above.And(below).And(ordered).LowBits().And(Const(0b11)).Equal(Const(0b11)).Not(), func() {
					sides := above.Bits().Or(below.Bits().Shl(Const(Lanes)))
					sides = sides.Or(sides.Shr(Const(4)))
					sides = sides.Or(sides.Shr(Const(2))).And(ordered.LowBits().Or(Const(0xff00)))
					skip.JumpIf(sides.And(Const(0x303)).Equal(Const(0x303)).Not())
				})
				region, _ := opposed(regions.at.Get())
				quad := to.Get()
				fetchAhead(quad)
				writeVertices(quad, Shuffle(points, region, 0, 1, 4, 5), Shuffle(points, region, 2, 3, 6, 5), As[uint32](colors.at.Get()).Int())
				to.Set(quad.Add(Const(1)))
			})
			for _, c := range cursors {
				c.advance()
			}
			left.Set(left.Get().Sub(Const(1)))
			again.JumpIf(left.Get().NotZero())
		})
	}
	seeingPoints(job, func(see func(points Vec) Vec) {
		IfElse(job.Field("Turned").Int().NotZero(), func() { each(see, true) }, func() { each(see, false) })
	})
	Return(to.Get().Address().Sub(dst.Address()))
}

// snapQuads is draw.SnapQuads, with a quad in each half. An odd last one is in both.
func snapQuads() {
	quads, count := Slice[draw.Quad]("quads")
	For(Int{}, count, 2, func(i Int) {
		halves := [2]Ptr{quads.Add(i).Held(), quads.Add(i.Add(Const(1)).Min(count.Sub(Const(1)))).Held()}
		vertex := func(number int) Vec { return LoadHalves(halves[0].At(number), halves[1].At(number)) }
		snapped := snap(corners{Shuffle(vertex(0), vertex(1), 0, 1, 4, 5), Shuffle(vertex(2), vertex(3), 0, 1, 4, 5)})
		for half, quad := range halves {
			for number := range 4 {
				quad.At(number).StoreLanes(snapped[number/2], 4*half+number%2*2, 2)
			}
		}
	})
}

// quadsOfCells is draw.quadsOfCellsGo.
func quadsOfCells() {
	dst, _ := Slice[draw.Quad]("dst")
	job := Pointer[draw.CellJob]("job")
	cells, count, edges := job.Field("Cells").Deref(), job.Field("Cells").Len(), job.Field("Edges").Deref()
	looks, known := job.Field("Looks").Deref(), job.Field("Looks").Len()
	texture, color := job.Field("Texture").Int(), job.Field("Color").Int()
	to, done := NewVar(dst), NewVar(Int{})
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			cell := cells.Add(done.Get()).Int()
			number := cell.And(Const(draw.TileNumber)).Sub(Const(1))
			If(number.Below(known), func() {
				look := NewVar(looks.Add(number).Held())
				If(look.Get().Field("Animated").Int().NotZero(), func() {
					look.Set(looks.Add(job.Field("Frames").Index(look.Get().Field("Animation").Int()).Int()))
				})
				stop.JumpIf(look.Get().Field("Sized").Int().NotZero())
				stop.JumpIf(look.Get().Field("Texture").Int().Equal(texture).Not())
				// The halves are the cell's left and right edges, each from the top down.
				points := edges.Add(done.Get()).Load()
				texels := look.Get().Field("Corners").Load().Permute(job.Field("Flips").Index(cell.Shr(Const(draw.FlipsShift))).Load())
				top, bottom, quad := Shuffle(points, texels, 0, 1, 4, 5), Shuffle(points, texels, 2, 3, 6, 7), to.Get()
				for i, half := range []int{0, 1, 1, 0} {
					quad.At(i).StoreLanes([]Vec{top, bottom}[i/2], 4*half, 4)
					quad.At(i).Field("Color").SetInt(color)
				}
				to.Set(quad.Add(Const(1)))
			})
			done.Set(done.Get().Add(Const(1)))
		})
	})
	Return(to.Get().Address().Sub(dst.Address()), done.Get())
}

// quadsOfCrowd is draw.quadsOfEach with a node in each lane, but keeps the quads that miss the scissor.
// It returns the lanes in which every first corner lies inside.
func quadsOfCrowd() {
	dst, _ := Slice[draw.Quad]("dst")
	job, crowd := Pointer[draw.PieceJob]("job"), Pointer[draw.Crowd]("crowd")
	bounds, regions, matrices := cursorOf(job.Field("Bounds")), cursorOf(job.Field("Regions")), cursorOf(job.Field("Linear"))
	// The nodes' worlds and colours, and then the view and the scissor.
	const colColor, colView, colScissor = matrixColumns, matrixColumns + 1, 2*matrixColumns + 1
	columns, placed := Local[[colScissor + 4][Lanes]float32](), crowd.Field("Placed").Deref()
	nodes := LoadRecords(func(lane int) Ptr { return placed.Add(crowd.Field("Slots").At(lane).Int()) }, Lanes)[:colView]
	for number := range matrixColumns {
		nodes = append(nodes, job.Field("Projection").Bytes(4*number).Splat())
	}
	sides := splatRect(job.Field("Scissor"))
	for number, v := range append(nodes, sides[:]...) {
		columns.At(number).Store(v)
	}
	world := func(number int) Vec { return columns.At(number).Load() }
	view := func(number int) Vec { return world(colView + number) }
	step := matrices.column.Field("Step").Int()
	to, left, inside := NewVar(dst), NewVar(job.Field("Count").Int()), NewVar(Const(1<<Lanes-1))
	next := NewVar(dst.Add(left.Get().Mul(Const(Lanes))))
	each := func(see func(x, y Vec) [2]Vec) {
		Loop(func(again Label) {
			_, ordered := opposed(bounds.at.Get())
			If(ordered.LowBits().And(Const(0b11)).Equal(Const(0b11)), func() {
				inNode := pieceCorners(matrices.at.Get(), step, bounds.at.Get())
				var corners [4][2]Vec
				for i, corner := range quadCorners {
					inWorld := apply(world, inNode(corner, 0), inNode(corner, 1))
					seen := see(inWorld[0], inWorld[1])
					if i == 0 {
						between := func(axis int) Vec {
							return world(colScissor + axis).LessOrEqual(seen[axis]).And(seen[axis].LessOrEqual(world(colScissor + 2 + axis)))
						}
						inside.Set(inside.Get().And(between(0).And(between(1)).Bits()))
					}
					corners[i] = seen
				}
				// The processor cannot follow eight places at once, so each round fetches its share of the next call's room.
				for line := range Lanes * quadSize / cacheLine {
					next.Get().Bytes(line * cacheLine).Prefetch()
				}
				next.Set(next.Get().Add(Const(Lanes)))
				write := writeCrowd
				if ShufflesAreSlow() {
					write = writeCrowdByNumbers
				}
				write(to.Get(), crowd.Field("Places"), corners, columns.At(colColor), regions.at.Get())
				to.Set(to.Get().Add(Const(1)))
			})
			for _, c := range []cursor{bounds, regions, matrices} {
				c.advance()
			}
			left.Set(left.Get().Sub(Const(1)))
			again.JumpIf(left.Get().NotZero())
		})
	}
	IfElse(job.Field("Upright").Int().NotZero(), func() {
		each(func(x, y Vec) [2]Vec {
			return [2]Vec{x.Mul(view(colA)).Add(view(colTX)), y.Mul(view(colD)).Add(view(colTY))}
		})
	}, func() { each(func(x, y Vec) [2]Vec { return apply(view, x, y) }) })
	Return(inside.Get())
}

// pieceCorners returns what gives a corner's x or y in the nodes' spaces, given a piece's columns and its box.
func pieceCorners(matrix Ptr, step Int, box Ptr) func(corner [2]int, row int) Vec {
	var own [matrixColumns]Vec
	for number := 0; number < matrixColumns; number += 2 {
		own[number], own[number+1] = matrix.Load(), bytesAfter(matrix, step).Load()
		matrix = As[uint16](matrix).Add(step).Held()
	}
	var terms [2][4]Vec // by row of the matrix, and side of the box
	for side := range 4 {
		edge := box.Bytes(4 * side).Splat()
		for row := range terms {
			terms[row][side] = edge.Mul(own[side%2*2+row])
		}
	}
	return func(corner [2]int, row int) Vec {
		return terms[row][corner[0]].Add(terms[row][corner[1]]).Add(own[colTX+row])
	}
}

// writeCrowdByNumbers is writeCrowd without shuffles.
func writeCrowdByNumbers(first, places Ptr, corners [4][2]Vec, colors, region Ptr) {
	side := func(number int) Int { return As[uint32](region).Bytes(4 * number).Int() }
	var texels [4]Int
	for i, corner := range quadCorners {
		texels[i] = side(corner[0]).Or(side(corner[1]).Shl(Const(32)))
	}
	for lane := range Lanes {
		quad, color := As[draw.Quad](bytesAfter(first, places.At(lane).Int())).Held(), As[uint32](colors.At(lane)).Int()
		for i, corner := range corners {
			quad.At(i).Field("X").StoreLanes(corner[0], lane, 1)
			quad.At(i).Field("Y").StoreLanes(corner[1], lane, 1)
			As[uint64](quad.At(i).Field("U")).SetInt(texels[i])
			quad.At(i).Field("Color").SetInt(color)
		}
	}
}

// writeCrowd writes one quad of each lane.
func writeCrowd(first, places Ptr, corners [4][2]Vec, colorsAt, regionAt Ptr) {
	colors, region := colorsAt.Load(), regionAt.LoadRepeated(4)
	var pairs [4][2]Vec // by corner: x and y of lanes 0, 1, 4, 5, and of the others
	for i, c := range corners {
		pairs[i] = [2]Vec{Shuffle(c[0], c[1], 0, 4, 1, 5), Shuffle(c[0], c[1], 2, 6, 3, 7)}
	}
	// The parts of the words that are the same for all. A region is u0, v0, u1, v1.
	second, third, fourth, fifth := region.Swizzle(2, 2, 2, 2), region.Swizzle(1, 1, 1, 1), region.Swizzle(2, 3, 2, 3), region.Swizzle(0, 0, 3, 3)
	for lane := range Lanes / 2 {
		color, x, y := colors.Swizzle(lane, lane, lane, lane), lane%2*2, lane%2*2+1
		corner := func(i int) Vec { return pairs[i][lane/2] }
		last := corner(3).Swizzle(y, y, x, x)
		words := [...]Vec{
			Shuffle(corner(0), region, x, y, 4, 5),
			Blend(Blend(second, color, 0x11), corner(1).Swizzle(x, x, y, y), 0x66),
			Shuffle(Blend(third, color, 0x22), corner(2), 0, 1, 4+x, 4+y),
			Blend(Blend(fourth, color, 0x44), last, 0x88),
			Blend(Blend(fifth, color, 0x88), last, 0x11),
		}
		for half := range 2 {
			quad := bytesAfter(first, places.At(lane+4*half).Int())
			quad.Store(Halves(words[0], half, words[1], half))
			quad.Bytes(32).Store(Halves(words[2], half, words[3], half))
			quad.Bytes(64).StoreLanes(words[4], 4*half, 4)
		}
	}
}

// placeTile is draw.PlaceTile.
func placeTile() {
	dst, worlds := Pointer[draw.Placed]("dst"), Pointer[kernel.Matrices]("worlds")
	for part := range parts {
		columns := loadAll(loader(partOf(worlds, part)))
		dst.Add(Const(Lanes * part)).StoreColumns(columns[:]...)
	}
}

// fetch is draw.Fetch.
func fetch() {
	placed := Pointer[draw.Placed]("placed")
	slots, count := Slice[slot.Slot]("slots")
	Each(slots, count, func(at Ptr) { placed.Add(at.Int()).Prefetch() })
}

// fetchAhead fetches the room of a quad that is to come, since a store that misses the caches holds up the rest.
func fetchAhead(quad Ptr) {
	const ahead = 2048
	quad.Bytes(ahead).Prefetch()
	quad.Bytes(ahead + cacheLine).Prefetch()
}
