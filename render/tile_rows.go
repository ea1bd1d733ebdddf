package render

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// pair is the memory of a Vec, which is copied by one instruction.
type pair [8]byte

func pairOf(x, y float32) pair { return *(*pair)(unsafe.Pointer(&affine.Vec{X: x, Y: y})) }

func (p *pair) vec() (v affine.Vec) {
	*(*pair)(unsafe.Pointer(&v)) = *p
	return v
}

// pairedVertex is the memory of a Vertex.
type pairedVertex struct {
	place, texel pair
	color        uint32
}

// cellEdge is the ends, on the screen, of the line between two cells of a row. Each corner is placed once, for four cells.
type cellEdge struct{ top, bottom affine.Vec }

// writeRow puts a row straight into the mesh, with the bits that emitCell would give. Unless it is
// the first, it must follow the row above.
func (p *tilePainter) writeRow(cells []uint32, row int, first bool) {
	w, e := &p.out.scene.writer, p.out
	w.beginPieces(e, 0)
	upright := !w.lens.anchored && w.job.Upright && w.pieces.World.B == 0 && w.pieces.World.C == 0
	if first {
		p.edges = grow.Scratch(p.edges, len(cells)+1)
		p.lowerEdges(w, row, false)
	}
	p.lowerEdges(w, row+1, upright)
	for at := 0; at < len(cells); {
		look := p.look(cells[at])
		if look == nil || look.sized {
			p.emitCell(cells[at], p.left+at, row)
			at++
			continue
		}
		p.useTexture(look.texture)
		w.beginPieces(e, 4*(len(cells)-at))
		quads := w.room()
		n, done := p.writeCells(quads, cells[at:], p.edges[at:], look.texture)
		if !upright || p.set.overhangs() {
			n = keepTouching(quads[:n], &w.job.Scissor)
		}
		w.endQuads(n)
		at += done
	}
}

// lowerEdges moves the edges down, to end where a row begins. With keepX, that changes only y on the screen.
func (p *tilePainter) lowerEdges(w *meshWriter, row int, keepX bool) {
	edges, width, y := p.edges, p.set.cellSize.X, p.set.cell(0, row).Min.Y
	if keepX {
		_, y = w.place(0, y)
		for i := range edges {
			edge := &edges[i]
			*(*pair)(unsafe.Pointer(&edge.top)) = *(*pair)(unsafe.Pointer(&edge.bottom))
			edge.bottom.Y = y
		}
		return
	}
	for i := range edges {
		edge := &edges[i]
		edge.top = edge.bottom
		edge.bottom.X, edge.bottom.Y = w.place(float32(float32(p.left+i)*width), y)
	}
}

// writeCells goes on for as long as the tiles fill their cells and have one texture. It returns
// the number of quads, and that of the cells which it has done.
func (p *tilePainter) writeCells(quads []kernel.Quad, cells []uint32, edges []cellEdge, texture uint32) (n, done int) {
	// With bounds checks, the loop's values would not fit the registers.
	_, _ = quads[len(cells)-1], edges[len(cells)]
	first, sides := unsafe.Pointer(&quads[0]), unsafe.Pointer(&edges[0])
	looks, color, size := p.set.looks, *(*uint32)(unsafe.Pointer(&p.out.color)), uintptr(0)
	for done = 0; done < len(cells); done++ {
		cell := cells[done]
		number := uint(cell&tileNumber) - 1
		if number >= uint(len(looks)) {
			continue
		}
		look := &looks[number]
		if look.animated {
			look = p.look(cell)
		}
		if look.sized || look.texture != texture {
			break
		}
		q, ends := (*[4]pairedVertex)(unsafe.Add(first, size)), (*[4]pair)(unsafe.Add(sides, uintptr(done)*unsafe.Sizeof(cellEdge{})))
		corners := uint(flippedCorners[cell>>flipsShift])
		q[0].set(&ends[0], &look.corners[corners>>12&3], color)
		q[1].set(&ends[2], &look.corners[corners>>8&3], color)
		q[2].set(&ends[3], &look.corners[corners>>4&3], color)
		q[3].set(&ends[1], &look.corners[corners&3], color)
		size += unsafe.Sizeof(*q)
	}
	return int(size / unsafe.Sizeof(quads[0])), done
}

func (v *pairedVertex) set(place, texel *pair, color uint32) {
	v.place = *place
	v.texel = *texel
	v.color = color
}

func keepTouching(quads []kernel.Quad, scissor *affine.Rect) (kept int) {
	for i := range quads {
		if !quads[i].Touches(scissor) {
			continue
		}
		if kept != i {
			quads[kept] = quads[i]
		}
		kept++
	}
	return kept
}
