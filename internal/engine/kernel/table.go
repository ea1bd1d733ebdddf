package kernel

import (
	"math/bits"

	"github.com/downhill/downhill/internal/slot"
)

const (
	// MaxLevels is the most levels that the ancestor paths in [Table.Up] can describe.
	MaxLevels = 9
	// longChain is the number of links from which a narrow kernel does better node by node.
	longChain = 11

	// CachedTiles is the size of columns from which the amd64 kernels fetch ahead. It is
	// about what fills a last-level cache of 32 MB.
	CachedTiles = 24_000

	// Chained marks, as the first of [Table.Levels], a tile too deep to go level by level.
	Chained = 0xfe
	// OneByOne marks a tile in which some node has no parent, or inherits only part of it.
	OneByOne = 0xff
)

// Table describes the structure of one tile, so that a sweep need not work it
// out. Each mask has a bit for each lane.
//
// In pre-order, a parent outside the tile is an ancestor of its first node. So
// there are few, and they are final by the time that the tile is composed. A
// kernel whose vectors are narrower than a tile treats each part of it that way.
type Table struct {
	Live   uint16 // lanes that hold a node
	Inside uint16 // lanes whose parent is in this tile
	Outer  uint16 // the first lane under each parent outside the tile
	Heads  uint16 // the same for each part of the tile
	Chain  uint16 // lanes whose parent is the node before
	Spine  uint16 // the last node and its ancestors, whose subtrees may go on
	// Levels is the depth of the forest within each part.
	Levels [4]uint8

	// Up is the ID of a lane's parent or, for an Inside lane, the lanes of its
	// ancestors in this tile: four bits each, the parent lowest, filled with ones.
	Up [Lanes]uint32
}

// Describe fills t with the structure of a tile, as k needs it.
func (k Kernel) Describe(t *Table, c *Columns, tile int) {
	ids, depths := (*[Lanes]slot.ID)(c.IDs[tile*Lanes:]), (*[Lanes]int32)(c.Depths[tile*Lanes:])
	shallowest, deepest := k.outline(t, ids, depths, c.Links)
	switch narrow := k.width() < Lanes; {
	case shallowest == 0 || c.FlagsOf(tile).Any(OwnLinear):
		t.Heads, t.Levels = t.Outer, [4]uint8{OneByOne}
	case narrow && bits.OnesCount16(t.Chain) >= longChain, !narrow && deepest >= MaxLevels:
		t.Heads, t.Levels = t.Outer, [4]uint8{Chained}
	case !narrow:
		t.Heads, t.Levels = t.Outer, [4]uint8{uint8(deepest + 1)}
	}
}

// outlineInGo fills all of a table, as if the tile went level by level.
func (k Kernel) outlineInGo(t *Table, ids *[Lanes]slot.ID, depths *[Lanes]int32, links []slot.Links) (shallowest, deepest int32) {
	shallowest, deepest = outlinePaths(t, depths)
	var parent slot.ID
	for top := t.Live &^ t.Inside; top != 0; top &= top - 1 {
		lane := bits.TrailingZeros16(top) & (Lanes - 1)
		if t.Outer>>lane&1 != 0 {
			parent = links[ids[lane]].Parent
		}
		t.Up[lane] = uint32(parent)
	}
	if k.width() < Lanes {
		t.outlineParts(depths, k.width())
	}
	return shallowest, deepest
}

