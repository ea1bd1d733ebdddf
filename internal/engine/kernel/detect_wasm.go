//go:build !purego && go1.27

package kernel

// runsForStreams is low, since blending parents into columns takes three instructions here.
const runsForStreams = 1

const vectorName = "wasm"

// An engine without 128-bit vectors refuses the whole module.
func hasVectors() bool { return true }
