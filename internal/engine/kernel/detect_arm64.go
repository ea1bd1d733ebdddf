//go:build !purego

package kernel

// levelsForColumns is low, since a second level would be permuted across two registers.
const levelsForColumns = 1

const vectorName = "neon"

// Go requires NEON of every arm64 processor.
func hasVectors() bool { return true }
