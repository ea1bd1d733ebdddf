package layout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// Validate checks every invariant, in linear time, and changes nothing. An error
// is a fault in this package.
func (t *Tree) Validate() error {
	if err := t.validateLinks(); err != nil {
		return err
	}
	if n := countNodes(t.IDs); int(n) != t.len {
		return fmt.Errorf("layout: %d slots are taken by %d nodes", n, t.len)
	}
	for s, id := range t.IDs {
		if taken := t.Taken[s/floorFan]>>(s%floorFan)&1 != 0; taken != (id != None) {
			return fmt.Errorf("layout: slot %d with node %d has the wrong bit", s, id)
		}
		ordered := id != None && Slot(s) < t.end
		if ordered == (t.Depths[s] == slot.GapDepth) {
			return fmt.Errorf("layout: slot %d with node %d has depth %d", s, id, t.Depths[s])
		}
	}
	var want floors
	want.reset(t.Depths, t.end)
	if !slices.EqualFunc(want.rows, t.floors.rows, slices.Equal) {
		return errors.New("layout: the least depths are out of date")
	}
	if t.Settled() {
		return t.validateOrder()
	}
	return nil
}

func (t *Tree) validateLinks() error {
	seen := 0
	for parent := None; ; {
		count, last := 0, None
		for id := t.Links[parent].First; id != None; last, id = id, t.Links[id].Next {
			seen++
			if seen > t.len {
				return errors.New("layout: the links hold a cycle or an uncounted node")
			}
			if t.Links[id].Parent != parent || t.PrevSibling(id) != last {
				return fmt.Errorf("layout: node %d is badly linked under %d", id, parent)
			}
			if t.IDs[t.Slots[id]] != id {
				return fmt.Errorf("layout: node %d is not in its slot %d", id, t.Slots[id])
			}
			count++
		}
		if count != t.ChildCount(parent) || last != t.LastChild(parent) {
			return fmt.Errorf("layout: node %d has the wrong child count or last child", parent)
		}
		parent = t.Next(parent, None, true)
		if parent == None {
			break
		}
	}
	if seen != t.len {
		return fmt.Errorf("layout: %d of %d nodes are linked", seen, t.len)
	}
	return nil
}

func (t *Tree) validateOrder() error {
	last := Slot(-1)
	for id := t.Links[None].First; id != None; id = t.Next(id, None, true) {
		s := t.Slots[id]
		if s <= last || s >= t.end {
			return fmt.Errorf("layout: node %d in slot %d is out of pre-order", id, s)
		}
		if t.Depths[s] != t.depthUnder(t.Links[id].Parent) {
			return fmt.Errorf("layout: node %d has the wrong depth", id)
		}
		last = s
	}
	return nil
}
