package render

import (
	"maps"
	"unsafe"

	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// sceneSnapshot is all of a scene that does not follow from the rest.
type sceneSnapshot struct {
	styles      []savedPage[Style]
	surfaces    surfaces
	contents    []savedPage[Content]
	comparators []comparingParent

	taken, stepping bool
	blend           float32
	step            draw.Step
}

type comparingParent struct {
	parent  scenegraph.Node
	compare comparator
}

func (s *Scene) attach() {
	s.attachment = scenegraph.Attach(s.graph, scenegraph.System[sceneSnapshot]{
		Snapshot: s.snapshot, Restore: s.restore, Incremental: true,
		CloneFrom: scenegraph.NewCloner(s, s.holds, s.cloneFrom), LocalChecksum: s.localChecksum, Compact: s.compact,
	})
}

func (s *Scene) snapshot(into *sceneSnapshot) {
	s.sync("Snapshot")
	s.forgetUnreported()
	s.styles.snapshot(&into.styles)
	s.contents.snapshot(&into.contents)
	s.surfaces.copyTo(&into.surfaces)
	clear(into.comparators)
	into.comparators = into.comparators[:0]
	if s.uses(comparing) {
		for _, family := range s.sorting.parents {
			if family.compare != nil {
				into.comparators = append(into.comparators, comparingParent{family.parent, family.compare})
			}
		}
	}
	into.taken, into.stepping, into.blend = true, s.motion.blender != nil, s.motion.blend
	if into.stepping {
		s.motion.blender.Snapshot(&into.step)
	}
}

func (s *Scene) restore(from *sceneSnapshot) {
	// What the restore has removed must be forgotten before what it has revived comes back.
	s.damage.restoring = true
	s.sync("Restore")
	s.damage.restoring = false
	s.forgetUnreported()
	differs := func(id slot.ID) {
		if s.nodes.Has(id) {
			s.restyle(id)
			s.damageSubtree(id)
		}
	}
	s.styles.restore(from.styles, differs)
	s.contents.restore(from.contents, differs)
	s.restoreSurfaces(&from.surfaces)
	if s.uses(comparing) {
		for _, family := range s.sorting.parents {
			s.setComparator(family.parent, nil)
		}
	}
	for _, saved := range from.comparators {
		s.setComparator(saved.parent, saved.compare)
	}

	// A node whose space is restored must not jump in the restored step.
	s.sync("Restore")
	m := &s.motion
	m.version++
	if !from.taken {
		m.blend = 1
	} else {
		m.blend = from.blend
	}
	if !from.stepping {
		m.stop()
		return
	}
	if m.blender == nil {
		m.blender = s.nodes.NewBlender()
	}
	m.blender.Restore(&from.step)
}

// forgetUnreported drops the triangles and comparators of nodes that came and went between two
// syncs, of which a watcher tells nothing. In lockstep their handles may be given out again.
func (s *Scene) forgetUnreported() {
	if !s.unreported {
		return
	}
	s.unreported = false
	for i := len(s.surfaces.list) - 1; i >= 0; i-- {
		if n := s.surfaces.list[i].node; !s.graph.Alive(n) {
			s.surfaces.remove(n)
		}
	}
	for id, family := range s.sorting.parents {
		if !s.graph.Alive(family.parent) {
			s.sorting.drop(id)
		}
	}
}

func (s *Scene) restoreSurfaces(from *surfaces) {
	for i := len(s.surfaces.list) - 1; i >= 0; i-- {
		if n := s.surfaces.list[i].node; from.of(n) == nil {
			s.setSurface(n, nil, nil)
		}
	}
	for i := range from.list {
		saved := &from.list[i]
		if own := s.surfaces.of(saved.node); own == nil || own.triangles != saved.triangles {
			s.setSurface(saved.node, saved.triangles, saved.deformed)
		} else {
			own.deformed = append(own.deformed[:0], saved.deformed...)
			s.damage.touch(s, idOf(saved.node))
		}
	}
}

// holds goes by the style, which a node gets with all else.
func (s *Scene) holds(n scenegraph.Node) bool { return s.styles.of(n) != &defaultStyle }

func (s *Scene) cloneFrom(from *Scene, originals, clones []scenegraph.Node) {
	for i, original := range originals {
		if !from.holds(original) {
			continue
		}
		clone := clones[i]
		s.SetStyle(clone, *from.styles.of(original))
		s.setComparator(clone, from.comparatorOf(original))
		s.setContent(clone, from.contents.of(original))
		if surface := from.surfaces.of(original); surface != nil {
			s.setSurface(clone, surface.triangles, surface.deformed)
		}
	}
}

func (s *Scene) localChecksum(d *scenegraph.Digest) {
	// Or else the next drawing would count as an edit, for dropping what removed nodes had.
	s.sync("LocalChecksum")
	s.styles.checksum(d)
	s.contents.checksum(d)
	for i := range s.surfaces.list {
		if f := &s.surfaces.list[i]; s.graph.Alive(f.node) {
			d.Add(f.node, uint64(uintptr(unsafe.Pointer(f.triangles))))
			d.AddValue(f.node, &f.deformed)
		}
	}
	for _, family := range s.sorting.parents {
		if family.compare != nil && s.graph.Alive(family.parent) {
			d.AddValue(family.parent, &family.compare)
		}
	}
}

func (s *Scene) compact() {
	s.sync("Compact")
	s.forgetUnreported()
	ids := s.nodes.IDLimit()
	s.damage.compact(ids)
	s.resize(ids)
	s.inherited.compact(ids, s.nodes.Has)
	if s.damage.tracking {
		s.damage.fit(s)
	}
	s.styles.compact(s.graph.Alive)
	s.contents.compact(s.graph.Alive)
	var surfaces surfaces
	s.surfaces.copyTo(&surfaces)
	s.surfaces, s.scratch = surfaces, scratch{}
	s.forgetMeasures()
	s.renumberMaterials()

	o := &s.sorting
	*o = sorting{parents: maps.Collect(maps.All(o.parents)), edits: o.edits}
	for _, family := range o.parents {
		*family = siblings{parent: family.parent, compare: family.compare}
	}
	if s.motion.blender != nil {
		s.motion.blender.Compact()
	}
	for _, buffer := range s.buffers {
		buffer.compact()
	}
}
