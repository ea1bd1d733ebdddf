package render

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// overhangs is the nodes whose triangles reach beyond bounds that the program has set. The store's
// boxes do not hold them, so they are culled one by one.
type overhangs struct {
	nodes   []scenegraph.Node // and some that no longer do, or are dead
	checked uint64            // the edits of bounds that the list takes into account
	unknown bool              // the triangles may have changed since
}

func (s *Scene) findOverhangs() {
	o := &s.overhangs
	if !replace(&o.checked, s.nodes.BoundsEdits()) && !o.unknown {
		return
	}
	o.nodes, o.unknown = o.nodes[:0], false
	for i := range s.surfaces.list {
		f := &s.surfaces.list[i]
		if !f.measured {
			f.box, f.measured = f.triangles.box, true
			if len(f.deformed) > 0 {
				f.box = s.boxOf(f.deformed)
			}
		}
		if !s.graph.Alive(f.node) {
			continue
		}
		if bounds := s.nodes.Bounds(s.nodes.Slot(idOf(f.node))); !bounds.Empty() && !holds(&bounds, &f.box) {
			o.nodes = append(o.nodes, f.node)
		}
	}
}

// forgetMeasures follows a restore, which may change any bounds and any points, or a copy of the surfaces.
func (s *Scene) forgetMeasures() {
	s.overhangs.unknown = true
	for i := range s.surfaces.list {
		s.surfaces.list[i].measured = false
	}
}

func (s *Scene) mayOverhang(at slot.Slot) bool {
	return len(s.overhangs.nodes) > 0 && s.inherited.at(s.nodes.ID(at)).features.has(triangulating)
}

// extent returns the box around a node's bounds and its triangles, which is empty if it has no bounds.
func (s *Scene) extent(at slot.Slot) affine.Rect {
	bounds := s.nodes.Bounds(at)
	if s.mayOverhang(at) && !bounds.Empty() {
		return bounds.Union(s.surfaces.of(s.node(s.nodes.ID(at))).box)
	}
	return bounds
}

// readWorldBox stores the box around a node's extent as it shows. Its tile must be culled or composed.
func (s *Scene) readWorldBox(box *affine.Rect, at slot.Slot) {
	if !s.mayOverhang(at) {
		s.view.tiles.WorldBoxes[at>>4].CopyTo(box, int(at))
		return
	}
	var world affine.Matrix
	s.worldsAround(at).CopyTo(&world, int(at))
	*box = kernel.WorldBox(world, s.extent(at))
}

// cullOverhangs adds those in some slots that touch a region to the runs from a place on, which are of the same slots.
func (s *Scene) cullOverhangs(from int, slots kernel.Slice, region *affine.Rect) {
	culled := len(s.runs)
	var box affine.Rect
	for _, n := range s.overhangs.nodes {
		if !s.graph.Alive(n) || idOf(n) == store.Root {
			continue
		}
		at := s.nodes.Slot(idOf(n))
		if at < slots.Start || at >= slots.End || s.nodes.Flags(at)&(kernel.Concealed|kernel.Detached) != 0 || !s.mayOverhang(at) {
			continue
		}
		s.readWorldBox(&box, at)
		if box.Overlaps(*region) {
			s.runs = append(s.runs, kernel.Run{Tile: at.Tile(), Lanes: 1 << (at & 15)})
		}
	}
	if len(s.runs) == culled {
		return
	}
	runs, merged := s.runs[from:], s.runs[:from]
	slices.SortFunc(runs, func(a, b kernel.Run) int { return cmp.Compare(a.Tile, b.Tile) })
	for _, run := range runs {
		if last := len(merged) - 1; last >= from && merged[last].Tile == run.Tile {
			merged[last].Lanes |= run.Lanes
		} else {
			merged = append(merged, run)
		}
	}
	s.runs = merged
}
