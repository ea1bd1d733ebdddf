package scenegraph_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// renderer keeps poses and worlds in slices of its own, as an entity system does.
type renderer struct {
	graph   *scenegraph.Graph
	watcher *scenegraph.Watcher
	// These are in tree order, in which the bulk calls are fastest.
	nodes  []scenegraph.Node
	poses  []affine.Pose
	worlds []affine.Matrix
	place  map[scenegraph.Node]int
}

// sync follows the graph, and reads back only the worlds that changed.
func (r *renderer) sync() {
	changes := r.watcher.Changes()
	// Removed has those that died with a parent too.
	for _, n := range changes.Removed {
		fmt.Println("node", n.Index(), "died")
	}
	if len(changes.Added)+len(changes.Removed)+len(changes.Displaced) > 0 {
		view := r.graph.View(r.graph.Root())
		r.nodes, r.worlds, r.poses = view.AppendNodes(r.nodes[:0]), view.AppendWorlds(r.worlds[:0]), r.poses[:0]
		clear(r.place)
		for i, n := range r.nodes {
			r.place[n], r.poses = i, append(r.poses, r.graph.Pose(n))
		}
		return
	}
	if changes.Everything {
		r.graph.Worlds(r.nodes, r.worlds)
	}
	for _, n := range changes.Moved {
		// A detached node moves too, but is not beneath the root.
		if i, ok := r.place[n]; ok {
			r.worlds[i] = r.graph.World(n)
		}
	}
}

func ExampleGraph_SetPoses() {
	g := scenegraph.New()
	ship, rock := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Identity())
	gun := g.Add(ship, affine.Translate(affine.Vec{X: 3}))
	r := renderer{graph: g, watcher: scenegraph.NewWatcher(g), place: map[scenegraph.Node]int{}}
	defer r.watcher.Close()
	r.sync()

	// A frame in which most things move hands over all poses.
	for i := 1; i < len(r.poses); i++ {
		r.poses[i].Position.Y += 10
	}
	g.SetPoses(r.nodes, r.poses)
	r.sync()
	fmt.Println("gun at", r.worlds[r.place[gun]].Offset())

	// One in which few do hands over those, and the watcher lists what they took along.
	r.poses[r.place[ship]].Position.X = 100
	g.SetPose(ship, r.poses[r.place[ship]])
	r.sync()
	fmt.Println("gun at", r.worlds[r.place[gun]].Offset())

	g.Detach(ship)
	r.sync()
	g.SetPosition(ship, affine.Vec{X: 99})
	r.sync()
	fmt.Println("rock at", r.worlds[r.place[rock]].Offset())

	g.Remove(ship)
	r.sync()
	// Output:
	// gun at {3 20}
	// gun at {103 20}
	// rock at {0 10}
	// node 3 died
	// node 1 died
}
