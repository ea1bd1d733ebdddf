package render

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// overhangs is the nodes whose triangles reach beyond bounds that the program has set. The store's
// boxes do not hold them, so they are culled one by one.
type overhangs struct {
	ids     bitset.Set // and some that no longer do, are dead, or have yet to be checked
	exist   bool
	checked uint64             // the edits of bounds that ids takes into account
	unknown bool               // some of ids have yet to be checked
	watcher *store.TileWatcher // of where bounds may have been set since; nil before the first triangles
}

// suspect has a node checked, whatever becomes of its bounds.
func (o *overhangs) suspect(id slot.ID) {
	o.ids.Add(int(id))
	o.unknown = true
}

func (s *Scene) findOverhangs() {
	o := &s.overhangs
	if o.watcher == nil {
		if !o.unknown {
			return
		}
		o.watcher = s.nodes.WatchTiles()
	}
	if replace(&o.checked, s.nodes.BoundsEdits()) {
		s.suspectEdited()
	}
	o.watcher.Tiles.Clear()
	if !replace(&o.unknown, false) {
		return
	}
	for id := o.ids.Next(0); id >= 0; id = o.ids.Next(id + 1) {
		if !s.reachesBeyondBounds(slot.ID(id)) {
			o.ids.Remove(id)
		}
	}
	o.exist = o.ids.Next(0) >= 0
}

// suspectEdited goes through the tiles that have changed, or through all triangles once that is less work.
func (s *Scene) suspectEdited() {
	o, budget, ids := &s.overhangs, len(s.surfaces.list), s.nodes.Tiles().IDs[:s.nodes.End()]
	for tile := o.watcher.Tiles.Next(0); tile >= 0 && int(tile.First()) < len(ids); tile = o.watcher.Tiles.Next(tile + 1) {
		budget -= kernel.Lanes
		if budget < 0 {
			s.suspectAll()
			return
		}
		for _, id := range ids[tile.First():min(len(ids), int(tile.First())+kernel.Lanes)] {
			if s.inherited.at(id).features.has(triangulating) {
				o.suspect(id)
			}
		}
	}
}

func (s *Scene) suspectAll() {
	for i := range s.surfaces.list {
		if n := s.surfaces.list[i].node; s.graph.Alive(n) {
			s.overhangs.suspect(idOf(n))
		}
	}
}

// reachesBeyondBounds also measures the node's points.
func (s *Scene) reachesBeyondBounds(id slot.ID) bool {
	if !s.nodes.Has(id) {
		return false
	}
	f := s.surfaces.of(s.node(id))
	if f == nil {
		return false
	}
	if !f.measured {
		f.box, f.measured = f.triangles.box, true
		if len(f.deformed) > 0 {
			f.box = s.boxOf(f.deformed)
		}
	}
	bounds := s.nodes.Bounds(s.nodes.Slot(id))
	return !bounds.Empty() && !holds(&bounds, &f.box)
}

// forgetMeasures follows a restore, which may change any bounds and any points, or a copy of the surfaces.
func (s *Scene) forgetMeasures() {
	s.suspectAll()
	for i := range s.surfaces.list {
		s.surfaces.list[i].measured = false
	}
}

func (s *Scene) mayOverhang(at slot.Slot) bool {
	return s.overhangs.exist && s.inherited.at(s.nodes.ID(at)).features.has(triangulating)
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
	if !s.overhangs.exist {
		return
	}
	culled := len(s.runs)
	var box affine.Rect
	for id := s.overhangs.ids.Next(int(store.Root) + 1); id >= 0; id = s.overhangs.ids.Next(id + 1) {
		if !s.nodes.Has(slot.ID(id)) {
			continue
		}
		at := s.nodes.Slot(slot.ID(id))
		if at < slots.Start || at >= slots.End || s.nodes.Flags(at)&(kernel.Concealed|kernel.Detached) != 0 || !s.mayOverhang(at) {
			continue
		}
		s.readWorldBox(&box, at)
		if box.Overlaps(*region) {
			s.runs = append(s.runs, draw.Run{Tile: at.Tile(), Lanes: 1 << (at & 15)})
		}
	}
	if len(s.runs) == culled {
		return
	}
	runs, merged := s.runs[from:], s.runs[:from]
	slices.SortFunc(runs, func(a, b draw.Run) int { return cmp.Compare(a.Tile, b.Tile) })
	for _, run := range runs {
		if last := len(merged) - 1; last >= from && merged[last].Tile == run.Tile {
			merged[last].Lanes |= run.Lanes
		} else {
			merged = append(merged, run)
		}
	}
	s.runs = merged
}
