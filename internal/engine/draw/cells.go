package draw

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// A cell of a tile map holds a tile's number, from 1, and three bits for its flips.
const (
	// TileNumber also leaves out the bit with which Tiled turns hexagons.
	TileNumber = 1<<28 - 1
	FlipsShift = 29
)

// TileLook is what a cell shows.
type TileLook struct {
	// Corners are those of the region: bit 0 of the index chooses x, and bit 1 y.
	Corners   [4]affine.Vec
	Texture   uint32
	Animation uint32 // its place in a job's Frames, if it is Animated
	Animated  bool
	Sized     bool // it has Bounds of its own, and does not fill its cell
	Bounds    affine.Rect
}

// flips holds, for each cell's flips, which of a look's eight numbers go to the top left, bottom left, top
// right and bottom right of the cell.
var flips = [8][8]uint32{
	{0, 1, 4, 5, 2, 3, 6, 7}, {0, 1, 2, 3, 4, 5, 6, 7}, {4, 5, 0, 1, 6, 7, 2, 3}, {2, 3, 0, 1, 6, 7, 4, 5},
	{2, 3, 6, 7, 0, 1, 4, 5}, {4, 5, 6, 7, 0, 1, 2, 3}, {6, 7, 2, 3, 4, 5, 0, 1}, {6, 7, 4, 5, 2, 3, 0, 1},
}

// Region returns the texels at the top left and the bottom right of a cell.
func (l *TileLook) Region(cell uint32) affine.Rect {
	picks := &flips[cell>>FlipsShift]
	return affine.Rect{Min: l.Corners[picks[0]/2], Max: l.Corners[picks[6]/2]}
}

// CellEdge is the ends, on the screen, of the line between two cells of a row.
type CellEdge struct{ Top, Bottom affine.Vec }

// CellJob is neighbouring cells of one row.
type CellJob struct {
	Cells   []uint32
	Edges   []CellEdge // one more than the cells
	Looks   []TileLook
	Frames  []uint32 // for each animation, the look that shows
	Texture uint32
	Color   color.RGBA
	Flips   [][8]uint32 // set by QuadsOfCells, for the assembly
}

// Look returns nil for an empty cell.
func (job *CellJob) Look(cell uint32) *TileLook {
	number := uint(cell&TileNumber) - 1
	if number >= uint(len(job.Looks)) {
		return nil
	}
	if look := &job.Looks[number]; !look.Animated {
		return look
	}
	return &job.Looks[job.Frames[job.Looks[number].Animation]]
}

// QuadsOfCells stores a quad for each of the first few cells that is not empty, for as long as the looks
// fill their cells and have the job's texture. It returns their number, and that of the cells which
// it has finished. There must be a cell.
func QuadsOfCells(k kernel.Kernel, dst []Quad, job *CellJob) (n, done int) {
	job.Cells, job.Flips = job.Cells[:min(len(job.Cells), kernel.MaxSlots)], flips[:]
	_, _ = dst[len(job.Cells)-1], job.Edges[len(job.Cells)]
	if k == kernel.Go {
		return quadsOfCellsGo(dst, job)
	}
	bytes, done := quadsOfCellsVector(dst, job)
	return bytes / int(unsafe.Sizeof(dst[0])), done
}

func quadsOfCellsGo(dst []Quad, job *CellJob) (n, done int) {
	for i, cell := range job.Cells {
		look := job.Look(cell)
		if look == nil {
			continue
		}
		if look.Sized || look.Texture != job.Texture {
			return n, i
		}
		q, edges, picks := &dst[n], (*[2]CellEdge)(job.Edges[i:]), &flips[cell>>FlipsShift]
		setVertex(&q[0], &edges[0].Top, &look.Corners[picks[0]/2&3], &job.Color)
		setVertex(&q[1], &edges[1].Top, &look.Corners[picks[4]/2&3], &job.Color)
		setVertex(&q[2], &edges[1].Bottom, &look.Corners[picks[6]/2&3], &job.Color)
		setVertex(&q[3], &edges[0].Bottom, &look.Corners[picks[2]/2&3], &job.Color)
		n++
	}
	return n, len(job.Cells)
}

// setVertex copies each part with one instruction, where the compiler would go field by field.
func setVertex(v *Vertex, place, texel *affine.Vec, c *color.RGBA) {
	*(*[8]byte)(unsafe.Pointer(&v.X)) = *(*[8]byte)(unsafe.Pointer(place))
	*(*[8]byte)(unsafe.Pointer(&v.U)) = *(*[8]byte)(unsafe.Pointer(texel))
	*(*[4]byte)(unsafe.Pointer(&v.Color)) = *(*[4]byte)(unsafe.Pointer(c))
}
