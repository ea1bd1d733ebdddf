// Package scenario holds the headless, seeded games that "downhill scenario" plays
// and times. The same seed gives the same game, bit for bit, on every machine.
package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// Scenario is a game and its budget.
type Scenario struct {
	Name, About string
	// Budget is how many passes of the yardstick a median frame may take. It is loose
	// enough for the plain Go kernel on a busy machine.
	Budget float64
	build  func(*stage) game
}

// All returns the scenarios: the six of Hearth's performance guide, and two more.
func All() []Scenario {
	return []Scenario{
		Colliders(100),
		Colliders(500),
		Colliders(1500),
		{"tilemap-arena", "200 bodies among 100 × 60 tiles", 40, newTilemapArena},
		{"particles", "50 emitters of 256 pooled particles", 200, newParticles},
		{"mixed-horde", "800 bodies in three collision layers", 150, newHorde},
		{"bees", "10,000 bees that seek flowers, a quarter deciding in each frame", 1500, newBees},
		{"tilemap-stream", "300 bodies over blocks of tiles that stream in and out", 100, newTilemapStream},
	}
}

// Colliders returns the scenario in which so many bodies bounce off each other. The
// arena grows with their number, so the density stays the same.
func Colliders(bodies int) Scenario {
	return Scenario{
		Name:   fmt.Sprint("colliders-", bodies),
		About:  fmt.Sprint(bodies, " bodies that bounce in an arena"),
		Budget: float64(bodies) / 6,
		build:  func(s *stage) game { return newColliders(s, bodies) },
	}
}

// Select returns the named scenarios, each once, or all if there are no names.
func Select(names []string) ([]Scenario, error) {
	all := All()
	if len(names) == 0 {
		return all, nil
	}
	var known []string
	for _, s := range all {
		known = append(known, s.Name)
	}
	var chosen []Scenario
	for at, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no scenario %q; choose from %s", name, strings.Join(known, ", "))
		}
		if !slices.Contains(names[:at], name) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}
