package scenegraph

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/engine/store"
)

// Undo takes a graph and all its systems back and forth through an editor's steps. It needs the
// memory of two snapshots, and for each step what differs from the one before. A [System] that
// is not Incremental is kept whole for each step.
type Undo struct {
	graph *Graph
	steps []undoStep
	now   int // the step that the graph was at last
	limit int

	// scratch is equal to that step, in the graph and in the incremental systems. It may lack the motion.
	scratch contents
	freezer deep.Freezer
}

type undoStep struct {
	nodes   *deep.Frozen
	systems []undoSystem
}

// undoSystem is either a whole state, or the scratch state with what to thaw into it.
type undoSystem struct {
	savedSystem
	frozen *deep.Frozen
}

// NewUndo returns an Undo whose first step is the graph as it is now. It keeps 1,000 steps to
// undo, unless [Undo.SetLimit] says otherwise.
func NewUndo(g *Graph) *Undo {
	u := &Undo{graph: g, now: -1, limit: 1000}
	u.Commit()
	return u
}

// SetLimit sets how many steps can be undone, and drops the oldest beyond that. It panics if
// that is negative.
func (u *Undo) SetLimit(steps int) {
	if steps < 0 {
		panic(fmt.Sprintf("scenegraph: Undo.SetLimit: %d steps are negative", steps))
	}
	u.limit = steps
	u.dropOldest()
}

// Commit ends a step, and drops what could be redone. Like [Graph.Snapshot], it panics in the
// middle of a tick.
func (u *Undo) Commit() {
	u.graph.checkNotBusy("Undo.Commit")
	u.graph.fill(&u.scratch)
	var before *deep.Frozen
	if u.now >= 0 {
		before = u.steps[u.now].nodes
	}
	// The largest arrays are read where they are.
	u.scratch.nodes.store.Motion = u.graph.store.Motion()
	step := undoStep{nodes: deep.Freeze(&u.freezer, &u.scratch.nodes, before)}
	u.scratch.nodes.store.Motion = store.Motion{}
	for i, s := range u.scratch.systems {
		kept := undoSystem{savedSystem: s}
		if a := s.attachment(); a.incremental {
			kept.frozen = s.freeze(&u.freezer)
		} else {
			u.scratch.systems[i] = a.newState()
		}
		step.systems = append(step.systems, kept)
	}
	u.now++
	u.drop(u.now, len(u.steps))
	u.steps = append(u.steps, step)
	u.dropOldest()
}

func (u *Undo) dropOldest() {
	excess := max(0, u.now-u.limit)
	u.drop(0, excess)
	u.now -= excess
	u.graph.runCleanups()
}

func (u *Undo) drop(start, end int) {
	for _, step := range u.steps[start:end] {
		for _, s := range step.systems {
			s.discard()
		}
	}
	u.steps = slices.Delete(u.steps, start, end)
}

// CanUndo reports whether there is a step to undo.
func (u *Undo) CanUndo() bool { return u.now > 0 }

// CanRedo reports whether there is a step to redo.
func (u *Undo) CanRedo() bool { return u.now+1 < len(u.steps) }

// Undo takes back the last committed step, with any edits since, as [Graph.Restore] would. If
// there is none, it reports false and does nothing.
func (u *Undo) Undo() bool { return u.CanUndo() && u.goTo("Undo.Undo", u.now-1) }

// Redo brings back the step that was last undone, with the same handles. If there is none, it
// reports false and does nothing.
func (u *Undo) Redo() bool { return u.CanRedo() && u.goTo("Undo.Redo", u.now+1) }

// Revert takes back the edits since the last commit, undo or redo, such as a drag that is cancelled.
func (u *Undo) Revert() { u.goTo("Undo.Revert", u.now) }

func (u *Undo) goTo(call string, number int) bool {
	u.graph.checkRestorable(call)
	step := u.steps[number]
	deep.Thaw(&u.scratch.nodes, step.nodes, u.steps[u.now].nodes)
	u.now = number
	thawed := contents{nodes: u.scratch.nodes}
	for _, s := range step.systems {
		if s.frozen != nil {
			s.thaw(s.frozen)
		}
		thawed.systems = append(thawed.systems, s.savedSystem)
	}
	u.graph.restore(&thawed)
	u.graph.runCleanups()
	return true
}
