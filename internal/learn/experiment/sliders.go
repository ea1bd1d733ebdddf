package experiment

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/downhill/downhill/exercises/scene"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/learn/report"
)

// Settings are what a reader can vary, in experiments and cells alike.
type Settings = scene.Settings

// The limits of Settings.
const (
	MinSize  = 1_000
	MaxSize  = 1_000_000
	MinDirty = 0.0001
)

// Defaults returns the settings at which the sliders start.
func Defaults() Settings {
	return Settings{Size: 100_000, Dirty: 0.01, Packing: shapes.Packed.String()}
}

// Validate refuses settings beyond the sliders' ends.
func Validate(s Settings) error {
	switch {
	case s.Size < MinSize || s.Size > MaxSize:
		return fmt.Errorf("size %d is not between %s and %s nodes", s.Size, report.Count(MinSize), report.Count(MaxSize))
	case s.Dirty >= MinDirty && s.Dirty <= 1:
		_, err := packingOf(s)
		return err
	default:
		return fmt.Errorf("dirty %g is not a fraction between %g and 1", s.Dirty, MinDirty)
	}
}

func packingOf(s Settings) (shapes.Packing, error) {
	all := shapes.Packings()
	if at := slices.IndexFunc(all, func(p shapes.Packing) bool { return p.String() == s.Packing }); at >= 0 {
		return all[at], nil
	}
	return 0, fmt.Errorf("packing %q is not one of %v", s.Packing, all)
}

// Slider is one of the settings, as a row of stops.
type Slider struct {
	Name, Label string
	Stops       []Stop
	Start       int
}

// Stop is one position of a slider.
type Stop struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Sliders returns the sliders with the given names, set to start.
func Sliders(names []string, start Settings) []Slider {
	size := Slider{Name: "size", Label: "Size"}
	for _, n := range []int{MinSize, 3_000, 10_000, 30_000, 100_000, 300_000, MaxSize} {
		size.add(strconv.Itoa(n), report.Count(n)+" nodes", n == start.Size)
	}
	dirty := Slider{Name: "dirty", Label: "Dirty"}
	for _, f := range []float64{MinDirty, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1} {
		dirty.add(fmt.Sprint(f), percent(f), f == start.Dirty)
	}
	packing := Slider{Name: "packing", Label: "Packing"}
	for _, p := range shapes.Packings() {
		packing.add(p.String(), p.String(), p.String() == start.Packing)
	}
	return slices.DeleteFunc([]Slider{size, dirty, packing}, func(s Slider) bool { return !slices.Contains(names, s.Name) })
}

func (s *Slider) add(value, label string, isStart bool) {
	if isStart {
		s.Start = len(s.Stops)
	}
	s.Stops = append(s.Stops, Stop{value, label})
}

func percent(fraction float64) string { return fmt.Sprintf("%.3g%%", 100*fraction) }
