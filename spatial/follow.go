package spatial

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// catchUp comes before every question.
func (x *Index) catchUp(call string) {
	x.checkOpen(call)
	x.hear(x.watcher.Changes())
	x.updateOutlines()
}

// catchUpUnsorted is catchUp for a question that goes by no rank.
func (x *Index) catchUpUnsorted(call string) {
	x.checkOpen(call)
	x.hear(x.watcher.ChangesUnsorted())
	x.updateOutlines()
}

// updateOutlines goes by whichever way is cheaper.
func (x *Index) updateOutlines() {
	if len(x.pending) == 0 && !x.allMoved {
		return
	}
	before := x.grid.work
	if x.planner.prefersRefill(x.kernel, x.estimateMoved(), len(x.bodies), x.allMoved) {
		x.refill()
		before = x.grid.work
	} else {
		x.followMoved()
	}
	for _, i := range x.pending {
		x.isPending[i] = false
	}
	x.pending, x.allMoved = x.pending[:0], false
	if x.grid.due(int((x.grid.work - before) / insertWork)) {
		x.retuneGrid()
	}
}

// hear lets go of the dead, and notes whose outlines are stale.
func (x *Index) hear(changes scenegraph.Changes) {
	for _, n := range changes.Removed {
		if x.graph.Alive(n) {
			x.displace(n) // A restore has brought it back.
			x.reordered = true
		} else {
			x.Remove(n)
		}
	}
	if len(changes.Displaced) > 0 {
		x.reordered = true
		x.displaceSubtrees(changes.Displaced)
	}
	// A watcher tells nothing of a node that came and went, nor where a new one went.
	for _, i := range x.pending {
		switch n := x.bodies[i].node; {
		case !x.graph.Alive(n):
			x.Remove(n)
		case x.graph.Attached(n):
			x.sources[i].ID = store.Handle(n).ID()
		default:
			x.sources[i].ID = slot.None
		}
	}
	x.allMoved = x.allMoved || changes.Everything
	for _, n := range changes.Moved {
		if i, ok := x.rowOf(n); ok {
			x.markPending(i)
		}
	}
}

// displaceSubtrees goes by slots. A walk would sort siblings by z, and leave the columns stale.
func (x *Index) displaceSubtrees(tops []scenegraph.Node) {
	x.keys = x.keys[:0]
	for _, n := range tops {
		if start, end := x.store.Tree.Subtree(store.Handle(n).ID()); end == start+1 {
			x.displace(n)
		} else {
			x.keys = append(x.keys, uint64(start)<<32|uint64(end))
		}
	}
	// One top may lie beneath another.
	var at uint32
	for _, key := range x.sorter.Sort(x.keys) {
		for at = max(at, uint32(key>>32)); at < uint32(key); at++ {
			x.displace(x.nodeAt(at))
		}
	}
}

// displace has a body filed anew, which puts its pairs in today's order.
func (x *Index) displace(n scenegraph.Node) {
	if i, ok := x.rowOf(n); ok {
		x.withdraw(i)
		x.markPending(i)
	}
}

func (x *Index) markPending(i int32) {
	if !x.isPending[i] {
		x.isPending[i], x.pending = true, append(x.pending, i)
	}
}

// withdraw takes a body out of the grid or the strips, and takes away its outline.
func (x *Index) withdraw(i int32) {
	switch {
	case x.outlines[i].Absent():
		return
	case x.grid.holds[i]:
		x.grid.remove(i)
	default:
		x.strips.count--
	}
	x.outlines[i] = broadphase.Nowhere()
	x.pairs.noteRefiled(i)
}

// estimateMoved looks at a few bodies if the graph no longer says which have moved.
func (x *Index) estimateMoved() int {
	if !x.allMoved || len(x.bodies) == 0 {
		return len(x.pending)
	}
	samples, moved := min(len(x.bodies), 24), 0
	for s := range samples {
		i := sampleOf(s, len(x.bodies))
		moved += bit(!x.sources[i].Outline(x.columns).Equals(x.outlines[i]))
	}
	return max(len(x.pending), int(int64(len(x.bodies))*int64(moved)/int64(samples)))
}

