package kernel

import "math/bits"

func shiftGo(c *Columns, slices []Slice) (composed int) {
	for _, slice := range slices {
		for tile, end := slice.Tiles().Start, slice.Tiles().End; tile < end; tile++ {
			t, flags := &c.Tables[tile], c.FlagsOf(tile)
			if t.Levels[0] == OneByOne || flags.Any(Turned|Pivoted) {
				whole := Slots(Span{tile, tile + 1})
				composed += composeGo(c, []Slice{{max(slice.Start, whole.Start), min(slice.End, whole.End)}})
				continue
			}
			flags.clear(Moved)
			lanes := t.Live & slice.Lanes(tile)
			shiftTile(c, t, lanes, &c.Local[tile], &c.World[tile])
			composed += bits.OnesCount16(lanes)
		}
	}
	return composed
}

// shiftTile is composeTop and composeInside for the offsets alone.
func shiftTile(c *Columns, t *Table, lanes uint16, local, world *Matrices) {
	top := uint32(lanes &^ t.Inside)
	for heads := uint32(t.Outer); heads != 0; {
		tile, lane := Locate(c.Slots[t.Up[bits.TrailingZeros32(heads)&(Lanes-1)]])
		p := c.World[tile].lane(lane)
		pa, pb, pc, pd, px, py := p.A, p.B, p.C, p.D, p.TX, p.TY
		heads &= heads - 1
		children := top & (heads&-heads - 1)
		for top &^= children; children != 0; children &= children - 1 {
			i := bits.TrailingZeros32(children)
			l, w := local.lane(i), world.lane(i)
			x, y := turn(pa, pb, pc, pd, l.TX, l.TY)
			w.TX, w.TY = x+px, y+py
		}
	}
	for rest := uint32(lanes & t.Inside); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & (Lanes - 1)
		p, l, w := world.lane(int(t.Up[i]%Lanes)), local.lane(i), world.lane(i)
		x, y := turn(p.A, p.B, p.C, p.D, l.TX, l.TY)
		w.TX, w.TY = x+p.TX, y+p.TY
	}
}
