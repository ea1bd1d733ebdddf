package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

const (
	atRunLanes      = int(unsafe.Offsetof(kernel.Run{}.Lanes))
	atColor         = int(unsafe.Offsetof(kernel.Vertex{}.Color))
	atUpright       = int(unsafe.Offsetof(kernel.View{}.Upright))
	atPaintColor    = int(unsafe.Offsetof(kernel.Paint{}.Color))
	atPaintMaterial = int(unsafe.Offsetof(kernel.Paint{}.Material))

	runSize    = int(unsafe.Sizeof(kernel.Run{}))
	paintSize  = int(unsafe.Sizeof(kernel.Paint{}))
	vertexSize = int(unsafe.Sizeof(kernel.Vertex{}))
	// pointsSize is the room for two corners of each lane.
	pointsSize = 4 * columnSize

	// greaterOrEqual is a predicate of VCMPPS that is false for NaN.
	greaterOrEqual = 0x1d
	// roundDown is the mode of VROUNDPS for the floor.
	roundDown = 9
)

// quadCorners gives each corner's x and y as columns of a box.
var quadCorners = [4][2]int{{colMinX, colMinY}, {colMaxX, colMinY}, {colMaxX, colMaxY}, {colMinX, colMaxY}}

// quadLoop is what both loops that make quads keep at hand.
type quadLoop struct {
	field        func(name string) Mem
	to, material reg.GPVirtual
	item, done   reg.GPVirtual
	items        Mem
	frame        reg.Register // the view and the scissor in all lanes, and then room for corners
	atCorners    int
	vectorBytes  int
}

func beginQuads(name, items string, room int) quadLoop {
	const numbers, vectorBytes = matrixColumns + 4, 32
	TEXT(name, 0, "func(dst []byte, job *byte, "+items+" []byte) (bytes, done int)")
	q := quadLoop{
		field: fieldsOf[kernel.QuadJob](Load(Param("job"), GP64())), to: GP64(), material: GP32(), item: GP64(), done: GP64(),
		items: AllocLocal(8), frame: GP64(), atCorners: numbers * vectorBytes, vectorBytes: vectorBytes,
	}
	Load(Param("dst").Base(), q.to)
	Load(Param(items).Base(), q.item)
	MOVQ(Load(Param(items).Len(), GP64()), q.items)
	alignedLocal(q.atCorners+room, q.frame)
	for i := range numbers {
		from, v := q.field("View").Offset(4*i), YMM()
		if i >= matrixColumns {
			from = q.field("Scissor").Offset(4 * (i - matrixColumns))
		}
		VBROADCASTSS(from, v)
		VMOVAPS(v, q.view(i))
	}
	MOVL(q.field("Material"), q.material)
	XORL(q.done.As32(), q.done.As32())
	return q
}

func (q quadLoop) view(column int) Mem    { return Mem{Base: q.frame, Disp: column * q.vectorBytes} }
func (q quadLoop) scissor(column int) Mem { return q.view(matrixColumns + column) }

// tile returns the address of a tile of one of the job's slices.
func (q quadLoop) tile(name string, index reg.Register, size int) reg.GPVirtual {
	p := GP64()
	IMUL3Q(U32(size), index, p)
	ADDQ(q.field(name), p)
	return p
}

// paint jumps to a label if the paint at an address is of another material.
func (q quadLoop) paint(at Mem, otherwise string) {
	CMPL(at.Offset(atPaintMaterial), q.material)
	JNE(LabelRef(otherwise))
}

// snap rounds corners if the job says so.
func (q quadLoop) snap(corners [2]vector) {
	CMPB(q.field("Snap"), U8(0))
	JEQ(LabelRef("snapped"))
	for _, pair := range corners {
		VADDPS(splat(0.5), pair, pair)
		VROUNDPS(U8(roundDown), pair, pair)
	}
	Label("snapped")
}

// write stores a quad, given its corners two to a vector.
func (q quadLoop) write(corners [2]vector, paint Mem) {
	// A large mesh does not fit the caches, and a store that misses them holds up the rest.
	PREFETCHT0(Mem{Base: q.to, Disp: 2048})
	PREFETCHT0(Mem{Base: q.to, Disp: 2048 + columnSize})
	region, color := XMM(), GP32()
	VMOVUPS(paint, region)
	MOVL(paint.Offset(atPaintColor), color)
	for i, corner := range quadCorners {
		vertex, x := XMM(), i%2*2
		VSHUFPS(U8(x|(x+1)<<2|corner[0]<<4|corner[1]<<6), region, corners[i/2], vertex)
		VMOVUPS(vertex, Mem{Base: q.to, Disp: i * vertexSize})
		MOVL(color, Mem{Base: q.to, Disp: i*vertexSize + atColor})
	}
	ADDQ(U8(4*vertexSize), q.to)
}

