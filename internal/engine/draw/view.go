// Package draw reads a store for drawing: it culls by the hierarchy of boxes, and blends the
// nodes between two steps of a simulation.
package draw

import (
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// View reads a store, and cannot change any node. Worlds and boxes are those of the last update.
type View struct {
	store  *store.Store
	c      *kernel.Columns
	tree   *layout.Tree
	kernel kernel.Kernel
}

// ViewOf returns the view of a graph's store.
func ViewOf(graph store.Linked) View {
	s := store.Of(graph)
	return View{s, s.Columns(), &s.Tree, s.Kernel()}
}

// BoundsEdits counts how often bounds were set.
func (v View) BoundsEdits() uint64 { return v.store.BoundsEdits() }

// Handle returns the handle of a live ID.
func (v View) Handle(id slot.ID) store.Handle { return v.store.Handle(id) }

// Idle reports whether nothing has been edited since the last update.
func (v View) Idle() bool { return v.store.Idle() }

// IDLimit returns a number above every live ID.
func (v View) IDLimit() int { return v.store.IDLimit() }

// Has reports whether id is alive.
func (v View) Has(id slot.ID) bool { return v.tree.Has(id) }

// Links returns a node's relatives.
func (v View) Links(id slot.ID) slot.Links { return v.c.Links[id] }

// Parent returns a node's parent, or none.
func (v View) Parent(id slot.ID) slot.ID { return v.c.Links[id].Parent }

// Next is that of the layout.
func (v View) Next(id, top slot.ID, descend bool) slot.ID { return v.tree.Next(id, top, descend) }

// Slot returns where a node lies.
func (v View) Slot(id slot.ID) slot.Slot { return v.c.Slots[id] }

// ID returns the node in a slot, or none.
func (v View) ID(at slot.Slot) slot.ID { return v.c.IDs[at] }

// Subtree returns the slots of a node and all beneath it.
func (v View) Subtree(id slot.ID) (start, end slot.Slot) { return v.tree.Subtree(id) }

// End returns the slot after the last node.
func (v View) End() slot.Slot { return v.tree.End() }

// SlotLimit returns a number above every slot.
func (v View) SlotLimit() int { return len(v.c.IDs) }

// Flags returns the flags of a slot.
func (v View) Flags(at slot.Slot) kernel.Flags { return v.c.Flags[at] }

// Position returns the position in a slot.
func (v View) Position(at slot.Slot) affine.Vec { return v.store.Position(at) }

// Pivot returns the pivot in a slot.
func (v View) Pivot(at slot.Slot) affine.Vec { return v.store.Pivot(at) }

// ReadLocal sets m to the local matrix in a slot.
func (v View) ReadLocal(m *affine.Matrix, at slot.Slot) { v.c.ReadLocal(m, at) }

// Bounds returns the local box in a slot, which is empty if it has none.
func (v View) Bounds(at slot.Slot) affine.Rect { return v.store.Bounds(at) }

// Cull appends, in tree order, the drawn nodes in some slots whose world boxes touch a region,
// which is not empty. It descends the hierarchy of boxes, so what lies far from there costs
// nothing, even if it has the same parent as what lies inside.
func (v View) Cull(runs []Run, slots kernel.Slice, region *affine.Rect) []Run {
	levels := len(v.store.Boxes())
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
func (v View) descend(runs []Run, level int, tile slot.Tile, slots kernel.Slice, region *affine.Rect) []Run {
	covering := kernel.Slice{Start: slots.Start >> (4 * level), End: (slots.End-1)>>(4*level) + 1}
	lanes := v.kernel.Overlap(&v.store.Boxes()[level][tile], region) & covering.Lanes(tile)
	if level > 1 {
		for ; lanes != 0; lanes &= lanes - 1 {
			runs = v.descend(runs, level-1, tile*kernel.Lanes+slot.Tile(bits.TrailingZeros16(lanes)), slots, region)
		}
		return runs
	}
	first, known := tile*kernel.Lanes, len(runs)
	job := CullJob{First: first, Boxes: v.c.WorldBoxes[first:], Flags: v.c.Flags[first.First():], Region: region}
	runs = appendDrawn(v.kernel, runs, &job, lanes)
	root := v.c.Slots[store.Root]
	if group := slot.Slot(tile); group != root>>8 && group != slots.Start>>8 && group != (slots.End-1)>>8 {
		return runs
	}
	for _, run := range runs[known:] {
		run.Lanes &= slots.Lanes(run.Tile)
		if run.Tile == root.Tile() {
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
func (v View) drawn(boxes *kernel.Boxes, tile slot.Tile, region *affine.Rect) uint16 {
	lanes := v.kernel.Overlap(boxes, region)
	if flags := v.c.FlagsOf(tile); flags.Any(kernel.Detached) {
		lanes &^= flags.With(kernel.Detached)
	}
	if rootTile, lane := kernel.Locate(v.c.Slots[store.Root]); tile == rootTile {
		lanes &^= 1 << lane
	}
	return lanes
}

// Drawn returns the lanes of a tile that are drawn anywhere.
func (v View) Drawn(tile slot.Tile) uint16 {
	if v.store.Boxes() == nil {
		return 0
	}
	return v.drawn(&v.c.WorldBoxes[tile], tile, &everywhere)
}

var everywhere = affine.Rect{Min: kernel.NoBox().Max, Max: kernel.NoBox().Min}

// WatchTiles returns a watcher that holds every tile in use.
func (v View) WatchTiles() *store.TileWatcher { return v.store.WatchTiles(false) }

// Kernel returns the store's kernel.
func (v View) Kernel() kernel.Kernel { return v.kernel }

// Tiles is the columns that drawing reads. They must not be changed, and last until the next edit.
type Tiles struct {
	IDs            []slot.ID // by slot
	Locals, Worlds []kernel.Matrices
	Boxes          []kernel.Boxes // local; nil if no node ever had bounds
	WorldBoxes     []kernel.Boxes
}

// Tiles returns the store's own.
func (v View) Tiles() Tiles {
	return Tiles{v.c.IDs, v.c.Local, v.c.World, v.c.LocalBoxes, v.c.WorldBoxes}
}
