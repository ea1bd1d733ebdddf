//go:build !purego

package kernel

const levelsForColumns = 2

const vectorName = "neon"

// Go requires NEON of every arm64 processor.
func hasVectors() bool { return true }
