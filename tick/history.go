package tick

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/scenegraph"
)

// History lets a game turn time back by any number of steps. It keeps a snapshot of the graph
// every so many steps and the input of each, and replays from there, so it needs far less
// memory than a snapshot for each step. Once it has been filled, it allocates nothing.
//
// A step must depend only on its input and on what a [scenegraph.Snapshot] holds. An input is
// copied with the slices and maps in it, as the value of a [scenegraph.Column] is. What is edited
// between two steps is noticed by [scenegraph.Graph.LocalChecksum], and kept at the cost of one more
// snapshot. So make the edits of every frame inside the step.
type History[Input any] struct {
	graph        *scenegraph.Graph
	step         func(Input)
	depth, every int

	plan    *deep.Plan
	inputs  []Input // a ring
	scratch Input
	marks   []*mark // oldest first; those beyond the length are kept for their memory
	now     int     // steps played

	// replayable says that the next step needs no snapshot, if the graph's checksum is still left.
	replayable bool
	left       uint64
	playing    bool
}

// mark is the graph as a step found it.
type mark struct {
	step     int
	snapshot scenegraph.Snapshot
}

// NewHistory returns a history of g that reaches back at least depth steps, each of which is
// a call of step. A larger every takes less memory, and makes a rewind replay more. It panics
// unless both are at least 1.
func NewHistory[Input any](g *scenegraph.Graph, depth, every int, step func(Input)) *History[Input] {
	if depth < 1 || every < 1 {
		panic(fmt.Sprintf("tick: NewHistory: depth %d and every %d must both be at least 1", depth, every))
	}
	return &History[Input]{graph: g, step: step, depth: depth, every: every, plan: deep.For[Input](), inputs: make([]Input, depth+every)}
}

// Step plays one step, and remembers its input.
func (h *History[Input]) Step(input Input) {
	h.begin("Step")
	defer h.end()
	if !h.replayable || h.graph.LocalChecksum() != h.left {
		h.addMark()
	}
	deep.Copy(h.plan, &h.inputs[h.now%len(h.inputs)], &h.scratch, input)
	h.now++
	for len(h.marks) > 1 && h.marks[1].step <= h.now-h.depth {
		h.drop(0)
	}
	h.replayable = false
	h.step(input)
	if h.now-h.marks[len(h.marks)-1].step < h.every {
		h.left, h.replayable = h.graph.LocalChecksum(), true
	}
}

func (h *History[Input]) addMark() {
	count := len(h.marks)
	marks := slices.Grow(h.marks, 1)[:count+1]
	if marks[count] == nil {
		marks[count] = new(mark)
	}
	h.graph.Snapshot(&marks[count].snapshot)
	h.marks, marks[count].step = marks, h.now
	if count > 0 && marks[count-1].step == h.now {
		h.drop(count - 1)
	}
}

func (h *History[Input]) drop(i int) {
	dropped, last := h.marks[i], len(h.marks)-1
	copy(h.marks[i:], h.marks[i+1:])
	h.marks[last], h.marks = dropped, h.marks[:last]
	dropped.snapshot.Reset()
}

// Rewind takes back so many steps, or as many as it can, and returns their number. It restores a
// snapshot and plays the steps since then again, with the handles that they had, so keep effects
// outside the graph out of a step. It panics where [scenegraph.Graph.Restore] does, with nothing changed.
func (h *History[Input]) Rewind(steps int) int {
	h.begin("Rewind")
	defer h.end()
	if len(h.marks) == 0 {
		return 0
	}
	steps = min(steps, h.now-h.marks[0].step)
	if steps <= 0 {
		return 0
	}
	target, from := h.now-steps, len(h.marks)-1
	for h.marks[from].step > target {
		from--
	}
	h.graph.Replay(&h.marks[from].snapshot, func() {
		h.now, h.replayable = h.marks[from].step, false
		for len(h.marks) > from+1 {
			h.drop(len(h.marks) - 1)
		}
		for h.now < target {
			h.now++
			h.step(deep.Clone(h.plan, h.inputs[(h.now-1)%len(h.inputs)]))
		}
	})
	return steps
}

func (h *History[Input]) begin(call string) {
	if h.playing {
		panic("tick: History." + call + ": called from within a step")
	}
	h.playing = true
}

func (h *History[Input]) end() { h.playing = false }
