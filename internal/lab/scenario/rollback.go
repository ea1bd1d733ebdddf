package scenario

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

type arenaState struct {
	movers []mover
	events uint64
}

// StartRewindable is [Scenario.Start] for [Colliders], with all the game's own state attached
// to the graph that it returns.
func StartRewindable(bodies int, seed uint64) (*Game, *scenegraph.Graph) {
	g := Colliders(bodies).Start(seed)
	a := g.game.(*arena)
	scenegraph.Attach(g.graph, scenegraph.System[arenaState]{
		Snapshot: func(into *arenaState) {
			into.movers, into.events = grow.Scratch(into.movers, len(a.nodes)), g.events
			for i, n := range a.nodes {
				into.movers[i] = *a.movers[n.Index()]
			}
		},
		Restore: func(from *arenaState) {
			g.events = from.events
			for i := range from.movers {
				*a.movers[from.movers[i].node.Index()] = from.movers[i]
			}
		},
	})
	return g, g.graph
}
