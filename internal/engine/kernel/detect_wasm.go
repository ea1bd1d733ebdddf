//go:build !purego && go1.27

package kernel

const vectorName = "wasm"

// An engine without 128-bit vectors refuses the whole module.
func hasVectors() bool { return true }
