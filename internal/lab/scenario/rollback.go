package scenario

import "github.com/downhill/downhill/scenegraph"

// StartRewindable is [Scenario.Start] for [Colliders], with the count of its events attached
// to the graph that it returns.
func StartRewindable(bodies int, seed uint64) (*Game, *scenegraph.Graph) {
	g := Colliders(bodies).Start(seed)
	scenegraph.Attach(g.graph, scenegraph.System[uint64]{
		Snapshot: func(into *uint64) { *into = g.events },
		Restore:  func(from *uint64) { g.events = *from },
	})
	return g, g.graph
}
