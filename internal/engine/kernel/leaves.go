package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// ShiftLeaves composes those of the nodes that have no children, and of which only the position
// has changed, and clears their marks. A whole tile is little more arithmetic, but up to three
// times the cache lines. It returns the other nodes, in the same memory, and how many it composed.
func (c *Columns) ShiftLeaves(nodes []slot.ID) (others []slot.ID, composed int) {
	slots, links, flags, local, world := c.UncheckedSlots(), Unchecked(c.Links), Unchecked(c.Flags), c.Local.Unchecked(), c.World.Unchecked()
	_, _, _, _, _ = slots[0], links[0], flags[0], &local[0], &world[0] // the nil checks, outside the loop
	others = nodes[:0]
	var last, neighbours uint32
	for _, id := range nodes {
		at := slots[uint32(id)]
		// Nodes that come in order are cheaper with their tile.
		if neighbours++; (at^last)>>4 != 0 {
			neighbours = 0
		}
		if last = at; neighbours < 2 {
			if l := &links[uint32(id)]; l.Family == 1 && l.Parent != slot.None && flags[at]&(Moved|Turned|Pivoted|OwnLinear) == Moved {
				parent := slots[uint32(l.Parent)]
				p, l, w := world[parent>>4].lane(int(parent)), local[at>>4].lane(int(at)), world[at>>4].lane(int(at))
				x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
				w.TX, w.TY = x+p.TX, y+p.TY
				flags[at] &^= Moved
				continue
			}
		}
		others = others[:len(others)+1]
		others[len(others)-1] = id
	}
	return others, len(nodes) - len(others)
}

// ComposeLeaf composes one node without children, and clears its marks.
func (c *Columns) ComposeLeaf(at, parent slot.Slot) {
	tile, lane := Locate(at)
	flags, local := c.Flags[at], c.Local[tile].lane(lane)
	if flags&(Posed|Turned) == Posed|Turned {
		local.A, local.B, local.C, local.D = c.Poses[tile].linear(lane)
	}
	c.Flags[at] = flags &^ (Moved | Turned)
	if flags&(Pivoted|OwnLinear) != 0 {
		var world, local affine.Matrix
		c.ReadLocal(&local, at)
		c.World[parent>>4].CopyTo(&world, int(parent))
		Inherit(&world, &local, flags)
		c.World[tile].CopyFrom(lane, &world)
		return
	}
	p, w := c.World[parent>>4].lane(int(parent)), c.World[tile].lane(lane)
	pa, pb, pc, pd := p.A, p.B, p.C, p.D
	w.A, w.B = turn(pa, pb, pc, pd, local.A, local.B)
	w.C, w.D = turn(pa, pb, pc, pd, local.C, local.D)
	x, y := turn(pa, pb, pc, pd, local.TX, local.TY)
	w.TX, w.TY = x+p.TX, y+p.TY
}
