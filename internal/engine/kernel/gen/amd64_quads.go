package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/downhill/downhill/internal/engine/kernel"
)

const (
	atJobColumns = int(unsafe.Offsetof(kernel.QuadJob{}.Columns))
	atPaints     = int(unsafe.Offsetof(kernel.QuadJob{}.Paints))
	atView       = int(unsafe.Offsetof(kernel.QuadJob{}.View))
	atScissor    = int(unsafe.Offsetof(kernel.QuadJob{}.Scissor))
	atRunLanes   = int(unsafe.Offsetof(kernel.Run{}.Lanes))
	atPaintColor = int(unsafe.Offsetof(kernel.Paint{}.Color))
	atColor      = int(unsafe.Offsetof(kernel.Vertex{}.Color))

	runSize    = int(unsafe.Sizeof(kernel.Run{}))
	paintSize  = int(unsafe.Sizeof(kernel.Paint{}))
	vertexSize = int(unsafe.Sizeof(kernel.Vertex{}))
	// pointsSize is the room for two corners of each lane.
	pointsSize = 4 * columnSize
)

// quadCorners gives each corner's x and y as columns of a box.
var quadCorners = [4][2]int{{colMinX, colMinY}, {colMaxX, colMinY}, {colMaxX, colMaxY}, {colMinX, colMaxY}}

// quads is kernel.quadsGo for at least one run. It places the corners of a whole tile
// on the stack, and then copies those of the lanes that show.
func (x isa) quads() {
	TEXT("quads"+x.name, 0, "func(dst []byte, job *byte, runs []byte) int")
	job, to := Load(Param("job"), GP64()), Load(Param("dst").Base(), GP64())
	run, left := Load(Param("runs").Base(), GP64()), Load(Param("runs").Len(), GP64())
	points, count := GP64(), GP64()
	alignedLocal(2*pointsSize, points)
	XORL(count.As32(), count.As32())

	copyQuad := x.quadCopier()

	Label("run")
	columns, tile, lanes := GP64(), GP64(), GP64()
	MOVQ(Mem{Base: job, Disp: atJobColumns}, columns)
	MOVL(Mem{Base: run}, tile.As32())
	world, boxes := element(columns, atWorld, tile, matricesSize), element(columns, atLocalBoxes, tile, quadSize)
	XORL(lanes.As32(), lanes.As32())
	for part := range x.parts() {
		shown := x.placeCorners(job, world, boxes, points, part)
		SHLL(U8(part*x.lanes), shown.As32())
		ORL(shown.As32(), lanes.As32())
	}
	ids := element(columns, atIDs, tile, columnSize)
	ANDW(Mem{Base: run, Disp: atRunLanes}, lanes.As16())
	JZ(LabelRef("next_run"))

	Label("lane")
	// A large mesh does not fit the caches, and a store that misses them holds up the rest.
	PREFETCHT0(Mem{Base: to, Disp: 2048})
	PREFETCHT0(Mem{Base: to, Disp: 2048 + columnSize})
	copyQuad(to, job, ids, points, lanes)
	ADDQ(U8(4*vertexSize), to)
	INCQ(count)
	BLSRL(lanes.As32(), lanes.As32())
	JNZ(LabelRef("lane"))

	Label("next_run")
	ADDQ(U8(runSize), run)
	DECQ(left)
	JNZ(LabelRef("run"))
	VZEROUPPER()
	Store(count, ReturnIndex(0))
	RET()
}

// placeCorners stores the corners of a part's lanes, two to a vector of four, and returns a
// bit for each lane that touches the scissor.
func (x isa) placeCorners(job, world, boxes, points reg.Register, part int) reg.GPVirtual {
	broadcast := func(field, index int) vector {
		v := x.vector()
		VBROADCASTSS(Mem{Base: job, Disp: field + 4*index}, v)
		return v
	}
	var corners [2][4]vector
	var touches reg.Register
	for row := range corners {
		left, right := broadcast(atView, colA+row), broadcast(atView, colC+row)
		entry := func(column int) vector {
			return x.dot(left, x.column(world, column, part), right, x.column(world, column+1, part))
		}
		axes, offset := [2]vector{entry(colA), entry(colC)}, x.add(entry(colTX), broadcast(atView, colTX+row))
		var terms [4]vector
		for column := range terms {
			terms[column] = x.mul(axes[column%2], x.column(boxes, column, part))
		}
		for i, corner := range quadCorners {
			corners[row][i] = x.add(x.add(terms[corner[0]], terms[corner[1]]), offset)
		}
		for side, predicate := range [...]uint8{greaterOrEqual, lessOrEqual} {
			within := x.anyCompares(corners[row][:], predicate, broadcast(atScissor, 2*side+row))
			if touches != nil {
				within = x.both(touches, within)
			}
			touches = within
		}
	}
	for i := 0; i < len(quadCorners); i += 2 {
		for half, interleave := range [...]func(...Op){VUNPCKLPS, VUNPCKHPS} {
			first, second := x.apply(interleave, corners[0][i], corners[1][i]), x.apply(interleave, corners[0][i+1], corners[1][i+1])
			for quarter, pair := range [...]func(...Op){VUNPCKLPD, VUNPCKHPD} {
				VMOVAPS(x.apply(pair, first, second), x.column(points, 2*i+2*half+quarter, part))
			}
		}
	}
	shown := GP64()
	if x == avx2 {
		VMOVMSKPS(touches, shown.As32())
	} else {
		KMOVW(touches, shown.As32())
	}
	return shown
}

