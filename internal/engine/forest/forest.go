// Package forest decides which node lies in which slot of flat arrays, so that the order
// is pre-order and every subtree is one range of slots. It checks no arguments: package
// layout is its public face.
//
// An edit only changes links, in constant time. [Forest.Settle] then repairs the order, by
// sliding a few neighbours or, when much has changed, by one rebuild. To keep that cheap,
// some slots stay empty.
package forest

import "github.com/downhill/downhill/internal/slot"

type (
	// ID names a node.
	ID = slot.ID
	// Slot is a position in the flat arrays.
	Slot = slot.Slot
)

const none = slot.None

// Columns is the data that follows the slots.
type Columns interface {
	// Resize makes room for exactly so many slots, and keeps what lies in them.
	Resize(slots int)
	// Slide moves count neighbouring slots, and empties those that they leave. The two
	// ranges may overlap. The Index already shows the result.
	Slide(to, from, count Slot)
	// Rearrange moves all data at once: slot s gets what lay in slot from[s], or is empty
	// if that is negative.
	Rearrange(from []int32)
	// Prefetch says that the data about a slot will soon be moved.
	Prefetch(s Slot)
}

// Forest is an ordered forest and its flat layout.
type Forest struct {
	*slot.Index
	state
	floors    floors
	displaced []ID // tops of the subtrees that are out of order

	columns Columns
	removed [64]ID // scratch space
}

// state is what a Forest knows besides its arrays.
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

// Init readies an empty forest, which keeps index and columns in step.
func (f *Forest) Init(index *slot.Index, columns Columns) {
	f.Index, f.columns, f.spacing = index, columns, tightSpacing
	f.Resize(1, 0)
	f.Links[none].Family = 1
}

// Len returns the number of nodes.
func (f *Forest) Len() int { return f.len }

// Insert adds id as a child of parent, before the child called before, or last if that
// is none. It returns the slot for the node's data. The forest must have room for it,
// and must not be [Forest.StageFull].
func (f *Forest) Insert(id, parent, before ID) Slot {
	f.Links[id].Family = 1
	f.link(id, parent, before)
	f.reordered = f.reordered || before != none
	f.len++
	f.edits++
	f.openStage()
	at := f.stageEnd
	f.mustRebuild = f.mustRebuild || int(at-f.stageStart) > localLimit(f.len)
	// A node beneath a waiting parent is placed along with it.
	if !f.mustRebuild && (parent == none || !f.staged(parent)) {
		f.displace(id)
	}
	f.stageEnd++
	f.IDs[at], f.Slots[id] = id, at
	f.flipTaken(at)
	return at
}

// Move makes id, with all beneath it, a child of parent, at a place given as for
// [Forest.Insert]. That must be another place, and make no cycle.
//
// It returns the siblings, from first to last, that will change their slots. That is id
// alone, unless it only passes siblings that are cheaper to move than itself.
func (f *Forest) Move(id, parent, before ID) (first, last ID) {
	first, last = id, id
	if f.Links[id].Parent == parent && f.Links[id].First != none && !f.staged(id) {
		first, last = f.lighterSide(id, before)
	}
	f.unlink(id)
	f.link(id, parent, before)
	f.reordered = true
	for moved := first; ; moved = f.Links[moved].Next {
		f.edits++
		if f.displace(moved); moved == last {
			return first, last
		}
	}
}

// lighterSide returns the siblings between id and its new place, if they take fewer slots
// than it does, and otherwise id. It takes no more steps than id has slots.
func (f *Forest) lighterSide(id, before ID) (first, last ID) {
	size := f.extent(id)
	if size <= shortShift {
		return id, id
	}
	l := &f.Links[id]
	for sibling, passed := l.Next, Slot(0); sibling != none; sibling = f.Links[sibling].Next {
		if passed += f.extent(sibling); passed >= size {
			break
		}
		if f.Links[sibling].Next == before {
			return l.Next, sibling
		}
	}
	for sibling, passed := l.Prev, Slot(0); sibling != none; sibling = f.Links[sibling].Prev {
		if passed += f.extent(sibling); passed >= size {
			break
		}
		if sibling == before {
			return sibling, l.Prev
		}
	}
	return id, id
}

// extent returns the slots from id to the last node beneath it, as of the last Settle.
func (f *Forest) extent(id ID) Slot {
	if f.Links[id].First == none || f.staged(id) {
		return 1
	}
	start, end := f.Subtree(id)
	return Slot(f.floors.findBack(int(end)-1)) + 1 - start
}

// Remove removes id and all beneath it, and passes them to removed, a few at a time and
// children before their parent. During that call, Slots still tells where they lay.
func (f *Forest) Remove(id ID, removed func([]ID)) {
	f.unlink(id)
	links, batch := f.Links, f.removed[:0]
	if links[id].First == none {
		links[id], f.removed[0] = slot.Links{}, id
		f.len, f.edits = f.len-1, f.edits+1
		f.vacateOne(f.Slots[id])
		removed(f.removed[:1])
		return
	}
	for at := id; ; {
		for links[at].First != none {
			at = links[at].First
		}
		parent, next := links[at].Parent, links[at].Next
		links[at], batch = slot.Links{}, append(batch, at)
		if at == id || len(batch) == cap(batch) {
			f.vacate(batch)
			f.len, f.edits = f.len-len(batch), f.edits+len(batch)
			if removed(batch); at == id {
				return
			}
			batch = batch[:0]
		}
		if at = next; next == none {
			at, links[parent].First = parent, none
		}
	}
}
