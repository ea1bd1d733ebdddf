package draw

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Blender works out the worlds that show between the start of a step and now, with the store's
// own kernels on a second set of columns. A mover is a node whose own transform is on its way.
// A tile is blended and composed when it is asked for; culling asks for all that have movers.
// The store must be idle for every call but Jump.
type Blender struct {
	v       View
	watcher *store.TileWatcher
	step    Step
	crossed map[slot.ID]int // where a node is among the step's crossings

	t        float32
	prepared bool
	blended  bitset.Of[slot.Tile] // tiles that may have movers
	movers   []uint16             // by tile
	unlinked bitset.Of[slot.Tile] // tiles with a node that inherits only part of its parent
	pieces   []piece              // in the order of their slots
	piecesOf uint64               // the version for which those were found

	// shown has the store's structure, flags, pivots and bounds, and the rest of its own.
	shown   kernel.Columns
	outer   []kernel.Boxes // one around each tile of shown's boxes
	ready   []readiness    // by tile
	version uint64         // counts the preparations

	gathered kernel.Columns // one tile
	worlds   startWorlds
	path     []slot.Slot
	open     []piece
}

// readiness says how much of a shown tile is that of a version. Its locals are.
type readiness struct {
	version uint64
	lanes   uint16 // whose worlds are
	bounded bool
}

// NewBlender returns a blender whose step has just begun.
func (v View) NewBlender() *Blender {
	b := &Blender{v: v, crossed: map[slot.ID]int{}, watcher: v.store.WatchTiles(true)}
	b.gathered = kernel.Columns{
		Flags: make([]kernel.Flags, kernel.Lanes), Local: make([]kernel.Matrices, 1), Poses: make([]kernel.Poses, 1), Pivots: make([]kernel.Pivots, 1),
	}
	b.Begin()
	return b
}

// Close ends the blender's tie to the store.
func (b *Blender) Close() { b.watcher.Close() }

// Begin starts a new step.
func (b *Blender) Begin() {
	b.catchUp()
	b.step.begin(b.v)
	clear(b.crossed)
	b.blended.Clear()
	b.prepared = false
	if b.step.oversized {
		b.compactStep()
	}
}

// Jump has a node show where it is in its parent during this step. Call it for every new node.
func (b *Blender) Jump(id slot.ID) {
	if i, ok := b.crossed[id]; ok {
		b.step.crossings[i].jumped = true
	}
	b.jump(id)
}

// Cross has a node jump for as long as it is in another space than at the start. So it does not
// matter whether anybody looked while a node was away.
func (b *Blender) Cross(id, from, to slot.ID) {
	p := &b.step
	i, ok := b.crossed[id]
	if !ok {
		i = len(p.crossings)
		b.crossed[id], p.crossings = i, append(p.crossings, crossing{id, from, p.jumped.Has(int(id))})
	}
	b.jump(id)
	if c := p.crossings[i]; c.space == to && !c.jumped {
		p.jumped.Remove(int(id))
	}
}

func (b *Blender) jump(id slot.ID) {
	b.step.fit(b.v)
	b.step.jumped.Add(int(id))
	b.step.exceptions = true
	b.watcher.Tiles.Add(b.v.c.Slots[id].Tile())
}

// Rearranged must be called for every node that may have been given another parent.
func (b *Blender) Rearranged(id slot.ID) {
	b.step.fit(b.v)
	if b.step.leftParent(b.v, id) || b.step.reparented.Has(int(id)) {
		b.step.reparented.Add(int(id))
		b.step.exceptions = true
		b.watcher.Tiles.Add(b.v.c.Slots[id].Tile())
	}
}

// Snapshot copies the step.
func (b *Blender) Snapshot(into *Step) {
	b.catchUp()
	b.step.copyTo(into)
}

// Restore takes the step back. The store must have been restored first.
func (b *Blender) Restore(from *Step) {
	b.catchUp()
	b.step.overwrite(from)
	clear(b.crossed)
	for i, c := range b.step.crossings {
		b.crossed[c.id] = i
	}
	b.blended.Clear()
	for tile := b.step.written.Next(0); uint(tile) < uint(len(b.movers)); tile = b.step.written.Next(tile + 1) {
		b.blended.Add(tile)
	}
	b.prepared = false
}

