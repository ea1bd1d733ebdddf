package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Damage returns a box on the screen around all that looks different since the last
// call: the old and the new place of each node that moved, came, went, or changed its
// style or order. It reports false if there is none. Its cost follows what changed.
//
// The answer is the whole viewport on the first call, when the view has changed, and
// when most nodes have moved. So it serves one camera.
func (s *Scene) Damage(camera Camera) (affine.Rect, bool) {
	s.look("Damage", &camera)
	s.hearMoves()
	d, v := &s.damage, &s.view
	d.fit(s)
	region := nowhere
	if !d.tracking || d.all || d.viewport != v.viewport || d.toScreen != v.toScreen || d.anchored != v.anchored {
		d.tracking, d.viewport, d.toScreen, d.anchored = true, v.viewport, v.toScreen, v.anchored
		d.epoch++
		s.cull(v.viewport)
		s.listSlots()
		for _, at := range s.slots {
			id := s.nodes.ID(at)
			d.shown[id] = shownBox{s.screenBox(id), d.epoch}
		}
		region = v.viewport
	} else {
		s.touchSubtrees()
		for id := d.touched.Next(0); id >= 0; id = d.touched.Next(id + 1) {
			if d.shown[id].epoch == d.epoch {
				region = region.Union(d.shown[id].box)
			}
			d.shown[id] = shownBox{s.screenBox(slot.ID(id)), d.epoch}
			region = region.Union(d.shown[id].box)
		}
	}
	d.all = false
	d.touched.Clear()
	d.subtrees.Clear()
	if region.Empty() {
		return affine.Rect{}, false
	}
	return region, true
}

// Invalidate says that something about n has changed that the scene cannot see, such as
// its picture or what a comparator reads. Its subtree counts as damaged, and it is
// sorted among its siblings again.
func (s *Scene) Invalidate(n scenegraph.Node) {
	id := s.live("Invalidate", n)
	s.damageSubtree(id)
	if family := s.siblingsUnder(s.graph.Parent(n)); family != nil {
		family.moved = true
	}
}

var nowhere = kernel.NoBox()

// damage is what has changed since [Scene.Damage]. Before its first call, nothing is kept.
type damage struct {
	tracking, all     bool
	touched, subtrees bitset.Set // by ID
	shown             []shownBox // by ID

	epoch    uint64 // counts the views
	viewport affine.Rect
	toScreen wide
	anchored bool
}

type shownBox struct {
	box   affine.Rect
	epoch uint64
}

func (d *damage) fit(s *Scene) {
	if len(d.shown) != len(s.inherited) {
		fit(s, &d.shown)
		d.touched.Resize(len(d.shown))
		d.subtrees.Resize(len(d.shown))
	}
}

func (d *damage) touch(s *Scene, id slot.ID) {
	if d.tracking {
		d.fit(s)
		d.touched.Add(int(id))
	}
}

func (s *Scene) damageSubtree(id slot.ID) {
	if d := &s.damage; d.tracking {
		s.grow()
		d.fit(s)
		d.subtrees.Add(int(id))
	}
}

// damageMoving follows a change of the blend, or of where it starts.
func (s *Scene) damageMoving() {
	d, m := &s.damage, &s.motion
	if !d.tracking {
		return
	}
	d.all = d.all || m.all
	for id := m.moving.Next(0); id >= 0 && !d.all; id = m.moving.Next(id + 1) {
		d.touch(s, slot.ID(id))
	}
}

func (s *Scene) noteDamage(changes *scenegraph.Changes) {
	d := &s.damage
	if !d.tracking {
		return
	}
	d.all = d.all || changes.Everything
	for _, nodes := range [...][]scenegraph.Node{changes.Moved, changes.Added, changes.Removed} {
		for _, n := range nodes {
			d.touch(s, idOf(n))
		}
	}
	for _, n := range changes.Displaced {
		s.damageSubtree(idOf(n))
	}
}

// touchSubtrees touches each node of the damaged subtrees once, however they nest.
func (s *Scene) touchSubtrees() {
	d := &s.damage
	if d.subtrees.Next(0) < 0 {
		return
	}
	tops := s.emptySlotSet()
	for id := d.subtrees.Next(0); id >= 0; id = d.subtrees.Next(id + 1) {
		if s.nodes.Has(slot.ID(id)) {
			tops.Add(int(s.nodes.Slot(slot.ID(id))))
		}
	}
	for at := tops.Next(0); at >= 0; {
		start, end := s.nodes.Subtree(s.nodes.ID(slot.Slot(at)))
		for ; start < end; start++ {
			d.touched.Add(int(s.nodes.ID(start)))
		}
		at = tops.Next(int(end))
	}
}

// screenBox returns the box around what shows of a node, which is empty if nothing does.
func (s *Scene) screenBox(id slot.ID) affine.Rect {
	if id <= store.Root || !s.nodes.Has(id) || s.view.blind {
		return nowhere
	}
	at := s.nodes.Slot(slot.ID(id))
	bounds := s.nodes.Bounds(at)
	if bounds.Empty() || s.nodes.Flags(at)&(kernel.Concealed|kernel.Detached) != 0 {
		return nowhere
	}
	clip := s.clipOf(id)
	return s.screenMatrix(at).ApplyRect(bounds).Intersect(s.clips.list[clip].Scissor)
}
