// Package layout decides which node of a forest lies in which slot of flat
// arrays, so that the order is pre-order and every subtree is one range of slots.
// It holds no data of its own: it tells your [Columns] what to move.
//
// An edit only changes links, in constant time. [Tree.Settle] then repairs the
// order, by moving a few neighbours or, when much has changed, by one rebuild.
// To keep that cheap, some slots stay empty.
//
// A Tree is not safe for concurrent use, except for reads.
package layout

import (
	"errors"
	"fmt"

	"github.com/downhill/downhill/internal/engine/forest"
	"github.com/downhill/downhill/internal/slot"
)

// ID names a node. The caller chooses IDs, and should keep them small and
// positive, because they index arrays.
type ID = slot.ID

// Slot is a position in the flat arrays.
type Slot = slot.Slot

// None is no node. As a parent it stands for the top of the forest.
const None = slot.None

// ErrCycle is the error for a move of a node beneath itself.
var ErrCycle = errors.New("the new parent is the node itself or lies beneath it")

// Columns is the caller's data, indexed by slot.
type Columns interface {
	// Resize makes room for exactly n slots, and keeps what lies in them.
	Resize(n int)
	// Move moves the data of one node to an empty slot.
	Move(to, from Slot)
	// Rearrange moves all data at once: slot s gets what lay in slot from[s],
	// or is empty if that is negative. The slice is valid during the call only.
	Rearrange(from []int32)
}

// nodeByNode turns the forest's moves of runs into those of single nodes.
type nodeByNode struct {
	Columns
	index slot.Index
}

func (*nodeByNode) Prefetch(Slot) {}

func (c *nodeByNode) Slide(to, from, count Slot) {
	for i := range count {
		if to > from {
			i = count - 1 - i
		}
		if c.index.IDs[to+i] != None {
			c.Move(to+i, from+i)
		}
	}
}

// Tree is an ordered forest and its flat layout.
type Tree struct{ forest forest.Forest }

// New returns an empty forest that keeps columns in step with its slots.
func New(columns Columns) *Tree {
	t, c := new(Tree), &nodeByNode{Columns: columns}
	t.forest.Init(&c.index, c)
	return t
}

// Len returns the number of nodes.
func (t *Tree) Len() int { return t.forest.Len() }

// Has reports whether id is in the forest.
func (t *Tree) Has(id ID) bool { return t.forest.Has(id) }

// Parent returns id's parent, or None at the top.
func (t *Tree) Parent(id ID) ID { return t.forest.Parent(id) }

// ChildCount returns the number of id's children.
func (t *Tree) ChildCount(id ID) int { return t.forest.ChildCount(id) }

// FirstChild returns id's first child, or None.
func (t *Tree) FirstChild(id ID) ID { return t.forest.FirstChild(id) }

// LastChild returns id's last child, or None.
func (t *Tree) LastChild(id ID) ID { return t.forest.LastChild(id) }

// NextSibling returns the sibling after id, or None.
func (t *Tree) NextSibling(id ID) ID { return t.forest.NextSibling(id) }

// PrevSibling returns the sibling before id, or None.
func (t *Tree) PrevSibling(id ID) ID { return t.forest.PrevSibling(id) }

// Next returns the node after id in a pre-order walk of top's subtree, or None
// at its end. Unless descend is set, it passes over what lies beneath id. It
// follows links, so it needs no Settle.
func (t *Tree) Next(id, top ID, descend bool) ID { return t.forest.Next(id, top, descend) }

// Encloses reports whether id is top or lies beneath it. It takes no more steps
// than id's depth or the size of top's subtree, whichever is less.
func (t *Tree) Encloses(top, id ID) bool { return t.forest.Encloses(top, id) }

