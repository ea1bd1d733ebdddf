// Scatter recomputes the same number of nodes, in more and more places.
package main

import (
	"fmt"

	"github.com/downhill/downhill/exercises/scene"
)

// runs counts the stretches of neighbours. Groups that touch make one.
func runs(slots []int) int {
	count := 1
	for i := 1; i < len(slots); i++ {
		if slots[i] != slots[i-1]+1 {
			count++
		}
	}
	return count
}

func main() {
	sliders := scene.Sliders()
	tree := scene.Random(sliders.Size)
	count := max(1, int(sliders.Dirty*float64(tree.Len())))

	scene.Axes("separate runs (log scale)", "nanoseconds a stale node")
	most := 0
	for groups := 1; groups < 10*count; groups *= 10 {
		if found := runs(tree.Spread(count, groups, 0)); found > most {
			// A frame composes count slots, and other ones each time.
			ns := scene.Time(tree.Frame(count, groups))
			scene.Plot("recompute", float64(found), ns[0]/float64(count))
			most = found
		}
	}
	fmt.Println("stale nodes:", count, "· most runs:", most)
}
