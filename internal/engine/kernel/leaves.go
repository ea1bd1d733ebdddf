package kernel

import "github.com/downhill/downhill/internal/slot"

// ComposeLeaves is [Columns.ComposeNode] for those of the leaves that are Moved, and returns their
// number. Of one that has not Turned it reads and writes only the offsets: a third of the cache lines.
func (c *Columns) ComposeLeaves(leaves []slot.Leaf) (composed int) {
	slots, flags, local, world := c.UncheckedSlots(), Unchecked(c.Flags), c.Local.Unchecked(), c.World.Unchecked()
	for _, leaf := range leaves {
		at, parent := uint32(leaf.At), slots[uint32(leaf.Parent)]
		f := flags[at]
		if f&(Moved|Pivoted|OwnLinear) != Moved {
			if f&Moved != 0 {
				c.ComposeNode(leaf.At)
				composed++
			}
			continue
		}
		flags[at], composed = f&^(Moved|Turned), composed+1
		p, l, w := world[parent>>4].Lane(int(parent)), local[at>>4].Lane(int(at)), world[at>>4].Lane(int(at))
		x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
		w.TX, w.TY = x+p.TX, y+p.TY
		if f&Turned == 0 {
			continue
		}
		if f&Posed != 0 {
			l.A, l.B, l.C, l.D = c.Poses[at>>4].linear(int(at))
		}
		w.A, w.B = turn(p.A, p.B, p.C, p.D, l.A, l.B)
		w.C, w.D = turn(p.A, p.B, p.C, p.D, l.C, l.D)
	}
	return composed
}
