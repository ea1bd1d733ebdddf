package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Leaf is a node without children that is composed by itself, and the slot of its parent.
type Leaf struct{ At, Parent slot.Slot }

// ComposeLeaves composes single nodes, and clears their marks. A whole tile is little more
// arithmetic, but up to three times the cache lines: a leaf that only shifted needs none
// of its linear columns.
func ComposeLeaves(c *Columns, leaves []Leaf) {
	local, world, allFlags := c.Local, c.World, c.Flags
	for _, leaf := range leaves {
		tile, lane := Locate(leaf.At)
		parentTile, parentLane := Locate(leaf.Parent)
		p, l, w, flags := world[parentTile].lane(parentLane), local[tile].lane(lane), world[tile].lane(lane), allFlags[leaf.At]
		if flags&(Turned|Pivoted|OwnLinear) != 0 {
			composeLeaf(c, leaf)
		} else {
			x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
			w.TX, w.TY = x+p.TX, y+p.TY
		}
		allFlags[leaf.At] = flags &^ (Moved | Turned)
	}
}

func composeLeaf(c *Columns, leaf Leaf) {
	tile, lane := Locate(leaf.At)
	var world, local affine.Matrix
	c.ReadLocal(&local, leaf.At)
	l := c.Local[tile].lane(lane)
	l.A, l.B, l.C, l.D = local.A, local.B, local.C, local.D
	c.World[leaf.Parent>>4].CopyTo(&world, int(leaf.Parent))
	Inherit(&world, &local, c.Flags[leaf.At])
	c.World[tile].CopyFrom(lane, &world)
}
