package kernel

import (
	"math/bits"

	"github.com/downhill/downhill/affine"
)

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

func composeGo(c *Columns, slices []Slice) (composed int) {
	var shifted Matrices
	for _, slice := range slices {
		for tile, end := slice.Tiles().Start, slice.Tiles().End; tile < end; tile++ {
			t, flags, local, world := &c.Tables[tile], c.FlagsOf(tile), &c.Local[tile], &c.World[tile]
			if flags.Any(Moved | Turned) {
				freshenLocals(c, tile)
			}
			if flags.Any(Pivoted) {
				local = shiftByPivots(&shifted, c, tile)
			}
			lanes := t.Live & slice.Lanes(tile)
			switch levels := t.Levels[0]; {
			case levels == OneByOne:
				composeAnyTile(c, tile, lanes, local)
			case t.Outer == 1 && lanes&^t.Inside == 1<<Lanes-1:
				composeSiblings(c, t, local, world)
			case levels == Chained:
				composeTopByLane(c, t, lanes, local, world)
				composeChains(t, lanes, local, world)
			case levels == 1, levels == 2:
				composeTop(c, t, lanes, local, world)
				composeInside(t, lanes, local, world)
			default:
				composeTopByLane(c, t, lanes, local, world)
				composeInside(t, lanes, local, world)
			}
			composed += bits.OnesCount16(lanes)
		}
	}
	return composed
}

// freshenLocals turns the changed poses of a tile into matrices, and clears its marks.
func freshenLocals(c *Columns, tile int) {
	flags := c.FlagsOf(tile)
	for turned := flags.With(Turned) & flags.With(Posed); turned != 0; turned &= turned - 1 {
		lane := bits.TrailingZeros16(turned)
		l := c.Local[tile].lane(lane)
		l.A, l.B, l.C, l.D = c.Poses[tile].linear(lane)
	}
	flags.clear(Moved | Turned)
}

// shiftByPivots fills shifted with a tile's local matrices, and returns it.
func shiftByPivots(shifted *Matrices, c *Columns, tile int) *Matrices {
	*shifted = c.Local[tile]
	pivots := &c.Pivots[tile]
	for pivoted := c.FlagsOf(tile).With(Pivoted); pivoted != 0; pivoted &= pivoted - 1 {
		lane := bits.TrailingZeros16(pivoted) & (Lanes - 1)
		l := shifted.lane(lane)
		x, y := turn(l.A, l.B, l.C, l.D, pivots.X[lane], pivots.Y[lane])
		l.TX, l.TY = l.TX-x, l.TY-y
	}
	return shifted
}

// composeAnyTile says what every kernel computes.
func composeAnyTile(c *Columns, tile int, lanes uint16, locals *Matrices) {
	t, world := &c.Tables[tile], &c.World[tile]
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros16(lanes)
		var m, local affine.Matrix
		locals.CopyTo(&local, lane)
		flags := c.Flags[tile*Lanes+lane]
		switch up := t.Up[lane]; {
		case t.Inside>>lane&1 != 0:
			world.CopyTo(&m, int(up%Lanes))
		case up != 0:
			parentTile, parentLane := Locate(c.Slots[up])
			c.World[parentTile].CopyTo(&m, parentLane)
		default:
			flags = OwnLinear | OwnOffset
		}
		Inherit(&m, &local, flags)
		world.CopyFrom(lane, &m)
	}
}

// composeTop composes the nodes whose parent is outside the tile, and keeps it in
// registers for all its children.
func composeTop(c *Columns, t *Table, lanes uint16, local, world *Matrices) {
	top := uint32(lanes &^ t.Inside)
	for heads := uint32(t.Outer); heads != 0; {
		tile, lane := Locate(c.Slots[t.Up[bits.TrailingZeros32(heads)&(Lanes-1)]])
		p := c.World[tile].lane(lane)
		pa, pb, pc, pd, px, py := p.A, p.B, p.C, p.D, p.TX, p.TY
		// The lanes up to the next head hang from this parent.
		heads &= heads - 1
		children := top & (heads&-heads - 1)
		for top &^= children; children != 0; children &= children - 1 {
			i := bits.TrailingZeros32(children)
			l, w := local.lane(i), world.lane(i)
			w.A, w.B = turn(pa, pb, pc, pd, l.A, l.B)
			w.C, w.D = turn(pa, pb, pc, pd, l.C, l.D)
			x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
			w.TX, w.TY = x+px, y+py
		}
	}
}

