package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func Example() {
	main()
	// Output:
	// peer 0: 40 rollbacks, scores [1 7], checksum 47af77a8d9519f37
	// peer 1: 39 rollbacks, scores [1 7], checksum 47af77a8d9519f37
}

func TestPeersEndAsAGameThatKnewEveryInput(t *testing.T) {
	for lag := 1; lag <= window; lag++ {
		keys, straight := script(uint64(lag), 400), newGame()
		for _, held := range keys {
			straight.step(held)
		}
		for _, p := range duel(keys, lag) {
			assert.Positive(t, p.rollbacks)
			assert.Equal(t, straight.graph.Checksum(), p.graph.Checksum())
			assert.Equal(t, straight.scores(), p.scores())
		}
	}
}
