// Model measures two costs, predicts a frame from them, and then times it.
package main

import (
	"fmt"

	"github.com/downhill/downhill/exercises/scene"
)

// costs are in nanoseconds.
type costs struct{ node, jump float64 }

// plan predicts the ranges, and sweeps unless their jumps cost less than they save.
func (c costs) plan(all, stale, runs int) (predicted float64, sweep bool) {
	jumps, skipped := float64(float64(runs)*c.jump), float64(all-stale)*c.node
	return float64(float64(stale)*c.node) + jumps, jumps >= skipped
}

func (c costs) String() string {
	jump := fmt.Sprintf("%.1f ns", c.jump)
	if c.jump < 0.1 { // In the cache, a lone node can be as quick as any.
		jump = "too little to measure"
	}
	return fmt.Sprintf("a node costs %.1f ns, and a jump %s", c.node, jump)
}

func main() {
	sliders := scene.Sliders()
	tree := scene.Random(sliders.Size)

	// Calibrate: a sweep prices a node, and lone nodes price a jump. Short jumps
	// cost less than long ones, so price them where the choice comes close.
	lone := tree.Len() / 2
	ns := scene.Time(tree.Sweep, tree.Frame(lone, lone))
	c := costs{node: ns[0] / float64(tree.Len())}
	c.jump = max(0, ns[1]/float64(lone)-c.node)
	fmt.Println(c)

	count := max(1, int(sliders.Dirty*float64(tree.Len())))
	runs := sliders.Groups(count)
	predicted, sweep := c.plan(tree.Len(), count, runs)
	fmt.Printf("sweep:       %9.2f µs\n", ns[0]/1000)
	fmt.Printf("incremental: %9.2f µs predicted\n", predicted/1000)
	fmt.Printf("             %9.2f µs measured\n", scene.Time(tree.Frame(count, runs))[0]/1000)
	fmt.Println("the plan is to sweep:", sweep)
}
