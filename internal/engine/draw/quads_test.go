package draw

import (
	"image/color"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/lab/columns"
	"github.com/downhill/downhill/internal/slot"
)

func TestQuadsHaveTheSameBitsInEveryKernel(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	kept, dropped := 0, 0
	for round := range 200 {
		s := columns.Random(r, 1+r.IntN(6))
		kernel.Go.Compose(&s.Columns, s.All())
		turn := r.Float32() * float32(r.IntN(2))
		job := QuadJob{
			Worlds: s.World, Boxes: s.LocalBoxes, IDs: s.IDs, Snap: round%3 == 0, Stream: round%4 < 2,
			Projection: ProjectionOf(affine.Matrix{A: r.Float32(), B: -turn, C: turn, D: 2, TX: r.Float32(), TY: 1}),
			Scissor:    affine.Rect{Min: affine.Vec{X: -2, Y: -3}, Max: affine.Vec{X: 1, Y: 4}},
		}
		if round%5 == 4 {
			job.Scissor.Min, job.Scissor.Max = job.Scissor.Min.Mul(1e6), job.Scissor.Max.Mul(1e6)
		}
		for id := range s.Slots {
			region := affine.Rect{Min: affine.Vec{X: r.Float32(), Y: r.Float32()}, Max: affine.Vec{X: r.Float32(), Y: r.Float32()}}
			job.Paints = append(job.Paints, Paint{Region: region, Color: color.RGBA{R: uint8(id), G: 1, B: 2, A: 3}, Material: uint32(r.IntN(20) / 19 * (round % 2))})
		}
		// Some rounds have more runs than one call of the assembly takes.
		var runs []Run
		var slots []slot.Slot
		for range r.IntN(8) + round/198*1100 {
			tile := r.IntN(len(s.World))
			if lanes := s.Taken[tile] & uint16(r.Uint32()|r.Uint32()); lanes != 0 {
				for runs = append(runs, Run{Tile: slot.Tile(tile), Lanes: lanes}); lanes != 0; lanes &= lanes - 1 {
					slots = append(slots, slot.Slot(tile*kernel.Lanes+bits.TrailingZeros16(lanes)))
				}
			}
		}
		answer := func(k kernel.Kernel, inRuns bool) (words []uint32) {
			quads, left, rest := make([]Quad, len(slots)+1), slices.Clone(runs), slots
			for room := quads[:len(slots)]; len(left) > 0 && len(rest) > 0; {
				var n, done int
				if inRuns {
					job.Material = job.Paints[s.IDs[int(left[0].Tile)*kernel.Lanes+bits.TrailingZeros16(left[0].Lanes)]].Material
					n, done = QuadsOfRuns(k, room, &job, left)
					left = left[done:]
				} else {
					job.Material = job.Paints[s.IDs[rest[0]]].Material
					n, done = QuadsOfSlots(k, room, &job, rest)
					rest = rest[done:]
				}
				for _, quad := range room[:n] {
					for _, v := range quad {
						words = append(append(words, columns.Bits(v.X, v.Y, v.U, v.V)...), uint32(v.Color.R), uint32(v.Color.A), job.Material)
					}
				}
				room, kept, dropped = room[n:], kept+n, dropped-n
			}
			require.Zero(t, quads[len(slots)], "written past the end")
			dropped += len(slots)
			return words
		}
		want := answer(kernel.Go, true)
		for _, k := range kernel.Available() {
			require.Equal(t, want, answer(k, true), "%v, in runs", k)
			require.Equal(t, want, answer(k, false), "%v, by slots", k)
		}
	}
	require.Greater(t, min(kept, dropped), 1000)
}

func TestEveryKernelListsTheSameDrawnNodes(t *testing.T) {
	r, listed := rand.New(rand.NewPCG(4, 4)), 0
	for range 200 {
		s := columns.Random(r, kernel.Lanes)
		kernel.Go.Compose(&s.Columns, s.All())
		kernel.Go.Bound(&s.Columns, []kernel.Span{{End: kernel.Lanes}})
		region, tiles := affine.Rect{Min: affine.Vec{X: -2, Y: -3}, Max: affine.Vec{X: 1, Y: r.Float32()}}, uint16(r.Uint32())
		want := []Run{{Tile: -1}}
		for tile := range kernel.Lanes {
			run := Run{Tile: slot.Tile(32 + tile)}
			for lane := range kernel.Lanes {
				if r.IntN(5) == 0 {
					s.Flags[tile*kernel.Lanes+lane] |= kernel.Detached
				} else if tiles>>tile&1 != 0 && s.WorldBoxes[tile].Get(lane).Overlaps(region) {
					run.Lanes |= 1 << lane
				}
			}
			if run.Lanes != 0 {
				want = append(want, run)
			}
		}
		for _, k := range kernel.Available() {
			require.Equal(t, want, appendDrawn(k, []Run{{Tile: -1}}, &CullJob{First: 32, Boxes: s.WorldBoxes, Flags: s.Flags, Region: &region}, tiles), "%v", k)
		}
		listed += len(want) - 1
	}
	require.Greater(t, listed, 200)
}
