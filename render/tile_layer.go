package render

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// The bits that flip the tile in a cell, as in Tiled's files. The diagonal flip swaps x and y, and
// comes first: with FlipHorizontal it turns a tile clockwise by a right angle.
const (
	FlipHorizontal uint32 = 1 << (31 - iota)
	FlipVertical
	FlipDiagonal
)

// TileLayer is a [Content] that shows a grid of tiles, row by row from the top, with its corner at the
// node's origin. It takes time only for the cells in view, and empty cells are not picked. Change its
// fields whenever you like. Give the node its [TileLayer.Bounds].
type TileLayer struct {
	Tileset *Tileset
	// Columns is the number of cells in a row.
	Columns int
	// Cells holds a tile's number and its flips for each cell. 0, or a number that no tile has, shows nothing.
	Cells []uint32
	// Time chooses the frames of animated tiles.
	Time float64
}

// Bounds returns the box around all that the cells could show.
func (l *TileLayer) Bounds() affine.Rect {
	rows := l.rows()
	if rows == 0 {
		return nowhere
	}
	set, last := l.Tileset, l.Tileset.cell(l.Columns-1, rows-1)
	return last.Union(affine.Rect{Min: set.reach.Min, Max: last.Min.Add(set.reach.Max)})
}

func (l *TileLayer) rows() int {
	if len(l.Cells) == 0 {
		return 0
	}
	if l.Tileset == nil || l.Tileset.looks == nil || l.Columns <= 0 {
		panic("render: a TileLayer with cells needs Columns, and a Tileset that NewTileset has made")
	}
	return (len(l.Cells)-1)/l.Columns + 1
}

func (set *Tileset) cell(column, row int) affine.Rect {
	size := set.cellSize
	return affine.Rect{
		Min: affine.Vec{X: float32(float32(column) * size.X), Y: float32(float32(row) * size.Y)},
		Max: affine.Vec{X: float32(float32(column+1) * size.X), Y: float32(float32(row+1) * size.Y)},
	}
}

// Emit gives out the cells in view.
func (l *TileLayer) Emit(_ scenegraph.Node, out *Emitter) {
	rows, view := l.rows(), out.View()
	if rows == 0 || view.Empty() {
		return
	}
	set, p := l.Tileset, &out.scene.tiles
	left, right := cellsIn(view.Min.X, view.Max.X, set.reach.Min.X, set.reach.Max.X, set.cellSize.X, l.Columns)
	top, bottom := cellsIn(view.Min.Y, view.Max.Y, set.reach.Min.Y, set.reach.Max.Y, set.cellSize.Y, rows)
	if left >= right || top >= bottom {
		return
	}
	p.set, p.out, p.left, p.texture = set, out, left, out.texture
	p.job.Looks, p.job.Frames = set.looks, grow.Scratch(p.job.Frames, len(set.animations))
	for i := range p.job.Frames {
		p.job.Frames[i] = set.animations[i].at(l.Time)
	}
	for row := top; row < bottom; row++ {
		first := row * l.Columns
		cells := l.Cells[min(first+left, len(l.Cells)):min(first+right, len(l.Cells))]
		switch {
		case out.sink == nil:
			p.writeRow(cells, row, row == top)
		case out.Drawing():
			for i, cell := range cells {
				p.emitCell(cell, left+i, row)
			}
		case !out.scene.probe.answered():
			p.outlineRow(cells, row)
		}
	}
	p.set, p.job = nil, draw.CellJob{Frames: p.job.Frames}
}

// cellsIn returns the cells along one axis that reach into a stretch of it.
func cellsIn(from, to, reachFrom, reachTo, size float32, cells int) (start, end int) {
	held := func(x float64) int { return int(max(0, min(x, float64(cells)))) }
	return held(math.Ceil((float64(from) - float64(reachTo)) / float64(size))), held(math.Floor((float64(to)-float64(reachFrom))/float64(size)) + 1)
}

// tilePainter emits the rows of one layer.
type tilePainter struct {
	set     *Tileset
	out     *Emitter
	left    int    // the first column in view
	texture uint32 // the node's

	job    draw.CellJob
	edges  []draw.CellEdge // of the row at hand: each corner is placed once, for four cells
	turned [2]affine.Rect  // the bounds and the region of a tile that is flipped diagonally
}

func (p *tilePainter) useTexture(texture uint32) {
	if texture == 0 {
		texture = p.texture
	}
	p.out.SetTexture(texture)
}

func (p *tilePainter) emitCell(cell uint32, column, row int) {
	look := p.job.Look(cell)
	if look == nil {
		return
	}
	bounds, region := p.set.cell(column, row), look.Region(cell)
	if own := look.Bounds; look.Sized {
		if cell&FlipDiagonal != 0 {
			own = turnedTile(own)
		}
		bounds = affine.Rect{Min: bounds.Min.Add(own.Min), Max: bounds.Min.Add(own.Max)}
	}
	p.useTexture(look.Texture)
	if cell&FlipDiagonal == 0 {
		p.out.Quad(bounds, region)
		return
	}
	p.turned = [...]affine.Rect{{Min: affine.Vec{X: bounds.Min.Y, Y: bounds.Min.X}, Max: affine.Vec{X: bounds.Max.Y, Y: bounds.Max.X}}, region}
	p.out.Quads(&Pieces{Count: 1, Bounds: p.turned[:1], Regions: p.turned[1:], Matrices: swapAxes})
}

var swapAxes = []affine.Matrix{{B: 1, C: 1}}

// outlineRow gives out neighbouring full cells as one quad.
func (p *tilePainter) outlineRow(cells []uint32, row int) {
	fills := func(i int) bool {
		look := p.job.Look(cells[i])
		return look != nil && !look.Sized
	}
	// The box around a row that nothing cuts depends on its ends alone.
	endsOnly := p.out.scene.probe.question == measuresBox && p.out.material.clip == slot.None && !p.set.overhangs()
	for start := 0; start < len(cells); {
		if !fills(start) {
			p.emitCell(cells[start], p.left+start, row)
			start++
			continue
		}
		end := start + 1
		for last := len(cells) - 1; endsOnly && last >= end; last-- {
			if fills(last) {
				end = last + 1
			}
		}
		for end < len(cells) && fills(end) {
			end++
		}
		p.out.Quad(p.set.cell(p.left+start, row).Union(p.set.cell(p.left+end-1, row)), affine.Rect{})
		start = end
	}
}
