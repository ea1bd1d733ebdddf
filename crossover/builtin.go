package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
//
// Only their ratios decide. They were calibrated on an AMD EPYC, those of "wasm" under Node,
// where plain Go has about the ratios that it has natively. Those of AVX2 were then
// adjusted by BenchmarkPlanner. NEON takes them too, unmeasured.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000, Scaling: 0.5}
	switch kernel {
	case "avx2", "neon", "avx512": // Saved profiles may name the last.
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2.4, Stale: 2.9, Range: 35, Mark: 6, Neighbor: 5.4, Leaf: 3, Turn: 8},
			{Slots: 10_000, Sweep: 2, Stale: 2.2, Range: 50, Mark: 7, Neighbor: 4.7, Leaf: 3.6, Turn: 12.5},
			{Slots: 100_000, Sweep: 2, Stale: 2, Range: 66, Mark: 8.2, Neighbor: 4.6, Leaf: 9.5, Turn: 19},
			{Slots: 1_000_000, Sweep: 2.7, Stale: 2.8, Range: 174, Mark: 37, Neighbor: 4.5, Leaf: 31, Turn: 105},
		}
	case "wasm":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 4.6, Stale: 6, Range: 100, Mark: 18, Neighbor: 16.5, Leaf: 7, Turn: 30},
			{Slots: 10_000, Sweep: 3.3, Stale: 3.8, Range: 95, Mark: 22, Neighbor: 12.5, Leaf: 7.5, Turn: 40},
			{Slots: 100_000, Sweep: 3.2, Stale: 3.25, Range: 113, Mark: 25, Neighbor: 11.6, Leaf: 12, Turn: 50},
			{Slots: 1_000_000, Sweep: 3.8, Stale: 3.9, Range: 228, Mark: 94, Neighbor: 11.5, Leaf: 75, Turn: 180},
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
