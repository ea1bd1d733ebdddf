package calibrate

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/scenegraph"
)

const rounds = 5

// The kinds of frame. All but the first three are incremental.
const (
	sweep        = iota // with nothing moved
	shiftedSweep        // after the moves of shifted
	turnedSweep         // after the moves of turned
	groups              // a few large subtrees move
	covered             // and so do scattered leaves within them
	row                 // neighbouring nodes move, in order
	shifted             // scattered leaves move
	turned              // scattered leaves rotate
	subtrees            // scattered small subtrees move
	kinds
)

// observation is the time of a kind of frame, the nodes that it moves, and the slots that it composes.
type observation struct{ nanos, count, slots float64 }

type observations [kinds]observation

// rig is a graph that can play each kind of frame.
type rig struct {
	graph                        *scenegraph.Graph
	nodes, groups, leaves, twigs []scenegraph.Node // a twig is a node whose first child is a leaf
	rng                          *rand.Rand
}

func newRig(shape shapes.Shape, n int) *rig {
	w := shape.Grouped(n, 4, 0.9)
	r := &rig{rng: rand.New(rand.NewPCG(1, 2))}
	r.graph, r.nodes = w.BuildPosed()
	for _, i := range w.Moved(0) {
		r.groups = append(r.groups, r.nodes[i])
	}
	for _, n := range r.nodes {
		if r.graph.ChildCount(n) == 0 {
			r.leaves = append(r.leaves, n)
		} else if r.graph.ChildCount(r.graph.FirstChild(n)) == 0 && !slices.Contains(r.groups, n) {
			r.twigs = append(r.twigs, n)
		}
	}
	return r
}

// observe adds the median of each kind of frame to sum. The kinds take turns, so that a noisy
// spell spoils a few times of every kind and not all of one.
func (r *rig) observe(ctx context.Context, turn time.Duration, sum *observations) error {
	var nanos [kinds][]float64
	for range rounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		for kind := range kinds {
			o := r.time(kind, turn)
			nanos[kind] = append(nanos[kind], o.nanos)
			sum[kind].count += o.count / rounds
			sum[kind].slots += o.slots / rounds
		}
	}
	for kind := range kinds {
		sum[kind].nanos += stopwatch.Quantile(nanos[kind], 0.5)
	}
	return nil
}

// time repeats a frame for a turn, and times its updates alone: the setters cost the same
// whichever way is chosen. The first frame only warms the caches.
func (r *rig) time(kind int, turn time.Duration) (o observation) {
	strategy := scenegraph.Incremental
	if kind <= turnedSweep {
		strategy = scenegraph.Full
	}
	r.move(kind)
	r.graph.UpdateWith(strategy)
	frames := 0.0
	for begun := time.Now(); frames == 0 || time.Since(begun) < turn; frames++ {
		o.count += float64(r.move(kind))
		start := time.Now()
		o.slots += float64(r.graph.UpdateWith(strategy).Frame.Stale)
		o.nanos += float64(time.Since(start))
	}
	return observation{o.nanos / frames, o.count / frames, o.slots / frames}
}

// move returns the number of nodes by which a frame's cost is shared, or 1. They are about as
// many as at the crossover, where the costs have to be right.
func (r *rig) move(kind int) int {
	g, to := r.graph, shapes.Position(r.rng.IntN(1000))
	shift := func(n scenegraph.Node) { g.SetPosition(n, to) }
	switch kind {
	case groups:
		return each(r.groups, shift)
	case covered:
		each(r.groups, shift)
		return each(r.some(r.leaves, len(r.nodes)/5), shift)
	case row:
		return each(r.nodes[len(r.nodes)/4:len(r.nodes)/2], shift)
	case shifted, shiftedSweep:
		return each(r.some(r.leaves, len(r.nodes)/6), shift)
	case turned, turnedSweep:
		return each(r.some(r.leaves, len(r.nodes)/6), func(n scenegraph.Node) { g.SetRotation(n, to.X/100) })
	case subtrees:
		return each(r.some(r.twigs, len(r.twigs)/5+1), shift)
	}
	return 1
}

// some draws so many nodes of a pool to its front, and returns them.
func (r *rig) some(pool []scenegraph.Node, count int) []scenegraph.Node {
	count = min(count, len(pool))
	for i := range count {
		j := i + r.rng.IntN(len(pool)-i)
		pool[i], pool[j] = pool[j], pool[i]
	}
	return pool[:count]
}

func each(nodes []scenegraph.Node, move func(scenegraph.Node)) int {
	for _, n := range nodes {
		move(n)
	}
	return len(nodes)
}
