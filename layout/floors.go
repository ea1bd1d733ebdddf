package layout

import (
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

const floorFan = 16

// floors finds where a subtree ends without a stored size, which every edit would
// have to correct in all ancestors. Row 0 is the depth of each slot, and each
// further row holds the least of floorFan entries of the row before.
type floors struct{ rows [][]int32 }

// reset builds the rows over depths, which has no node from end on.
func (l *floors) reset(depths []int32, end Slot) {
	l.rows = [][]int32{depths}
	for n := len(depths); len(l.rows) == 1 || n > floorFan; {
		n = (n/floorFan + floorFan - 1) / floorFan * floorFan
		l.rows = append(l.rows, grow.Filled(nil, n, int32(slot.GapDepth)))
	}
	l.refresh(0, end)
}

// refresh follows a change of the depths from start to end.
func (l *floors) refresh(start, end Slot) {
	lo, hi := int(start), int(end)-1
	for r := 1; r < len(l.rows) && lo <= hi; r++ {
		lo, hi = lo/floorFan, hi/floorFan
		changed := false
		for i := lo; i <= hi; i++ {
			g := (*[floorFan]int32)(l.rows[r-1][i*floorFan:])
			least := min(min(g[0], g[1], g[2], g[3]), min(g[4], g[5], g[6], g[7]),
				min(g[8], g[9], g[10], g[11]), min(g[12], g[13], g[14], g[15]))
			changed = changed || l.rows[r][i] != least
			l.rows[r][i] = least
		}
		if !changed {
			return
		}
	}
}

// admit follows the arrival of a node in an empty slot.
func (l *floors) admit(s Slot, depth int32) {
	l.rows[0][s] = depth
	for _, row := range l.rows[1:] {
		s >>= 4
		if row[s] <= depth {
			return
		}
		row[s] = depth
	}
}

// forget follows the departure of a node of the given depth.
func (l *floors) forget(s Slot, depth int32) {
	// Among siblings, a neighbour often shows at once that the least depth stays.
	if l.rows[0][s^1] != depth && l.rows[1][s/floorFan] == depth && l.rows[0][s|(floorFan-2)] != depth {
		l.refresh(s, s+1)
	}
}

// find returns the first slot from i to last that is no deeper than depth, or −1. No node lies
// beyond last.
func (l *floors) find(i, last int, depth int32) int {
	for r, row := range l.rows {
		for stop := min(i|(floorFan-1), last); i <= stop; i++ {
			if row[i] <= depth {
				return l.descend(r, i, depth)
			}
		}
		if i > last {
			break
		}
		i, last = i>>4, last>>4
	}
	return -1
}

func (l *floors) descend(r, i int, depth int32) int {
	for r--; r >= 0; r-- {
		for i *= floorFan; l.rows[r][i] > depth; {
			i++
		}
	}
	return i
}

// findBack returns the last slot up to i that holds a node in order, or −1.
func (l *floors) findBack(i int) int {
	for r, row := range l.rows {
		if i < 0 {
			break
		}
		for stop := i &^ (floorFan - 1); i >= stop; i-- {
			if row[i] == slot.GapDepth {
				continue
			}
			for r--; r >= 0; r-- {
				for i = i*floorFan + floorFan - 1; l.rows[r][i] == slot.GapDepth; {
					i--
				}
			}
			return i
		}
		i = (i+1)/floorFan - 1
	}
	return -1
}
