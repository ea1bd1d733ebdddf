package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000, Scaling: 0.5}
	switch kernel {
	case "avx2", "avx512", "neon", "wasm":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2.5, Stale: 3, Range: 52, Mark: 6, Neighbor: 4, Leaf: 2.5, Turn: 1},
			{Slots: 10_000, Sweep: 2.1, Stale: 2.3, Range: 65, Mark: 6.8, Neighbor: 4, Leaf: 4.4, Turn: 2.5},
			{Slots: 100_000, Sweep: 2.1, Stale: 2.15, Range: 86, Mark: 9.8, Neighbor: 4, Leaf: 15.6, Turn: 12},
			{Slots: 1_000_000, Sweep: 2.9, Stale: 3, Range: 205, Mark: 37, Neighbor: 4, Leaf: 37, Turn: 82},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 5, Stale: 5.1, Range: 25, Leaf: 4, Turn: 3, Mark: 3, Neighbor: 4},
			{Slots: 10_000, Sweep: 5, Stale: 5.1, Range: 30, Leaf: 6, Turn: 5, Mark: 4, Neighbor: 4},
			{Slots: 100_000, Sweep: 5, Stale: 5.1, Range: 50, Leaf: 25, Turn: 20, Mark: 10, Neighbor: 4},
			{Slots: 1_000_000, Sweep: 6, Stale: 6, Range: 150, Leaf: 80, Turn: 80, Mark: 50, Neighbor: 4},
		}
	}
	return p
}
