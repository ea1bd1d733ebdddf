//go:build !purego && go1.27

package kernel

// levelsForColumns is low, since a second level would be permuted across two registers.
const levelsForColumns = 1

const vectorName = "wasm"

// An engine without 128-bit vectors refuses the whole module.
func hasVectors() bool { return true }
