package kernel

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// ComposeNode is the specification: every kernel gives each node these bits. It stores the
// world of the node in a slot, given its parent's, and clears its marks.
func (c *Columns) ComposeNode(at slot.Slot) {
	tile, lane := Locate(at)
	flags := c.Flags[at]
	if flags&(Posed|Turned) == Posed|Turned {
		l := c.Local[tile].Lane(lane)
		l.A, l.B, l.C, l.D = c.Poses[tile].linear(lane)
	}
	c.Flags[at] = flags &^ (Moved | Turned)

	var world, local affine.Matrix
	c.ReadLocal(&local, at)
	if parent := c.Links[c.IDs[at]].Parent; parent == slot.None {
		world = local
	} else {
		parentTile, parentLane := Locate(c.Slots[parent])
		c.World[parentTile].CopyTo(&world, parentLane)
		Inherit(&world, &local, flags)
	}
	c.World[tile].CopyFrom(lane, &world)
}

// Inherit turns a parent's world into that of its child. It is affine.Matrix.Mul in
// place, for a child that inherits everything.
func Inherit(world, local *affine.Matrix, flags Flags) {
	p, l := world, local
	if flags&OwnOffset == 0 {
		x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
		p.TX, p.TY = x+p.TX, y+p.TY
	} else {
		p.TX, p.TY = l.TX, l.TY
	}
	if flags&OwnLinear == 0 {
		a, b := turn(p.A, p.B, p.C, p.D, l.A, l.B)
		c, d := turn(p.A, p.B, p.C, p.D, l.C, l.D)
		p.A, p.B, p.C, p.D = a, b, c, d
	} else {
		p.A, p.B, p.C, p.D = l.A, l.B, l.C, l.D
	}
}

// turn applies the linear part of a matrix to a vector. The conversions keep the compiler from
// fusing. Loops call it three times, because a function for the whole product would not be inlined.
func turn(a, b, c, d, x, y float32) (turnedX, turnedY float32) {
	return float32(a*x) + float32(c*y), float32(b*x) + float32(d*y)
}
