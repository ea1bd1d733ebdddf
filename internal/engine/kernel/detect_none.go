//go:build purego || !(amd64 || arm64 || (wasm && go1.27))

package kernel

const levelsForColumns = 2

const vectorName = "none"

func hasVectors() bool { return false }