// Insert adds id as a child of parent, before the child called before, or last
// if that is None. It returns the slot for the node's data. It may settle first,
// and panics if id is taken or the place does not exist.
func (t *Tree) Insert(id, parent, before ID) Slot {
	if id <= None || t.Has(id) {
		panic(fmt.Sprintf("layout: Insert: ID %d is taken or not positive", id))
	}
	t.checkPlace("Insert", parent, before)
	if ids, nodes := t.forest.Room(); int(id) >= ids {
		t.Resize(2*int(id), nodes)
	}
	if ids, nodes := t.forest.Room(); t.Len() >= nodes {
		t.Resize(ids, 2*t.Len()+1)
	}
	if t.forest.StageFull() {
		t.forest.EmptyStage()
	}
	return t.forest.Insert(id, parent, before)
}

// Move makes id, with all beneath it, a child of parent, at a place given as for
// [Tree.Insert]. It returns [ErrCycle], and changes nothing, if parent is id or
// lies beneath it.
func (t *Tree) Move(id, parent, before ID) error {
	t.checkPresent("Move", id)
	t.checkPlace("Move", parent, before)
	if t.Parent(id) != parent && t.Encloses(id, parent) {
		return ErrCycle
	}
	if t.Parent(id) != parent || before != id && before != t.NextSibling(id) {
		t.forest.Move(id, parent, before)
	}
	return nil
}

// Remove removes id and all beneath it. It calls removed, unless that is nil,
// with each node and the slot that it leaves, children before their parent.
func (t *Tree) Remove(id ID, removed func(ID, Slot)) {
	t.checkPresent("Remove", id)
	t.forest.Remove(id, func(ids []ID) {
		for i := 0; removed != nil && i < len(ids); i++ {
			removed(ids[i], t.Slot(ids[i]))
		}
	})
}

// Settled reports whether nothing was edited since the last Settle.
func (t *Tree) Settled() bool { return t.forest.Settled() }

// Settle brings the slots into pre-order. Its cost follows the size of the edits
// since the last call, averaged over calls.
func (t *Tree) Settle() { t.forest.Settle() }

// Slot returns where id's data lies. It holds until the next call that settles.
func (t *Tree) Slot(id ID) Slot { return t.forest.Slots[id] }

// At returns the node in slot s, or None if it is empty.
func (t *Tree) At(s Slot) ID { return t.forest.IDs[s] }

// End returns the slot after the last node, as of the last Settle.
func (t *Tree) End() Slot { return t.forest.End() }

// Depth returns id's level as of the last Settle: 0 at the top of the forest.
func (t *Tree) Depth(id ID) int { return t.forest.Depth(id) }

// Subtree returns the slots of id and all beneath it as of the last Settle, in
// logarithmic time. The range may hold empty slots, but no other node.
func (t *Tree) Subtree(id ID) (start, end Slot) { return t.forest.Subtree(id) }

// Seek returns the first slot from s on whose node is no deeper than depth, or
// [Tree.End] if there is none. A walk skips a subtree with it.
func (t *Tree) Seek(s Slot, depth int) Slot { return t.forest.Seek(s, depth) }

// Resize makes room for IDs below ids and for the given number of nodes, so that
// edits within those bounds allocate nothing. It gives back what is beyond them
// and not in use; to do that it may settle. Insert grows a Tree by itself.
func (t *Tree) Resize(ids, nodes int) { t.forest.Resize(ids, nodes) }

// Validate checks every invariant, in linear time, and changes nothing. An error
// is a fault in this package.
func (t *Tree) Validate() error { return t.forest.Validate() }

func (t *Tree) checkPresent(call string, id ID) {
	if !t.Has(id) {
		panic(fmt.Sprintf("layout: %s: there is no node %d", call, id))
	}
}

func (t *Tree) checkPlace(call string, parent, before ID) {
	if parent != None {
		t.checkPresent(call, parent)
	}
	if before != None && (!t.Has(before) || t.Parent(before) != parent) {
		panic(fmt.Sprintf("layout: %s: %d is no child of %d", call, before, parent))
	}
}
