package kernel_test

import (
	"image/color"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
)

func TestQuadsHaveTheSameBitsInEveryKernel(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	kept, dropped := 0, 0
	for round := range 200 {
		s := newScene(kernel.Go, r, 1+r.IntN(6))
		kernel.Go.Compose(&s.Columns, s.all())
		job := kernel.QuadJob{
			Columns: &s.Columns,
			View:    affine.Matrix{A: r.Float32(), B: -r.Float32(), C: r.Float32(), D: 2, TX: r.Float32(), TY: 1},
			Scissor: affine.Rect{Min: affine.Vec{X: -2, Y: -3}, Max: affine.Vec{X: 1, Y: 4}},
		}
		for id := range s.Slots {
			region := affine.Rect{Min: affine.Vec{X: r.Float32(), Y: r.Float32()}, Max: affine.Vec{X: r.Float32(), Y: r.Float32()}}
			job.Paints = append(job.Paints, kernel.Paint{Region: region, Color: color.RGBA{R: uint8(id), G: 1, B: 2, A: 3}})
		}
		// Some rounds have more runs than one call of the assembly takes.
		runs, lanes := make([]kernel.Run, r.IntN(8)+round/198*1100), 0
		for i := range runs {
			tile := r.IntN(len(s.Tables))
			runs[i] = kernel.Run{Tile: int32(tile), Lanes: s.Tables[tile].Live & uint16(r.Uint32()|r.Uint32())}
			lanes += bits.OnesCount16(runs[i].Lanes)
		}
		answer := func(k kernel.Kernel) (words []uint32) {
			quads := make([]kernel.Quad, lanes+1)
			n := k.Quads(quads[:lanes], &job, runs)
			require.Zero(t, quads[lanes], "written past the end")
			kept, dropped = kept+n, dropped+lanes-n
			for _, quad := range quads[:n] {
				for _, v := range quad {
					words = append(append(words, bitsOf(v.X, v.Y, v.U, v.V)...), uint32(v.Color.R), uint32(v.Color.A))
				}
			}
			return words
		}
		want := answer(kernel.Go)
		for _, k := range kernel.Available() {
			require.Equal(t, want, answer(k), "%v", k)
		}
	}
	require.Greater(t, min(kept, dropped), 1000)
}
