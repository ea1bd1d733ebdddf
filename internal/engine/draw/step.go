package draw

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Step is where the nodes were when a step of a simulation began, in the slots that they had then.
type Step struct {
	start   kernel.Columns // only IDs, Slots, Flags, Local, Poses and Pivots
	parents []slot.ID      // by ID

	written            bitset.Of[slot.Tile] // tiles that may differ from their start
	jumped, reparented bitset.Set           // by ID; a new node has jumped
	exceptions         bool                 // one of those two has members
	oversized          bool                 // the store has given back room that the step still holds

	crossings []crossing
}

// crossing is a node that has left the space in which it started.
type crossing struct {
	id, space slot.ID
	jumped    bool // for another reason too
}

// copyTo makes other a copy of the step, in its own memory if that is enough.
func (p *Step) copyTo(other *Step) {
	grow.Copy(&other.start.IDs, p.start.IDs)
	grow.Copy(&other.start.Slots, p.start.Slots)
	grow.Copy(&other.start.Flags, p.start.Flags)
	grow.Copy(&other.start.Local, p.start.Local)
	grow.Copy(&other.start.Poses, p.start.Poses)
	grow.Copy(&other.start.Pivots, p.start.Pivots)
	grow.Copy(&other.parents, p.parents)
	grow.Copy(&other.crossings, p.crossings)
	p.written.CopyTo(&other.written)
	p.jumped.CopyTo(&other.jumped)
	p.reparented.CopyTo(&other.reparented)
	other.exceptions, other.oversized = p.exceptions, p.oversized
}

// overwrite makes the step a copy of another, and keeps any room that it has beyond that.
func (p *Step) overwrite(from *Step) {
	p.reserve(len(from.start.Local), len(from.parents), len(from.start.Poses) > 0, len(from.start.Pivots) > 0)
	grow.Overwrite(p.start.IDs, from.start.IDs, len(p.start.IDs))
	copy(p.start.Slots, from.start.Slots)
	copy(p.start.Flags, from.start.Flags)
	copy(p.start.Local, from.start.Local)
	copy(p.start.Poses, from.start.Poses)
	copy(p.start.Pivots, from.start.Pivots)
	copy(p.parents, from.parents)
	grow.Copy(&p.crossings, from.crossings)
	p.written.Overwrite(&from.written)
	p.jumped.Overwrite(&from.jumped)
	p.reparented.Overwrite(&from.reparented)
	p.exceptions, p.oversized = from.exceptions, from.oversized
}

// fit makes room for all of a store. It keeps what lies beyond, where nodes may have started.
func (p *Step) fit(v View) {
	p.reserve(len(v.c.World), len(v.c.Slots), v.c.Poses != nil, v.c.Pivots != nil)
}

func (p *Step) reserve(tiles, ids int, poses, pivots bool) {
	c := &p.start
	if tiles > len(c.Local) {
		c.IDs, c.Flags = grow.Exactly(c.IDs, tiles*kernel.Lanes), grow.Exactly(c.Flags, tiles*kernel.Lanes)
		c.Local.Resize(tiles)
		p.written.Resize(tiles)
	}
	if ids > len(p.parents) {
		c.Slots, p.parents = grow.Exactly(c.Slots, ids), grow.Exactly(p.parents, ids)
		p.jumped.Resize(ids)
		p.reparented.Resize(ids)
	}
	if (poses || c.Poses != nil) && len(c.Poses) != len(c.Local) {
		c.Poses.Resize(len(c.Local))
	}
	if (pivots || c.Pivots != nil) && len(c.Pivots) != len(c.Local) {
		c.Pivots.Resize(len(c.Local))
	}
}

func tileIDs(c *kernel.Columns, tile slot.Tile) *[kernel.Lanes]slot.ID {
	return (*[kernel.Lanes]slot.ID)(c.IDs[tile.First():])
}

// begin copies the written tiles of an idle store.
func (p *Step) begin(v View) {
	from, to := v.c, &p.start
	for tile := p.written.Next(0); tile >= 0; tile = p.written.Next(tile + 1) {
		if int(tile) >= len(from.World) {
			*tileIDs(to, tile) = [kernel.Lanes]slot.ID{}
			continue
		}
		if ids := tileIDs(from, tile); *ids != *tileIDs(to, tile) {
			*tileIDs(to, tile) = *ids
			for lane, id := range ids {
				to.Slots[id], p.parents[id] = tile.First()+slot.Slot(lane), from.Links[id].Parent
			}
		}
		flags := from.FlagsOf(tile)
		*to.FlagsOf(tile), to.Local[tile] = *flags, from.Local[tile]
		if flags.Any(kernel.Posed) {
			to.Poses[tile] = from.Poses[tile]
		}
		if flags.Any(kernel.Pivoted) {
			to.Pivots[tile] = from.Pivots[tile]
		}
	}
	p.written.Clear()
	p.exceptions, p.crossings = false, p.crossings[:0]
	for _, set := range [...]*bitset.Set{&p.jumped, &p.reparented} {
		for id := set.Next(0); id >= 0 && id < len(from.Links); id = set.Next(id + 1) {
			p.parents[id] = from.Links[id].Parent
		}
		set.Clear()
	}
}