// place works out the outlines of the bodies from some row on.
func (x *Index) place(outlines []broadphase.Outline, first int) {
	broadphase.Place(x.kernel, outlines, x.sources[first:first+len(outlines)], x.columns)
}

func (x *Index) eachBatch(do func(first, end int)) {
	for first := 0; first < len(x.bodies); first += broadphase.Batch {
		do(first, min(first+broadphase.Batch, len(x.bodies)))
	}
}

func (x *Index) followMoved() {
	if !x.allMoved {
		for _, i := range x.pending {
			x.follow(i, x.sources[i].Outline(x.columns))
		}
		return
	}
	var placed [broadphase.Batch]broadphase.Outline
	x.eachBatch(func(first, end int) {
		x.place(placed[:end-first], first)
		for i := first; i < end; i++ {
			if now := placed[i-first]; !now.Equals(x.outlines[i]) || x.sources[i].Kind == broadphase.Box {
				x.follow(int32(i), now)
			}
		}
	})
}

// follow gives one body a new outline. If that differs, the body lies in the grid from then on,
// which holds a looser box, and hears nothing while the body stays inside that.
func (x *Index) follow(i int32, now broadphase.Outline) {
	old := x.outlines[i]
	if now.Equals(old) {
		// A box may turn or shear within the same outline.
		if x.sources[i].Kind == broadphase.Box {
			x.pairs.noteMoved(i)
		}
		return
	}
	box := now.Box()
	switch {
	case now.Absent():
		x.withdraw(i)
	case x.grid.holds[i] && fits(&box, &x.grid.items[i].loose):
		x.outlines[i] = now
		x.pairs.noteMoved(i)
	default:
		x.withdraw(i)
		x.outlines[i] = now
		x.fileInGrid(i, loosen(box, old.Box(), float32(x.grid.cell)))
	}
}

func (x *Index) fileInGrid(i int32, loose affine.Rect) {
	x.grid.insert(i, loose, x.bodies[i].filter)
	x.pairs.noteRefiled(i)
}

// search returns each body on one of the layers of f.Mask that may overlap box, once. It may leave
// out those whose masks do not admit f.Layer, unless that is 0. The next search overwrites the slice.
func (x *Index) search(box *affine.Rect, f Filter) []int32 {
	x.found = x.searchStrips(x.grid.search(x.found[:0], box, f), box, f.Mask)
	return x.found
}

// fits reports whether loose holds box, and is not much too large for it.
func fits(box, loose *affine.Rect) bool { return holds(loose, box) && !(girth(loose) > 8*girth(box)) }

func holds(outer, inner *affine.Rect) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && inner.Max.X <= outer.Max.X && inner.Max.Y <= outer.Max.Y
}

func girth(box *affine.Rect) float32 { return (box.Max.X - box.Min.X) + (box.Max.Y - box.Min.Y) }

// foresight is how many more steps like its last a loose box makes room for.
const foresight = 16

// loosen returns a box with room for where a body that came from old is heading.
func loosen(box, old affine.Rect, cell float32) affine.Rect {
	most := min(girth(&box)/2, cell/2)
	step := box.Min.Sub(old.Min)
	speed := max(step.X, -step.X, step.Y, -step.Y)
	// A margin would be wasted on what jumps.
	if !(speed < most) {
		return box
	}
	pad, ahead := most/8, step.Mul(foresight)
	if speed*foresight > most {
		ahead = step.Mul(most / speed)
	}
	if ahead.X-ahead.X != 0 || ahead.Y-ahead.Y != 0 {
		return box
	}
	return affine.Rect{
		Min: affine.Vec{X: box.Min.X - (pad - min(ahead.X, 0)), Y: box.Min.Y - (pad - min(ahead.Y, 0))},
		Max: affine.Vec{X: box.Max.X + (pad + max(ahead.X, 0)), Y: box.Max.Y + (pad + max(ahead.Y, 0))},
	}
}
