package experiment

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

// load builds a scene in the engine, and returns its nodes in the scene's order.
func load(scene shapes.Scene, options ...scenegraph.Option) (*scenegraph.Graph, []scenegraph.Node) {
	g := scenegraph.New(options...)
	handles := make([]scenegraph.Node, scene.Len())
	for i, p := range scene.Parents {
		parent := g.Root()
		if p != shapes.Root {
			parent = handles[p]
		}
		handles[i] = g.Add(parent, scene.Poses[i].Matrix())
	}
	g.Update()
	return g, handles
}

// mover returns a function that moves the nodes of a workload's next frame.
func mover[Handle any](moves shapes.Moves, handles []Handle, setPosition func(Handle, affine.Vec)) func() {
	script := shapes.NewScript(moves, handles)
	var frame int
	return func() {
		frame++
		to := affine.Vec{X: float32(frame % 101), Y: 1}
		for _, h := range script.Next() {
			setPosition(h, to)
		}
	}
}

// engineFrame returns a whole frame, setters included, of a graph with one strategy.
func engineFrame(w shapes.Workload, strategy scenegraph.Strategy, last *scenegraph.Stats) func() {
	g, handles := load(w.Scene, scenegraph.WithStrategy(strategy))
	move := mover(w.Moves, handles, g.SetPosition)
	return func() {
		move()
		*last = g.Update()
	}
}

// flatBaseline is what the baselines that keep arrays have in common.
type flatBaseline interface {
	SetPosition(node int32, p affine.Vec)
	Sweep()
	Update()
}

// method is one way to keep a scene fresh. Its two frames share one scene and
// the same setters, so they differ in the update alone.
type method struct {
	name   string
	frames func(shapes.Workload) (full, incremental func())
}

// methods returns the ways that the crossover and the packing are measured on.
func methods() []method {
	return []method{
		{"by levels", func(w shapes.Workload) (_, _ func()) { return flatFrames(w, bench.NewLevels(w.Scene)) }},
		{"flat loop", func(w shapes.Workload) (_, _ func()) { return flatFrames(w, bench.NewScalar(w.Scene)) }},
		{"engine", func(w shapes.Workload) (_, _ func()) {
			g, handles := load(w.Scene, scenegraph.WithStrategy(scenegraph.Incremental))
			move := mover(w.Moves, handles, g.SetPosition)
			return func() { move(); g.UpdateWith(scenegraph.Full) }, func() { move(); g.Update() }
		}},
	}
}

func flatFrames(w shapes.Workload, baseline flatBaseline) (full, incremental func()) {
	indices := make([]int32, w.Len())
	for i := range indices {
		indices[i] = int32(i)
	}
	move := mover(w.Moves, indices, baseline.SetPosition)
	return func() { move(); baseline.Sweep() }, func() { move(); baseline.Update() }
}
