package crossover

import (
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

// Costs is what each kind of work takes, in nanoseconds, at one size of graph.
// The size matters because it decides which cache the arrays fit in.
type Costs struct {
	// Slots is the size.
	Slots int `json:"slots"`
	// Sweep is the time for each slot of a sweep.
	Sweep float64 `json:"sweep"`
	// Stale is the time for each slot of a stale range.
	Stale float64 `json:"stale"`
	// Level is what each of a [Frame]'s Levels adds to both of those.
	Level float64 `json:"level"`
	// Range is the time to start on a range: a lone leaf, a small subtree or a run of tiles.
	Range float64 `json:"range"`
	// Mark is the time to look up one moved node.
	Mark float64 `json:"mark"`
}

// Profile is the costs of one kernel on one machine.
type Profile struct {
	// CPU names the processor that was measured. It is empty in a built-in profile.
	CPU string `json:"cpu"`
	// Kernel is the kernel's name, such as "avx2".
	Kernel string `json:"kernel"`
	// Costs holds at least one size, in rising order.
	Costs []Costs `json:"costs"`
	// Handoff is the time in nanoseconds that one more goroutine has to save.
	Handoff float64 `json:"handoff"`
}

// CPU returns the name of this machine's processor, as a [Profile] records it.
func CPU() string {
	if cpuid.CPU.BrandName == "" {
		return runtime.GOARCH
	}
	return cpuid.CPU.BrandName
}

// MeasuredHere reports whether p was measured on this kind of processor and with
// the named kernel.
func (p Profile) MeasuredHere(kernel string) bool { return p.CPU == CPU() && p.Kernel == kernel }

// Validate reports the first thing that makes p unfit for planning.
func (p Profile) Validate() error {
	if len(p.Costs) == 0 {
		return errors.New("profile has no costs")
	}
	valid := func(nanos float64) bool { return nanos >= 0 && nanos <= math.MaxFloat32 }
	if !valid(p.Handoff) {
		return fmt.Errorf("profile has a handoff of %g ns", p.Handoff)
	}
	slots := 0
	for _, c := range p.Costs {
		if c.Slots <= slots {
			return fmt.Errorf("profile's sizes must rise from 1, but %d follows %d", c.Slots, slots)
		}
		if slots = c.Slots; !(valid(c.Sweep) && valid(c.Stale) && valid(c.Level) && valid(c.Range) && valid(c.Mark)) || c.Sweep == 0 || c.Stale == 0 {
			return fmt.Errorf("profile has impossible costs at %d slots: %+v", slots, c)
		}
	}
	return nil
}

// at interpolates linearly, and holds the first and the last costs beyond the ends.
func (p Profile) at(slots int) Costs {
	below, above := p.Costs[0], p.Costs[0]
	for _, c := range p.Costs {
		if above = c; c.Slots >= slots {
			break
		}
		below = c
	}
	share := 0.0
	if above.Slots > below.Slots {
		share = float64(slots-below.Slots) / float64(above.Slots-below.Slots)
	}
	mix := func(a, b float64) float64 { return a + float64((b-a)*share) }
	return Costs{
		Slots: slots,
		Sweep: mix(below.Sweep, above.Sweep),
		Stale: mix(below.Stale, above.Stale),
		Level: mix(below.Level, above.Level),
		Range: mix(below.Range, above.Range),
		Mark:  mix(below.Mark, above.Mark),
	}
}
