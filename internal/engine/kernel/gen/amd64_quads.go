package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

const (
	atRunLanes = int(unsafe.Offsetof(kernel.Run{}.Lanes))
	atColor    = int(unsafe.Offsetof(kernel.Vertex{}.Color))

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
	field       func(name string) Mem
	to, count   reg.GPVirtual
	item, done  reg.GPVirtual
	items       Mem
	frame       reg.Register // the view and the scissor in all lanes, and then room for corners
	atCorners   int
	vectorBytes int
}

func beginQuads(name, items string, room int) quadLoop {
	const numbers, vectorBytes = matrixColumns + 4, 32
	TEXT(name, 0, "func(dst []byte, job *byte, "+items+" []byte) (n, done int)")
	q := quadLoop{
		field: fieldsOf[kernel.QuadJob](Load(Param("job"), GP64())), to: GP64(), count: GP64(), item: GP64(), done: GP64(),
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
	XORL(q.count.As32(), q.count.As32())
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

// paint finds the paint of an ID, and jumps to a label if it is of another material.
func (q quadLoop) paint(id Mem, otherwise string) func(name string) Mem {
	index, material := GP64(), GP32()
	MOVL(id, index.As32())
	paint := fieldsOf[kernel.Paint](q.tile("Paints", index, paintSize))
	MOVL(paint("Material"), material)
	CMPL(material, q.field("Material"))
	JNE(LabelRef(otherwise))
	return paint
}

// write stores a quad, given its corners two to a vector.
func (q quadLoop) write(corners [2]vector, paint func(name string) Mem) {
	CMPB(q.field("Snap"), U8(0))
	JEQ(LabelRef("placed"))
	for _, pair := range corners {
		VADDPS(splat(0.5), pair, pair)
		VROUNDPS(U8(roundDown), pair, pair)
	}
	Label("placed")
	// A large mesh does not fit the caches, and a store that misses them holds up the rest.
	PREFETCHT0(Mem{Base: q.to, Disp: 2048})
	PREFETCHT0(Mem{Base: q.to, Disp: 2048 + columnSize})
	region, color := XMM(), GP32()
	VMOVUPS(paint("Region"), region)
	MOVL(paint("Color"), color)
	for i, corner := range quadCorners {
		vertex, x := XMM(), i%2*2
		VSHUFPS(U8(x|(x+1)<<2|corner[0]<<4|corner[1]<<6), region, corners[i/2], vertex)
		VMOVUPS(vertex, Mem{Base: q.to, Disp: i * vertexSize})
		MOVL(color, Mem{Base: q.to, Disp: i*vertexSize + atColor})
	}
	ADDQ(U8(4*vertexSize), q.to)
	INCQ(q.count)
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
	VZEROUPPER()
	Store(q.count, ReturnIndex(0))
	Store(q.done, ReturnIndex(1))
	RET()
}

// quadsOfRunsAVX2 is kernel.quadsOfRunsGo for at least one run. It places the corners of a
// whole tile on the stack, and then copies those of the lanes that show.
func quadsOfRunsAVX2() {
	x := avx2
	q := beginQuads("quadsOfRunsAVX2", "runs", 2*pointsSize)
	// Interleaving works within groups of four lanes, and puts each of the four in another column.
	places := GP64()
	LEAQ(byLane(func(lane int) uint32 { return uint32(q.atCorners + lane/4*16 + lane%4*columnSize) }), places)

	Label("run")
	tile, shown, lanes := GP64(), GP32(), GP32()
	MOVL(Mem{Base: q.item}, tile.As32())
	world, boxes := q.tile("Worlds", tile, matricesSize), q.tile("Boxes", tile, quadSize)
	XORL(shown, shown)
	for part := range x.parts() {
		touching := q.placeCorners(world, boxes, part)
		SHLL(U8(part*x.lanes), touching)
		ORL(touching, shown)
	}
	ids := q.tile("IDs", tile, columnSize)
	MOVWLZX(Mem{Base: q.item, Disp: atRunLanes}, lanes)

	Label("lane")
	lane := GP64()
	TZCNTL(lanes, lane.As32())
	paint := q.paint(Mem{Base: ids, Index: lane, Scale: 4}, "stop")
	BTL(lane.As32(), shown)
	JCC(LabelRef("next_lane"))
	MOVL(Mem{Base: places, Index: lane, Scale: 4}, lane.As32())
	corners := [2]vector{XMM(), XMM()}
	for i, pair := range corners {
		VMOVAPS(Mem{Base: q.frame, Index: lane, Scale: 1, Disp: i * pointsSize}, pair)
	}
	q.write(corners, paint)
	Label("next_lane")
	BLSRL(lanes, lanes)
	JNZ(LabelRef("lane"))
	q.repeat("run", runSize)
	JMP(LabelRef("end"))

	Label("stop")
	MOVW(lanes.As16(), Mem{Base: q.item, Disp: atRunLanes})
	q.end()
}

// placeCorners stores the corners of a part's lanes, two to a vector of four, and returns a
// bit for each lane that touches the scissor.
func (q quadLoop) placeCorners(world, boxes reg.Register, part int) reg.GPVirtual {
	x := avx2
	term := func(column, side int) vector {
		return x.mul(x.load(x.column(world, column, part)), x.column(boxes, side, part))
	}
	var reaches [4]reg.Register // for each side of the scissor
	for i := 0; i < len(quadCorners); i += 2 {
		ofY := [2]vector{term(colC, quadCorners[i][1]), term(colD, quadCorners[i][1])}
		var screen [2][2]vector
		for j := range screen {
			var corner [2]vector
			for row := range corner {
				corner[row] = x.add(x.add(term(colA+row, quadCorners[i+j][0]), ofY[row]), x.column(world, colTX+row, part))
			}
			for row := range corner {
				screen[j][row] = x.add(x.dot(corner[0], q.view(colA+row), corner[1], q.view(colC+row)), q.view(colTX+row))
			}
			for side := range reaches {
				within := x.compare(screen[j][side%2], [...]uint8{greaterOrEqual, lessOrEqual}[side/2], q.scissor(side))
				if reaches[side] != nil {
					VORPS(reaches[side], within, within)
				}
				reaches[side] = within
			}
		}
		for half, interleave := range [...]func(...Op){VUNPCKLPS, VUNPCKHPS} {
			first, second := x.apply(interleave, screen[0][0], screen[0][1]), x.apply(interleave, screen[1][0], screen[1][1])
			for quarter, pair := range [...]func(...Op){VUNPCKLPD, VUNPCKHPD} {
				VMOVAPS(x.apply(pair, first, second), x.column(q.frame, 2*i+2*half+quarter, part).Offset(q.atCorners))
			}
		}
	}
	touching := GP32()
	VMOVMSKPS(x.both(x.both(reaches[0], reaches[1]), x.both(reaches[2], reaches[3])), touching)
	return touching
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
	paint := q.paint(Mem{Base: ids, Index: at, Scale: 4}, "end")
	tile := GP64()
	RORXL(U8(4), at.As32(), tile.As32())
	ANDL(U32(1<<28-1), tile.As32())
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
	PREFETCHT0(paint("Region").Offset(ahead * kernel.Lanes * paintSize))
	box := columnsOf(boxes)
	local := [2]vector{XMM(), XMM()}
	for axis, v := range local {
		greatest := 0
		for i, corner := range quadCorners {
			greatest |= corner[axis] / 2 << i
		}
		VBLENDPS(U8(greatest), box(colMaxX+axis), box(colMinX+axis), v)
	}
	screen := place(func(column int) vector { return view[column] }, place(columnsOf(worlds), local))
	for side := range 4 {
		within := XMM()
		VCMPPS(U8([...]uint8{greaterOrEqual, lessOrEqual}[side/2]), q.scissor(side), screen[side%2], within)
		VTESTPS(within, within)
		JZ(LabelRef("next_slot"))
	}
	q.write([2]vector{apply(VUNPCKLPS, screen[0], screen[1]), apply(VUNPCKHPS, screen[0], screen[1])}, paint)
	Label("next_slot")
	q.repeat("slot", 4)
	q.end()
}
