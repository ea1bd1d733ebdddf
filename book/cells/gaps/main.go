// Gaps counts the nodes that an insertion pushes aside, as leaves come and go.
package main

import (
	"math/rand/v2"

	"github.com/downhill/downhill/exercises/scene"
)

// insert fills the gap nearest to at, and returns how many nodes had to shift.
func insert(full []bool, at int) int {
	for shifted := 0; ; shifted++ {
		// Both directions, in turn. Take one away, and see what happens.
		for _, slot := range []int{at + shifted, at - 1 - shifted} {
			slot = (slot + len(full)) % len(full)
			if !full[slot] {
				full[slot] = true
				return shifted
			}
		}
	}
}

func main() {
	const slots, edits = 1 << 16, 200_000
	scene.Axes("one slot in so many is a gap", "nodes shifted (log scale)")
	for _, spacing := range []int{2, 4, 8, 16, 32} {
		full := make([]bool, slots)
		for slot := range full {
			full[slot] = slot%spacing != 0
		}
		total, worst := 0, 0
		for done := 0; done < edits; {
			if gone := rand.IntN(slots); full[gone] {
				full[gone] = false
				shifted := insert(full, rand.IntN(slots))
				total, worst = total+shifted, max(worst, shifted)
				done++
			}
		}
		scene.Plot("mean", float64(spacing), float64(total)/edits)
		scene.Plot("worst", float64(spacing), float64(worst))
	}
}
