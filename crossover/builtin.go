package crossover

// BuiltIn returns costs that serve the named kernel without calibration. An
// unknown name gets those of the plain Go kernel.
//
// They were measured on an AMD Zen 5 core. Only their ratios decide. NEON takes
// AVX2's, unmeasured.
func BuiltIn(kernel string) Profile {
	p := Profile{Kernel: kernel, Handoff: 60_000}
	switch kernel {
	case "avx512":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 0.4, Stale: 0.4, Level: 0.16, Range: 1.5, Mark: 2},
			{Slots: 10_000, Sweep: 0.42, Stale: 0.42, Level: 0.16, Range: 2, Mark: 2},
			{Slots: 100_000, Sweep: 0.6, Stale: 0.6, Level: 0.14, Range: 10, Mark: 6},
			{Slots: 1_000_000, Sweep: 2, Stale: 2, Level: 0.05, Range: 70, Mark: 80},
		}
	case "avx2", "neon":
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 0.65, Stale: 0.65, Level: 0.14, Range: 1.5, Mark: 2},
			{Slots: 10_000, Sweep: 0.68, Stale: 0.68, Level: 0.14, Range: 2, Mark: 2},
			{Slots: 100_000, Sweep: 0.8, Stale: 0.8, Level: 0.15, Range: 10, Mark: 6},
			{Slots: 1_000_000, Sweep: 2, Stale: 2, Level: 0.1, Range: 70, Mark: 80},
		}
	default:
		p.Costs = []Costs{
			{Slots: 1000, Sweep: 2.7, Stale: 2.7, Level: 0.14, Range: 1.5, Mark: 2},
			{Slots: 10_000, Sweep: 2.7, Stale: 2.7, Level: 0.14, Range: 2, Mark: 2},
			{Slots: 100_000, Sweep: 2.8, Stale: 2.8, Level: 0.14, Range: 10, Mark: 6},
			{Slots: 1_000_000, Sweep: 3.2, Stale: 3.2, Level: 0.13, Range: 70, Mark: 80},
		}
	}
	return p
}
