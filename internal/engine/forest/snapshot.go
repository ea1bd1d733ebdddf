package forest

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
func (f *Forest) Snapshot(into *Snapshot, ids int) {
	into.state = f.state
	grow.Copy(&into.Links, f.Links[:ids])
	grow.Copy(&into.Slots, f.Slots[:ids])
	grow.Copy(&into.IDs, f.IDs[:f.end])
	grow.Copy(&into.Depths, f.Depths[:f.end])
	grow.Copy(&into.Taken, f.Taken[:roundUp(f.end)/floorFan])
}

// Restore makes a settled forest, whose IDs lie below ids and which has at least as much
// room, what it was. The caller restores the columns.
func (f *Forest) Restore(from *Snapshot, ids int) {
	used, budget := max(f.end, from.state.end), f.nodeBudget
	grow.Overwrite(f.Links, from.Links, ids)
	copy(f.Slots, from.Slots)
	grow.Overwrite(f.IDs, from.IDs, int(used))
	grow.Overwrite(f.Taken, from.Taken, int(roundUp(used)/floorFan))
	for at := copy(f.Depths, from.Depths); at < int(used); at++ {
		f.Depths[at] = slot.GapDepth
	}
	f.floors.refresh(0, used)
	f.state = from.state
	f.nodeBudget = budget
}
