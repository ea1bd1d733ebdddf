// Orders does the same arithmetic in two orders, on ever larger trees.
package main

import "github.com/downhill/downhill/exercises/scene"

func main() {
	scene.Axes("nodes (log scale)", "nanoseconds a node")
	for n := 1000; n <= 1_000_000; n *= 10 {
		tree := scene.Random(n)
		levels := tree.Levels()
		ns := scene.Time(tree.Sweep, func() {
			for _, level := range levels {
				for _, i := range level {
					tree.Compose(i)
				}
			}
		})
		scene.Plot("in slot order", float64(n), ns[0]/float64(n))
		scene.Plot("by levels", float64(n), ns[1]/float64(n))
	}
}
