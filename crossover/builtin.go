package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
//
// Only their ratios decide. Those of AVX2 and of plain Go were fitted to frames on an AMD
// Zen 3 core. AVX-512's sweep was measured on a Zen 5, and its Range and Mark are
// estimates. NEON takes AVX2's, unmeasured.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000}
	switch kernel {
	case "avx512":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 0.4, Stale: 0.4, Level: 0.16, Range: 1.5, Mark: 2},
			{Slots: 10_000, Sweep: 0.42, Stale: 0.42, Level: 0.16, Range: 2, Mark: 2},
			{Slots: 100_000, Sweep: 0.6, Stale: 0.6, Level: 0.14, Range: 3, Mark: 8},
			{Slots: 1_000_000, Sweep: 2, Stale: 2, Level: 0.05, Range: 15, Mark: 100},
		}
	case "avx2", "neon":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2, Stale: 2.2, Level: 0.45, Range: 3.5, Mark: 5.5},
			{Slots: 10_000, Sweep: 1.9, Stale: 1.95, Level: 0.42, Range: 6, Mark: 11.5},
			{Slots: 100_000, Sweep: 1.8, Stale: 1.8, Level: 0.42, Range: 8, Mark: 36},
			{Slots: 1_000_000, Sweep: 4, Stale: 4, Level: 0.3, Range: 30, Mark: 140},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 8.7, Stale: 9.8, Level: 0.08, Range: 5, Mark: 5.5},
			{Slots: 10_000, Sweep: 8.3, Stale: 8.7, Level: 0.08, Range: 7, Mark: 12},
			{Slots: 100_000, Sweep: 8.5, Stale: 8.5, Level: 0.08, Range: 8, Mark: 60},
			{Slots: 1_000_000, Sweep: 9, Stale: 9, Level: 0.08, Range: 20, Mark: 145},
		}
	}
	return p
}
