package tick

import (
	"fmt"

	"github.com/downhill/downhill/scenegraph"
)

// History lets a game turn time back by any number of steps. It keeps a snapshot of the graph
// every so many steps and the input of each, and replays from there, so it needs far less
// memory than a snapshot for each step. Once it has been filled, it allocates nothing.
//
// A step must depend only on its input and on what a [scenegraph.Snapshot] holds. What is done
// to the graph between steps is not replayed. Inputs are kept as Go assigns them.
type History[Input any] struct {
	graph       *scenegraph.Graph
	step        func(Input)
	every       int
	snapshots   []scenegraph.Snapshot
	inputs      []Input
	now, oldest int // steps played, and the earliest that has a snapshot
}

// NewHistory returns a history of g that reaches back at least depth steps, each of which is
// a call of step. A larger every takes less memory, and makes a rewind replay more. It panics
// unless both are at least 1.
func NewHistory[Input any](g *scenegraph.Graph, depth, every int, step func(Input)) *History[Input] {
	if depth < 1 || every < 1 {
		panic(fmt.Sprintf("tick: NewHistory: depth %d and every %d must both be at least 1", depth, every))
	}
	count := (depth-1)/every + 2
	return &History[Input]{
		graph: g, step: step, every: every,
		snapshots: make([]scenegraph.Snapshot, count), inputs: make([]Input, count*every),
	}
}

// Step plays one step, and remembers its input.
func (h *History[Input]) Step(input Input) {
	if h.now%h.every == 0 {
		h.graph.Snapshot(h.lastSnapshot())
		h.oldest = max(h.oldest, h.now+h.every-len(h.inputs))
	}
	h.inputs[h.now%len(h.inputs)] = input
	h.now++
	h.step(input)
}

// Rewind takes back so many steps, or as many as it can, and returns their number. It
// restores a snapshot and plays the steps since then again, so keep sounds and other effects
// outside the graph out of a step.
func (h *History[Input]) Rewind(steps int) int {
	if steps = min(steps, h.now-h.oldest); steps <= 0 {
		return 0
	}
	h.now -= steps
	h.graph.Restore(h.lastSnapshot())
	for i := h.now - h.now%h.every; i < h.now; i++ {
		h.step(h.inputs[i%len(h.inputs)])
	}
	return steps
}

func (h *History[Input]) lastSnapshot() *scenegraph.Snapshot {
	return &h.snapshots[h.now/h.every%len(h.snapshots)]
}
