package forest

import "github.com/downhill/downhill/internal/slot"

// Has reports whether id is in the forest.
func (f *Forest) Has(id ID) bool {
	return id > none && int(id) < len(f.Links) && f.Links[id].Family > 0
}

// Parent returns id's parent, or none at the top.
func (f *Forest) Parent(id ID) ID { return f.Links[id].Parent }

// ChildCount returns the number of id's children.
func (f *Forest) ChildCount(id ID) int { return int(f.Links[id].Family) - 1 }

// FirstChild returns id's first child, or none.
func (f *Forest) FirstChild(id ID) ID { return f.Links[id].First }

// LastChild returns id's last child, or none.
func (f *Forest) LastChild(id ID) ID { return f.Links[id].Last }

// NextSibling returns the sibling after id, or none.
func (f *Forest) NextSibling(id ID) ID { return f.Links[id].Next }

// PrevSibling returns the sibling before id, or none.
func (f *Forest) PrevSibling(id ID) ID { return f.Links[id].Prev }

// Next returns the node after id in a pre-order walk of top's subtree, or none at its
// end. Unless descend is set, it passes over what lies beneath id. It needs no Settle.
func (f *Forest) Next(id, top ID, descend bool) ID {
	links := f.Links
	if first := links[id].First; descend && first != none {
		return first
	}
	for ; id != top; id = links[id].Parent {
		if next := links[id].Next; next != none {
			return next
		}
	}
	return none
}

// Encloses reports whether id is top or lies beneath it. It takes no more steps
// than id's depth or the size of top's subtree, whichever is less.
func (f *Forest) Encloses(top, id ID) bool {
	for below := top; id != none && below != none; below = f.Next(below, top, true) {
		if id == top {
			return true
		}
		id = f.Links[id].Parent
	}
	return false
}

func (f *Forest) link(id, parent, before ID) {
	links := f.Links
	l, p := &links[id], &links[parent]
	l.Parent, l.Next = parent, before
	p.Family++
	if before == none {
		l.Prev, p.Last = p.Last, id
	} else {
		l.Prev, links[before].Prev = links[before].Prev, id
	}
	setNext(links, p, l.Prev, id)
}

func (f *Forest) unlink(id ID) {
	links := f.Links
	l := &links[id]
	p := &links[l.Parent]
	p.Family--
	setNext(links, p, l.Prev, l.Next)
	links[l.Next].Prev, p.Last = l.Prev, unlessNone(l.Next, p.Last, l.Prev)
	links[none].Prev = none
}

// setNext makes next follow prev, or come first. It has no branch: one that waits for a
// cache miss, and is then mispredicted, keeps the misses of several edits from overlapping.
func setNext(links []slot.Links, parent *slot.Links, prev, next ID) {
	links[prev].Next, parent.First = next, unlessNone(prev, parent.First, next)
	links[none].Next = none
}

// unlessNone returns a, or b if id is none.
func unlessNone(id, a, b ID) ID { return a ^ (a^b)&((id-1)>>31) }