// startsInPlace reports whether the same tile of the start holds all that a tile needs.
func (p *Step) startsInPlace(v View, tile slot.Tile) bool {
	ids := tileIDs(v.c, tile)
	if *ids != *tileIDs(&p.start, tile) {
		return false
	}
	for i := 0; p.exceptions && i < len(ids); i++ {
		if p.jumped.Has(int(ids[i])) || p.reparented.Has(int(ids[i])) {
			return false
		}
	}
	return true
}

// anyReparented reports whether a tile has a node whose start depends on that of another parent.
func (p *Step) anyReparented(v View, tile slot.Tile) bool {
	return p.exceptions && slices.ContainsFunc(tileIDs(v.c, tile)[:], func(id slot.ID) bool { return p.reparented.Has(int(id)) })
}

// gather fills the one tile of dst with the starts of a tile's nodes.
func (p *Step) gather(dst *kernel.Columns, v View, tile slot.Tile, worlds *startWorlds) {
	for lanes := v.c.Taken[tile]; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros16(lanes)
		at := tile.First() + slot.Slot(lane)
		switch id := v.c.IDs[at]; {
		case p.jumped.Has(int(id)):
			copyLocal(dst, lane, v.c, at)
		case !p.reparented.Has(int(id)) || !p.leftParent(v, id) || v.c.Flags[at]&kernel.OwnOffset != 0:
			copyLocal(dst, lane, &p.start, p.start.Slots[id])
		case !p.rebase(dst, lane, v, id, worlds):
			copyLocal(dst, lane, v.c, at)
		}
	}
}

// leftParent also holds for a new parent that has the ID of the old one.
func (p *Step) leftParent(v View, id slot.ID) bool {
	parent := v.c.Links[id].Parent
	return parent != p.parents[id] || p.jumped.Has(int(parent))
}

func copyLocal(dst *kernel.Columns, lane int, from *kernel.Columns, at slot.Slot) {
	var m affine.Matrix
	tile, i := kernel.Locate(at)
	from.Local[tile].CopyTo(&m, i)
	dst.Local[0].CopyFrom(lane, &m)
	dst.Flags[lane] = from.Flags[at]
	if from.Flags[at]&kernel.Posed != 0 {
		a, b := &dst.Poses[0], &from.Poses[tile]
		a.Rotation[lane], a.ScaleX[lane], a.ScaleY[lane], a.Skew[lane] = b.Rotation[i], b.ScaleX[i], b.ScaleY[i], b.Skew[i]
		kernel.PairAt(&dst.Pivots[0].X[lane]).Set(from.Pivot(at))
	}
}

// rebase stores the same start in the world for a node that has another parent, if there is one.
func (p *Step) rebase(dst *kernel.Columns, lane int, v View, id slot.ID, worlds *startWorlds) bool {
	local, ok := worlds.of(p, v, id).RelativeTo(worlds.of(p, v, v.c.Links[id].Parent))
	at := p.start.Slots[id]
	if p.start.Flags[at]&kernel.OwnLinear != 0 {
		var own affine.Matrix
		p.start.ReadLocal(&own, at)
		local.A, local.B, local.C, local.D = own.A, own.B, own.C, own.D
	}
	dst.Local[0].CopyFrom(lane, &local)
	dst.Flags[lane] = p.start.Flags[at] &^ (kernel.Posed | kernel.Pivoted)
	return ok
}

// startWorlds works out the worlds that show at a blend of 0. It keeps those of the ancestors, so
// that many reparented nodes deep in a tree do not each compose the whole way.
type startWorlds struct {
	known map[startLink]affine.Matrix // until the store or the step changes
	path  []startLink
}

// startLink is a node as the step found it or, if it has jumped, as it is now.
type startLink struct {
	id  slot.ID
	now bool
}

func (w *startWorlds) of(p *Step, v View, id slot.ID) affine.Matrix {
	if w.known == nil {
		w.known = map[startLink]affine.Matrix{}
	}
	world, path := affine.Identity(), w.path[:0]
	for link := (startLink{id, true}); link.id != slot.None; {
		// From the first node that has not jumped, the way up is that of the start.
		link.now = link.now && p.jumped.Has(int(link.id))
		if known, ok := w.known[link]; ok {
			world = known
			break
		}
		path = append(path, link)
		if link.now {
			link.id = v.c.Links[link.id].Parent
		} else {
			link.id = p.parents[link.id]
		}
	}
	var local affine.Matrix
	for _, link := range slices.Backward(path) {
		from := &p.start
		if link.now {
			from = v.c
		}
		at := from.Slots[link.id]
		from.ReadLocal(&local, at)
		kernel.Inherit(&world, &local, from.Flags[at])
		w.known[link] = world
	}
	w.path = path
	return world
}
