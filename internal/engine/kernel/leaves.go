package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Leaf is a node to be composed by itself.
type Leaf struct{ At, parent slot.Slot }

// ComposeLeaves composes single nodes that have no children, inherit everything, and
// whose parents are final. It returns the number of those that were still
// Moved. A whole tile is little more arithmetic, but up to three
// times the cache lines: a leaf that only shifted needs none of its linear columns.
func ComposeLeaves(c *Columns, leaves []Leaf) (composed int) {
	// In a loop of their own, the cache misses of many look-ups overlap.
	for i := range leaves {
		leaf := &leaves[i]
		tile, lane := Locate(leaf.At)
		t := &c.Tables[tile]
		// An inside lane looks up ID 0, whose slot is 0.
		inside := -(uint32(t.Inside) >> lane & 1)
		leaf.parent = c.Slots[t.Up[lane]&^inside] | slot.Slot((uint32(tile*Lanes)|t.Up[lane]%Lanes)&inside)
	}
	for _, leaf := range leaves {
		tile, lane := Locate(leaf.At)
		parentTile, parentLane := Locate(leaf.parent)
		p, l, w := c.World[parentTile].lane(parentLane), c.Local[tile].lane(lane), c.World[tile].lane(lane)
		flags := &c.Tables[tile].Flags[lane]
		if *flags&Turned != 0 {
			if *flags&Posed != 0 {
				var m affine.Matrix
				c.PoseMatrix(&m, leaf.At)
				c.Local[tile].CopyFrom(lane, &m)
			}
			w.A, w.B = turn(p.A, p.B, p.C, p.D, l.A, l.B)
			w.C, w.D = turn(p.A, p.B, p.C, p.D, l.C, l.D)
		}
		x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
		w.TX, w.TY = x+p.TX, y+p.TY
		composed += int(*flags & Moved)
		*flags &^= Moved | Turned
	}
	return composed
}
