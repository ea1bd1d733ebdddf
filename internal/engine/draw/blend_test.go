package draw

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/lab/columns"
)

func TestABlendHasTheSameBitsInEveryKernel(t *testing.T) {
	r, moving := rand.New(rand.NewPCG(5, 5)), 0
	for round := range 600 {
		from, to := columns.Random(r, 1), columns.Random(r, 1)
		// Two random scenes would leave nearly every lane to the plain loop.
		for lane := range kernel.Lanes {
			if a, b := &from.Poses[0], &to.Poses[0]; r.IntN(5) > 0 {
				from.Flags[lane], from.Pivots[0].Y[lane] = to.Flags[lane], to.Pivots[0].Y[lane]
				a.ScaleX[lane], a.ScaleY[lane] = b.ScaleX[lane]*r.Float32(), b.ScaleY[lane]
			}
		}
		kernel.Go.Compose(&to.Columns, to.All())
		kernel.Go.Compose(&from.Columns, from.All())
		for lane := range kernel.Lanes {
			if round%3 == 0 || r.IntN(4) == 0 {
				var m affine.Matrix
				to.Local[0].CopyTo(&m, lane)
				m.TX += float32(r.IntN(2))
				if round%2 == 0 {
					m = m.Mul(affine.Pose{Rotation: r.Float32()*2 - 1, Scale: affine.Vec{X: 0.5 + r.Float32(), Y: r.Float32() - 0.1}}.Matrix())
				}
				from.Local[0].CopyFrom(lane, &m)
			}
		}
		blend := float32(r.IntN(10)) / 10
		answer := func(k kernel.Kernel) []uint32 {
			var between kernel.Matrices
			words := []uint32{uint32(blendTile(k, &between, &from.Columns, 0, &to.Columns, 0, to.Taken[0], blend))}
			for lane := range kernel.Lanes {
				if m := new(affine.Matrix); to.Taken[0]>>lane&1 != 0 {
					between.CopyTo(m, lane)
					words = append(words, columns.Bits(m.A, m.B, m.C, m.D, m.TX, m.TY)...)
					moving += int(words[0] >> lane & 1)
				}
			}
			return words
		}
		want := answer(kernel.Go)
		for _, k := range kernel.Available() {
			require.Equal(t, want, answer(k), "%v in round %d", k, round)
		}
	}
	require.Greater(t, moving, 5000)
}
