package scenegraph

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Block is a run of nodes that were added together. Offsets and handles convert both
// ways in constant time, with no table. Its nodes are ordinary ones: each can be
// moved or removed by itself. To store a Block, store its fields.
type Block struct {
	// First is the node at offset 0.
	First Node
	// Len is the number of nodes.
	Len int
}

// AddBlock adds one child of parent for each of the locals, as its last children.
// Loading and unloading blocks reuses their indices.
func (g *Graph) AddBlock(parent Node, locals []affine.Matrix) Block {
	return g.addBlock("AddBlock", parent, len(locals), func(offset int) affine.Matrix { return locals[offset] })
}

func (g *Graph) addBlock(call string, parent Node, count int, local func(offset int) affine.Matrix) Block {
	parentID := g.live(call, parent)
	checkCount(call, count, g.tree.Len())
	if count == 0 {
		return Block{}
	}
	first := g.store.NextRun(count)
	g.makeRoom(int(first)+count, g.tree.Len()+count)
	// They all get one generation, which is what makes a handle computable from its offset.
	for offset := range count {
		id := g.store.Take(first + slot.ID(offset)).ID()
		g.store.Fill(g.insert(id, parentID, none), new(local(offset)), g.presenceUnder(parentID, id))
	}
	return Block{First: g.node(first), Len: count}
}

// RemoveBlock removes those of b's nodes that are still alive, with all beneath them.
func (g *Graph) RemoveBlock(b Block) {
	for offset := range b.Len {
		g.Remove(b.Node(offset))
	}
}

// Node returns the handle at an offset. It panics unless that is from 0 to Len−1.
func (b Block) Node(offset int) Node {
	if uint(offset) >= uint(b.Len) {
		panic(offsetError{offset, b.Len})
	}
	if b.First == (Node{}) || offset > math.MaxInt32-int(b.First.id()) {
		// Its generation would pass for that of an index that was never used.
		return Node{}
	}
	return Node(store.NewHandle(b.First.id()+slot.ID(offset), b.First.generation()))
}

type offsetError struct{ offset, len int }

func (o offsetError) Error() string {
	return fmt.Sprintf("scenegraph: Block.Node: offset %d is outside a block of %d", o.offset, o.len)
}

// Offset returns n's offset, and whether n is one of b's nodes.
func (b Block) Offset(n Node) (int, bool) {
	if offset := int(n.id() - b.First.id()); n != (Node{}) && n.generation() == b.First.generation() && uint(offset) < uint(b.Len) {
		return offset, true
	}
	return 0, false
}