// stream is write for a place that is a multiple of 16, past the caches.
func (q quadLoop) stream(corners [2]vector, paint Mem) {
	pick := func(low vector, a, b int, high vector, c, d int) vector {
		v := XMM()
		VSHUFPS(U8(a|b<<2|c<<4|d<<6), high, low, v)
		return v
	}
	// A paint is u0, v0, u1, v1 and the colour. These begin at each of its first three.
	var from [3]vector
	for i := range from {
		from[i] = XMM()
		VMOVUPS(paint.Offset(4*i), from[i])
	}
	second, fourth := pick(corners[0], 2, 3, from[2], 0, 2), XMM()
	VINSERTPS(U8(2<<6|3<<4), corners[1], from[2], fourth)
	for i, words := range []vector{
		pick(corners[0], 0, 1, from[0], 0, 1),
		pick(second, 3, 0, second, 1, 2),
		pick(from[1], 0, 3, corners[1], 0, 1),
		fourth,
		pick(pick(corners[1], 3, 3, from[0], 0, 0), 0, 2, from[1], 2, 3),
	} {
		VMOVNTPS(words, Mem{Base: q.to, Disp: 16 * i})
	}
	ADDQ(U8(4*vertexSize), q.to)
}

// eitherView emits a body for an upright view, and another for any.
func (q quadLoop) eitherView(body func(upright bool)) {
	CMPB(q.field("View").Offset(atUpright), U8(0))
	JEQ(LabelRef("turned"))
	body(true)
	JMP(LabelRef("seen"))
	Label("turned")
	body(false)
	Label("seen")
}

// repeat goes on with the next item, if there is one.
func (q quadLoop) repeat(label string, itemSize int) {
	ADDQ(U8(itemSize), q.item)
	INCQ(q.done)
	CMPQ(q.done, q.items)
	JLT(LabelRef(label))
}

func (q quadLoop) end() {
	Label("end")
	CMPB(q.field("Stream"), U8(0))
	JEQ(LabelRef("stored"))
	SFENCE()
	Label("stored")
	VZEROUPPER()
	SUBQ(Load(Param("dst").Base(), GP64()), q.to)
	Store(q.to, ReturnIndex(0))
	Store(q.done, ReturnIndex(1))
	RET()
}

