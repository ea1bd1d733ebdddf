// Package soak plays a game that uses the whole library for many frames, and checks that
// its answers stay right and its memory flat. By default it takes seconds. For longer:
//
//	go test ./internal/lab/soak -v -timeout 0 -args -soak 1h
package soak

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var duration = flag.Duration("soak", 0, "go on for at least this long")

const (
	// Each round, the population rises to its peak and falls again.
	framesPerRound = 200
	warmRounds     = 20
	leastRounds    = 32
	shortRounds    = 4
	// Buffers follow the busiest frame so far, so a record may come late. A leak of
	// four bytes for each node that came and went passes this within leastRounds.
	slackBytes = 96 << 10
)

func liveHeap() int {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryStaysFlatAndAnswersRight(t *testing.T) {
	rounds := leastRounds
	if testing.Short() {
		rounds = shortRounds
	}
	m, end := newGame(), time.Now().Add(*duration)
	var warm, most, indices, round int
	for ; round < rounds || time.Now().Before(end); round++ {
		for frame := range framesPerRound {
			m.frame(peak - peak*max(frame-framesPerRound/2, framesPerRound/2-frame)/framesPerRound)
			if frame%50 == round%50 {
				m.check(t)
			}
		}
		heap := liveHeap()
		// Arrays follow the highest index so far, and that has a bound of its own.
		if round < warmRounds || m.g.IndexLimit() > indices {
			warm, indices = max(warm, heap), m.g.IndexLimit()
		}
		require.Less(t, indices, 2*peak)
		most = max(most, heap)
		require.LessOrEqual(t, heap, warm+slackBytes, "live bytes after round %d", round)
	}
	require.Positive(t, min(m.ticks, m.drawn, m.found, m.entered))
	for index := 1; index < m.g.IndexLimit(); index++ {
		m.g.Remove(m.g.NodeAt(index))
	}
	m.other.Remove(m.other.held)
	require.Zero(t, m.sounds)
	t.Logf("%d frames, %d nodes, %d indices: at most %d KiB live", round*framesPerRound, m.born, indices, most>>10)
}
