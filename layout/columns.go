package layout

import "github.com/downhill/downhill/internal/slot"

// Columns is the caller's data, indexed by slot.
type Columns interface {
	// Resize makes room for exactly n slots, and keeps what lies in them.
	Resize(n int)
	// Move moves the data of one node to an empty slot.
	Move(to, from Slot)
	// Rearrange moves all data at once: slot s gets what lay in slot from[s], or is empty
	// if that is negative. The slice is valid during the call only.
	Rearrange(from []int32)
}

// Runs is [Columns] for data that is moved faster many slots at a time.
type Runs interface {
	Resize(n int)
	Rearrange(from []int32)
	// Slide moves count neighbouring slots, and empties those that they leave. The two
	// ranges may overlap. The Tree already shows the result.
	Slide(to, from, count Slot)
}

type nodeByNode struct {
	Columns
	index slot.Index
}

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