// quadsOfRunsAVX2 is kernel.quadsOfRunsGo for at least one run. It places the corners of a
// whole tile on the stack, and then copies those of the lanes that show.
func quadsOfRunsAVX2() {
	x := avx2
	q := beginQuads("quadsOfRunsAVX2", "runs", 2*pointsSize)
	// Interleaving works within groups of four lanes, and puts each of the four in another column.
	places, paints := GP64(), GP64()
	LEAQ(byLane(func(lane int) uint32 { return uint32(q.atCorners + lane/4*16 + lane%4*columnSize) }), places)
	MOVQ(q.field("Paints"), paints)

	Label("run")
	tile, inside, lanes := GP64(), GP32(), GP32()
	MOVL(Mem{Base: q.item}, tile.As32())
	world, boxes := q.tile("Worlds", tile, matricesSize), q.tile("Boxes", tile, quadSize)
	// Tiles in view mostly follow one another.
	for line := range matrixColumns {
		PREFETCHT0(Mem{Base: world, Disp: 4*matricesSize + line*columnSize})
		if line < quadSize/columnSize {
			PREFETCHT0(Mem{Base: boxes, Disp: 4*quadSize + line*columnSize})
		}
	}
	XORL(inside, inside)
	q.eitherView(func(upright bool) {
		for part := range x.parts() {
			within := q.placeCorners(world, boxes, part, upright)
			SHLL(U8(part*x.lanes), within)
			ORL(within, inside)
		}
	})
	ids := q.tile("IDs", tile, columnSize)
	MOVWLZX(Mem{Base: q.item, Disp: atRunLanes}, lanes)
	nextLane := func() (corners [2]vector, paint Mem) {
		lane, id := GP64(), GP64()
		TZCNTL(lanes, lane.As32())
		MOVL(Mem{Base: ids, Index: lane, Scale: 4}, id.As32())
		LEAQ(Mem{Base: id, Index: id, Scale: uint8(paintSize/8 - 1)}, id)
		paint = Mem{Base: paints, Index: id, Scale: 8}
		q.paint(paint, "stop")
		PREFETCHT0(paint.Offset(4 * kernel.Lanes * paintSize))
		MOVL(Mem{Base: places, Index: lane, Scale: 4}, lane.As32())
		for i := range corners {
			corners[i] = XMM()
			VMOVAPS(Mem{Base: q.frame, Index: lane, Scale: 1, Disp: i * pointsSize}, corners[i])
		}
		return corners, paint
	}
	ANDNL(lanes, inside, inside)
	JNZ(LabelRef("lane"))
	CMPB(q.field("Snap"), U8(0))
	JNE(LabelRef("lane"))
	CMPB(q.field("Stream"), U8(0))
	JEQ(LabelRef("lane_inside"))
	TESTB(U8(15), q.to.As8())
	JNZ(LabelRef("lane_inside"))
	Label("lane_streamed")
	q.stream(nextLane())
	BLSRL(lanes, lanes)
	JNZ(LabelRef("lane_streamed"))
	JMP(LabelRef("next_run"))

	Label("lane_inside")
	q.write(nextLane())
	BLSRL(lanes, lanes)
	JNZ(LabelRef("lane_inside"))
	Label("next_run")
	q.repeat("run", runSize)
	JMP(LabelRef("end"))

	Label("lane")
	corners, paint := nextLane()
	q.skipUnlessTouching(corners, "next_lane")
	q.snap(corners)
	q.write(corners, paint)
	Label("next_lane")
	BLSRL(lanes, lanes)
	JNZ(LabelRef("lane"))
	JMP(LabelRef("next_run"))

	Label("stop")
	MOVW(lanes.As16(), Mem{Base: q.item, Disp: atRunLanes})
	q.end()
}

// skipUnlessTouching is kernel.Quad.Touches.
func (q quadLoop) skipUnlessTouching(corners [2]vector, label string) {
	var reaches [2]vector
	for side, predicate := range [...]uint8{greaterOrEqual, lessOrEqual} {
		limit, other := XMM(), XMM()
		reaches[side] = XMM()
		VMOVDDUP(q.field("Scissor").Offset(8*side), limit)
		VCMPPS(U8(predicate), limit, corners[0], reaches[side])
		VCMPPS(U8(predicate), limit, corners[1], other)
		VORPS(other, reaches[side], reaches[side])
	}
	even, odd, sides := XMM(), XMM(), GP32()
	VUNPCKLPD(reaches[1], reaches[0], even)
	VUNPCKHPD(reaches[1], reaches[0], odd)
	VORPS(odd, even, even)
	VMOVMSKPS(even, sides)
	CMPL(sides, U8(15))
	JNE(LabelRef(label))
}

// placeCorners stores the corners of a part's lanes, two to a vector of four, and returns a
// bit for each lane whose first corner lies inside the scissor.
func (q quadLoop) placeCorners(world, boxes reg.Register, part int, upright bool) reg.GPVirtual {
	x := avx2
	var terms [2][4]vector // by row of the world, and side of the box
	for axis := range 2 {
		sides := [2]vector{x.load(x.column(boxes, colMinX+axis, part)), x.load(x.column(boxes, colMaxX+axis, part))}
		for row := range terms {
			for i, side := range sides {
				terms[row][2*i+axis] = x.mul(side, x.column(world, 2*axis+row, part))
			}
		}
	}
	inside := GP32()
	for i := 0; i < len(quadCorners); i += 2 {
		var screen [2][2]vector
		for j := range screen {
			var corner [2]vector
			for row, term := range terms {
				corner[row] = x.add(x.add(term[quadCorners[i+j][0]], term[quadCorners[i+j][1]]), x.column(world, colTX+row, part))
			}
			for row := range corner {
				if upright {
					screen[j][row] = x.add(x.mul(corner[row], q.view(3*row)), q.view(colTX+row))
				} else {
					screen[j][row] = x.add(x.dot(corner[0], q.view(colA+row), corner[1], q.view(colC+row)), q.view(colTX+row))
				}
			}
			if i+j == 0 {
				between := func(axis int) reg.Register {
					return x.both(x.compare(screen[0][axis], greaterOrEqual, q.scissor(colMinX+axis)), x.compare(screen[0][axis], lessOrEqual, q.scissor(colMaxX+axis)))
				}
				VMOVMSKPS(x.both(between(0), between(1)), inside)
			}
		}
		for half, interleave := range [...]func(...Op){VUNPCKLPS, VUNPCKHPS} {
			first, second := x.apply(interleave, screen[0][0], screen[0][1]), x.apply(interleave, screen[1][0], screen[1][1])
			for quarter, pair := range [...]func(...Op){VUNPCKLPD, VUNPCKHPD} {
				VMOVAPS(x.apply(pair, first, second), x.column(q.frame, 2*i+2*half+quarter, part).Offset(q.atCorners))
			}
		}
	}
	return inside
}

