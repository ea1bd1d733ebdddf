package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
//
// Only their ratios decide. They were calibrated on an AMD EPYC, those of "wasm" under Node,
// where plain Go has about the ratios that it has natively. NEON takes AVX2's, unmeasured.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000, Scaling: 0.5}
	switch kernel {
	case "avx2", "neon", "avx512": // The last is in profiles that were saved.
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2.5, Stale: 3, Range: 52, Mark: 6, Neighbor: 4, Leaf: 2.5, Turn: 1},
			{Slots: 10_000, Sweep: 2.1, Stale: 2.3, Range: 65, Mark: 6.8, Neighbor: 4, Leaf: 4.4, Turn: 2.5},
			{Slots: 100_000, Sweep: 2.1, Stale: 2.15, Range: 86, Mark: 9.8, Neighbor: 4, Leaf: 15.6, Turn: 12},
			{Slots: 1_000_000, Sweep: 2.9, Stale: 3, Range: 205, Mark: 37, Neighbor: 4, Leaf: 37, Turn: 82},
		}
	case "wasm":
		p.Costs = []Costs{
			{Slots: 10_000, Sweep: 5.5, Stale: 5.5, Range: 117, Mark: 21, Neighbor: 12, Leaf: 8, Turn: 23},
			{Slots: 100_000, Sweep: 5.4, Stale: 5.4, Range: 131, Mark: 25, Neighbor: 12, Leaf: 17, Turn: 30},
			{Slots: 1_000_000, Sweep: 5.8, Stale: 5.8, Range: 270, Mark: 95, Neighbor: 12, Leaf: 70, Turn: 150},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 5.3, Stale: 5.8, Range: 70, Mark: 6, Neighbor: 6, Leaf: 2, Turn: 0.3},
			{Slots: 10_000, Sweep: 5.25, Stale: 5.3, Range: 81, Mark: 7, Neighbor: 5.8, Leaf: 4, Turn: 0.3},
			{Slots: 100_000, Sweep: 5.25, Stale: 5.3, Range: 101, Mark: 12, Neighbor: 5.8, Leaf: 13, Turn: 3.4},
			{Slots: 1_000_000, Sweep: 5.4, Stale: 5.45, Range: 270, Mark: 45, Neighbor: 5.8, Leaf: 34, Turn: 76},
		}
	}
	return p
}
