package render

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
)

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
	p.lowerEdges(w, row+1, upright && !first)
	for at := 0; at < len(cells); {
		look := p.job.Look(cells[at])
		if look == nil || look.Sized {
			p.emitCell(cells[at], p.left+at, row)
			at++
			continue
		}
		p.useTexture(look.Texture)
		w.beginPieces(e, 4*(len(cells)-at))
		quads := w.room()
		p.job.Cells, p.job.Edges, p.job.Texture, p.job.Color = cells[at:], p.edges[at:], look.Texture, e.color
		n, done := draw.QuadsOfCells(w.scene.nodes.Kernel(), quads, &p.job)
		if !upright || p.set.overhangs() {
			n = draw.KeepTouching(quads[:n], &w.job.Scissor)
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
			edges[i].Top.Y, edges[i].Bottom.Y = edges[i].Bottom.Y, y
		}
		return
	}
	for i := range edges {
		edge := &edges[i]
		edge.Top = edge.Bottom
		if x := float32(float32(p.left+i) * width); w.lens.anchored {
			edge.Bottom.X, edge.Bottom.Y = w.place(x, y)
		} else {
			edge.Bottom.X, edge.Bottom.Y = w.job.See(draw.Apply(&w.pieces.World, x, y))
		}
	}
}
