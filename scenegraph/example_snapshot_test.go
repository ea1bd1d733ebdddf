package scenegraph_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func ExampleGraph_Restore() {
	g := scenegraph.New()
	health := scenegraph.NewColumn[int](g)
	hero := g.Add(g.Root(), affine.Identity())
	health.Set(hero, 100)

	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.Remove(hero)
	g.Restore(&before)
	fmt.Println(g.Alive(hero), health.Get(hero))
	// Output: true 100
}

func ExampleAttach() {
	g := scenegraph.New()
	var before scenegraph.Snapshot

	type match struct {
		dice  rand.PCG
		score int
	}
	var state match
	scenegraph.Attach(g, scenegraph.System[match]{
		Snapshot: func(into *match) { *into = state },
		Restore:  func(from *match) { state = *from },
		Checksum: func(d *scenegraph.Digest) { d.AddValue(g.Root(), &state) },
	})

	g.Snapshot(&before)
	roll := state.dice.Uint64()
	state.score++
	g.Restore(&before)
	fmt.Println(state.dice.Uint64() == roll, state.score)
	// Output: true 0
}

func ExampleGraph_SetCleanup() {
	g := scenegraph.New()
	siren := g.Add(g.Root(), affine.Identity())
	g.SetCleanup(siren, "sound", func() { fmt.Println("sound freed") })

	var before scenegraph.Snapshot
	g.Snapshot(&before)
	g.Remove(siren)
	fmt.Println("removed")
	g.Snapshot(&before)
	// Output:
	// removed
	// sound freed
}