// greaterOrEqual is a predicate of VCMPPS that is false for NaN.
const greaterOrEqual = 0x1d

func (x isa) anyCompares(values []vector, predicate uint8, limit vector) reg.Register {
	mask := x.compare(values[0], predicate, limit)
	for _, value := range values[1:] {
		if x == avx2 {
			VORPS(x.compare(value, predicate, limit), mask, mask)
		} else {
			KORW(x.compare(value, predicate, limit), mask, mask)
		}
	}
	return mask
}

// quadCopier returns what emits the writing of the vertices of the lowest of the lanes.
func (x isa) quadCopier() func(to, job, ids, points reg.Register, lanes reg.GPVirtual) {
	// Interleaving works within groups of four lanes, and puts each of the four in another column.
	places := GP64()
	LEAQ(byLane(func(lane int) uint32 { return uint32(lane/4*16 + lane%4*columnSize) }), places)
	write := writeQuadAVX2
	if x == avx512 {
		write = quadWriterAVX512()
	}
	return func(to, job, ids, points reg.Register, lanes reg.GPVirtual) {
		lane, paint, place := GP64(), GP64(), GP64()
		TZCNTL(lanes.As32(), lane.As32())
		MOVL(Mem{Base: ids, Index: lane, Scale: 4}, paint.As32())
		IMUL3Q(U8(paintSize), paint, paint)
		ADDQ(Mem{Base: job, Disp: atPaints}, paint)
		MOVL(Mem{Base: places, Index: lane, Scale: 4}, place.As32())
		write(Mem{Base: to}, Mem{Base: points, Index: place, Scale: 1}, Mem{Base: paint})
	}
}

func writeQuadAVX2(to, corners, paint Mem) {
	region, color := XMM(), GP32()
	VMOVUPS(paint, region)
	MOVL(paint.Offset(atPaintColor), color)
	for i, corner := range quadCorners {
		vertex := XMM()
		VMOVSD(corners.Offset(i/2*pointsSize+i%2*8), vertex)
		VSHUFPS(U8(1<<2|corner[0]<<4|corner[1]<<6), region, vertex, vertex)
		VMOVUPS(vertex, to.Offset(i*vertexSize))
		MOVL(color, to.Offset(i*vertexSize+atColor))
	}
}

// quadWriterAVX512 makes a quad's twenty words with two permutations of its corners and its paint.
func quadWriterAVX512() func(to, corners, paint Mem) {
	const vertexWords = vertexSize / 4
	source := func(word int) uint32 {
		i := word / vertexWords % len(quadCorners)
		words := [vertexWords]int{2 * i, 2*i + 1, kernel.Lanes + quadCorners[i][0], kernel.Lanes + quadCorners[i][1], kernel.Lanes + atPaintColor/4}
		return uint32(words[word%vertexWords])
	}
	head, tail := avx512.load(byLane(source)), avx512.load(byLane(func(word int) uint32 { return source(kernel.Lanes + word) }))
	return func(to, corners, paint Mem) {
		first, second, painted := ZMM(), ZMM(), ZMM()
		VBROADCASTF32X4(corners, first)
		VINSERTF32X4(U8(1), corners.Offset(pointsSize), first, first)
		VBROADCASTSS(paint.Offset(atPaintColor), painted)
		VINSERTF32X4(U8(0), paint, painted, painted)
		VMOVAPS(first, second)
		VPERMT2PS(painted, head, first)
		VPERMT2PS(painted, tail, second)
		VMOVUPS(first, to)
		VMOVUPS(second.AsX(), to.Offset(columnSize))
	}
}
