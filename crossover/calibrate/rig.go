package calibrate

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

const rounds = 5

// observation is the mean work and time of the updates in one turn.
type observation struct {
	frame crossover.Frame
	nanos float64
}

// rig is a graph in which both whole groups and single nodes can be moved.
type rig struct {
	graph          *scenegraph.Graph
	groups, leaves []scenegraph.Node
	rng            *rand.Rand
}

func newRig(shape shapes.Shape, n int) *rig {
	w := shape.Grouped(n, 4, 0.9)
	g, nodes := w.Build(scenegraph.WithStrategy(scenegraph.Incremental))
	r := &rig{graph: g, rng: rand.New(rand.NewPCG(1, 2))}
	for _, i := range w.Moved(0) {
		r.groups = append(r.groups, nodes[i])
	}
	leaves, _ := w.Split()
	for _, i := range leaves {
		r.leaves = append(r.leaves, nodes[i])
	}
	return r
}

// observe runs each kind of frame in turns, so that a noisy spell spoils a few
// observations of every kind and not all of one.
func (r *rig) observe(ctx context.Context, turn time.Duration) (sweeps, updates []observation, err error) {
	tiles := r.graph.Len() / kernel.Lanes
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		r.graph.UpdateWith(scenegraph.Full) // warms the caches
		sweeps = append(sweeps, r.time(turn, scenegraph.Full, func() int { return 0 }))
		for _, groups := range []int{2, 4} {
			updates = append(updates, r.time(turn, scenegraph.Incremental, func() int {
				for _, n := range r.groups[:groups] {
					r.graph.SetPosition(n, shapes.Position(groups))
				}
				return groups
			}))
		}
		// These lie around the crossover, where the costs have to be right.
		for _, leaves := range []int{tiles / 4, tiles / 2, tiles, 2 * tiles} {
			updates = append(updates, r.time(turn, scenegraph.Incremental, func() int {
				for range leaves {
					r.graph.SetPosition(r.leaves[r.rng.IntN(len(r.leaves))], shapes.Position(leaves))
				}
				return leaves
			}))
		}
		// Many marks in few ranges tell the cost of the one from that of the other.
		for _, share := range []int{8, 3} {
			updates = append(updates, r.time(turn, scenegraph.Incremental, func() int {
				for _, n := range r.leaves[:len(r.leaves)/share] {
					r.graph.SetPosition(n, shapes.Position(share))
				}
				return len(r.leaves) / share / 2 // a node that comes in order is half a mark
			}))
		}
	}
	return sweeps, updates, nil
}

// time repeats a frame for a turn, and times its updates alone: the setters cost
// the same whichever way is chosen. move returns the number of marks that it made.
func (r *rig) time(turn time.Duration, strategy scenegraph.Strategy, move func() int) observation {
	var sum crossover.Frame
	var took time.Duration
	frames := 0
	for begun := time.Now(); frames == 0 || time.Since(begun) < turn; frames++ {
		marks := move()
		start := time.Now()
		frame := r.graph.UpdateWith(strategy).Frame
		took += time.Since(start)
		sum.Slots = frame.Slots
		sum.Stale += frame.Stale
		sum.Ranges += frame.Ranges
		sum.Marks += marks
	}
	mean := func(total int) int { return (total + frames/2) / frames }
	return observation{
		crossover.Frame{Slots: sum.Slots, Stale: mean(sum.Stale), Ranges: mean(sum.Ranges), Marks: mean(sum.Marks)},
		float64(took) / float64(frames),
	}
}
