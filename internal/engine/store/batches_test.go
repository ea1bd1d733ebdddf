package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// Assembly cannot be preempted, so no call of it may take longer as a graph grows.

func tilesOf(spans []kernel.Span) (tiles []int) {
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			tiles = append(tiles, tile)
		}
	}
	return tiles
}

func TestPiecesAreShortAndCoverEachTileOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var spans []kernel.Span
		for end := 0; len(spans) < 100; {
			start := end + r.IntN(3)
			end = start + 1 + r.IntN(1<<r.IntN(12))
			spans = append(spans, kernel.Span{Start: start, End: end})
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
