package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
//
// Only their ratios decide. They were calibrated on an AMD EPYC, those of "wasm" under Node,
// where plain Go has about the ratios that it has natively. Those of AVX2 for small graphs were
// then adjusted by BenchmarkPlanner. NEON takes them too, unmeasured.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000, Scaling: 0.5}
	switch kernel {
	case "avx2", "neon", "avx512": // Saved profiles may name the last.
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2.5, Stale: 3, Range: 40, Mark: 6, Neighbor: 5.6, Leaf: 3, Turn: 9},
			{Slots: 10_000, Sweep: 2.1, Stale: 2.3, Range: 61, Mark: 7.3, Neighbor: 5.3, Leaf: 3.6, Turn: 13.5},
			{Slots: 100_000, Sweep: 2.15, Stale: 2.15, Range: 75, Mark: 8.7, Neighbor: 5.5, Leaf: 14, Turn: 20},
			{Slots: 1_000_000, Sweep: 2.8, Stale: 3, Range: 174, Mark: 36, Neighbor: 5.2, Leaf: 31, Turn: 85},
		}
	case "wasm":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 5.1, Stale: 7, Range: 115, Mark: 18, Neighbor: 15, Leaf: 6, Turn: 21},
			{Slots: 10_000, Sweep: 3.7, Stale: 4.3, Range: 115, Mark: 20, Neighbor: 12, Leaf: 5.2, Turn: 27},
			{Slots: 100_000, Sweep: 3.75, Stale: 3.8, Range: 138, Mark: 24, Neighbor: 12, Leaf: 14, Turn: 37},
			{Slots: 1_000_000, Sweep: 4.5, Stale: 4.5, Range: 274, Mark: 103, Neighbor: 12, Leaf: 75, Turn: 157},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 4.2, Stale: 4.6, Range: 80, Mark: 8.3, Neighbor: 6.8, Leaf: 1, Turn: 0.7},
			{Slots: 10_000, Sweep: 4.1, Stale: 4.2, Range: 87, Mark: 9.5, Neighbor: 6.2, Leaf: 1, Turn: 3.8},
			{Slots: 100_000, Sweep: 4.1, Stale: 4.15, Range: 111, Mark: 12, Neighbor: 6.1, Leaf: 2.6, Turn: 10},
			{Slots: 1_000_000, Sweep: 4.35, Stale: 4.35, Range: 262, Mark: 42, Neighbor: 6, Leaf: 28, Turn: 68},
		}
	}
	return p
}
