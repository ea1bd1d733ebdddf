package draw

import (
	"image/color"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Strided is a column whose entries lie Stride bytes apart. With 0, one entry stands for all.
type Strided[T any] struct {
	First  *T
	Stride uintptr
}

// Set takes a column that has count entries, or one, or none and then otherwise. It reports whether it does.
func (c *Strided[T]) Set(column []T, count int, otherwise *T) bool {
	first := otherwise
	if len(column) > 0 {
		first = &column[0]
	}
	c.Point(first, 0)
	if len(column) > 1 {
		c.Stride = unsafe.Sizeof(column[0])
	}
	return len(column) <= 1 || len(column) >= count
}

// Point sets both fields. A crowd's columns seldom change, and while the collector runs, storing a pointer is slow.
func (c *Strided[T]) Point(first *T, stride uintptr) {
	if c.First != first {
		c.First = first
	}
	c.Stride = stride
}

// At returns an entry. It checks no bounds.
func (c *Strided[T]) At(i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(c.First), uintptr(i)*c.Stride))
}

// Numbers is a column of groups of floats, such as the A, B, C and D of matrices, which lie Step bytes apart.
type Numbers struct {
	Strided[float32]
	Step uintptr
}

// pair returns numbers k and k+1 of an entry.
func (c *Numbers) pair(i int, k uintptr) (float32, float32) {
	first := unsafe.Add(unsafe.Pointer(c.First), uintptr(i)*c.Stride+k*c.Step)
	return *(*float32)(first), *(*float32)(unsafe.Add(first, c.Step))
}

// PieceJob is the quads of one node, each with its own matrix.
type PieceJob struct {
	Count           int
	Bounds, Regions Strided[affine.Rect]
	Colors          Strided[color.RGBA]
	Linear, Offsets Numbers
	Turned          bool // Linear counts: without it, a piece is only shifted

	// A corner goes through its matrix, World and View in turn, so that those which coincide
	// in one space do so in the next.
	World affine.Matrix
	Projection
	Scissor affine.Rect // NaN if it is empty
}

const floatSize = 4

var identity = affine.Identity()

// SetMatrices is [Strided.Set] for both parts of the matrices, which by default are the identity.
func (job *PieceJob) SetMatrices(matrices []affine.Matrix) bool {
	var column Strided[affine.Matrix]
	ok := column.Set(matrices, job.Count, &identity)
	job.Turned = len(matrices) > 0
	job.Linear = Numbers{Strided[float32]{&column.First.A, column.Stride}, floatSize}
	job.Offsets = Numbers{Strided[float32]{&column.First.TX, column.Stride}, floatSize}
	return ok
}

// SetLanes takes number k of matrix i from numbers[(6*i+k)*width+lane], and reports whether all are there.
func (job *PieceJob) SetLanes(numbers []float32, width, lane int) bool {
	if lane < 0 || lane >= width || max(width, job.Count) > min(len(numbers), 1<<30) || 6*int64(job.Count)*int64(width) > int64(len(numbers)) {
		return false
	}
	step := uintptr(width) * floatSize
	job.Turned, job.Linear.Step, job.Offsets.Step = true, step, step
	job.Linear.Point(&numbers[lane], 6*step)
	job.Offsets.Point(&numbers[4*width+lane], 6*step)
	return true
}

// SetPositions is [Strided.Set] for the offsets alone. There must be one.
func (job *PieceJob) SetPositions(positions []affine.Vec) bool {
	var column Strided[affine.Vec]
	ok := column.Set(positions, job.Count, nil)
	job.Offsets = Numbers{Strided[float32]{&column.First.X, column.Stride}, floatSize}
	return ok
}

// CopyMatrix stores that of a piece in m.
func (job *PieceJob) CopyMatrix(m *affine.Matrix, i int) {
	m.A, m.B = job.Linear.pair(i, 0)
	m.C, m.D = job.Linear.pair(i, 2)
	m.TX, m.TY = job.Offsets.pair(i, 0)
}

// QuadsOfPieces stores, in order, the quad of each piece whose bounds are not empty and which
// touches the scissor, and returns their number. There must be a piece.
func QuadsOfPieces(k kernel.Kernel, dst []Quad, job *PieceJob) (n int) {
	_ = dst[job.Count-1]
	switch {
	case k == kernel.Go:
		return quadsOfPiecesGo(dst, job)
	case job.Count <= kernel.MaxSlots:
		return quadsOfPiecesVector(dst, job) / int(unsafe.Sizeof(dst[0]))
	}
	for first := 0; first < job.Count; first += kernel.MaxSlots {
		part := *job
		part.Count = min(kernel.MaxSlots, job.Count-first)
		part.Bounds.First, part.Regions.First, part.Colors.First = job.Bounds.At(first), job.Regions.At(first), job.Colors.At(first)
		part.Linear.First, part.Offsets.First = job.Linear.At(first), job.Offsets.At(first)
		n += quadsOfPiecesVector(dst[n:], &part) / int(unsafe.Sizeof(dst[0]))
	}
	return n
}

func quadsOfPiecesGo(dst []Quad, job *PieceJob) (n int) {
	w := &job.World
	for i := range job.Count {
		box, q := job.Bounds.At(i), &dst[n]
		if !(box.Min.X <= box.Max.X && box.Min.Y <= box.Max.Y) {
			continue
		}
		if tx, ty := job.Offsets.pair(i, 0); job.Turned {
			a, b := job.Linear.pair(i, 0)
			c, d := job.Linear.pair(i, 2)
			ax0, ax1, cy0, cy1 := float32(a*box.Min.X), float32(a*box.Max.X), float32(c*box.Min.Y), float32(c*box.Max.Y)
			bx0, bx1, dy0, dy1 := float32(b*box.Min.X), float32(b*box.Max.X), float32(d*box.Min.Y), float32(d*box.Max.Y)
			q[0].X, q[0].Y = job.See(Apply(w, ax0+cy0+tx, bx0+dy0+ty))
			q[1].X, q[1].Y = job.See(Apply(w, ax1+cy0+tx, bx1+dy0+ty))
			q[2].X, q[2].Y = job.See(Apply(w, ax1+cy1+tx, bx1+dy1+ty))
			q[3].X, q[3].Y = job.See(Apply(w, ax0+cy1+tx, bx0+dy1+ty))
		} else {
			x0, y0, x1, y1 := box.Min.X+tx, box.Min.Y+ty, box.Max.X+tx, box.Max.Y+ty
			q[0].X, q[0].Y = job.See(Apply(w, x0, y0))
			q[1].X, q[1].Y = job.See(Apply(w, x1, y0))
			q[2].X, q[2].Y = job.See(Apply(w, x1, y1))
			q[3].X, q[3].Y = job.See(Apply(w, x0, y1))
		}
		if q.Touches(&job.Scissor) {
			q.Fill(&Paint{Region: *job.Regions.At(i), Color: *job.Colors.At(i)})
			n++
		}
	}
	return n
}

// KeepTouching moves the quads that touch a scissor to the front, and returns their number.
func KeepTouching(quads []Quad, scissor *affine.Rect) (kept int) {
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

// SnapQuads snaps each quad.
func SnapQuads(k kernel.Kernel, quads []Quad) {
	for k != kernel.Go && len(quads) > 0 {
		n := min(len(quads), kernel.MaxSlots)
		snapQuadsVector(quads[:n])
		quads = quads[n:]
	}
	for i := range quads {
		quads[i].Snap()
	}
}
