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
	Flags [Lanes]Flags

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

// Describe fills a table for k from a tile's depths, which are in pre-order. It leaves
// the parents outside the tile to NameParents.
func (k Kernel) Describe(t *Table, depths *[Lanes]int32) {
	shallowest, deepest := k.outline(t, depths)
	t.Heads, t.Levels = t.Outer, [4]uint8{uint8(deepest + 1)}
	switch width := k.width(); {
	case shallowest == 0 || t.Any(OwnLinear):
		t.Levels[0] = OneByOne
	case width < Lanes:
		t.describeParts(depths, width)
	case deepest >= MaxLevels:
		t.Levels[0] = Chained
	}
}

// outlineGo fills the masks that all kernels share, and the paths. It returns the least
// depth, and the deepest level within the tile.
func outlineGo(t *Table, depths *[Lanes]int32) (shallowest, deepest int32) {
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

// NameParents completes a table with the IDs of the parents outside the tile.
func (t *Table) NameParents(parentOf func(lane int) slot.ID) {
	var parent slot.ID
	for top := t.Live &^ t.Inside; top != 0; top &= top - 1 {
		lane := bits.TrailingZeros16(top) & (Lanes - 1)
		if t.Outer>>lane&1 != 0 {
			parent = parentOf(lane)
		}
		t.Up[lane] = uint32(parent)
	}
}

// Drop empties the lane of a removed node whose children went before it. It reports
// whether the table still serves, if perhaps with more Levels than needed.
func (t *Table) Drop(lane int) bool {
	lane &= Lanes - 1
	bit := uint16(1) << lane
	serves := t.Live&^(t.Outer|t.Heads|t.Spine)&bit != 0
	t.Flags[lane] = 0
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

// OnlyLeaves reports whether the table shows that the given live lanes have no
// children, and that ComposeLeaves can take them.
func (t *Table) OnlyLeaves(lanes uint16) bool {
	// The carry runs from each lane over the gaps after it, to the next node.
	next := (^t.Live + lanes<<1) & t.Live
	return next&t.Chain|lanes&t.Spine == 0 && t.Levels[0] != OneByOne
}

// Serves reports whether t gives the same worlds as a table that was just described.
func (t *Table) Serves(fresh *Table) bool {
	for lane := range Lanes {
		if t.Live>>lane&1 != 0 && t.Up[lane] != fresh.Up[lane] {
			return false
		}
	}
	for part, levels := range t.Levels {
		if levels < fresh.Levels[part] && t.Live != 0 && fresh.Levels[0] != Chained {
			return false
		}
	}
	return t.Live == fresh.Live && t.Inside == fresh.Inside && t.Outer == fresh.Outer && t.Spine == fresh.Spine &&
		t.Chain == fresh.Chain && (t.Heads == fresh.Heads || t.Levels[0] == OneByOne)
}

func (t *Table) describeParts(depths *[Lanes]int32, width int) {
	var heads uint32
	for part := range Lanes / width {
		base, deepest := int32(slot.GapDepth), int32(0)
		for lane := part * width; lane < (part+1)*width; lane++ {
			if depth := depths[lane]; depth != slot.GapDepth {
				heads |= uint32(depth-base) >> 31 << lane
				base = min(base, depth)
				deepest = max(deepest, depth-base)
			}
		}
		t.Levels[part] = uint8(deepest + 1)
	}
	if t.Heads = uint16(heads); bits.OnesCount16(t.Chain) >= longChain {
		t.Levels[0] = Chained
	}
}

// ExtraLevels returns the rounds that the tile takes beyond the first of each part, or
// about as many as cost the same if it goes node by node.
func (t *Table) ExtraLevels() (levels int) {
	if t.Levels[0] > MaxLevels {
		return MaxLevels
	}
	for _, part := range t.Levels {
		levels += max(int(part)-1, 0)
	}
	return levels
}

// plain reports whether the tile has nodes, and all inherit everything from a parent.
func (t *Table) plain() bool { return t.Live != 0 && t.Levels[0] != OneByOne }

// Spare makes the kernels leave a lane's world alone until the next Describe.
func (t *Table) Spare(lane int) {
	t.Live &^= 1 << lane
	t.Chain, t.Levels[0] = 0, OneByOne
}
