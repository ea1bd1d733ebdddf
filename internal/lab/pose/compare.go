package pose

import (
	"fmt"
	"math"
	"slices"
)

// How far a pose may be from that of a runtime that computes in float64.
const (
	linearSlack = 0.004 // of the largest linear entry, or of 1
	pixelSlack  = 0.5
	colorSlack  = 0.011
)

// Compare returns an error that names the first bone or slot in which p differs from want.
func (p Pose) Compare(want Pose) error {
	if len(p.Bones) != len(want.Bones) {
		return fmt.Errorf("there are %d bones, want %d", len(p.Bones), len(want.Bones))
	}
	matrices := map[string][]float32{}
	for _, bone := range p.Bones {
		matrices[bone.Name] = bone.Matrix
	}
	for _, bone := range want.Bones {
		if !sameMatrix(matrices[bone.Name], bone.Matrix) {
			return fmt.Errorf("bone %q is at %v, want %v", bone.Name, matrices[bone.Name], bone.Matrix)
		}
	}
	if got, want := p.SlotNames(), want.SlotNames(); !slices.Equal(got, want) {
		return fmt.Errorf("the slots are %q, want %q", got, want)
	}
	for i, w := range want.Slots {
		if s := p.Slots[i]; s.Image != w.Image || s.Armature != w.Armature ||
			!sameMatrix(s.Matrix, w.Matrix) || !near(s.Points, w.Points, pixelSlack) || !near(s.Color, w.Color, colorSlack) {
			return fmt.Errorf("slot %q is %+v, want %+v", w.Name, s, w)
		}
	}
	return nil
}

// SlotNames returns the names of the slots that show something, from back to front.
func (p Pose) SlotNames() []string {
	names := make([]string, len(p.Slots))
	for i, slot := range p.Slots {
		names[i] = slot.Name
	}
	return names
}

func sameMatrix(got, want []float32) bool {
	if len(got) != 6 || len(want) != 6 {
		return len(got)+len(want) == 0
	}
	scale := max(1, slices.Max(want[:4]), -slices.Min(want[:4]))
	return near(got[:4], want[:4], linearSlack*float64(scale)) && near(got[4:], want[4:], pixelSlack)
}

func near(got, want []float32, slack float64) bool {
	return slices.EqualFunc(got, want, func(g, w float32) bool { return math.Abs(float64(g-w)) <= slack })
}