// quadsOfSlotsAVX2 is kernel.quadsOfSlotsGo for at least one slot, with a corner in each of four lanes.
func quadsOfSlotsAVX2() {
	q := beginQuads("quadsOfSlotsAVX2", "slots", 0)
	apply := func(instruction func(...Op), a vector, b Op) vector {
		v := XMM()
		instruction(b, a, v)
		return v
	}
	var view [matrixColumns]vector
	for column := range view {
		view[column] = XMM()
		VMOVAPS(q.view(column), view[column])
	}
	place := func(entry func(column int) vector, point [2]vector) (placed [2]vector) {
		for row := range placed {
			sum := apply(VADDPS, apply(VMULPS, entry(colA+row), point[0]), apply(VMULPS, entry(colC+row), point[1]))
			placed[row] = apply(VADDPS, sum, entry(colTX+row))
		}
		return placed
	}

	Label("slot")
	at, ids := GP64(), GP64()
	MOVL(Mem{Base: q.item}, at.As32())
	MOVQ(q.field("IDs"), ids)
	MOVL(Mem{Base: ids, Index: at, Scale: 4}, ids.As32())
	paint := Mem{Base: q.tile("Paints", ids, paintSize)}
	q.paint(paint, "end")
	tile := GP64()
	MOVL(at.As32(), tile.As32())
	SHRL(U8(4), tile.As32())
	ANDL(U8(kernel.Lanes-1), at.As32())
	columnsOf := func(tile reg.Register) func(column int) vector {
		return func(column int) vector {
			v := XMM()
			VBROADCASTSS(Mem{Base: tile, Index: at, Scale: 4, Disp: column * columnSize}, v)
			return v
		}
	}
	boxes, worlds := q.tile("Boxes", tile, quadSize), q.tile("Worlds", tile, matricesSize)
	// A sort leaves nodes near their place in tree order, in a pattern that the processor cannot
	// follow. So each node fetches its share of a tile further on.
	const ahead = 16
	share := GP64()
	LEAQ(Mem{Base: at, Index: at, Scale: 2}, share)
	PREFETCHT0(Mem{Base: worlds, Index: share, Scale: 8, Disp: ahead * matricesSize})
	LEAQ(Mem{Base: at, Index: at, Scale: 1}, share)
	PREFETCHT0(Mem{Base: boxes, Index: share, Scale: 8, Disp: ahead * quadSize})
	PREFETCHT0(paint.Offset(ahead * kernel.Lanes * paintSize))
	box := columnsOf(boxes)
	local := [2]vector{XMM(), XMM()}
	for axis, v := range local {
		greatest := 0
		for i, corner := range quadCorners {
			greatest |= corner[axis] / 2 << i
		}
		VBLENDPS(U8(greatest), box(colMaxX+axis), box(colMinX+axis), v)
	}
	world, corners := place(columnsOf(worlds), local), [2]vector{XMM(), XMM()}
	q.eitherView(func(upright bool) {
		var screen [2]vector
		if upright {
			for row := range screen {
				screen[row] = apply(VADDPS, apply(VMULPS, world[row], view[3*row]), view[colTX+row])
			}
		} else {
			screen = place(func(column int) vector { return view[column] }, world)
		}
		VUNPCKLPS(screen[1], screen[0], corners[0])
		VUNPCKHPS(screen[1], screen[0], corners[1])
	})
	q.skipUnlessTouching(corners, "next_slot")
	q.snap(corners)
	q.write(corners, paint)
	Label("next_slot")
	q.repeat("slot", 4)
	q.end()
}
