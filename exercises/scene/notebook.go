package scene

import (
	"flag"
	"fmt"
)

// Settings are the positions of the notebook's sliders.
type Settings struct {
	Size    int     // nodes in the tree
	Dirty   float64 // the fraction that is stale, from 0 to 1
	Packing string  // "packed", "clustered" or "scattered"
}

// Sliders returns the positions of the sliders under a cell. In a terminal
// they are the flags -size, -dirty and -packing. Call it once.
func Sliders() Settings {
	var s Settings
	flag.IntVar(&s.Size, "size", 100_000, "nodes in the tree")
	flag.Float64Var(&s.Dirty, "dirty", 0.01, "the fraction that is stale")
	flag.StringVar(&s.Packing, "packing", "packed", "packed, clustered or scattered")
	flag.Parse()
	return s
}

// Groups returns the number of separate places in which count stale nodes lie.
func (s Settings) Groups(count int) int {
	switch s.Packing {
	case "clustered":
		return min(32, count)
	case "scattered":
		return count
	default:
		return 1
	}
}

// Plot adds a point to the named curve. The notebook draws the curves under
// the cell; a terminal shows the line that is printed.
func Plot(curve string, x, y float64) { fmt.Printf("plot %q %g %g\n", curve, x, y) }

// Axes names the axes of the cell's plot. An axis is linear, unless its name
// ends in " (log scale)".
func Axes(x, y string) { fmt.Printf("axes %q %q\n", x, y) }