// outlinePaths fills the masks that all kernels share, and the paths. It returns the least
// depth, and the deepest level within the tile.
func outlinePaths(t *Table, depths *[Lanes]int32) (shallowest, deepest int32) {
	// For a node on each level: its path below, and above that the lanes of its ancestors.
	var above [2 * Lanes]uint64
	above[0] = 1<<32 - 1
	// Four masks, to be shifted into place one lane at a time.
	const live, inside, outer, chain = 1 << Lanes, 2 * Lanes, 3 * Lanes, 0
	var masks, last uint64
	base, previous := int32(slot.GapDepth), int32(slot.GapDepth)
	for lane := range Lanes {
		depth := depths[lane]
		if depth == slot.GapDepth {
			continue
		}
		// Shapes are irregular, so sign bits stand in for branches.
		masks |= (live | sign(base-depth)<<inside | sign(depth-base)<<outer | sign(previous-depth)<<chain) << lane
		base, previous = min(base, depth), depth
		level := (depth - base) & (Lanes - 1)
		deepest, last = max(deepest, level), above[level]
		t.Up[lane] = uint32(last)
		last = last>>32<<32 | 1<<32<<lane | uint64(uint32(last)<<4|uint32(lane))
		above[level+1] = last
	}
	t.Live, t.Inside, t.Outer, t.Chain = uint16(masks/live), uint16(masks>>inside), uint16(masks>>outer), uint16(masks>>chain)
	t.Spine = uint16(last >> 32)
	return base, deepest
}

func sign(n int32) uint64 { return uint64(uint32(n) >> 31) }

// Drop empties the lane of a removed node whose children went before it. It reports
// whether the table still serves, if perhaps with more Levels than needed.
func (t *Table) Drop(lane int) bool {
	lane &= Lanes - 1
	bit := uint16(1) << lane
	serves := t.Live&^(t.Outer|t.Heads|t.Spine)&bit != 0 && t.Levels[0] != OneByOne
	t.Live, t.Inside = t.Live&^bit, t.Inside&^bit
	if t.Chain&bit != 0 {
		t.Chain &^= bit
		// A sibling that follows becomes the first child.
		if next := bits.TrailingZeros16(t.Inside & -bit); next < Lanes && t.Up[next] == t.Up[lane] && t.Live&-bit&(1<<next-1) == 0 {
			t.Chain |= 1 << next
		}
	}
	return serves
}

// Serves reports whether t gives the same worlds as a table that was just described.
func (t *Table) Serves(fresh *Table) bool {
	for lane := range Lanes {
		if t.Live>>lane&1 != 0 && t.Up[lane] != fresh.Up[lane] {
			return false
		}
	}
	// A tile that goes node by node needs neither levels nor heads.
	if t.Levels[0] <= MaxLevels && fresh.Levels[0] != Chained && t.Live != 0 {
		for part, levels := range t.Levels {
			if levels < fresh.Levels[part] || t.Heads != fresh.Heads {
				return false
			}
		}
	}
	return t.Live == fresh.Live && t.Inside == fresh.Inside && t.Outer == fresh.Outer && t.Spine == fresh.Spine &&
		t.Chain == fresh.Chain && (t.Levels[0] == OneByOne) == (fresh.Levels[0] == OneByOne)
}

func (t *Table) outlineParts(depths *[Lanes]int32, width int) {
	t.Heads, t.Levels = 0, [4]uint8{}
	for part := range Lanes / width {
		base, deepest := int32(slot.GapDepth), int32(0)
		for lane := part * width; lane < (part+1)*width; lane++ {
			if depth := depths[lane]; depth != slot.GapDepth {
				t.Heads |= uint16(sign(depth-base)) << lane
				base = min(base, depth)
				deepest = max(deepest, depth-base)
			}
		}
		t.Levels[part] = uint8(deepest + 1)
	}
}

// ExtraLevels returns the rounds that the tile takes beyond the first of each part, or
// about as many as cost the same if it goes node by node.
func (t *Table) ExtraLevels() int {
	if t.Levels[0] > MaxLevels {
		return MaxLevels
	}
	l := &t.Levels
	return int(max(l[0], 1)+max(l[1], 1)+max(l[2], 1)+max(l[3], 1)) - len(l)
}

// plain reports whether the tile has nodes, and all inherit everything from a parent.
func (t *Table) plain() bool { return t.Live != 0 && t.Levels[0] != OneByOne }

// Spare makes the kernels leave a lane's world alone until the next Describe.
func (t *Table) Spare(lane int) {
	t.Live &^= 1 << lane
	t.Chain, t.Levels[0] = 0, OneByOne
}
