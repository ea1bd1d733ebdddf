package store

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/prefetch"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// follower is the Store as the layout sees it.
type follower Store

func (f *follower) SharedIndex() *slot.Index { return &f.Index }
func (f *follower) WillSettle()              { f.owner.WillSettle() }

func (f *follower) WillTouch(at slot.Slot) {
	if tile, _ := kernel.Locate(at); tile != f.lastFetched {
		f.lastFetched = tile
		prefetch.Of(&f.Tables[tile])
		prefetch.Of(&f.Local[tile])
		prefetch.Of(&f.World[tile])
		if f.Poses != nil {
			prefetch.Of(&f.Poses[tile])
		}
		if f.LocalBoxes != nil {
			prefetch.Of(&f.LocalBoxes[tile])
		}
	}
}

func (f *follower) Resize(slots int) {
	tiles := slots / kernel.Lanes
	for tile := tiles; tile < len(f.Tables); tile++ {
		f.extraLevels -= f.Tables[tile].ExtraLevels()
	}
	f.Tables = slot.ResizedZero(f.Tables, tiles)
	f.Local = slot.ResizedZero(f.Local, tiles)
	f.World = slot.ResizedZero(f.World, tiles)
	if f.Poses != nil {
		f.Poses = slot.ResizedZero(f.Poses, tiles)
	}
	if f.Pivots != nil {
		f.Pivots = slot.ResizedZero(f.Pivots, tiles)
	}
	f.stale.Resize(tiles)
	f.leaves = make([]kernel.Leaf, 0, tiles+kernel.Lanes)
	f.reshaped.Resize(tiles)
	f.lastMarked, f.lastReshaped = -1, -1
	if f.BoxLevels != nil {
		(*Store)(f).resizeBoxes()
	}
}

// quad is a tile of poses, pivots or boxes, for code that only moves them.
type quad [4]kernel.Column

func quads[T kernel.Poses | kernel.Pivots | kernel.Boxes](tiles []T) []quad {
	return unsafe.Slice((*quad)(unsafe.Pointer(unsafe.SliceData(tiles))), len(tiles))
}

func (q *quad) copyLane(lane int, from *quad, fromLane int) {
	q[0][lane], q[1][lane], q[2][lane], q[3][lane] = from[0][fromLane], from[1][fromLane], from[2][fromLane], from[3][fromLane]
}

func (f *follower) Move(to, from slot.Slot) {
	tile, lane := kernel.Locate(to)
	fromTile, fromLane := kernel.Locate(from)
	fromTable := &f.Tables[fromTile]
	flags := fromTable.Flags[fromLane]
	fromTable.Flags[fromLane] = 0
	f.Tables[tile].Flags[lane] = flags
	unchecked(f.Local, to).CopyLane(lane, unchecked(f.Local, from), fromLane)
	unchecked(f.World, to).CopyLane(lane, unchecked(f.World, from), fromLane)
	if flags&kernel.Posed != 0 {
		quads(f.Poses)[tile].copyLane(lane, &quads(f.Poses)[fromTile], fromLane)
		if flags&kernel.Pivoted != 0 {
			quads(f.Pivots)[tile].copyLane(lane, &quads(f.Pivots)[fromTile], fromLane)
		}
	}
	if f.LocalBoxes != nil {
		quads(f.LocalBoxes)[tile].copyLane(lane, &quads(f.LocalBoxes)[fromTile], fromLane)
	}
	if tile != f.lastReshaped || fromTile != tile {
		f.lastReshaped = tile
		f.reshaped.Mark(tile)
		f.reshaped.Mark(fromTile)
	}
}

// Rearrange uses the worlds as scratch space, since a sweep restores them faster
// than they could be moved.
func (f *follower) Rearrange(from []int32) {
	f.stale.MarkAll()
	f.worldsLost = true
	// A node's matrix is one cache line as a record, and six in a tile.
	records := unsafe.Slice((*affine.Matrix)(unsafe.Pointer(&f.World[0])), len(from))
	for at := range records {
		f.Local[uint(at)/kernel.Lanes].CopyTo(&records[at], at)
	}
	for to, source := range from {
		if source >= 0 {
			f.Local[uint(to)/kernel.Lanes].CopyFrom(to, &records[source])
		}
	}

	for _, tiles := range [...][]quad{quads(f.Poses), quads(f.Pivots), quads(f.LocalBoxes)} {
		if len(tiles) > 0 {
			f.rearrangeQuads(tiles, from)
		}
	}

	for to, source := range from {
		var flags kernel.Flags
		if source >= 0 {
			flags = *(*Store)(f).Flags(slot.Slot(source))
		}
		// The tables are described afresh, so their Up can hold the flags meanwhile.
		f.Tables[to/kernel.Lanes].Up[uint(to)%kernel.Lanes] = uint32(flags)
	}
	for to := range from {
		tile, lane := kernel.Locate(slot.Slot(to))
		f.Tables[tile].Flags[lane] = kernel.Flags(f.Tables[tile].Up[lane])
		if lane == 0 {
			f.reshaped.Mark(tile)
		}
	}
}

func (f *follower) rearrangeQuads(tiles []quad, from []int32) {
	scratch := func(tile int) *quad { return (*quad)(unsafe.Pointer(&f.World[tile])) }
	for to, source := range from {
		if source >= 0 {
			tile, lane := kernel.Locate(slot.Slot(to))
			fromTile, fromLane := kernel.Locate(slot.Slot(source))
			scratch(tile).copyLane(lane, &tiles[fromTile], fromLane)
		}
	}
	for tile := range (len(from) + kernel.Lanes - 1) / kernel.Lanes {
		tiles[tile] = *scratch(tile)
	}
}
