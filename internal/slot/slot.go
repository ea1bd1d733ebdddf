// Package slot names nodes and their places, and holds the arrays that the forest keeps
// and the kernels read.
package slot

import "math"

// ID names a node for as long as it lives.
type ID int32

// None is no node. As a parent it stands for the top of a forest.
const None ID = 0

// Slot is a position in the flat order.
type Slot int32

// Lanes is the number of slots in a tile.
const Lanes = 16

// Tile is the number of a group of [Lanes] neighbouring slots.
type Tile int32

// Tile returns the tile that holds s.
func (s Slot) Tile() Tile { return Tile(s >> 4) }

// First returns the first slot of t.
func (t Tile) First() Slot { return Slot(t) * Lanes }

// Leaf is the slot of a node without children, and its parent.
type Leaf struct {
	At     Slot
	Parent ID
}

// GapDepth is the depth of a slot without a node. It is deeper than any node,
// so a gap never ends a subtree.
const GapDepth = math.MaxInt32

// Links are the truth about structure. The slots follow them when a forest settles.
type Links struct {
	Parent, First, Last, Next, Prev ID
	// Family counts the node and its children, so it is 0 for an absent one.
	Family int32
}

// Index says how the nodes hang together, and which lies where.
type Index struct {
	Slots  []Slot  // by ID
	Links  []Links // by ID
	IDs    []ID    // by Slot; None in a gap
	Depths []int32 // by Slot; GapDepth in a gap, and for a node not yet in order
	// Taken has a bit for each slot that holds a node, sixteen slots to a word.
	Taken []uint16
}
