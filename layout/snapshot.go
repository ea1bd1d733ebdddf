package layout

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// Snapshot is a copy of a settled forest. Its Index ends with the last slot and ID in use.
type Snapshot struct {
	slot.Index
	state state
}

// Snapshot copies a settled forest, whose IDs lie below ids.
func (t *Tree) Snapshot(into *Snapshot, ids int) {
	into.state = t.state
	grow.Copy(&into.Links, t.Links[:ids])
	grow.Copy(&into.Slots, t.Slots[:ids])
	grow.Copy(&into.IDs, t.IDs[:t.end])
	grow.Copy(&into.Depths, t.Depths[:t.end])
	grow.Copy(&into.Taken, t.Taken[:roundUp(t.end)/floorFan])
}

// Restore makes a settled forest, whose IDs lie below ids and which has at least as much
// room, what it was. The caller restores the columns.
func (t *Tree) Restore(from *Snapshot, ids int) {
	used, budget := max(t.end, from.state.end), t.nodeBudget
	grow.Overwrite(t.Links, from.Links, ids)
	copy(t.Slots, from.Slots)
	grow.Overwrite(t.IDs, from.IDs, int(used))
	grow.Overwrite(t.Taken, from.Taken, int(roundUp(used)/floorFan))
	for at := copy(t.Depths, from.Depths); at < int(used); at++ {
		t.Depths[at] = slot.GapDepth
	}
	t.floors.refresh(0, used)
	t.state = from.state
	t.nodeBudget = budget
}