// Compact gives back the room that the store has given back.
func (b *Blender) Compact() {
	b.catchUp()
	// A reparented node starts from where its old ancestors were, which may be gone, and one that has
	// crossed may come back to its start. Those are kept until the next step.
	b.step.oversized = b.step.reparented.Next(0) >= 0 || slices.ContainsFunc(b.step.crossings, func(c crossing) bool { return !c.jumped })
	if !b.step.oversized {
		b.compactStep()
	}
	b.shown, b.outer, b.prepared = kernel.Columns{}, nil, false
	b.pieces, b.worlds, b.path, b.open = nil, startWorlds{}, nil, nil
}

// compactStep moves every start to the slot that its node has now. No node may have been reparented.
func (b *Blender) compactStep() {
	step := Step{exceptions: b.step.exceptions}
	step.fit(b.v)
	for tile := range b.v.store.Tiles() {
		b.step.gather(&b.gathered, b.v, tile, &b.worlds)
		step.written.Add(tile)
		*tileIDs(&step.start, tile), *step.start.FlagsOf(tile), step.start.Local[tile] = *tileIDs(b.v.c, tile), *b.gathered.FlagsOf(0), b.gathered.Local[0]
		if step.start.Poses != nil {
			step.start.Poses[tile] = b.gathered.Poses[0]
		}
		if step.start.Pivots != nil {
			step.start.Pivots[tile] = b.gathered.Pivots[0]
		}
		for lane, id := range tileIDs(b.v.c, tile) {
			step.start.Slots[id], step.parents[id] = tile.First()+slot.Slot(lane), b.v.c.Links[id].Parent
			if b.step.jumped.Has(int(id)) {
				step.jumped.Add(int(id))
			}
		}
	}
	b.step, b.crossed = step, map[slot.ID]int{}
}

// catchUp takes in what updates have written.
func (b *Blender) catchUp() {
	v, written := b.v, &b.watcher.Tiles
	b.step.fit(v)
	if tiles := len(v.c.World); tiles != len(b.movers) {
		// The nodes that started in tiles which are gone lie elsewhere now.
		b.step.written.AddRange(slot.Tile(tiles), slot.Tile(len(b.step.start.Local)))
		b.movers, b.ready, b.prepared = grow.Exactly(b.movers, tiles), grow.Exactly(b.ready, tiles), false
		b.blended.Resize(tiles)
		b.unlinked.Resize(tiles)
	}
	for tile := written.Next(0); tile >= 0; tile = written.Next(tile + 1) {
		b.step.written.Add(tile)
		b.blended.Add(tile)
		if v.c.FlagsOf(tile).Any(kernel.OwnLinear) {
			b.unlinked.Add(tile)
		} else {
			b.unlinked.Remove(tile)
		}
		b.prepared = false
	}
	written.Clear()
}

// Prepare sets the blend, below 1, and reports whether any node may show elsewhere than it is.
// Only then may the shown transforms be read or culled, and only until the store changes.
func (b *Blender) Prepare(t float32) bool {
	b.catchUp()
	c, shown := b.v.c, &b.shown
	if tiles := len(c.World); len(shown.World) != tiles {
		shown.Local, shown.World, shown.WorldBoxes = make([]kernel.Matrices, tiles), make([]kernel.Matrices, tiles), make([]kernel.Boxes, tiles)
		b.outer = make([]kernel.Boxes, (tiles+kernel.Lanes-1)/kernel.Lanes)
	}
	shown.Index, shown.Flags, shown.Pivots, shown.LocalBoxes = c.Index, c.Flags, c.Pivots, c.LocalBoxes
	if !b.prepared || t != b.t {
		b.t, b.prepared = t, true
		b.version++
		clear(b.worlds.known)
	}
	return b.blended.Next(0) >= 0
}

// Version changes whenever the shown worlds may have.
func (b *Blender) Version() uint64 { return b.version }

