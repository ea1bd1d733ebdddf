// Package layout decides which node of a forest lies in which slot of flat arrays, so that
// the order is pre-order and every subtree is one range of slots. It holds no data of its own:
// it tells your [Columns] what to move. Every scenegraph.Graph runs on a [Tree].
//
// An edit only changes links, in constant time. [Tree.Settle] then repairs the order, by
// sliding a few neighbours or, when much has changed, by one rebuild. To keep that cheap,
// some slots stay empty.
//
// [New], [Tree.Insert], [Tree.Move], [Tree.Remove], [Tree.Settle] and the reads are for any
// program. The rest is low-level, checks no arguments, and may change.
//
// A Tree is not safe for concurrent use, except for reads.
package layout

import (
	"errors"
	"fmt"

	"github.com/downhill/downhill/internal/slot"
)

// ID names a node. The caller chooses IDs, and should keep them small and positive, because
// they index arrays.
type ID = slot.ID

// Slot is a position in the flat arrays.
type Slot = slot.Slot

// None is no node. As a parent it stands for the top of the forest.
const None = slot.None

// ErrCycle is the error for a move of a node beneath itself.
var ErrCycle = errors.New("the new parent is the node itself or lies beneath it")

// Tree is an ordered forest and its flat layout.
type Tree struct {
	*slot.Index
	state
	floors    floors
	displaced []ID // tops of the subtrees that are out of order

	columns Runs
	removed [64]ID // scratch space
}

// state is what a Tree knows besides its arrays.
type state struct {
	len        int
	nodeBudget int // nodes that the slots were sized for

	// The nodes below end are in order. New and displaced nodes wait, in any
	// order, in the slots from stageStart to stageEnd.
	end, stageStart, stageEnd Slot
	mustRebuild               bool
	reordered                 bool // some edit did more than add a last child, or remove
	edits                     int  // nodes added, moved or removed since the last Settle

	upkeep
}

// New returns an empty forest that keeps columns in step with its slots.
func New(columns Columns) *Tree {
	t, c := new(Tree), &nodeByNode{Columns: columns}
	t.Init(&c.index, c)
	return t
}

// Init readies an empty forest, which keeps index and columns in step.
func (t *Tree) Init(index *slot.Index, columns Runs) {
	t.Index, t.columns, t.spacing = index, columns, tightSpacing
	t.Resize(1, 0)
	t.Links[None].Family = 1
}

// Len returns the number of nodes.
func (t *Tree) Len() int { return t.len }

// Insert adds id as a child of parent, before the child called before, or last if that is
// None. It returns the slot for the node's data. It may settle first, and panics if id is
// taken or the place does not exist.
func (t *Tree) Insert(id, parent, before ID) Slot {
	if id <= None || t.Has(id) {
		panic(fmt.Sprintf("layout: Insert: ID %d is taken or not positive", id))
	}
	t.checkPlace("Insert", parent, before)
	if int(id) >= len(t.Links) {
		t.Resize(2*int(id), t.nodeBudget)
	}
	if t.len >= t.nodeBudget {
		t.Resize(len(t.Links), 2*t.len+1)
	}
	if t.InsertSettles() {
		t.emptyStage()
	}
	t.Links[id].Family = 1
	t.link(id, parent, before)
	t.reordered = t.reordered || before != None
	t.len++
	t.edits++
	t.openStage()
	at := t.stageEnd
	t.mustRebuild = t.mustRebuild || int(at-t.stageStart) > localLimit(t.len)
	// A node beneath a waiting parent is placed along with it.
	if !t.mustRebuild && (parent == None || !t.staged(parent)) {
		t.displace(id)
	}
	t.stageEnd++
	t.IDs[at], t.Slots[id] = id, at
	t.flipTaken(at)
	return at
}

