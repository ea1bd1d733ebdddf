package layout

import "github.com/downhill/downhill/internal/slot"

// Has reports whether id is in the forest.
func (t *Tree) Has(id ID) bool {
	return id > None && int(id) < len(t.Links) && t.Links[id].Family > 0
}

// Parent returns id's parent, or None at the top.
func (t *Tree) Parent(id ID) ID { return t.Links[id].Parent }

// ChildCount returns the number of id's children.
func (t *Tree) ChildCount(id ID) int { return int(t.Links[id].Family) - 1 }

// FirstChild returns id's first child, or None.
func (t *Tree) FirstChild(id ID) ID { return t.Links[id].First }

// LastChild returns id's last child, or None.
func (t *Tree) LastChild(id ID) ID { return t.Links[id].Last }

// NextSibling returns the sibling after id, or None.
func (t *Tree) NextSibling(id ID) ID { return t.Links[id].Next }

// PrevSibling returns the sibling before id, or None.
func (t *Tree) PrevSibling(id ID) ID { return t.Links[id].Prev }

// Next returns the node after id in a pre-order walk of top's subtree, or None at its
// end. Unless descend is set, it passes over what lies beneath id. It needs no Settle.
func (t *Tree) Next(id, top ID, descend bool) ID {
	links := t.Links
	if first := links[id].First; descend && first != None {
		return first
	}
	for ; id != top; id = links[id].Parent {
		if next := links[id].Next; next != None {
			return next
		}
	}
	return None
}

// Encloses reports whether id is top or lies beneath it. It takes no more steps
// than id's depth or the size of top's subtree, whichever is less.
func (t *Tree) Encloses(top, id ID) bool {
	for below := top; id != None && below != None; below = t.Next(below, top, true) {
		if id == top {
			return true
		}
		id = t.Links[id].Parent
	}
	return false
}

func (t *Tree) link(id, parent, before ID) {
	links := t.Links
	l, p := &links[id], &links[parent]
	l.Parent, l.Next = parent, before
	p.Family++
	if before == None {
		l.Prev, p.Last = p.Last, id
	} else {
		l.Prev, links[before].Prev = links[before].Prev, id
	}
	setNext(links, p, l.Prev, id)
}

func (t *Tree) unlink(id ID) {
	links := t.Links
	l := &links[id]
	p := &links[l.Parent]
	p.Family--
	setNext(links, p, l.Prev, l.Next)
	links[l.Next].Prev, p.Last = l.Prev, unlessNone(l.Next, p.Last, l.Prev)
	links[None].Prev = None
}

// setNext makes next follow prev, or come first. It has no branch: one that waits for a
// cache miss, and is then mispredicted, keeps the misses of several edits from overlapping.
func setNext(links []slot.Links, parent *slot.Links, prev, next ID) {
	links[prev].Next, parent.First = next, unlessNone(prev, parent.First, next)
	links[None].Next = None
}

// unlessNone returns a, or b if id is None.
func unlessNone(id, a, b ID) ID { return a ^ (a^b)&((id-1)>>31) }
