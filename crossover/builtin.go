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
			{Slots: 1000, Sweep: 2.8, Shallow: 1.7, Stale: 2.6, Range: 43, Mark: 5.8, Neighbor: 5.4, Leaf: 2, Turn: 8},
			{Slots: 10_000, Sweep: 2.3, Shallow: 1.45, Stale: 2.1, Range: 50, Mark: 7, Neighbor: 4.5, Leaf: 3.9, Turn: 11},
			{Slots: 100_000, Sweep: 2.25, Shallow: 1.4, Stale: 1.9, Range: 70, Mark: 9, Neighbor: 4.5, Leaf: 11, Turn: 19},
			{Slots: 1_000_000, Sweep: 3.05, Shallow: 2.3, Stale: 2.75, Range: 174, Mark: 36, Neighbor: 4.4, Leaf: 33, Turn: 105},
		}
	case "wasm":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 4.8, Shallow: 4.6, Stale: 6.3, Range: 110, Mark: 18, Neighbor: 16, Leaf: 6.5, Turn: 30},
			{Slots: 10_000, Sweep: 3.5, Shallow: 3.25, Stale: 3.9, Range: 105, Mark: 22, Neighbor: 12, Leaf: 7.5, Turn: 41},
			{Slots: 100_000, Sweep: 3.3, Shallow: 3.2, Stale: 3.25, Range: 125, Mark: 26, Neighbor: 11.6, Leaf: 12, Turn: 52},
			{Slots: 1_000_000, Sweep: 3.9, Shallow: 3.65, Stale: 3.9, Range: 250, Mark: 96, Neighbor: 11.5, Leaf: 75, Turn: 180},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 4.7, Shallow: 3.7, Stale: 4.6, Range: 77, Mark: 9, Neighbor: 5.9, Leaf: 1, Turn: 0.7},
			{Slots: 10_000, Sweep: 4.5, Shallow: 3.6, Stale: 4.1, Range: 86, Mark: 10, Neighbor: 5.3, Leaf: 1, Turn: 3.2},
			{Slots: 100_000, Sweep: 4.5, Shallow: 3.6, Stale: 4.1, Range: 105, Mark: 12, Neighbor: 5.3, Leaf: 5, Turn: 12},
			{Slots: 1_000_000, Sweep: 4.7, Shallow: 3.75, Stale: 4.3, Range: 275, Mark: 42, Neighbor: 5.3, Leaf: 26, Turn: 100},
		}
	}
	return p
}
