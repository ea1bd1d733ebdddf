package draw_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

func several[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

type numbers struct{ *rand.Rand }

func (r numbers) float() float32  { return 4*r.Float32() - 2 }
func (r numbers) vec() affine.Vec { return affine.Vec{X: r.float(), Y: r.float()} }

func (r numbers) rect() affine.Rect {
	corner := r.vec()
	return affine.Rect{Min: corner, Max: corner.Add(r.vec()).Add(affine.Vec{X: 1.8, Y: 1.8})}
}

func (r numbers) matrix() affine.Matrix {
	return affine.Matrix{A: r.float(), B: r.float(), C: r.float(), D: r.float(), TX: r.float(), TY: r.float()}
}

func (r numbers) color() color.RGBA { return color.RGBA{R: uint8(r.Uint32()), G: 1, B: 2, A: 3} }

func TestPiecesHaveTheSameBitsInEveryKernel(t *testing.T) {
	r, kept, all := numbers{rand.New(rand.NewPCG(1, 1))}, 0, 0
	for round := range 300 {
		job := draw.PieceJob{Count: 1 + r.IntN(20) + round/298*kernel.MaxSlots, World: r.matrix(), Projection: draw.ProjectionOf(r.matrix()), Scissor: r.rect()}
		if round%2 == 0 {
			job.Projection = draw.ProjectionOf(affine.Matrix{A: r.float(), D: r.float(), TX: r.float(), TY: r.float()})
		}
		length := func() int { return []int{1, job.Count}[r.IntN(2)] }
		bounds := several(length(), r.rect)
		bounds[r.IntN(len(bounds))].Max.Y += []float32{0, 0, 0, float32(math.NaN())}[r.IntN(4)]
		require.True(t, job.Bounds.Set(bounds, job.Count, nil) && job.Regions.Set(several(length(), r.rect), job.Count, nil) &&
			job.Colors.Set(several(length(), r.color), job.Count, nil) && job.SetMatrices(several(length()*r.IntN(2), r.matrix)))
		require.True(t, r.IntN(2) == 0 || job.SetLanes(several(6*8*job.Count, r.float), 8, r.IntN(8)))
		require.True(t, r.IntN(2) == 0 || job.SetPositions(several(length(), r.vec)))
		want, got := make([]draw.Quad, job.Count), make([]draw.Quad, job.Count)
		want = want[:draw.QuadsOfPieces(kernel.Go, want, &job)]
		got = got[:draw.QuadsOfPieces(kernel.Chosen(), got, &job)]
		require.Equal(t, want, got, "round %d", round)
		draw.SnapQuads(kernel.Go, want)
		draw.SnapQuads(kernel.Chosen(), got)
		require.Equal(t, want, got, "snapped in round %d", round)
		kept, all = kept+len(want), all+job.Count
	}
	assert.Greater(t, kept, 500)
	assert.Greater(t, all-kept, 500)
}

func TestACrowdHasTheBitsOfItsNodesInEveryKernel(t *testing.T) {
	r := numbers{rand.New(rand.NewPCG(3, 3))}
	for round := range 300 {
		job := draw.PieceJob{Count: 1 + r.IntN(9), Projection: draw.ProjectionOf(r.matrix()), Scissor: r.rect()}
		if round%2 == 0 {
			job.Projection = draw.ProjectionOf(affine.Matrix{A: r.float(), D: r.float(), TX: r.float(), TY: r.float()})
		}
		if round%3 == 0 {
			job.Scissor = affine.Rect{Min: affine.Vec{X: -999, Y: -999}, Max: affine.Vec{X: 999, Y: 999}}
		}
		crowd := draw.Crowd{Start: r.IntN(4), End: 4 + r.IntN(5), Slots: [8]slot.Slot(several(8, func() slot.Slot { return slot.Slot(r.IntN(9)) }))}
		crowd.Placed = several(9, func() draw.Placed { return draw.Placed{World: r.matrix(), Color: r.color()} })
		require.True(t, job.Bounds.Set(several(job.Count, r.rect), job.Count, nil) && job.Regions.Set(several(job.Count, r.rect), job.Count, nil) &&
			job.SetLanes(several(6*16*job.Count, r.float), 16, 8))
		want, got := make([]draw.Quad, 9*job.Count), make([]draw.Quad, 9*job.Count)
		want = want[:draw.QuadsOfCrowd(kernel.Go, want, &job, &crowd)]
		require.Equal(t, want, got[:draw.QuadsOfCrowd(kernel.Chosen(), got, &job, &crowd)], "round %d", round)
	}
}

func TestCellsHaveTheSameBitsInEveryKernel(t *testing.T) {
	r := numbers{rand.New(rand.NewPCG(2, 2))}
	looks := several(40, func() draw.TileLook { return draw.TileLook{Corners: [4]affine.Vec(several(4, r.vec))} })
	looks[0].Sized, looks[1].Texture, looks[2].Animated, looks[3].Animated, looks[3].Animation = true, 1, true, true, 1
	for round := range 300 {
		cells := several(1+r.IntN(30), func() uint32 { return r.Uint32N(45) | r.Uint32()<<28 })
		job := draw.CellJob{
			Cells: cells, Edges: several(len(cells)+1, func() draw.CellEdge { return draw.CellEdge{Top: r.vec(), Bottom: r.vec()} }),
			Looks: looks, Frames: []uint32{r.Uint32N(40), 7}, Color: r.color(),
		}
		want, got := make([]draw.Quad, len(cells)), make([]draw.Quad, len(cells))
		wantQuads, wantDone := draw.QuadsOfCells(kernel.Go, want, &job)
		quads, done := draw.QuadsOfCells(kernel.Chosen(), got, &job)
		require.Equal(t, []int{wantQuads, wantDone}, []int{quads, done}, "round %d", round)
		require.Equal(t, want, got, "round %d", round)
	}
}

func TestTrianglesHaveTheSameBitsInEveryKernel(t *testing.T) {
	r := numbers{rand.New(rand.NewPCG(4, 4))}
	for round := range 100 {
		n := round%25 + round/98*kernel.MaxSlots
		job := draw.PieceJob{World: r.matrix(), Projection: draw.Projection{Matrix: r.matrix(), Upright: round%2 == 0}}
		paint := draw.PointPaint{Corner: r.vec(), Size: r.vec(), Color: r.color()}
		points, uvs, indices := several(n, r.vec), several(n, r.vec), several(n, r.Uint32)
		answer := func(k kernel.Kernel) ([]draw.Vertex, []uint32) {
			vertices, shifted := make([]draw.Vertex, n+1), make([]uint32, n+1)
			draw.VerticesOfPoints(k, vertices, &job, &paint, points, uvs)
			draw.ShiftIndices(k, shifted, indices, round)
			return vertices, shifted
		}
		wantVertices, wantIndices := answer(kernel.Go)
		gotVertices, gotIndices := answer(kernel.Chosen())
		require.Equal(t, wantVertices, gotVertices, "round %d", round)
		require.Equal(t, wantIndices, gotIndices, "round %d", round)
	}
}
