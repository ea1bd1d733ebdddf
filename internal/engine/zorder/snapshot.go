package zorder

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// Snapshot is a copy of a sorted Order.
type Snapshot struct{ entries []entry }

// Z returns the z that a node had.
func (s *Snapshot) Z(id slot.ID) float32 {
	if int(id) >= len(s.entries) {
		return 0
	}
	return s.entries[id].z
}

// Snapshot copies a sorted Order, whose IDs lie below ids.
func (o *Order) Snapshot(into *Snapshot, ids int) {
	grow.Copy(&into.entries, o.entries[:min(ids, len(o.entries))])
}

// Restore makes a sorted Order, whose IDs lie below ids, what it was.
func (o *Order) Restore(from *Snapshot, ids int) {
	if o.entries != nil {
		grow.Overwrite(o.entries, from.entries, ids)
	}
}