// blendTile makes a tile of the shown locals right, and returns its movers.
func (b *Blender) blendTile(tile slot.Tile) uint16 {
	if b.ready[tile].version == b.version {
		return b.movers[tile]
	}
	b.ready[tile] = readiness{version: b.version}
	if !b.blended.Has(tile) {
		b.movers[tile], b.shown.Local[tile] = 0, b.v.c.Local[tile]
		return 0
	}
	v, from, fromTile := b.v, &b.step.start, tile
	if !b.step.startsInPlace(v, tile) {
		b.step.gather(&b.gathered, v, tile, &b.worlds)
		from, fromTile = &b.gathered, 0
	}
	b.movers[tile] = blendTile(v.kernel, &b.shown.Local[tile], from, fromTile, v.c, tile, v.c.Taken[tile], b.t)
	// A reparented node becomes a mover, with no write to its own tile, if its new parent moves after a jump.
	if b.movers[tile] == 0 && !b.step.anyReparented(v, tile) {
		b.blended.Remove(tile)
	}
	return b.movers[tile]
}

// ReadLocal sets m to the local matrix that shows in a slot.
func (b *Blender) ReadLocal(m *affine.Matrix, at slot.Slot) {
	if tile := at.Tile(); b.blended.Has(tile) && b.blendTile(tile) != 0 {
		b.shown.ReadLocal(m, at)
	} else {
		b.v.c.ReadLocal(m, at)
	}
}

// Worlds returns the shown worlds and their boxes. Only the tiles that were culled or composed are right.
func (b *Blender) Worlds() ([]kernel.Matrices, []kernel.Boxes) {
	return b.shown.World, b.shown.WorldBoxes
}

// Compose makes a tile of the shown worlds right.
func (b *Blender) Compose(tile slot.Tile) {
	if !b.isComposed(tile) {
		b.compose(kernel.Span{Start: tile, End: tile + 1})
	}
}

func (b *Blender) isComposed(tile slot.Tile) bool {
	return b.ready[tile].version == b.version && b.ready[tile].bounded
}

// compose makes the shown worlds and boxes of a few tiles.
func (b *Blender) compose(span kernel.Span) {
	v := b.v
	if first := v.tree.Seek(span.Start.First(), slot.GapDepth); first < v.tree.End() {
		b.composeAncestors(v.c.IDs[first])
	}
	for tile := span.Start; tile < span.End; tile++ {
		b.blendTile(tile)
		b.ready[tile] = readiness{b.version, 1<<kernel.Lanes - 1, true}
	}
	v.kernel.Compose(&b.shown, []kernel.Slice{kernel.Slots(span)})
	if v.store.Boxes() != nil {
		v.kernel.Bound(&b.shown, []kernel.Span{span})
	}
}

// composeAncestors composes, singly, those of a node's ancestors that are not ready.
func (b *Blender) composeAncestors(id slot.ID) {
	c, path := b.v.c, b.path[:0]
	var world, local affine.Matrix
	for id = c.Links[id].Parent; id != slot.None; id = c.Links[id].Parent {
		tile, lane := kernel.Locate(c.Slots[id])
		if r := &b.ready[tile]; r.version == b.version && r.lanes>>lane&1 != 0 {
			b.shown.World[tile].CopyTo(&world, lane)
			break
		}
		path = append(path, c.Slots[id])
	}
	for _, at := range slices.Backward(path) {
		tile, lane := kernel.Locate(at)
		b.blendTile(tile)
		b.shown.ReadLocal(&local, at)
		if c.Depths[at] == 0 {
			world = local
		} else {
			kernel.Inherit(&world, &local, c.Flags[at])
		}
		b.shown.World[tile].CopyFrom(lane, &world)
		b.ready[tile].lanes |= 1 << lane
	}
	b.path = path
}

// EachMoving calls visit with the slots of the subtree of each topmost mover.
func (b *Blender) EachMoving(visit func(start, end slot.Slot)) {
	var done slot.Slot
	for tile := b.blended.Next(0); tile >= 0; tile = b.blended.Next(max(tile+1, done.Tile())) {
		for movers := b.blendTile(tile); movers != 0; movers &= movers - 1 {
			if at := tile.First() + slot.Slot(bits.TrailingZeros16(movers)); at >= done {
				_, done = b.v.tree.Subtree(b.v.c.IDs[at])
				visit(at, done)
			}
		}
	}
}

// AddMovingTiles adds to a set every tile in which a shown world may differ from the stored one.
func (b *Blender) AddMovingTiles(set *bitset.Of[slot.Tile]) {
	b.findPieces()
	for _, p := range b.pieces {
		set.AddRange(p.Tiles().Start, p.Tiles().End)
	}
}
