package forest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/slot"
)

// Validate checks every invariant, in linear time, and changes nothing. An error
// is a fault in this package.
func (f *Forest) Validate() error {
	if err := f.validateLinks(); err != nil {
		return err
	}
	if n := countNodes(f.IDs); int(n) != f.len {
		return fmt.Errorf("layout: %d slots are taken by %d nodes", n, f.len)
	}
	for s, id := range f.IDs {
		if taken := f.Taken[s/floorFan]>>(s%floorFan)&1 != 0; taken != (id != none) {
			return fmt.Errorf("layout: slot %d with node %d has the wrong bit", s, id)
		}
		ordered := id != none && Slot(s) < f.end
		if ordered == (f.Depths[s] == slot.GapDepth) {
			return fmt.Errorf("layout: slot %d with node %d has depth %d", s, id, f.Depths[s])
		}
	}
	var want floors
	want.reset(f.Depths, f.end)
	if !slices.EqualFunc(want.rows, f.floors.rows, slices.Equal) {
		return errors.New("layout: the least depths are out of date")
	}
	if f.Settled() {
		return f.validateOrder()
	}
	return nil
}

func (f *Forest) validateLinks() error {
	seen := 0
	for parent := none; ; {
		count, last := 0, none
		for id := f.Links[parent].First; id != none; last, id = id, f.Links[id].Next {
			if seen++; seen > f.len {
				return errors.New("layout: the links hold a cycle or an uncounted node")
			}
			if f.Links[id].Parent != parent || f.PrevSibling(id) != last {
				return fmt.Errorf("layout: node %d is badly linked under %d", id, parent)
			}
			if f.IDs[f.Slots[id]] != id {
				return fmt.Errorf("layout: node %d is not in its slot %d", id, f.Slots[id])
			}
			count++
		}
		if count != f.ChildCount(parent) || last != f.LastChild(parent) {
			return fmt.Errorf("layout: node %d has the wrong child count or last child", parent)
		}
		if parent = f.Next(parent, none, true); parent == none {
			break
		}
	}
	if seen != f.len {
		return fmt.Errorf("layout: %d of %d nodes are linked", seen, f.len)
	}
	return nil
}

func (f *Forest) validateOrder() error {
	last := Slot(-1)
	for id := f.Links[none].First; id != none; id = f.Next(id, none, true) {
		s := f.Slots[id]
		if s <= last || s >= f.end {
			return fmt.Errorf("layout: node %d in slot %d is out of pre-order", id, s)
		}
		if f.Depths[s] != f.depthUnder(f.Links[id].Parent) {
			return fmt.Errorf("layout: node %d has the wrong depth", id)
		}
		last = s
	}
	return nil
}
