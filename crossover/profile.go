package crossover

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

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
	// Range is the time to find the end of a range, and to start on it.
	Range float64 `json:"range"`
	// Mark is the time to look up one moved node.
	Mark float64 `json:"mark"`

	// Each of the following takes its built-in value if it is zero.

	// Neighbor is Mark for a node that lies next to the one that moved before it.
	Neighbor float64 `json:"neighbor"`
	// Leaf is the time to compose a leaf by itself, if only its position has changed, less what
	// that change adds to a sweep.
	Leaf float64 `json:"leaf"`
	// Turn is what any other change adds to that, reckoned likewise.
	Turn float64 `json:"turn"`
	// Shallow is Sweep for a [Frame] that says so.
	Shallow float64 `json:"shallow"`
}

func (c *Costs) all() [8]*float64 {
	return [...]*float64{&c.Sweep, &c.Stale, &c.Range, &c.Mark, &c.Neighbor, &c.Leaf, &c.Turn, &c.Shallow}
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
	// Scaling is what each further goroutine adds to the speed of a sweep, as a share of the
	// first one's. Memory is shared, so it is below 1. Zero stands for the built-in value.
	Scaling float64 `json:"scaling"`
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
	if !valid(p.Handoff) || !valid(p.Scaling) {
		return fmt.Errorf("profile has a handoff of %g ns, and a scaling of %g", p.Handoff, p.Scaling)
	}
	slots := 0
	for _, c := range p.Costs {
		if c.Slots <= slots {
			return fmt.Errorf("profile's sizes must rise from 1, but %d follows %d", c.Slots, slots)
		}
		slots = c.Slots
		for _, cost := range c.all() {
			if !valid(*cost) || c.Sweep == 0 || c.Stale == 0 {
				return fmt.Errorf("profile has impossible costs at %d slots: %+v", slots, c)
			}
		}
	}
	return nil
}

// completed returns a copy that has built-in values for those that p leaves out.
func (p Profile) completed() Profile {
	builtIn := BuiltIn(p.Kernel)
	p.Costs, p.Scaling = slices.Clone(p.Costs), cmp.Or(p.Scaling, builtIn.Scaling)
	for i := range p.Costs {
		c, b := &p.Costs[i], builtIn.at(p.Costs[i].Slots)
		c.Neighbor, c.Leaf, c.Turn = cmp.Or(c.Neighbor, b.Neighbor), cmp.Or(c.Leaf, b.Leaf), cmp.Or(c.Turn, b.Turn)
		c.Shallow = cmp.Or(c.Shallow, b.Shallow)
	}
	return p
}

// at interpolates linearly, and holds the first and the last costs beyond the ends.
func (p Profile) at(slots int) Costs {
	below, above := p.Costs[0], p.Costs[0]
	for _, above = range p.Costs {
		if above.Slots >= slots {
			break
		}
		below = above
	}
	if above.Slots > below.Slots {
		share := float64(slots-below.Slots) / float64(above.Slots-below.Slots)
		for i, cost := range below.all() {
			*cost += float64((*above.all()[i] - *cost) * share)
		}
	}
	below.Slots = slots
	return below
}
