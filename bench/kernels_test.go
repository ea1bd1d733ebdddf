package bench_test

import (
	"slices"
	"testing"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// eachKernel runs a sub-benchmark in which new graphs get each kernel that this CPU has.
func eachKernel(b *testing.B, run func(b *testing.B, kernel string)) {
	b.Helper()
	for _, k := range slices.Backward(kernel.Available()) {
		b.Run("kernel="+k.String(), func(b *testing.B) {
			b.Setenv(kernel.EnvName, k.String())
			run(b, k.String())
		})
	}
}
