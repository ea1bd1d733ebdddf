// Scatter recomputes the same number of nodes, in more and more places.
package main

import "github.com/downhill/downhill/exercises/scene"

func main() {
	sliders := scene.Sliders()
	tree := scene.Random(sliders.Size)
	count := max(1, int(sliders.Dirty*float64(tree.Len())))

	scene.Axes("separate runs (log scale)", "nanoseconds a stale node")
	for runs := 1; runs <= count; runs *= 10 {
		// A frame composes count slots, and other ones each time.
		ns := scene.Time(tree.Frame(count, runs))
		scene.Plot("recompute", float64(runs), ns[0]/float64(count))
	}
}
