//go:build !purego

package kernel

import "github.com/klauspost/cpuid/v2"

// levelsForColumns is the most depths among eight slots that are composed as columns.
const levelsForColumns = 2

const vectorName = "avx2"

func hasVectors() bool {
	return cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.POPCNT)
}