// Move makes id, with all beneath it, a child of parent, at a place given as for [Tree.Insert].
// It returns [ErrCycle], and changes nothing, if parent is id or lies beneath it.
func (t *Tree) Move(id, parent, before ID) error {
	t.checkPresent("Move", id)
	t.checkPlace("Move", parent, before)
	if t.Parent(id) != parent && t.Encloses(id, parent) {
		return ErrCycle
	}
	if t.Parent(id) != parent || before != id && before != t.NextSibling(id) {
		t.Relink(id, parent, before)
	}
	return nil
}

// Relink is [Tree.Move] to a place that is known to be another, and to make no cycle.
//
// It returns the siblings, from first to last, that will change their slots. That is id
// alone, unless it only passes siblings that are cheaper to move than itself.
func (t *Tree) Relink(id, parent, before ID) (first, last ID) {
	first, last = id, id
	if t.Links[id].Parent == parent && t.Links[id].First != None && !t.staged(id) {
		first, last = t.lighterSide(id, before)
	}
	t.unlink(id)
	t.link(id, parent, before)
	t.reordered = true
	for moved := first; ; moved = t.Links[moved].Next {
		t.edits++
		t.displace(moved)
		if moved == last {
			return first, last
		}
	}
}

// lighterSide returns the siblings between id and its new place, if they take fewer slots
// than it does, and otherwise id. It takes no more steps than id has slots.
func (t *Tree) lighterSide(id, before ID) (first, last ID) {
	size := t.extent(id)
	if size <= shortShift {
		return id, id
	}
	l := &t.Links[id]
	for sibling, passed := l.Next, Slot(0); sibling != None; sibling = t.Links[sibling].Next {
		passed += t.extent(sibling)
		if passed >= size {
			break
		}
		if t.Links[sibling].Next == before {
			return l.Next, sibling
		}
	}
	for sibling, passed := l.Prev, Slot(0); sibling != None; sibling = t.Links[sibling].Prev {
		passed += t.extent(sibling)
		if passed >= size {
			break
		}
		if sibling == before {
			return sibling, l.Prev
		}
	}
	return id, id
}

// extent returns the slots from id to the last node beneath it, as of the last Settle.
func (t *Tree) extent(id ID) Slot {
	if t.Links[id].First == None || t.staged(id) {
		return 1
	}
	start, end := t.Subtree(id)
	return t.EndBefore(end) - start
}

// Remove removes id and all beneath it, and passes them to removed, a few at a time and
// children before their parent. During that call, [Tree.Slot] still tells where they lay.
func (t *Tree) Remove(id ID, removed func([]ID)) {
	if !t.Has(id) {
		panic(noNode("Remove", id))
	}
	t.unlink(id)
	links, batch := t.Links, t.removed[:0]
	if links[id].First == None {
		links[id], t.removed[0] = slot.Links{}, id
		t.len, t.edits = t.len-1, t.edits+1
		at := t.Slots[id]
		depth := t.Depths[at]
		t.IDs[at], t.Depths[at] = None, slot.GapDepth
		t.flipTaken(at)
		t.floors.forget(at, depth)
		removed(t.removed[:1])
		return
	}
	for at := id; ; {
		for links[at].First != None {
			at = links[at].First
		}
		parent, next := links[at].Parent, links[at].Next
		links[at], batch = slot.Links{}, append(batch, at)
		if at == id || len(batch) == cap(batch) {
			t.vacate(batch)
			t.len, t.edits = t.len-len(batch), t.edits+len(batch)
			removed(batch)
			if at == id {
				return
			}
			batch = batch[:0]
		}
		at = next
		if next == None {
			at, links[parent].First = parent, None
		}
	}
}

func (t *Tree) checkPresent(call string, id ID) {
	if !t.Has(id) {
		panic(noNode(call, id))
	}
}

func noNode(call string, id ID) string {
	return fmt.Sprintf("layout: %s: there is no node %d", call, id)
}

func (t *Tree) checkPlace(call string, parent, before ID) {
	if parent != None {
		t.checkPresent(call, parent)
	}
	if before != None && (!t.Has(before) || t.Parent(before) != parent) {
		panic(fmt.Sprintf("layout: %s: %d is no child of %d", call, before, parent))
	}
}
