package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000, Scaling: 0.5}
	switch kernel {
	case "avx2", "avx512", "neon", "wasm":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2, Stale: 2.1, Range: 25, Leaf: 4, Turn: 12, Mark: 3, Neighbor: 4},
			{Slots: 10_000, Sweep: 2, Stale: 2.1, Range: 30, Leaf: 6, Turn: 15, Mark: 4, Neighbor: 4},
			{Slots: 100_000, Sweep: 2, Stale: 2.1, Range: 50, Leaf: 25, Turn: 40, Mark: 10, Neighbor: 4},
			{Slots: 1_000_000, Sweep: 4, Stale: 4, Range: 150, Leaf: 80, Turn: 100, Mark: 50, Neighbor: 4},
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
