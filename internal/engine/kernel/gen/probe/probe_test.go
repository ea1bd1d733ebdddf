package probe

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/downhill/downhill/internal/engine/kernel"
)

func TestEveryOperationGivesTheBitsOfGo(t *testing.T) {
	if len(kernel.Available()) == 1 {
		t.Skip("this build has no vector kernel")
	}
	r, all := rand.New(rand.NewPCG(1, 1)), checks()
	word := func() uint32 {
		return []uint32{r.Uint32(), math.Float32bits(r.Float32()*8 - 4), math.Float32bits(float32(r.IntN(3))), 1 << 31, 0x7f800000, 0x7fc00000}[r.IntN(6)]
	}
	number := func() int { return []int{r.Int(), -r.Int(), r.IntN(3), 24}[r.IntN(4)] }
	for range 100 {
		job := Job{X: number(), Y: number(), Out: make([][8]uint32, len(all))}
		for lane := range job.A {
			job.A[lane], job.B[lane] = word(), word()
		}
		run(&job)
		for i, c := range all {
			for lane, got := range job.Out[i] {
				if want := c.want(&job, lane); got != want {
					t.Fatalf("%s: lane %d is %#x, not %#x, given %#x, %#x, %d and %d", c.name, lane, got, want, job.A, job.B, job.X, job.Y)
				}
			}
		}
	}
}