// composeSiblings is composeTop for a full tile under one parent. It saves the
// search for the next lane, which is a tenth of the work.
func composeSiblings(c *Columns, t *Table, local, world *Matrices) {
	tile, lane := Locate(c.Slots[t.Up[0]])
	p := c.World[tile].lane(lane)
	pa, pb, pc, pd, px, py := p.A, p.B, p.C, p.D, p.TX, p.TY
	_, _ = *local, *world // the nil checks, outside the loop
	for i := range Lanes {
		l, w := local.lane(i), world.lane(i)
		w.A, w.B = turn(pa, pb, pc, pd, l.A, l.B)
		w.C, w.D = turn(pa, pb, pc, pd, l.C, l.D)
		x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
		w.TX, w.TY = x+px, y+py
	}
}

// composeTopByLane is composeTop for a deep tile, in which few nodes share a parent.
// Looking it up for each saves a loop whose length cannot be predicted.
func composeTopByLane(c *Columns, t *Table, lanes uint16, local, world *Matrices) {
	for rest := uint32(lanes &^ t.Inside); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & (Lanes - 1)
		tile, lane := Locate(c.Slots[t.Up[i]])
		p, l, w := c.World[tile].lane(lane), local.lane(i), world.lane(i)
		pa, pb, pc, pd := p.A, p.B, p.C, p.D
		w.A, w.B = turn(pa, pb, pc, pd, l.A, l.B)
		w.C, w.D = turn(pa, pb, pc, pd, l.C, l.D)
		x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
		w.TX, w.TY = x+p.TX, y+p.TY
	}
}

// composeInside composes the nodes whose parent is in the tile.
func composeInside(t *Table, lanes uint16, local, world *Matrices) {
	for rest := uint32(lanes & t.Inside); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & (Lanes - 1)
		p, l, w := world.lane(int(t.Up[i]%Lanes)), local.lane(i), world.lane(i)
		pa, pb, pc, pd := p.A, p.B, p.C, p.D
		w.A, w.B = turn(pa, pb, pc, pd, l.A, l.B)
		w.C, w.D = turn(pa, pb, pc, pd, l.C, l.D)
		x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
		w.TX, w.TY = x+p.TX, y+p.TY
	}
}

// composeChains is composeInside for a tile of chains, along which the parent stays in registers.
func composeChains(t *Table, lanes uint16, local, world *Matrices) {
	var pa, pb, pc, pd, px, py float32
	inRegisters := uint32(t.Chain) & (uint32(lanes&t.Inside) << 1)
	for rest := uint32(lanes & t.Inside); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & (Lanes - 1)
		if inRegisters>>i&1 == 0 {
			p := world.lane(int(t.Up[i] % Lanes))
			pa, pb, pc, pd, px, py = p.A, p.B, p.C, p.D, p.TX, p.TY
		}
		l, w := local.lane(i), world.lane(i)
		x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
		a, b := turn(pa, pb, pc, pd, l.A, l.B)
		pc, pd = turn(pa, pb, pc, pd, l.C, l.D)
		pa, pb, px, py = a, b, x+px, y+py
		w.A, w.B, w.C, w.D, w.TX, w.TY = pa, pb, pc, pd, px, py
	}
}

// turn applies the linear part of a matrix to a vector. The loops call it three
// times each, because a function for the whole product is too large to be inlined.
func turn(a, b, c, d, x, y float32) (turnedX, turnedY float32) {
	return float32(a*x) + float32(c*y), float32(b*x) + float32(d*y)
}
