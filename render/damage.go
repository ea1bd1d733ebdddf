package render

import (
	"cmp"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Damage returns a box on the screen around all that looks different since the last
// call: the old and the new place of each node that moved, came, went, or changed its
// style or order. It reports false if there is none. Its cost follows what changed, and in
// a scene with a comparator or contents what is in view: each [Content] there is asked for its
// pieces, and its node counts as changed if they have.
//
// The answer is the whole viewport on the first call, when the view has changed, and
// when most nodes have moved. So it serves one camera.
func (s *Scene) Damage(camera Camera) (affine.Rect, bool) {
	s.look("Damage", &camera)
	s.hearMoves()
	d := &s.damage
	d.fit(s)
	s.touchMoving()
	region, seen := camera.Viewport, s.seen()
	whole := !d.tracking || d.all || d.seen != seen
	if whole {
		d.tracking, d.seen = true, seen
		d.epoch++
	} else {
		s.eachSubtree(&d.subtrees, func(slots kernel.Slice) {
			for _, id := range s.view.tiles.IDs[slots.Start:slots.End] {
				d.touched.Add(int(id))
			}
		})
	}
	if s.uses(comparing) {
		s.touchResorted()
	}
	if s.uses(emitting) {
		s.touchContents()
	}
	if whole {
		s.cull(camera.Viewport)
		s.listSlots(s.runs)
		for _, at := range s.slots {
			s.noteShown(s.nodes.ID(at))
		}
	} else {
		region = d.lost
		for id := d.touched.Next(0); id >= 0; id = d.touched.Next(id + 1) {
			if d.shown[id].epoch == d.epoch {
				region = region.Union(d.shown[id].box)
			}
			region = region.Union(s.noteShown(slot.ID(id)))
		}
	}
	d.lost = nowhere
	d.all = false
	d.touched.Clear()
	d.subtrees.Clear()
	if region.Empty() {
		return affine.Rect{}, false
	}
	return region, true
}

// noteShown remembers the box around what shows of a node, and returns it.
func (s *Scene) noteShown(id slot.ID) affine.Rect {
	shown := &s.damage.shown[id]
	shown.box, shown.epoch = s.screenBox(id), s.damage.epoch
	return shown.box
}

// Invalidate says that something about n has changed that the scene cannot see, such as
// its picture. Its subtree counts as damaged.
func (s *Scene) Invalidate(n scenegraph.Node) { s.damageSubtree(s.live("Invalidate", n)) }

var nowhere = kernel.NoBox()

// damage is what has changed since [Scene.Damage]. Before its first call, nothing is kept.
type damage struct {
	tracking, all     bool
	restoring         bool        // the changes at hand are those of a restore
	touched, subtrees bitset.Set  // by ID
	shown             []shownBox  // by ID
	lost              affine.Rect // where nodes showed whose IDs are gone
	ranked            []uint64    // scratch
	hash              pieceHash

	between bitset.Set // by ID: what showed between two places
	motion  uint64     // the version of that motion

	epoch uint64 // counts the views
	seen  seen
}

// seen is all of a view that changes the whole picture.
type seen struct {
	viewport       affine.Rect
	toScreen       wide.Matrix
	center         affine.Vec
	only           scenegraph.Node
	without        uint32
	anchored, snap bool
}

func (s *Scene) seen() seen {
	v := &s.view
	now := seen{
		viewport: v.camera.Viewport, toScreen: v.world.toScreen,
		only: v.camera.Only, without: v.camera.Without, anchored: v.world.anchored, snap: v.camera.Snap,
	}
	// An anchor may undo a change of the centre for the world, but not for what is scrolled.
	if now.anchored {
		now.center = v.camera.Center
	}
	return now
}

type shownBox struct {
	box    affine.Rect
	epoch  uint64
	pieces uint64 // the hash of those that its content has emitted
	rank   uint32 // its place in the draw order, in a scene with a comparator
}

func (d *damage) fit(s *Scene) {
	if len(d.shown) != len(s.paints) {
		fit(s, &d.shown)
		d.touched.Resize(len(d.shown))
		d.subtrees.Resize(len(d.shown))
		d.between.Resize(len(d.shown))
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

// touchMoving follows a change of the blend, or of where it starts.
func (s *Scene) touchMoving() {
	d := &s.damage
	changed := replace(&d.motion, s.motion.version)
	if changed {
		for id := d.between.Next(0); id >= 0; id = d.between.Next(id + 1) {
			d.touched.Add(id)
		}
		d.between.Clear()
	}
	if !s.view.blended || !changed && d.tracking && !d.all && d.touched.Next(0) < 0 && d.subtrees.Next(0) < 0 {
		return
	}
	s.motion.blender.EachMoving(func(start, end slot.Slot) {
		for _, id := range s.view.tiles.IDs[start:end] {
			d.between.Add(int(id))
			if changed {
				d.touched.Add(int(id))
			}
		}
	})
}

// compact comes before the IDs from limit on cease to exist.
func (d *damage) compact(limit int) {
	d.ranked = nil
	for _, was := range d.shown[min(limit, len(d.shown)):] {
		if was.epoch == d.epoch {
			d.lost = d.lost.Union(was.box)
		}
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
	// A restore reports only the nodes that differ. One that inherits no position stays where it is, but
	// looks different if an ancestor that clips it, or by whose y it is sorted, has moved.
	for i := 0; d.restoring && i < len(changes.Moved); i++ {
		if id := idOf(changes.Moved[i]); s.inherited.at(id).clip == id || s.units[id].head == id {
			s.damageSubtree(id)
		}
	}
}

// touchResorted touches the nodes in view that a comparator has moved past others since the last call.
func (s *Scene) touchResorted() {
	d := &s.damage
	s.gather(s.view.camera.Viewport)
	untouched := d.ranked[:0]
	for rank, at := range s.slots {
		id := s.nodes.ID(at)
		if d.shown[id].epoch == d.epoch && !d.touched.Has(int(id)) {
			untouched = append(untouched, uint64(d.shown[id].rank)<<32|uint64(id))
		}
		d.shown[id].rank = uint32(rank)
	}
	d.ranked = untouched
	s.sorting.strays = takeStrays(untouched, s.sorting.strays, func(a, b uint64) int { return cmp.Compare(a>>32, b>>32) })
	for _, key := range s.sorting.strays {
		d.touched.Add(int(uint32(key)))
	}
}

// screenBox returns the box around what shows of a node, which is empty if nothing does.
func (s *Scene) screenBox(id slot.ID) affine.Rect {
	if id <= store.Root || !s.nodes.Has(id) {
		return nowhere
	}
	at, h := s.nodes.Slot(id), s.inherited.at(id)
	bounds := s.extent(at)
	if bounds.Empty() || !s.view.sees(at, s.nodes.Flags(at)) || h.groups&s.view.camera.Without != 0 || s.lensOf(h.space).blind {
		return nowhere
	}
	clip := s.clipOf(id)
	box := s.screenMatrix(at).ApplyRect(bounds)
	if s.view.camera.Snap {
		// A corner is rounded, and so is the size, upward.
		box = affine.Rect{Min: box.Min.Sub(affine.Vec{X: 0.5, Y: 0.5}), Max: box.Max.Add(affine.Vec{X: 1 + draw.SnapBias, Y: 1 + draw.SnapBias})}
	}
	return box.Intersect(s.clips.list[clip].Scissor)
}
