package store

import (
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Link is embedded in a graph, so that [ViewOf] can reach its store with no exported method.
type Link struct{ store *Store }

// Link returns the link to s.
func (s *Store) Link() Link { return Link{s} }

func (l Link) view() View { return View{l.store} }

// Linked is a type that embeds a [Link].
type Linked interface{ view() View }

// View reads a store, and cannot change any node. Worlds and boxes are those of the last update.
type View struct{ s *Store }

// ViewOf returns the view of a graph's store.
func ViewOf(graph Linked) View { return graph.view() }

// Handle returns the handle of a live ID.
func (v View) Handle(id slot.ID) Handle { return v.s.Handle(id) }

// Idle reports whether nothing has been edited since the last update.
func (v View) Idle() bool { return v.s.Idle() }

// IDLimit returns a number above every live ID.
func (v View) IDLimit() int { return v.s.IDLimit() }

// Has reports whether id is alive.
func (v View) Has(id slot.ID) bool { return v.s.Tree.Has(id) }

// Links returns a node's relatives.
func (v View) Links(id slot.ID) slot.Links { return v.s.c.Links[id] }

// Parent returns a node's parent, or none.
func (v View) Parent(id slot.ID) slot.ID { return v.s.c.Links[id].Parent }

// Next is that of the forest.
func (v View) Next(id, top slot.ID, descend bool) slot.ID { return v.s.Tree.Next(id, top, descend) }

// Slot returns where a node lies.
func (v View) Slot(id slot.ID) slot.Slot { return v.s.c.Slots[id] }

// ID returns the node in a slot, or none.
func (v View) ID(at slot.Slot) slot.ID { return v.s.c.IDs[at] }

// Subtree returns the slots of a node and all beneath it.
func (v View) Subtree(id slot.ID) (start, end slot.Slot) { return v.s.Tree.Subtree(id) }

// End returns the slot after the last node.
func (v View) End() slot.Slot { return v.s.Tree.End() }

// Depth returns the depth of the node in a slot.
func (v View) Depth(at slot.Slot) int32 { return v.s.c.Depths[at] }

// SlotLimit returns a number above every slot.
func (v View) SlotLimit() int { return len(v.s.c.IDs) }

// Flags returns the flags of a slot.
func (v View) Flags(at slot.Slot) kernel.Flags { return v.s.c.Flags[at] }

// Position returns the position in a slot.
func (v View) Position(at slot.Slot) affine.Vec { return v.s.Position(at) }

// Pivot returns the pivot in a slot.
func (v View) Pivot(at slot.Slot) affine.Vec { return v.s.Pivot(at) }

// ReadLocal sets m to the local matrix in a slot.
func (v View) ReadLocal(m *affine.Matrix, at slot.Slot) { v.s.c.ReadLocal(m, at) }

// ReadWorld sets m to the world in a slot.
func (v View) ReadWorld(m *affine.Matrix, at slot.Slot) { v.s.c.World[at>>4].CopyTo(m, int(at)) }

// Pose returns the pose in a slot, or else the decomposition of its matrix.
func (v View) Pose(at slot.Slot) affine.Pose { return v.s.Pose(at) }

// Bounds returns the local box in a slot, which is empty if it has none.
func (v View) Bounds(at slot.Slot) affine.Rect { return v.s.Bounds(at) }

// Cull appends, in tree order, the drawn nodes in some slots whose world boxes touch a region,
// which is not empty. It descends the hierarchy of boxes, so what lies far from there costs
// nothing, even if it has the same parent as what lies inside.
func (v View) Cull(runs []kernel.Run, slots kernel.Slice, region *affine.Rect) []kernel.Run {
	levels := len(v.s.boxes)
	if levels == 0 || slots.Start >= slots.End {
		return runs
	}
	level, tiles := 1, slots.Tiles()
	for level < levels-1 && tiles.Start>>(4*level) != (tiles.End-1)>>(4*level) {
		level++
	}
	return v.descend(runs, level, tiles.Start>>(4*level), slots, region)
}

// descend recurses once for each level of boxes, of which there are from two to eight.
func (v View) descend(runs []kernel.Run, level, tile int, slots kernel.Slice, region *affine.Rect) []kernel.Run {
	s := v.s
	covering := kernel.Slice{Start: slots.Start >> (4 * level), End: (slots.End-1)>>(4*level) + 1}
	lanes := s.kernel.Overlap(&s.boxes[level][tile], region) & covering.Lanes(tile)
	if level > 1 {
		for ; lanes != 0; lanes &= lanes - 1 {
			runs = v.descend(runs, level-1, tile*kernel.Lanes+bits.TrailingZeros16(lanes), slots, region)
		}
		return runs
	}
	first, known := tile*kernel.Lanes, len(runs)
	job := kernel.CullJob{First: int32(first), Boxes: s.c.WorldBoxes[first:], Flags: s.c.Flags[first*kernel.Lanes:], Region: region}
	runs = s.kernel.AppendDrawn(runs, &job, lanes)
	root := s.c.Slots[Root]
	if group := slot.Slot(tile); group != root>>8 && group != slots.Start>>8 && group != (slots.End-1)>>8 {
		return runs
	}
	for _, run := range runs[known:] {
		if run.Lanes &= slots.Lanes(int(run.Tile)); slot.Slot(run.Tile) == root>>4 {
			run.Lanes &^= 1 << (root & 15)
		}
		if run.Lanes != 0 {
			runs[known] = run
			known++
		}
	}
	return runs[:known]
}

// drawn returns the lanes of a tile whose boxes touch a region, without the root and what is detached.
func (s *Store) drawn(boxes *kernel.Boxes, tile int, region *affine.Rect) uint16 {
	lanes := s.kernel.Overlap(boxes, region)
	if flags := s.c.FlagsOf(tile); flags.Any(kernel.Detached) {
		lanes &^= flags.With(kernel.Detached)
	}
	if rootTile, lane := kernel.Locate(s.c.Slots[Root]); tile == rootTile {
		lanes &^= 1 << lane
	}
	return lanes
}

// Drawn returns the lanes of a tile that are drawn anywhere.
func (v View) Drawn(tile int) uint16 {
	if v.s.boxes == nil {
		return 0
	}
	return v.s.drawn(&v.s.c.WorldBoxes[tile], tile, &everywhere)
}

var everywhere = affine.Rect{Min: kernel.NoBox().Max, Max: kernel.NoBox().Min}

// WatchTiles returns a watcher that holds every tile in use.
func (v View) WatchTiles() *TileWatcher { return v.s.WatchTiles(false) }

// Kernel returns the store's kernel.
func (v View) Kernel() kernel.Kernel { return v.s.kernel }

// Tiles is the columns that drawing reads. They must not be changed, and last until the next edit.
type Tiles struct {
	IDs            []slot.ID // by slot
	Locals, Worlds []kernel.Matrices
	Boxes          []kernel.Boxes // local; nil if no node ever had bounds
	WorldBoxes     []kernel.Boxes
}

// Tiles returns the store's own.
func (v View) Tiles() Tiles {
	return Tiles{v.s.c.IDs, v.s.c.Local, v.s.c.World, v.s.c.LocalBoxes, v.s.c.WorldBoxes}
}
