package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// Assembly cannot be preempted, so no call of it may take longer as a graph grows.

func tilesOf[R ~struct{ Start, End I }, I ~int | ~int32](spans []R) (tiles []int) {
	for _, span := range spans {
		bounds := struct{ Start, End I }(span)
		for tile := bounds.Start; tile < bounds.End; tile++ {
			tiles = append(tiles, int(tile))
		}
	}
	return tiles
}

func TestPiecesAreShortAndCoverEachTileOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var spans []dirty.Range
		for end := 0; len(spans) < 100; {
			start := end + r.IntN(3)
			end = start + 1 + r.IntN(1<<r.IntN(12))
			spans = append(spans, dirty.Range{Start: start, End: end})
		}
		before, done := slices.Clone(spans), []int(nil)
		inBatches(make([]kernel.Span, 8), spans, batchTiles, func(piece []kernel.Span) {
			require.LessOrEqual(t, len(tilesOf(piece)), batchTiles)
			done = append(done, tilesOf(piece)...)
		})
		require.Equal(t, before, spans)
		require.True(t, slices.Equal(tilesOf(spans), done))
	}
}
